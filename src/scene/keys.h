/* The requests of one motion block. A request outside any is one key. */
#pragma once

#include "rib/request.h"

typedef struct Keys {
    int count;
    const float *times; /* in order; unused for one key */
    const Request *const *requests;
} Keys;

/* False, after reporting why, if the keys differ in more than can be blended. */
bool keys_check_alike(const Keys *keys, Diagnostics *diagnostics);

bool keys_are_equal(const Keys *keys);

/* One of the keys, or a blend of two made in the arena. */
const Request *keys_at(const Keys *keys, float time, Arena *arena);

Keys keys_copy(const Keys *keys, Arena *arena);

/* What Option and Attribute requests have said, for shaders and conditions to ask about. Lists share their tails. */
#pragma once

#include "base/arena.h"
#include "base/value.h"

typedef struct Setting {
    NamedValue value; /* named "user:pass", "Shutter" and so on */
    const struct Setting *older;
} Setting;

/* Copies the value, and names it "group:name". */
const Setting *settings_add(const Setting *settings, const char *group, const NamedValue *value, Arena *arena);

const Setting *settings_add_floats(const Setting *settings, const char *name, const float *floats, int count,
                                   Arena *arena);

const NamedValue *settings_find(const Setting *settings, const char *name);

/* Deep copies of the newest value of each name. */
const NamedValue *settings_flatten(const Setting *settings, int *count, Arena *arena);

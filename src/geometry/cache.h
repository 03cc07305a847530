/* What the shapes of one arena share. */
#pragma once

#include "geometry/primitives.h"

enum { RECENT_COPIES = 256 };

typedef struct RecentCopy {
    const void *data;
    size_t size;
} RecentCopy;

struct ShapeCache {
    RecentCopy recent[RECENT_COPIES];
    struct CageLibrary *cages; /* made by the first subdivision mesh */
};

/* A Make... request, checked and ready to run on any thread. */
#pragma once

#include "rib/request.h"
#include "texture/make.h"

/* Its strings are interned, so it may be copied and kept. */
typedef struct MapRecipe {
    MapKind kind;
    const char *pictures[7]; /* NULL-terminated */
    const char *map;
    float degrees; /* of a cube face's field of view */
    MakeOptions options;
    Location where;
} MapRecipe;

/* False, after reporting why, if the request's arguments make no sense. */
bool map_recipe_read(const Request *request, MapRecipe *recipe, Diagnostics *diagnostics);

bool map_recipe_equal(const MapRecipe *a, const MapRecipe *b);

/* Looks for the pictures in `folders`. False, after reporting why, if no map was written. */
bool map_recipe_run(const MapRecipe *recipe, const char *const *folders, int threads, Diagnostics *diagnostics);

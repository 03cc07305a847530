/* What a batch would use and make, found without building or rendering a frame. */
#pragma once

#include "batch/source.h"

typedef struct ShaderUse {
    const char *name;     /* as the scene has it; interned */
    const char *own_name; /* NAME@HANDLE for a light, which is listed once for each handle */
    const Shader *shader; /* after any replacement; NULL if it could not be loaded */
} ShaderUse;

typedef struct PlannedPicture {
    int number;
    const char *path; /* of the first display; absolute and interned */
    bool exists;      /* with `skip_existing`: all of its files are there */
} PlannedPicture;

typedef struct Inventory {
    GArray *shaders;  /* of ShaderUse, each once, in the order met */
    GArray *pictures; /* of PlannedPicture, for the chosen frames */
    double frame_rate;
    const char *output; /* the options' own, with room for a number if it needs one */

    /*
     * The absolute, interned paths of the scenes, archives, shader sources and images that it reads, but not of those
     * that it makes first. An image that only a shader's own text names is not seen.
     */
    GPtrArray *files;
    GPtrArray *picture_folders; /* where such an image would be looked for; interned */
} Inventory;

/*
 * Needs `options->shaders`, which owns the shaders. Reports the mistakes that it meets, and still lists what it can.
 * Shapes and parameter values are not checked: `check_only` does that. NULL if the scene cannot be read at all.
 */
Inventory *inventory_take(const BatchOptions *options, Diagnostics *diagnostics);

/* The same, for the first `reel_count` reels of a source that is already open. */
Inventory *inventory_of_source(const Source *source, int reel_count, const BatchOptions *options,
                               Diagnostics *diagnostics);
void inventory_free(Inventory *inventory);

/* False, after errors that list the candidates, if an override names nothing in the scene or has a wrong value. */
bool inventory_check_overrides(const Inventory *inventory, const Overrides *overrides, Diagnostics *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

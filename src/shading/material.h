/* A material is the shaders and lights bound to a primitive. This is what a renderer asks of it. */
#pragma once

#include "base/diagnostics.h"
#include "base/value.h"
#include "shading/grid.h"

typedef struct Material Material;         /* immutable */
typedef struct ShadingWorld ShadingWorld; /* immutable: a frame's spaces, options and textures */
typedef struct Shading Shading;           /* one thread's scratch memory and timers */

/* A shader parameter that a primitive's variable of the same name overrides. */
typedef struct MaterialInput {
    const char *name; /* interned */
    ValueType type;
    int array_length;
    bool varying;
} MaterialInput;

typedef struct MaterialTraits {
    /* What each stage reads or writes. The caller fills all but Ci and Oi. P is always there. */
    GridVariableSet position_uses, displace_uses, surface_uses;

    const MaterialInput *inputs;
    int input_count;
    int carried_planes;

    bool displaces;       /* shading_displace has work to do, if only on N */
    bool moves_points;    /* some shader may change P */
    bool surface_moves;   /* and the surface shader is one of them */
    bool moves_by_slopes; /* the new P depends on derivatives, du, dv or a filtered texture */
    bool moves_with_time; /* or on the global `time` */
    bool imager_uses_slopes;
    bool opaque_if_os_is; /* proven: Oi is 1 wherever Os is 1 */
} MaterialTraits;

const MaterialTraits *material_traits(const Material *material);

/* The values that a primitive gives to one input or global, in camera space: the same for every component. */
typedef struct ValueRange {
    float low, high;
    bool given;
} ValueRange;

typedef struct ReachQuery {
    const Matrix *object_to_camera, *camera_to_object;
    Box points;               /* holds P before displacement */
    const ValueRange *inputs; /* one for each of the material's inputs, or NULL */
    ValueRange u, v, s, t;    /* one that is not given may be anything */
    float time;
    bool unit_normals; /* N and Ng are both of length 1 */
} ReachQuery;

/* How far, at most, the shaders move a point in camera space. INFINITY if that cannot be proven. */
float material_reach(const Material *material, Shading *shading, const ReachQuery *query);

/* Mistakes found while shading, such as a missing texture or an endless loop, go to `diagnostics`. */
Shading *shading_new(const ShadingWorld *world, Diagnostics *diagnostics);
void shading_free(Shading *shading);

/* Leaves the final P, and skips all work that does not lead to it. Other variables may be spoiled. */
void shading_position(Shading *shading, const Material *material, ShadingGrid *grid);

/* Runs the displacement shader. If it moves P and the surface stage uses Ng, Ng follows. */
void shading_displace(Shading *shading, const Material *material, ShadingGrid *grid);

/* A global or a shader's output, wanted as an image channel. It is zero where the material has no such thing. */
typedef struct ShadingOutput {
    const char *name; /* interned */
    int width;
    float *planes;
} ShadingOutput;

/* What shading_surface uses beyond `surface_uses` to give this output. */
GridVariableSet shading_output_uses(const char *name);

/* Runs the surface shader with its lights, then the atmosphere. Leaves Ci and Oi, finite. */
void shading_surface(Shading *shading, const Material *material, ShadingGrid *grid, const ShadingOutput *outputs,
                     int output_count);

/* Runs a material that is only an imager, on pixels: P in raster space, Ci, Oi and alpha. */
void shading_imager(Shading *shading, const Material *imager, ShadingGrid *grid);

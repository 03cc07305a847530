/*
 * The primitives of the RenderMan Interface, as shapes. Each constructor checks its arguments and copies what it
 * keeps. It returns NULL once it has reported an error. A primitive with no area may give a shape with no faces.
 */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "geometry/shape.h"

/* Lets meshes of equal topology share their tables. It lives in the arena that it was made for, as its shapes do. */
typedef struct ShapeCache ShapeCache;
ShapeCache *shape_cache_new(Arena *arena);

/* What every constructor takes. */
typedef struct ShapeInput {
    Arena *arena;
    ShapeCache *cache; /* of the same arena, or NULL */

    /* The whole parameter list in object space, with "P", "Pw" or "Pz". Lengths and finiteness are checked here. */
    const NamedValue *values;
    int value_count;

    bool moves;                /* it is one of several poses, so its arguments must not decide how many faces it has */
    const Shape *earlier_pose; /* of the same primitive in a motion block, whose faces this one must match; or NULL */

    Location where;
    Diagnostics *diagnostics;
} ShapeInput;

typedef struct IntList {
    const int *items;
    int count;
} IntList;

typedef struct FloatList {
    const float *items;
    int count;
} FloatList;

/* Quadrics. Angles are in degrees. */

const Shape *sphere_new(const ShapeInput *input, float radius, float z_min, float z_max, float theta_max);
const Shape *cone_new(const ShapeInput *input, float height, float radius, float theta_max);
const Shape *cylinder_new(const ShapeInput *input, float radius, float z_min, float z_max, float theta_max);
const Shape *hyperboloid_new(const ShapeInput *input, Vec3 start, Vec3 end, float theta_max);
const Shape *paraboloid_new(const ShapeInput *input, float radius_max, float z_min, float z_max, float theta_max);
const Shape *disk_new(const ShapeInput *input, float height, float radius, float theta_max);
const Shape *torus_new(const ShapeInput *input, float major_radius, float minor_radius, float phi_min, float phi_max,
                       float theta_max);

/* Polygons. `sizes` has the number of vertices in each loop, and `loop_counts` the number of loops in each face. */

const Shape *polygon_new(const ShapeInput *input);
const Shape *polygon_mesh_new(const ShapeInput *input, IntList sizes, IntList indices);
const Shape *general_polygon_new(const ShapeInput *input, IntList sizes);
const Shape *general_polygon_mesh_new(const ShapeInput *input, IntList loop_counts, IntList sizes, IntList indices);

/* Patches and curves. */

typedef struct Basis {
    Matrix matrix; /* [t^3 t^2 t 1] * matrix gives the weights of four control points */
    int step;
} Basis;

/* "bezier", "b-spline", "catmull-rom", "hermite" or "power". Returns false for any other name. */
bool basis_matrix_named(const char *name, Matrix *matrix);

/* One direction of a patch mesh. */
typedef struct PatchAxis {
    const Basis *basis; /* NULL for bilinear */
    int count;          /* of control points */
    bool periodic;
} PatchAxis;

/* Both bases are NULL for a bilinear patch. */
const Shape *patch_new(const ShapeInput *input, const Basis *u_basis, const Basis *v_basis);
const Shape *patch_mesh_new(const ShapeInput *input, PatchAxis u, PatchAxis v);
const Shape *teapot_new(const ShapeInput *input);

/* `basis` is the v basis, or NULL for linear curves. */
const Shape *curves_new(const ShapeInput *input, const Basis *basis, IntList sizes, bool periodic);
const Shape *points_new(const ShapeInput *input);

/* NURBS. */

typedef struct NurbsAxis {
    int count, order;
    FloatList knots;
    float min, max;
} NurbsAxis;

/* The arguments of TrimCurve, in order. */
typedef struct TrimCurves {
    IntList curve_counts, orders;
    FloatList knots, min, max;
    IntList point_counts;
    FloatList u, v, w;
} TrimCurves;

/* Checked and flattened trim loops, which any number of surfaces in the same arena may share. */
typedef struct Trim Trim;

/* Uses only the arena, location and diagnostics of `input`. With no loops, the trim cuts nothing away. */
const Trim *trim_new(const ShapeInput *input, const TrimCurves *curves);

/* `trim` may be NULL. `keep_outside` is Attribute "trimcurve" "sense" "outside". */
const Shape *nurbs_new(const ShapeInput *input, NurbsAxis u, NurbsAxis v, const Trim *trim, bool keep_outside);

/* Subdivision surfaces. */

typedef struct SubdivisionTags {
    const char *const *names;
    int count;
    IntList argument_counts; /* two for each tag: integers, floats. Three, with strings, is accepted too. */
    IntList integers;
    FloatList floats;
} SubdivisionTags;

/* `scheme` is "catmull-clark" or "loop". */
const Shape *subdivision_new(const ShapeInput *input, const char *scheme, IntList sizes, IntList indices,
                             const SubdivisionTags *tags);

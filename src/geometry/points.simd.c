#include "geometry/points.h"

#include "geometry/kernel.h"

typedef struct Disc {
    float4 centre;
    float radius;
} Disc;

/* Under an uneven scale a point stays round, and as large as fits within its object-space bound. */
static Disc disc_of(const Shape *shape, const Placement *placement, int face)
{
    const Points *points = (const Points *)shape;
    float4 reach = f4_reach(&placement->to_camera);
    float radius = points_radius(points, face) * float_min(reach[0], reach[1]);
    return (Disc){f4_transform(&placement->to_camera, f4_point(points->centres[face])), radius};
}

/* The square from -1 to 1 becomes the unit disc when each coordinate is multiplied by the other's squeeze. */
SIMD_INLINE vfloat squeeze(vfloat x)
{
    return v_sqrt(1 - 0.5f * x * x);
}

typedef struct Range {
    float min, max;
} Range;

/* Of x * squeeze(y), over a rectangle in u and v. */
static Range squeezed_range(float x_min, float x_max, float y_min, float y_max)
{
    vfloat x = {x_min, x_max, x_min, x_max}, y = {y_min, y_min, y_max, y_max};
    vfloat at_corners = (2 * x - 1) * squeeze(2 * y - 1);
    vfloat at_middle = (2 * x - 1) * squeeze(v_splat(2 * float_clamp(0.5f, y_min, y_max) - 1));
    return (Range){float_min(float_min(at_corners[0], at_corners[2]), at_middle[0]),
                   float_max(float_max(at_corners[1], at_corners[3]), at_middle[1])};
}

static Box bound(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    Disc disc = disc_of(shape, placement, face);
    Range right = squeezed_range(rect.u_min, rect.u_max, rect.v_min, rect.v_max);
    Range down = squeezed_range(rect.v_min, rect.v_max, rect.u_min, rect.u_max);
    return hull_to_box((Hull){disc.centre + disc.radius * (float4){right.min, -down.max},
                              disc.centre + disc.radius * (float4){right.max, -down.min}},
                       &placement->to_camera);
}

SIMD_INLINE vvec3 in_disc(const Disc *disc, vfloat right, vfloat down)
{
    return (vvec3){disc->radius * right, -disc->radius * down, v_splat(0)};
}

static void evaluate(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    Disc disc = disc_of(shape, placement, points->face);
    for (int i = 0; i < points->count; i += LANES) {
        vfloat x = 2 * v_load(points->u + i) - 1, y = 2 * v_load(points->v + i) - 1;
        put_planes(planes->P, points, i,
                   v3_add(v3_splat(f4_xyz(disc.centre)), in_disc(&disc, x * squeeze(y), y * squeeze(x))));
        if (planes->dPdu)
            put_planes(planes->dPdu, points, i, in_disc(&disc, 2 * squeeze(y), -x * y / squeeze(x)));
        if (planes->dPdv)
            put_planes(planes->dPdv, points, i, in_disc(&disc, -x * y / squeeze(y), 2 * squeeze(x)));
        put_planes(planes->Ng, points, i, v3_splat((Vec3){0, 0, -1}));
    }
}

static void interpolate(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes)
{
    if (!interpolate_flat(shape, variable, points, planes))
        fill_planes(variable, points->face, points, planes);
}

const ShapeMethods SIMD_NAME(points_methods) = {
    .bound = bound,
    .evaluate = evaluate,
    .interpolate = interpolate,
    .uniform_index = only_uniform_index,
};

#include "geometry/points.h"

#include "geometry/kernel.h"

/* The width is in object space, so an uneven scale stretches the disc: along these two perpendicular radii. */
typedef struct Disc {
    float4 centre, right, down;
} Disc;

static Disc disc_of(const Shape *shape, const Placement *placement, int face)
{
    const Points *points = (const Points *)shape;
    Vec3 right = vec3_normalize(f4_xyz(f4_row(&placement->from_camera, 0)));
    Vec3 up = f4_xyz(f4_row(&placement->from_camera, 1));
    up = vec3_normalize(vec3_sub(up, vec3_scale(right, vec3_dot(up, right))));
    float radius = points_radius(points, face);
    return (Disc){f4_transform(&placement->to_camera, f4_point(points->centres[face])),
                  f4_transform(&placement->to_camera, (float4){right.x, right.y, right.z, 0}) * radius,
                  f4_transform(&placement->to_camera, (float4){up.x, up.y, up.z, 0}) * -radius};
}

/* The square from -1 to 1 becomes the unit disc when each coordinate is multiplied by the other's squeeze. */
SIMD_INLINE vfloat squeeze(vfloat x)
{
    return v_sqrt(1 - 0.5f * x * x);
}

/* The range of x * squeeze(y), over a rectangle in u and v. */
static Hull squeezed_range(float x_min, float x_max, float y_min, float y_max)
{
    vfloat x = {x_min, x_max, x_min, x_max}, y = {y_min, y_min, y_max, y_max};
    vfloat at_corners = (2 * x - 1) * squeeze(2 * y - 1);
    vfloat at_middle = (2 * x - 1) * squeeze(v_splat(2 * float_clamp(0.5f, y_min, y_max) - 1));
    return (Hull){f4_splat(float_min(float_min(at_corners[0], at_corners[2]), at_middle[0])),
                  f4_splat(float_max(float_max(at_corners[1], at_corners[3]), at_middle[1]))};
}

static Hull add_radius(Hull hull, float4 radius, Hull range)
{
    float4 a = radius * range.min, b = radius * range.max;
    return (Hull){hull.min + f4_min(a, b), hull.max + f4_max(a, b)};
}

static Box bound(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    Disc disc = disc_of(shape, placement, face);
    Hull hull = {disc.centre, disc.centre};
    hull = add_radius(hull, disc.right, squeezed_range(rect.u_min, rect.u_max, rect.v_min, rect.v_max));
    hull = add_radius(hull, disc.down, squeezed_range(rect.v_min, rect.v_max, rect.u_min, rect.u_max));
    return hull_to_box(hull, &placement->to_camera);
}

SIMD_INLINE vvec3 in_disc(const Disc *disc, vfloat right, vfloat down)
{
    return v3_add_scaled(v3_scale(v3_splat(f4_xyz(disc->right)), right), v3_splat(f4_xyz(disc->down)), down);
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

static int uniform_index(const Shape *shape, int face)
{
    (void)shape, (void)face;
    return 0;
}

const ShapeMethods SIMD_NAME(points_methods) = {
    .bound = bound,
    .evaluate = evaluate,
    .interpolate = interpolate,
    .uniform_index = uniform_index,
};

#include "geometry/quadric.h"

#include "geometry/bilinear.h"

#define TURN 6.28318530717958647692f

typedef struct Angle {
    vfloat cos, sin;
} Angle;

/* Exact at every quarter turn, which closes poles and joins quadrics to each other. */
SIMD_INLINE Angle angle_of(vfloat turns)
{
    vfloat quarters = v_floor(turns * 4 + 0.5f);
    vfloat x = (turns - quarters * 0.25f) * TURN, xx = x * x;
    vfloat sin = x + x * xx * (-1.f / 6 + xx * (1.f / 120 + xx * (-1.f / 5040 + xx * (1.f / 362880))));
    vfloat cos = 1 + xx * (-0.5f + xx * (1.f / 24 + xx * (-1.f / 720 + xx * (1.f / 40320))));
    vint quadrant = v_truncate(quarters);
    vmask swapped = v_equal_int(quadrant & 1, v_splat_int(1));
    return (Angle){(vfloat)((vuint)v_select(swapped, sin, cos) ^ (vuint)((quadrant + 1) & 2) << 30),
                   (vfloat)((vuint)v_select(swapped, cos, sin) ^ (vuint)(quadrant & 2) << 30)};
}

SIMD_INLINE vvec3 rotated(vvec3 p, Angle angle)
{
    return (vvec3){p.x * angle.cos - p.y * angle.sin, p.x * angle.sin + p.y * angle.cos, p.z};
}

/* From a face's own parameter to the whole quadric's. */
SIMD_INLINE vfloat whole_parameter(vfloat t, int face, int face_count)
{
    return v_rounded((t + (float)face) * (1 / (float)face_count));
}

/* The end of a full circle is its start, to the last bit. */
SIMD_INLINE Angle angle_between(float start, float end, vfloat t)
{
    if (fabsf(end - start) > 1 - 0x1p-22f)
        t = v_select(v_less(t, v_splat(1)), t, v_splat(0));
    return angle_of(v_mix_floats(start, end, t));
}

typedef struct Profile {
    vvec3 point, slope; /* by the whole quadric's v */
} Profile;

/* `bulge` scales an arc about its centre. */
SIMD_INLINE Profile profile_at(const Quadric *quadric, vfloat v, vfloat bulge)
{
    const vfloat zero = {0};
    if (quadric->kind == PROFILE_LINE)
        return (Profile){v3_mix(quadric->line.start, quadric->line.end, v),
                         v3_splat(vec3_sub(quadric->line.end, quadric->line.start))};
    if (quadric->kind == PROFILE_ARC) {
        Angle angle = angle_between(quadric->arc.start, quadric->arc.end, v);
        vfloat x = quadric->arc.radius * bulge * angle.cos, z = quadric->arc.radius * bulge * angle.sin;
        float speed = (quadric->arc.end - quadric->arc.start) * TURN;
        return (Profile){{quadric->arc.centre + x, zero, z}, {-z * speed, zero, x * speed}};
    }
    /* At the vertex the true slope is infinite, and level. */
    float radius = quadric->parabola.radius, top = quadric->parabola.z_end, rise = top - quadric->parabola.z_start;
    vfloat z = v_mix_floats(quadric->parabola.z_start, top, v), root = v_sqrt(z / top);
    return (Profile){{radius * root, zero, z},
                     {radius * rise / (2 * top * v_max(root, v_splat(1e-4f))), zero,
                      v_select(v_less(zero, root), v_splat(rise), zero)}};
}

/* The matrix that takes a cross product to the cross product of the transformed vectors. */
static Matrix cofactors_of(const Matrix *matrix)
{
    Matrix result = {0};
    UNROLLED
    for (int row = 0; row < 3; row++) {
        Vec3 cross = vec3_cross(f4_xyz(f4_row(matrix, (row + 1) % 3)), f4_xyz(f4_row(matrix, (row + 2) % 3)));
        *(float4_unaligned *)result.m[row] = (float4){cross.x, cross.y, cross.z, 0};
    }
    return result;
}

SIMD_INLINE vvec3 profile_normal(const Quadric *quadric, Profile profile)
{
    vmask on_axis = v_equal(v_abs(profile.point.x) + v_abs(profile.point.y), v_splat(0));
    vfloat x = v_select(on_axis, v_splat(quadric->heading[0]), profile.point.x);
    vfloat y = v_select(on_axis, v_splat(quadric->heading[1]), profile.point.y);
    vvec3 normal = {x * profile.slope.z, y * profile.slope.z, -(x * profile.slope.x + y * profile.slope.y)};

    /* A flat hyperboloid folds over where its line passes closest to the axis. */
    normal.z = v_select(v_equal(v3_size(normal), v_splat(0)), v_splat(1), normal.z);
    return v3_scale(normal, v_splat(copysignf(1, quadric->sweep)));
}

static void evaluate(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    const Quadric *quadric = (const Quadric *)shape;
    const Matrix to_camera = placement->to_camera, normal_to_camera = cofactors_of(&to_camera);
    int column = points->face % quadric->u_faces, row = points->face / quadric->u_faces;
    vfloat u_speed = v_splat(quadric->sweep * TURN / (float)quadric->u_faces);
    vfloat v_speed = v_splat(1 / (float)quadric->v_faces);

    for (int i = 0; i < points->count; i += LANES) {
        Angle angle =
            angle_between(0, quadric->sweep, whole_parameter(v_load(points->u + i), column, quadric->u_faces));
        Profile profile =
            profile_at(quadric, whole_parameter(v_load(points->v + i), row, quadric->v_faces), v_splat(1));
        vvec3 P = rotated(profile.point, angle);
        put_planes(planes->P, points, i, v3_transform_point(to_camera.m, P));
        if (planes->dPdu)
            put_planes(planes->dPdu, points, i,
                       v3_transform_vector(to_camera.m, (vvec3){-P.y * u_speed, P.x * u_speed, v_splat(0)}));
        if (planes->dPdv)
            put_planes(planes->dPdv, points, i,
                       v3_transform_vector(to_camera.m, rotated(v3_scale(profile.slope, v_speed), angle)));
        if (planes->Ng)
            put_planes(
                planes->Ng, points, i,
                v3_unit(v3_transform_vector(normal_to_camera.m, rotated(profile_normal(quadric, profile), angle))));
    }
}

/* Four points whose hull holds an arc: its ends, and where their tangents meet the tangent at its middle. */
typedef struct ArcHull {
    vfloat t, bulge;
} ArcHull;

SIMD_INLINE ArcHull arc_hull(vint corner, float low, float high, float turns_in_face)
{
    vmask inner = v_equal_int((corner + 1) & 2, v_splat_int(2));
    vfloat place = v_to_float(corner + (corner >> 1)) * 0.25f;
    float angle = turns_in_face * (high - low) * (TURN / 4);
    float secant = 1 / (1 - angle * angle / 2); /* never less than the true one */
    return (ArcHull){v_mix_floats(low, high, place), v_select(inner, v_splat(secant), v_splat(1))};
}

/* A parabola stays within the rectangle of its ends, whose other two corners are the inner points. */
SIMD_INLINE vvec3 profile_hull(const Quadric *quadric, vint corner, int row, UvRect rect)
{
    if (quadric->kind == PROFILE_PARABOLA) {
        vfloat for_x = v_mix_floats(rect.v_min, rect.v_max, v_to_float(corner & 1));
        vfloat for_z = v_mix_floats(rect.v_min, rect.v_max, v_to_float(corner >> 1));
        return (vvec3){profile_at(quadric, for_x, v_splat(1)).point.x, v_splat(0),
                       profile_at(quadric, for_z, v_splat(1)).point.z};
    }
    float turns = quadric->kind == PROFILE_ARC ? (quadric->arc.end - quadric->arc.start) / (float)quadric->v_faces : 0;
    ArcHull along = arc_hull(corner, rect.v_min, rect.v_max, turns);
    return profile_at(quadric, whole_parameter(along.t, row, quadric->v_faces), along.bulge).point;
}

static Box bound(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    const Quadric *quadric = (const Quadric *)shape;
    vvec3 low = v3_splat(box_empty().min), high = v3_splat(box_empty().max);
    for (int first = 0; first < 16; first += LANES) {
        vint index = v_lane_index() + first;
        ArcHull around = arc_hull(index & 3, rect.u_min, rect.u_max, quadric->sweep / (float)quadric->u_faces);
        Angle angle =
            angle_between(0, quadric->sweep, whole_parameter(around.t, face % quadric->u_faces, quadric->u_faces));
        vvec3 P = rotated(profile_hull(quadric, index >> 2, face / quadric->u_faces, rect),
                          (Angle){angle.cos * around.bulge, angle.sin * around.bulge});
        P = v3_transform_point(placement->to_camera.m, P);
        low = (vvec3){v_min(low.x, P.x), v_min(low.y, P.y), v_min(low.z, P.z)};
        high = (vvec3){v_max(high.x, P.x), v_max(high.y, P.y), v_max(high.z, P.z)};
    }
    return hull_to_box((Hull){{v_smallest(low.x), v_smallest(low.y), v_smallest(low.z)},
                              {v_largest(high.x), v_largest(high.y), v_largest(high.z)}},
                       &placement->to_camera);
}

static UvRect parameter_range(const Shape *shape, int face)
{
    const Quadric *quadric = (const Quadric *)shape;
    int column = face % quadric->u_faces, row = face / quadric->u_faces;
    float columns = (float)quadric->u_faces, rows = (float)quadric->v_faces;
    return (UvRect){(float)column / columns, (float)(column + 1) / columns, (float)row / rows, (float)(row + 1) / rows};
}

static void interpolate(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes)
{
    UvRect part = parameter_range(shape, points->face);
    if (!interpolate_flat(shape, variable, points, planes))
        bilinear_interpolate(variable, (const int[]){0, 1, 2, 3}, &part, points, planes);
}

const ShapeMethods SIMD_NAME(quadric_methods) = {
    .bound = bound,
    .evaluate = evaluate,
    .interpolate = interpolate,
    .uniform_index = only_uniform_index,
    .parameter_range = parameter_range,
};

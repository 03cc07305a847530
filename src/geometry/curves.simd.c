#include "geometry/curves.h"

#include "geometry/bezier.h"

typedef struct Segment {
    int curve;
    int index, count; /* among the curve's segments */
    int first_vertex, vertex_count, first_varying;
} Segment;

SIMD_INLINE Segment segment_of(const Curves *curves, int face)
{
    int curve = curves->curve_of_face[face];
    CurveStart start = curves->starts[curve], end = curves->starts[curve + 1];
    return (Segment){.curve = curve,
                     .index = face - start.face,
                     .count = end.face - start.face,
                     .first_vertex = start.vertex,
                     .vertex_count = end.vertex - start.vertex,
                     .first_varying = curves->periodic ? start.face : start.face + curve};
}

/* Up to four components along a segment, as a Bezier curve. */
typedef struct Cubic {
    float4 points[4];
} Cubic;

SIMD_INLINE Cubic straight_cubic(float4 start, float4 end)
{
    return (Cubic){{start, f4_mix(start, end, 1.f / 3), f4_mix(end, start, 1.f / 3), end}};
}

SIMD_INLINE float4 load_vertex(Segment segment, int index, const float *values, int pitch, int width)
{
    while (index >= segment.vertex_count)
        index -= segment.vertex_count;
    return f4_load(values + (ptrdiff_t)(segment.first_vertex + index) * pitch, width);
}

SIMD_INLINE Cubic vertex_cubic(const Curves *curves, Segment segment, const float *values, int pitch, int width)
{
    int first = segment.index * curves->step;
    if (!curves->cubic)
        return straight_cubic(load_vertex(segment, first, values, pitch, width),
                              load_vertex(segment, first + 1, values, pitch, width));
    Cubic cubic;
    UNROLLED
    for (int i = 0; i < 4; i++)
        cubic.points[i] = load_vertex(segment, first + i, values, pitch, width);
    if (curves->to_bezier)
        bezier_convert(cubic.points, 1, 4, curves->to_bezier);
    return cubic;
}

SIMD_INLINE Cubic variable_cubic(const Curves *curves, Segment segment, const NamedValue *variable, int pitch,
                                 int first)
{
    const float *values = variable->floats + first;
    int width = MIN(4, pitch - first);
    if (follows_vertices(variable))
        return vertex_cubic(curves, segment, values, pitch, width);
    ptrdiff_t start = variable->storage == STORAGE_UNIFORM ? segment.curve : 0, end = start;
    if (variable->storage > STORAGE_UNIFORM) {
        start = segment.first_varying + segment.index;
        end = curves->periodic && segment.index + 1 == segment.count ? segment.first_varying : start + 1;
    }
    return straight_cubic(f4_load(values + start * pitch, width), f4_load(values + end * pitch, width));
}

SIMD_INLINE Cubic width_cubic(const Curves *curves, Segment segment)
{
    return curves->width ? variable_cubic(curves, segment, curves->width, 1, 0)
                         : straight_cubic(f4_splat(1), f4_splat(1));
}

/* In camera space, and homogeneous. */
SIMD_INLINE Cubic centre_cubic(const Curves *curves, Segment segment, const Matrix *to_camera)
{
    int width = curves->positions.width;
    Cubic cubic = vertex_cubic(curves, segment, curves->positions.floats, width, width);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        if (width == 3)
            cubic.points[i][3] = 1;
        cubic.points[i] = f4_transform(to_camera, cubic.points[i]);
    }
    return cubic;
}

SIMD_INLINE vfloat cubic_value(const Cubic *cubic, int component, vfloat t)
{
    const float4 *p = cubic->points;
    vfloat s = 1 - t;
    return s * s * s * p[0][component] + 3 * s * s * t * p[1][component] + 3 * s * t * t * p[2][component] +
           t * t * t * p[3][component];
}

SIMD_INLINE vfloat cubic_slope(const Cubic *cubic, int component, vfloat t)
{
    const float4 *p = cubic->points;
    vfloat s = 1 - t;
    return 3 * s * s * (p[1] - p[0])[component] + 6 * s * t * (p[2] - p[1])[component] +
           3 * t * t * (p[3] - p[2])[component];
}

SIMD_INLINE vvec3 cubic_point(const Cubic *cubic, vfloat t)
{
    return (vvec3){cubic_value(cubic, 0, t), cubic_value(cubic, 1, t), cubic_value(cubic, 2, t)};
}

static Box bound(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    const Curves *curves = (const Curves *)shape;
    const Matrix *to_camera = &placement->to_camera;
    Segment segment = segment_of(curves, face);
    Cubic centre = centre_cubic(curves, segment, to_camera), width = width_cubic(curves, segment);
    bezier_restrict(centre.points, 1, 4, rect.v_min, rect.v_max);
    bezier_restrict(width.points, 1, 4, rect.v_min, rect.v_max);
    Hull hull = hull_empty();
    float widest = 0;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        float4 point = centre.points[i];
        hull = hull_include(hull, curves->positions.width == 4 ? point / point[3] : point);
        widest = float_max(widest, fabsf(width.points[i][0]));
    }
    float across = float_max(0.5f - rect.u_min, rect.u_max - 0.5f) * 1.001f;
    return hull_to_box(hull_grow(hull, f4_reach(to_camera) * (widest * across)), to_camera);
}

/*
 * The direction of a linear curve at one end of a segment. Ribbons join by sharing it, halfway between their own.
 * At a sharp bend that would pinch them, so each keeps its own.
 */
static Vec3 joint_heading(const Curves *curves, Segment segment, int end)
{
    const float sharp_bend_cosine = 0.75f;
    Vec3 near[3];
    for (int i = 0; i < 3; i++) {
        int index = segment.index + end + i - 1, width = curves->positions.width;
        index = curves->periodic ? index + segment.vertex_count : CLAMP(index, 0, segment.vertex_count - 1);
        float4 point = load_vertex(segment, index, curves->positions.floats, width, width);
        near[i] = f4_xyz(point / point[3]);
    }
    Vec3 arriving = vec3_normalize(vec3_sub(near[1], near[0])), leaving = vec3_normalize(vec3_sub(near[2], near[1]));
    if (vec3_dot(arriving, leaving) < sharp_bend_cosine)
        return end ? arriving : leaving;
    return vec3_normalize(vec3_add(arriving, leaving));
}

typedef struct Ribbon {
    Cubic centre, width, normals;
    Vec3 headings[2]; /* at each end: for a linear curve, and for where a cubic one stands still */
    float least_speed;
} Ribbon;

SIMD_INLINE void set_headings(Ribbon *ribbon, const Curves *curves, Segment segment, const Matrix *to_camera)
{
    Vec3 p[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        float4 point = ribbon->centre.points[i];
        p[i] = f4_xyz(curves->positions.width == 4 ? point / point[3] : point);
    }
    Vec3 chord = vec3_sub(p[3], p[0]);
    ribbon->least_speed = curves->cubic ? 1e-3f * vec3_size(chord) : INFINITY;
    for (int end = 0; end < 2; end++) {
        Vec3 heading = curves->cubic ? vec3_sub(p[2 + end], p[end])
                                     : matrix_transform_vector(to_camera, joint_heading(curves, segment, end));
        ribbon->headings[end] = vec3_size(heading) > (curves->cubic ? ribbon->least_speed : 0) ? heading : chord;
    }
}

/* Square to the curve and to the direction that the ribbon faces. Its length is 1 in object space. */
SIMD_INLINE vvec3 ribbon_side(const Curves *curves, const Ribbon *ribbon, const Placement *placement, vvec3 centre,
                              vvec3 heading, vfloat v)
{
    vvec3 side;
    if (curves->normals) {
        side = v3_cross(v3_transform_vector(placement->from_camera.m, heading), cubic_point(&ribbon->normals, v));
        side = v3_transform_vector(placement->to_camera.m, side);
    } else {
        side = v3_cross(placement->perspective ? centre : v3_splat((Vec3){0, 0, 1}), heading);
    }
    vmask sound = v_less(v_splat(1e-15f), v3_size(side));
    side = v3_select(sound, side, v3_splat((Vec3){1, 0, 0}));
    vvec3 in_object = v3_transform_vector(placement->from_camera.m, side);
    return v3_scale(side, 1 / v_sqrt(v3_dot(in_object, in_object)));
}

/* dPdv is that of the centre line, which is what hair shaders expect. */
static void evaluate(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    const Curves *curves = (const Curves *)shape;
    Segment segment = segment_of(curves, points->face);
    Ribbon ribbon;
    ribbon.centre = centre_cubic(curves, segment, &placement->to_camera);
    ribbon.width = width_cubic(curves, segment);
    ribbon.normals = curves->normals ? variable_cubic(curves, segment, curves->normals, 3, 0) : ribbon.width;
    set_headings(&ribbon, curves, segment, &placement->to_camera);

    for (int i = 0; i < points->count; i += LANES) {
        vfloat v = v_load(points->v + i);
        const Cubic *line = &ribbon.centre;
        vvec3 centre = cubic_point(line, v);
        vvec3 tangent = {cubic_slope(line, 0, v), cubic_slope(line, 1, v), cubic_slope(line, 2, v)};
        if (curves->positions.width == 4) {
            vfloat inverse = 1 / cubic_value(line, 3, v);
            centre = v3_scale(centre, inverse);
            tangent = v3_scale(v3_add_scaled(tangent, centre, -cubic_slope(line, 3, v)), inverse);
        }
        vvec3 heading = tangent;
        vmask moving = v_less(v_splat(ribbon.least_speed), v3_size(tangent));
        if (!v_all(moving)) {
            heading = v3_select(moving, tangent, v3_mix(ribbon.headings[0], ribbon.headings[1], v));
            tangent = curves->cubic ? heading : tangent;
        }
        vvec3 side = ribbon_side(curves, &ribbon, placement, centre, heading, v);
        vvec3 across = v3_scale(side, v_abs(cubic_value(&ribbon.width, 0, v)));
        put_planes(planes->P, points, i, v3_add_scaled(centre, across, v_load(points->u + i) - 0.5f));
        put_planes(planes->dPdu, points, i, across);
        put_planes(planes->dPdv, points, i, tangent);
        if (planes->Ng) {
            vvec3 normal = v3_unit(v3_cross(side, heading));
            put_planes(planes->Ng, points, i,
                       v3_select(v_less(v_splat(0), v3_size(normal)), normal, v3_splat((Vec3){0, 0, -1})));
        }
    }
}

static void interpolate(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes)
{
    if (interpolate_flat(shape, variable, points, planes))
        return;
    const Curves *curves = (const Curves *)shape;
    Segment segment = segment_of(curves, points->face);
    for (int first = 0, pitch = named_value_width(variable); first < pitch; first += 4) {
        Cubic cubic = variable_cubic(curves, segment, variable, pitch, first);
        for (int component = 0; component < MIN(4, pitch - first); component++)
            for (int i = 0; i < points->count; i += LANES)
                v_store(plane_at(planes, points, first + component) + i,
                        cubic_value(&cubic, component, v_load(points->v + i)));
    }
}

static int uniform_index(const Shape *shape, int face)
{
    return ((const Curves *)shape)->curve_of_face[face];
}

static UvRect parameter_range(const Shape *shape, int face)
{
    Segment segment = segment_of((const Curves *)shape, face);
    return (UvRect){0, 1, (float)segment.index / (float)segment.count,
                    (float)(segment.index + 1) / (float)segment.count};
}

const ShapeMethods SIMD_NAME(curves_methods) = {
    .bound = bound,
    .evaluate = evaluate,
    .interpolate = interpolate,
    .uniform_index = uniform_index,
    .parameter_range = parameter_range,
};

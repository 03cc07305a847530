#include "geometry/bezier.h"

/* A parameter with the Bernstein polynomials of one order less than the curve's, which give its slope as well. */
typedef struct Weights {
    vfloat t, lower[MOST_ORDER - 1];
} Weights;

SIMD_INLINE void weights_at(Weights *weights, int order, vfloat t)
{
    weights->t = t;
    weights->lower[0] = v_splat(1);
    UNROLLED
    for (int degree = 1; degree < order - 1; degree++) {
        vfloat carried = weights->lower[0] * t;
        weights->lower[0] *= 1 - t;
        UNROLLED
        for (int i = 1; i < degree; i++) {
            vfloat old = weights->lower[i];
            weights->lower[i] = carried + old * (1 - t);
            carried = old * t;
        }
        weights->lower[degree] = carried;
    }
}

/* The last step of de Casteljau's construction: the curve's point lies between these two, and runs along them. */
typedef struct Chord {
    vfloat start, end;
} Chord;

SIMD_INLINE void chord_add(Chord *chord, const Weights *weights, int order, int index, vfloat value)
{
    if (index < order - 1)
        chord->start = index ? chord->start + weights->lower[index] * value : weights->lower[0] * value;
    if (index > 0)
        chord->end = index > 1 ? chord->end + weights->lower[index - 1] * value : weights->lower[0] * value;
}

SIMD_INLINE vfloat chord_point(Chord chord, const Weights *weights)
{
    return chord.start * (1 - weights->t) + chord.end * weights->t;
}

typedef struct Sample {
    vfloat value, du, dv;
} Sample;

SIMD_INLINE Sample sample_net(const float4 *net, int component, int u_order, int v_order, const Weights *u,
                              const Weights *v)
{
    Chord values = {0}, slopes = {0};
    UNROLLED
    for (int row = 0; row < v_order; row++) {
        Chord along = {0};
        UNROLLED
        for (int i = 0; i < u_order; i++)
            chord_add(&along, u, u_order, i, v_splat(net[row * u_order + i][component]));
        chord_add(&values, v, v_order, row, chord_point(along, u));
        chord_add(&slopes, v, v_order, row, along.end - along.start);
    }
    return (Sample){chord_point(values, v), chord_point(slopes, v) * (float)(u_order - 1),
                    (values.end - values.start) * (float)(v_order - 1)};
}

/* A corner's own coordinates, as c + c_u * u + c_v * v: `a` runs along the edge that leaves it, `b` along the other. */
typedef struct CornerAxes {
    float a, a_u, a_v, b, b_u, b_v;
} CornerAxes;

static const CornerAxes quad_corners[] = {
    {0, 1, 0, 0, 0, 1}, {0, 0, 1, 1, -1, 0}, {1, -1, 0, 1, 0, -1}, {1, 0, -1, 0, 1, 0}};
static const CornerAxes triangle_corners[] = {{0, 1, 0, 0, 0, 1}, {0, 0, 1, 1, -1, -1}, {1, -1, -1, 0, 1, 0}};

/* The weight of a corner's offset: the inner point's Bernstein polynomial, times b / (a + b). */
SIMD_INLINE Sample offset_weight(bool triangle, CornerAxes axes, vfloat u, vfloat v)
{
    vfloat a = v_max(axes.a + axes.a_u * u + axes.a_v * v, v_splat(0));
    vfloat b = v_max(axes.b + axes.b_u * u + axes.b_v * v, v_splat(0));
    vfloat share = b / v_max(a + b, v_splat(1e-20f));
    vfloat near = a * b * share, near_a = b * share * share, near_b = a * share * (2 - share);
    vfloat far = triangle ? 1 - a - b : (1 - a) * (1 - b);
    vfloat far_a = triangle ? v_splat(-1) : b - 1, far_b = triangle ? v_splat(-1) : a - 1;
    vfloat factor = (triangle ? 12.f : 9.f) * far;
    vfloat by_a = factor * (far * near_a + 2 * near * far_a), by_b = factor * (far * near_b + 2 * near * far_b);
    return (Sample){factor * far * near, by_a * axes.a_u + by_b * axes.b_u, by_a * axes.a_v + by_b * axes.b_v};
}

SIMD_INLINE void add_offsets(const float4 *offsets, bool triangle, int width, vfloat u, vfloat v, Sample *samples)
{
    int corners = triangle ? 3 : 4;
    UNROLLED
    for (int corner = 0; corner < corners; corner++) {
        Sample weight = offset_weight(triangle, (triangle ? triangle_corners : quad_corners)[corner], u, v);
        UNROLLED
        for (int i = 0; i < width; i++) {
            samples[i].value += weight.value * offsets[corner][i];
            samples[i].du += weight.du * offsets[corner][i];
            samples[i].dv += weight.dv * offsets[corner][i];
        }
    }
}

SIMD_INLINE void sample_orders(const float4 *net, int u_order, int v_order, int width, vfloat u, vfloat v,
                               Sample *samples)
{
    Weights u_weights, v_weights;
    weights_at(&u_weights, u_order, u);
    weights_at(&v_weights, v_order, v);
    for (int i = 0; i < width; i++)
        samples[i] = sample_net(net, i, u_order, v_order, &u_weights, &v_weights);
}

/* The common orders get unrolled code of their own. */
static void sample_patch(const BezierPatch *patch, int width, vfloat u, vfloat v, Sample samples[restrict 4])
{
    int u_order = patch->u_order, v_order = patch->v_order;
    if (u_order == 4 && v_order == 4)
        sample_orders(patch->net, 4, 4, width, u, v, samples);
    else if (u_order == 5 && v_order == 5)
        sample_orders(patch->net, 5, 5, width, u, v, samples);
    else
        sample_orders(patch->net, u_order, v_order, width, u, v, samples);

    if (patch->kind == BEZIER_GREGORY_QUAD)
        add_offsets(patch->net + 16, false, width, u, v, samples);
    else if (patch->kind == BEZIER_GREGORY_TRIANGLE)
        add_offsets(patch->net + 25, true, width, u, v, samples);
}

void bezier_interpolate(const BezierPatch *patch, int width, const FacePoints *points, float *planes)
{
    for (int i = 0; i < points->count; i += LANES) {
        Sample samples[4];
        sample_patch(patch, width, v_load(points->u + i), v_load(points->v + i), samples);
        for (int component = 0; component < width; component++)
            v_store(plane_at(planes, points, component) + i, samples[component].value);
    }
}

typedef struct Tangents {
    vvec3 P, dPdu, dPdv;
} Tangents;

SIMD_INLINE Tangents tangents_at(const BezierPatch *patch, const Matrix *to_camera, vfloat u, vfloat v)
{
    Sample s[4];
    sample_patch(patch, patch->kind == BEZIER_RATIONAL ? 4 : 3, u, v, s);
    Tangents at = {{s[0].value, s[1].value, s[2].value}, {s[0].du, s[1].du, s[2].du}, {s[0].dv, s[1].dv, s[2].dv}};
    if (patch->kind == BEZIER_RATIONAL) {
        vfloat inverse = 1 / s[3].value;
        at.P = v3_scale(at.P, inverse);
        at.dPdu = v3_scale(v3_add_scaled(at.dPdu, at.P, -s[3].du), inverse);
        at.dPdv = v3_scale(v3_add_scaled(at.dPdv, at.P, -s[3].dv), inverse);
    }
    return (Tangents){v3_transform_point(to_camera->m, at.P), v3_transform_vector(to_camera->m, at.dPdu),
                      v3_transform_vector(to_camera->m, at.dPdv)};
}

static vvec3 normal_inward(const BezierPatch *patch, const Matrix *to_camera, vfloat u, vfloat v, float step)
{
    Tangents at = tangents_at(patch, to_camera, u + (1.f / 3 - u) * step, v + (1.f / 3 - v) * step);
    return v3_unit(v3_cross(v3_unit(at.dPdu), v3_unit(at.dPdv)));
}

/* Where the tangents give no normal, it is extrapolated from two points just inside the patch. */
static vvec3 limit_normal(const BezierPatch *patch, const Matrix *to_camera, vfloat u, vfloat v)
{
    const float step = 0x1p-8f;
    vvec3 near = normal_inward(patch, to_camera, u, v, step), far = normal_inward(patch, to_camera, u, v, 2 * step);
    vvec3 normal = v3_add(near, v3_sub(near, far));
    return v3_select(v_less(v_splat(0), v3_size(normal)), normal, v3_splat((Vec3){0, 0, -1}));
}

/* A typical length of the patch's tangents. */
static float patch_size(const BezierPatch *patch, const Matrix *to_camera)
{
    float4 first = patch->net[0], last = patch->net[patch->u_order * patch->v_order - 1];
    float4 diagonal = patch->kind == BEZIER_RATIONAL ? last / last[3] - first / first[3] : last - first;
    return vec3_size(matrix_transform_vector(to_camera, f4_xyz(diagonal)));
}

void bezier_evaluate(const BezierPatch *patch, const Matrix *to_camera, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    float size = planes->Ng ? patch_size(patch, to_camera) : 0;
    for (int i = 0; i < points->count; i += LANES) {
        vfloat u = v_load(points->u + i), v = v_load(points->v + i);
        Tangents at = tangents_at(patch, to_camera, u, v);
        put_planes(planes->P, points, i, at.P);
        put_planes(planes->dPdu, points, i, at.dPdu);
        put_planes(planes->dPdv, points, i, at.dPdv);
        if (!planes->Ng)
            continue;
        vvec3 normal = v3_cross(at.dPdu, at.dPdv);
        vfloat scale = v_max(v3_size(at.dPdu) + v3_size(at.dPdv), v_splat(size));
        vmask sound = v_less(1e-4f * scale * scale, v3_size(normal));
        if (!v_all(sound))
            normal = v3_select(sound, normal, limit_normal(patch, to_camera, u, v));
        put_planes(planes->Ng, points, i, v3_unit(normal));
    }
}

SIMD_INLINE void restrict_net(float4 *net, int u_order, int v_order, UvRect rect)
{
    for (ptrdiff_t row = 0; row < v_order; row++)
        bezier_restrict(net + row * u_order, 1, u_order, rect.u_min, rect.u_max);
    for (int column = 0; column < u_order; column++)
        bezier_restrict(net + column, u_order, v_order, rect.v_min, rect.v_max);
}

/* Each offset's weight is at least 0, and stays within what its slope allows around the rectangle's middle. */
static Hull add_offset_range(Hull hull, const BezierPatch *patch, const Matrix *to_camera, UvRect rect)
{
    bool triangle = patch->kind == BEZIER_GREGORY_TRIANGLE;
    const float heaviest = 0.12f, steepest = triangle ? 2.f : 1.5f;
    float reach = steepest * (rect.u_max - rect.u_min + rect.v_max - rect.v_min);
    for (int corner = 0; corner < (triangle ? 3 : 4); corner++) {
        float weight = offset_weight(triangle, (triangle ? triangle_corners : quad_corners)[corner],
                                     v_splat(rect.u_min), v_splat(rect.v_min))
                           .value[0];
        float4 offset = f4_transform(to_camera, patch->net[patch->u_order * patch->v_order + corner]);
        float4 least = offset * float_max(weight - reach, 0), most = offset * float_min(weight + reach, heaviest);
        hull = (Hull){hull.min + f4_min(least, most), hull.max + f4_max(least, most)};
    }
    return hull;
}

/* Returns false if the weights differ in sign, so that the net's hull proves nothing. */
static bool hull_of_part(const BezierPatch *patch, const Matrix *to_camera, UvRect rect, Hull *hull)
{
    float4 net[MOST_ORDER * MOST_ORDER];
    int count = patch->u_order * patch->v_order;
    for (int i = 0; i < count; i++)
        net[i] = f4_transform(to_camera, patch->net[i]);
    if (patch->u_order == 4 && patch->v_order == 4)
        restrict_net(net, 4, 4, rect);
    else
        restrict_net(net, patch->u_order, patch->v_order, rect);

    Hull found = hull_empty();
    for (int i = 0; i < count; i++) {
        if (patch->kind == BEZIER_RATIONAL && !(net[i][3] * net[0][3] > 0))
            return false;
        found = hull_include(found, patch->kind == BEZIER_RATIONAL ? net[i] / net[i][3] : net[i]);
    }
    *hull = hull_include(hull_include(*hull, found.min), found.max);
    return true;
}

/* Some exact circles have zero or negative weights in their nets, although not in the nets of their parts. */
static bool hull_of_parts(const BezierPatch *patch, const Matrix *to_camera, UvRect rect, int parts, Hull *hull)
{
    float width = (rect.u_max - rect.u_min) / (float)parts, height = (rect.v_max - rect.v_min) / (float)parts;
    for (int row = 0; row < parts; row++)
        for (int column = 0; column < parts; column++) {
            float u = rect.u_min + width * (float)column, v = rect.v_min + height * (float)row;
            if (!hull_of_part(patch, to_camera, (UvRect){u, u + width, v, v + height}, hull))
                return false;
        }
    return true;
}

Box bezier_bound(const BezierPatch *patch, const Matrix *to_camera, UvRect rect)
{
    Hull hull = hull_empty();
    if (!hull_of_part(patch, to_camera, rect, &hull) && !hull_of_parts(patch, to_camera, rect, 8, &hull))
        return (Box){box_empty().max, box_empty().min};
    if (patch->kind >= BEZIER_GREGORY_QUAD)
        hull = add_offset_range(hull, patch, to_camera, rect);
    return hull_to_box(hull, to_camera);
}

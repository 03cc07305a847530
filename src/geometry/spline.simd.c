#include "geometry/spline.h"

#include "geometry/bezier.h"
#include "geometry/bilinear.h"
#include "geometry/trim.h"

typedef struct Spans {
    const Span *u, *v;
} Spans;

SIMD_INLINE Spans spans_of(const Spline *spline, int face)
{
    return (Spans){&spline->u.spans[face % spline->u.span_count], &spline->v.spans[face / spline->u.span_count]};
}

SIMD_INLINE ptrdiff_t wrapped(int index, int count)
{
    while (index >= count)
        index -= count;
    return index;
}

/* Reads up to four components from each of a face's control elements, which are `pitch` floats apart. */
SIMD_INLINE void gather_orders(const Spline *spline, Spans spans, int u_order, int v_order, const float *values,
                               int pitch, int width, float4 *net)
{
    for (ptrdiff_t row = 0; row < v_order; row++) {
        ptrdiff_t row_start = wrapped(spans.v->first + (int)row, spline->v.point_count) * spline->u.point_count;
        UNROLLED
        for (int i = 0; i < u_order; i++)
            net[row * u_order + i] =
                f4_load(values + (row_start + wrapped(spans.u->first + i, spline->u.point_count)) * pitch, width);
        if (spans.u->to_bezier)
            bezier_convert(net + row * u_order, 1, u_order, spans.u->to_bezier);
    }
    if (spans.v->to_bezier)
        for (int column = 0; column < u_order; column++)
            bezier_convert(net + column, u_order, v_order, spans.v->to_bezier);
}

static BezierPatch gather(const Spline *spline, Spans spans, const float *values, int pitch, int width, float4 *net)
{
    int u_order = spline->u.order, v_order = spline->v.order;
    if (u_order == 4 && v_order == 4)
        gather_orders(spline, spans, 4, 4, values, pitch, width, net);
    else
        gather_orders(spline, spans, u_order, v_order, values, pitch, width, net);
    return (BezierPatch){BEZIER_PLAIN, u_order, v_order, net};
}

static float place_in_span(const Span *span, int index, int order)
{
    return index == order - 1 ? span->high : span->low + (span->high - span->low) * (float)index / (float)(order - 1);
}

static BezierPatch gather_positions(const Spline *spline, int face, float4 *net)
{
    Spans spans = spans_of(spline, face);
    int width = spline->positions.width;
    BezierPatch patch = gather(spline, spans, spline->positions.floats, width, width, net);
    if (width == 4) {
        patch.kind = BEZIER_RATIONAL;
        return patch;
    }

    /* The weights of a basis need not add up to 1. A height field's x and y are its u and v. */
    for (int i = 0; i < patch.u_order * patch.v_order; i++) {
        net[i][3] = 1;
        if (width == 1)
            net[i] = (float4){place_in_span(spans.u, i % patch.u_order, patch.u_order),
                              place_in_span(spans.v, i / patch.u_order, patch.v_order), net[i][0], 1};
    }
    return patch;
}

static Box bound(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    float4 net[MOST_ORDER * MOST_ORDER];
    BezierPatch patch = gather_positions((const Spline *)shape, face, net);
    return shape->form == FACE_BILINEAR ? bilinear_bound(net, &placement->to_camera, rect)
                                        : bezier_bound(&patch, &placement->to_camera, rect);
}

static void evaluate(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    float4 net[MOST_ORDER * MOST_ORDER];
    BezierPatch patch = gather_positions((const Spline *)shape, points->face, net);
    if (shape->form == FACE_BILINEAR)
        bilinear_evaluate(net, &placement->to_camera, points, planes);
    else
        bezier_evaluate(&patch, &placement->to_camera, points, planes);
}

static void interpolate_varying(const Spline *spline, Spans spans, const NamedValue *variable, const FacePoints *points,
                                float *planes)
{
    int columns = spline->u.varying_count, rows = spline->v.varying_count;
    int left = spans.u->segment % columns, right = (left + 1) % columns;
    int near = spans.v->segment % rows * columns, far = (spans.v->segment + 1) % rows * columns;
    UvRect part = {spans.u->segment_low, spans.u->segment_high, spans.v->segment_low, spans.v->segment_high};
    bilinear_interpolate(variable, (const int[]){near + left, near + right, far + left, far + right}, &part, points,
                         planes);
}

static void interpolate(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes)
{
    if (interpolate_flat(shape, variable, points, planes))
        return;
    const Spline *spline = (const Spline *)shape;
    Spans spans = spans_of(spline, points->face);
    if (!follows_vertices(variable)) {
        interpolate_varying(spline, spans, variable, points, planes);
        return;
    }
    for (int first = 0, pitch = named_value_width(variable); first < pitch; first += 4) {
        float4 net[MOST_ORDER * MOST_ORDER];
        int width = MIN(4, pitch - first);
        BezierPatch patch = gather(spline, spans, variable->floats + first, pitch, width, net);
        bezier_interpolate(&patch, width, points, plane_at(planes, points, first));
    }
}

static int uniform_index(const Shape *shape, int face)
{
    const Spline *spline = (const Spline *)shape;
    Spans spans = spans_of(spline, face);
    return spans.v->segment * spline->u.segment_count + spans.u->segment;
}

static UvRect parameter_range(const Shape *shape, int face)
{
    Spans spans = spans_of((const Spline *)shape, face);
    return (UvRect){spans.u->low, spans.u->high, spans.v->low, spans.v->high};
}

static float knot_at(const SplineAxis *axis, float parameter)
{
    return axis->knot_min + (axis->knot_max - axis->knot_min) * parameter;
}

static void trim_distance(const Shape *shape, const FacePoints *points, const float step[2], float *distances)
{
    const Spline *spline = (const Spline *)shape;
    UvRect range = parameter_range(shape, points->face);
    UvRect knots = {knot_at(&spline->u, range.u_min), knot_at(&spline->u, range.u_max),
                    knot_at(&spline->v, range.v_min), knot_at(&spline->v, range.v_max)};
    SIMD_NAME(trim_measure)(spline->trim, knots, spline->keep_outside, points, step, distances);
}

#define SPLINE_METHODS                                                                                \
    .bound = bound, .evaluate = evaluate, .interpolate = interpolate, .uniform_index = uniform_index, \
    .parameter_range = parameter_range

const ShapeMethods SIMD_NAME(spline_methods) = {SPLINE_METHODS};
const ShapeMethods SIMD_NAME(trimmed_spline_methods) = {SPLINE_METHODS, .trim_distance = trim_distance};

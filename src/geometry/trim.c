#include "geometry/trim.h"

#include "geometry/knots.h"

#include <inttypes.h>

static const char request[] = "TrimCurve";

/* How far a segment may stray from its curve, as a fraction of the size of all the loops. */
static const float tolerance = 2e-5f;

enum { DEEPEST_SPLIT = 9 };

typedef struct Flattener {
    const ShapeInput *input;
    const Trim *trim;
    GArray *points; /* of all loops so far */
} Flattener;

/* Homogeneous points, with the weight in z. */
typedef struct Arc {
    Vec3 points[MOST_ORDER];
    int order;
} Arc;

static TrimPoint project(const Trim *trim, Vec3 point)
{
    return (TrimPoint){(point.x / point.z - trim->origin.u) * trim->scale.u,
                       (point.y / point.z - trim->origin.v) * trim->scale.v};
}

static bool is_straight(const Trim *trim, const Arc *arc)
{
    TrimPoint start = project(trim, arc->points[0]), end = project(trim, arc->points[arc->order - 1]);
    float du = end.u - start.u, dv = end.v - start.v, length = sqrtf(du * du + dv * dv);
    for (int i = 1; i < arc->order - 1; i++) {
        TrimPoint point = project(trim, arc->points[i]);
        float u = point.u - start.u, v = point.v - start.v;
        float away = length > tolerance ? fabsf(u * dv - v * du) / length : hypotf(u, v);
        if (!(away <= tolerance))
            return false;
    }
    return true;
}

static void take_first_half(Arc *arc, Arc *first)
{
    first->order = arc->order;
    for (int level = 0; level < arc->order; level++) {
        first->points[level] = arc->points[0];
        for (int i = 0; i < arc->order - 1 - level; i++)
            arc->points[i] = vec3_scale(vec3_add(arc->points[i], arc->points[i + 1]), 0.5f);
    }
}

static void add_point(const Flattener *flattener, Vec3 homogeneous)
{
    TrimPoint point = project(flattener->trim, homogeneous);
    GArray *points = flattener->points;
    const TrimPoint *last = points->len ? &g_array_index(points, TrimPoint, points->len - 1) : NULL;
    if (!last || last->u != point.u || last->v != point.v)
        g_array_append_val(points, point);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_SPLIT
static void flatten_arc(const Flattener *flattener, Arc *arc, int depth)
{
    while (depth++ < DEEPEST_SPLIT && !is_straight(flattener->trim, arc)) {
        Arc first;
        take_first_half(arc, &first);
        flatten_arc(flattener, &first, depth);
    }
    add_point(flattener, arc->points[arc->order - 1]);
}

static void flatten_curve(const Flattener *flattener, NurbsAxis curve, const TrimCurves *curves, int first_point)
{
    SplineAxis axis = knots_make_spans(flattener->input, curve);
    for (const Span *span = axis.spans; span < axis.spans + axis.span_count; span++) {
        Arc arc = {.order = axis.order};
        for (int row = 0; row < axis.order; row++)
            for (int i = 0; i < axis.order; i++) {
                int index = first_point + span->first + i;
                Vec3 point = {curves->u.items[index], curves->v.items[index], curves->w.items[index]};
                float weight = span->to_bezier ? span->to_bezier[row * axis.order + i] : (float)(row == i);
                arc.points[row] = vec3_add(arc.points[row], vec3_scale(point, weight));
            }
        add_point(flattener, arc.points[0]);
        flatten_arc(flattener, &arc, 0);
    }
}

/* Ends that do not quite meet are joined. */
static bool close_loop(const Flattener *flattener, guint first)
{
    GArray *points = flattener->points;
    for (guint i = first; i < points->len; i++)
        if (!isfinite(g_array_index(points, TrimPoint, i).u + g_array_index(points, TrimPoint, i).v))
            return REFUSE(flattener->input, "%s: the weights reach zero, which takes a curve to infinity", request);
    g_array_append_vals(points, (TrimPoint[]){g_array_index(points, TrimPoint, first), {NAN, NAN}}, 2);
    return true;
}

static bool flatten_loops(const Flattener *flattener, const TrimCurves *curves)
{
    int curve = 0, first_knot = 0, first_point = 0;
    for (int loop = 0; loop < curves->curve_counts.count; loop++) {
        guint loop_start = flattener->points->len;
        for (int end = curve + curves->curve_counts.items[loop]; curve < end; curve++) {
            int count = curves->point_counts.items[curve], order = curves->orders.items[curve];
            NurbsAxis axis = {count,
                              order,
                              {curves->knots.items + first_knot, count + order},
                              curves->min.items[curve],
                              curves->max.items[curve]};
            if (!knots_check(flattener->input, request, "a curve", axis))
                return false;
            flatten_curve(flattener, axis, curves, first_point);
            first_knot += count + order;
            first_point += count;
        }
        if (!close_loop(flattener, loop_start))
            return false;
    }
    return true;
}

static bool check_length(const ShapeInput *input, const char *what, int count, int64_t needed)
{
    return count == needed || REFUSE(input, "%s: %s has %d numbers, but needs %" PRId64, request, what, count, needed);
}

static bool check_coordinates(const ShapeInput *input, const char *what, FloatList list, int needed)
{
    return check_length(input, what, list.count, needed) && input_check_finite(input, request, what, list);
}

static bool check_counts(const ShapeInput *input, const TrimCurves *curves)
{
    int count, points, orders;
    return input_sum_sizes(input, request, "the curve count of loop", curves->curve_counts, 1, &count) &&
           check_length(input, "order", curves->orders.count, count) &&
           check_length(input, "n", curves->point_counts.count, count) &&
           check_coordinates(input, "min", curves->min, count) && check_coordinates(input, "max", curves->max, count) &&
           input_sum_sizes(input, request, "the order of curve", curves->orders, 2, &orders) &&
           input_sum_sizes(input, request, "the point count of curve", curves->point_counts, 2, &points) &&
           check_length(input, "knot", curves->knots.count, (int64_t)points + orders) &&
           check_coordinates(input, "u", curves->u, points) && check_coordinates(input, "v", curves->v, points) &&
           check_coordinates(input, "w", curves->w, points);
}

static void fit_unit_square(Trim *trim, const TrimCurves *curves)
{
    Box box = box_empty();
    for (int i = 0; i < curves->w.count; i++)
        if (curves->w.items[i] != 0)
            box =
                box_include(box, vec3_scale((Vec3){curves->u.items[i], curves->v.items[i], 0}, 1 / curves->w.items[i]));
    trim->origin = (TrimPoint){box.min.x, box.min.y};
    trim->scale = (TrimPoint){box.max.x > box.min.x ? 1 / (box.max.x - box.min.x) : 1,
                              box.max.y > box.min.y ? 1 / (box.max.y - box.min.y) : 1};
}

static UvRect rect_union(UvRect a, UvRect b)
{
    return (UvRect){float_min(a.u_min, b.u_min), float_max(a.u_max, b.u_max), float_min(a.v_min, b.v_min),
                    float_max(a.v_max, b.v_max)};
}

static UvRect rect_at(TrimPoint point)
{
    return (UvRect){point.u, point.u, point.v, point.v};
}

/* Segments that follow each other lie near each other, so the tree needs no sorting. */
static void build_tree(Arena *arena, Trim *trim)
{
    trim->leaf_count = 1;
    while (trim->leaf_count * SEGMENTS_IN_LEAF < trim->segment_count)
        trim->leaf_count *= 2;
    UvRect *boxes = ARENA_NEW(arena, UvRect, 2 * trim->leaf_count), *leaves = boxes + trim->leaf_count;
    for (int i = 0; i < trim->leaf_count; i++)
        leaves[i] = (UvRect){INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int i = 0; i < trim->segment_count; i++) {
        UvRect *leaf = &leaves[i / SEGMENTS_IN_LEAF];
        if (!isnan(trim->points[i].u + trim->points[i + 1].u))
            *leaf = rect_union(*leaf, rect_union(rect_at(trim->points[i]), rect_at(trim->points[i + 1])));
    }
    for (ptrdiff_t i = trim->leaf_count - 1; i > 0; i--)
        boxes[i] = rect_union(boxes[2 * i], boxes[2 * i + 1]);
    trim->boxes = boxes;
}

const Trim *trim_new(const ShapeInput *input, const TrimCurves *curves)
{
    if (!check_counts(input, curves))
        return NULL;
    Trim *trim = ARENA_NEW(input->arena, Trim, 1);
    if (curves->curve_counts.count == 0)
        return trim;
    fit_unit_square(trim, curves);

    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TrimPoint));
    ShapeInput passing = {.arena = scratch, .where = input->where, .diagnostics = input->diagnostics};
    if (!flatten_loops(&(Flattener){&passing, trim, points}, curves))
        return NULL;
    trim->points = arena_copy(input->arena, points->data, sizeof(TrimPoint) * points->len);
    trim->segment_count = (int)points->len - 1;
    build_tree(input->arena, trim);
    return trim;
}

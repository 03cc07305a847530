#include "geometry/knots.h"

bool knots_check(const ShapeInput *input, const char *request, const char *what, NurbsAxis axis)
{
    const float *knots = axis.knots.items;
    if (axis.order < 2 || axis.order > MOST_ORDER)
        return REFUSE(input, "%s: the order of %s is %d, but must be from 2 to %d", request, what, axis.order,
                      MOST_ORDER);
    if (axis.count < axis.order)
        return REFUSE(input, "%s: %s has %d control points, fewer than its order of %d", request, what, axis.count,
                      axis.order);
    if (axis.knots.count - axis.order != axis.count)
        return REFUSE(input, "%s: %s has %d knots, but needs %d control points plus the order of %d", request, what,
                      axis.knots.count, axis.count, axis.order);
    if (!input_check_finite(input, request, "the knots", axis.knots))
        return false;
    for (int i = 1; i < axis.knots.count; i++)
        if (knots[i] < knots[i - 1])
            return REFUSE(input, "%s: the knots of %s must not decrease, but %g follows %g", request, what, knots[i],
                          knots[i - 1]);
    float first = knots[axis.order - 1], last = knots[axis.count];
    if (!(first < last))
        return REFUSE(input, "%s: the knots of %s span no range: they start and end at %g", request, what, first);
    if (!(axis.min < axis.max && axis.min < last && axis.max > first))
        return REFUSE(input, "%s: the range of %s is %g to %g, which holds no part of its knots' %g to %g", request,
                      what, axis.min, axis.max, first, last);
    return true;
}

/*
 * The weights of a span's control points in its Bezier point number `index`: de Boor's algorithm, run at `high` for
 * that many levels and at `low` for the rest. It is run backward, from the result's weight of 1.
 */
static void blossom(const float *knots, int order, double low, double high, int index, float *row)
{
    double weights[MOST_ORDER] = {0};
    weights[order - 1] = 1;
    for (int level = order - 1; level > 0; level--) {
        double t = level <= index ? high : low;
        for (int i = level; i < order; i++) {
            double share = (t - knots[i]) / ((double)knots[i + order - level] - knots[i]);
            weights[i - 1] += (1 - share) * weights[i];
            weights[i] *= share;
        }
    }
    for (int i = 0; i < order; i++)
        row[i] = (float)weights[i];
}

static const float *keep_conversion(const ShapeInput *input, const float *knots, int order, float low, float high)
{
    float matrix[MOST_ORDER * MOST_ORDER];
    bool is_identity = true;
    for (int row = 0; row < order; row++) {
        blossom(knots, order, low, high, row, matrix + (ptrdiff_t)row * order);
        is_identity = is_identity && matrix[row * order + row] == 1;
    }
    return is_identity ? NULL : input_share(input, matrix, sizeof(float) * order * order);
}

SplineAxis knots_make_spans(const ShapeInput *input, NurbsAxis axis)
{
    const float *knots = axis.knots.items;
    float min = float_max(axis.min, knots[axis.order - 1]), max = float_min(axis.max, knots[axis.count]);
    int segment_count = axis.count - axis.order + 1, span_count = 0;
    g_autofree Span *spans = g_new(Span, segment_count);
    for (int i = 0; i < segment_count; i++) {
        float start = knots[i + axis.order - 1], end = knots[i + axis.order];
        float low = float_max(start, min), high = float_min(end, max);
        if (low < high)
            spans[span_count++] = (Span){.to_bezier = keep_conversion(input, knots + i, axis.order, low, high),
                                         .first = i,
                                         .segment = i,
                                         .low = (low - min) / (max - min),
                                         .high = (high - min) / (max - min),
                                         .segment_low = (low - start) / (end - start),
                                         .segment_high = (high - start) / (end - start)};
    }
    return (SplineAxis){.spans = input_share(input, spans, sizeof *spans * span_count),
                        .span_count = span_count,
                        .order = axis.order,
                        .point_count = axis.count,
                        .segment_count = segment_count,
                        .varying_count = segment_count + 1,
                        .knot_min = min,
                        .knot_max = max};
}

#include "geometry/spline.h"

const Shape *spline_new(const ShapeInput *input, const char *request, Spline spline)
{
    const SplineAxis *u = &spline.u, *v = &spline.v;
    ElementCounts counts = element_counts((int64_t)u->segment_count * v->segment_count,
                                          (int64_t)u->varying_count * v->varying_count, spline.positions.count);
    if (!input_keep_variables(input, request, counts, &spline.shape))
        return NULL;
    spline.positions = input_keep_positions(input, spline.positions);
    if (!spline.shape.methods)
        spline.shape.methods = spline.trim ? SIMD_PICK(trimmed_spline_methods) : SIMD_PICK(spline_methods);
    spline.shape.form = u->order == 2 && v->order == 2 && spline.positions.width != 4 ? FACE_BILINEAR : FACE_CURVED;
    spline.shape.face_count = u->span_count * v->span_count;
    spline.shape.bound = shape_bound_faces(&spline.shape);
    if (spline.positions.width == 4 && spline.shape.bound.max.x == INFINITY) {
        (void)REFUSE(input, "%s: the weights in \"Pw\" reach zero, which takes the surface to infinity", request);
        return NULL;
    }
    return arena_copy(input->arena, &spline, sizeof spline);
}

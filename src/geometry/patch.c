#include "geometry/basis.h"
#include "geometry/spline.h"

static bool make_axis(const ShapeInput *input, const char *request, PatchAxis given, int segment_count,
                      SplineAxis *axis)
{
    const float *to_bezier;
    if (!basis_keep_conversion(input, request, given.basis, &to_bezier))
        return false;
    g_autofree Span *spans = g_new(Span, segment_count);
    for (int i = 0; i < segment_count; i++)
        spans[i] = (Span){.to_bezier = to_bezier,
                          .first = given.basis ? i * given.basis->step : i,
                          .segment = i,
                          .low = (float)i / (float)segment_count,
                          .high = (float)(i + 1) / (float)segment_count,
                          .segment_high = 1};
    *axis = (SplineAxis){.spans = input_share(input, spans, sizeof *spans * segment_count),
                         .span_count = segment_count,
                         .order = given.basis ? 4 : 2,
                         .point_count = given.count,
                         .segment_count = segment_count,
                         .varying_count = segment_count + !given.periodic};
    return true;
}

static const Shape *mesh_new(const ShapeInput *input, const char *request, PatchAxis u, PatchAxis v)
{
    int columns = basis_count_segments(input, request, "nu", u);
    int rows = columns ? basis_count_segments(input, request, "nv", v) : 0;
    Spline spline = {0};
    if (!rows || !input_find_positions(input, request, true, &spline.positions) ||
        !input_check_position_count(input, request, spline.positions, (int64_t)u.count * v.count) ||
        !make_axis(input, request, u, columns, &spline.u) || !make_axis(input, request, v, rows, &spline.v))
        return NULL;
    return spline_new(input, request, spline);
}

const Shape *patch_new(const ShapeInput *input, const Basis *u_basis, const Basis *v_basis)
{
    return mesh_new(input, "Patch", (PatchAxis){.basis = u_basis, .count = u_basis ? 4 : 2},
                    (PatchAxis){.basis = v_basis, .count = v_basis ? 4 : 2});
}

const Shape *patch_mesh_new(const ShapeInput *input, PatchAxis u, PatchAxis v)
{
    return mesh_new(input, "PatchMesh", u, v);
}

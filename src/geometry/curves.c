#include "geometry/curves.h"

#include "geometry/basis.h"

static const char request[] = "Curves";

/* Returns the number of faces, or -1 after an error. */
static int keep_layout(const ShapeInput *input, const Basis *basis, IntList sizes, Curves *curves)
{
    g_autofree CurveStart *starts = g_new0(CurveStart, sizes.count + 1);
    for (int i = 0; i < sizes.count; i++) {
        int segments = basis_count_segments(input, request, "a curve's vertex count",
                                            (PatchAxis){basis, sizes.items[i], curves->periodic});
        if (!segments)
            return -1;
        starts[i + 1] = (CurveStart){starts[i].vertex + sizes.items[i], starts[i].face + segments};
    }
    int face_count = starts[sizes.count].face;
    g_autofree int *curve_of_face = g_new(int, face_count);
    for (int i = 0; i < sizes.count; i++)
        for (int face = starts[i].face; face < starts[i + 1].face; face++)
            curve_of_face[face] = i;
    curves->starts = input_share(input, starts, sizeof *starts * (sizes.count + 1));
    curves->curve_of_face = input_share(input, curve_of_face, sizeof(int) * face_count);
    return face_count;
}

static bool check_weights(const ShapeInput *input, Positions positions)
{
    for (ptrdiff_t i = 0; positions.width == 4 && i < positions.count; i++)
        if (positions.floats[4 * i + 3] <= 0)
            return REFUSE(input, "%s: the weights in \"Pw\" must be positive, but one is %g", request,
                          positions.floats[4 * i + 3]);
    return true;
}

const Shape *curves_new(const ShapeInput *input, const Basis *basis, IntList sizes, bool periodic)
{
    Curves curves = {.step = basis ? basis->step : 1, .cubic = basis != NULL, .periodic = periodic};
    Shape *shape = &curves.shape;
    int vertex_count;
    if (!input_find_positions(input, request, false, &curves.positions) ||
        !input_sum_sizes(input, request, "the vertex count of curve", sizes, 2, &vertex_count) ||
        !input_check_position_count(input, request, curves.positions, vertex_count) ||
        !check_weights(input, curves.positions) || !basis_keep_conversion(input, request, basis, &curves.to_bezier))
        return NULL;
    shape->face_count = keep_layout(input, basis, sizes, &curves);
    ElementCounts counts = element_counts(sizes.count, shape->face_count + (periodic ? 0 : sizes.count), vertex_count);
    counts.vertex_for_varying = true;
    if (shape->face_count < 0 || !input_keep_variables(input, request, counts, shape))
        return NULL;

    curves.positions = input_keep_positions(input, curves.positions);
    curves.width = shape_find_width(shape);
    curves.normals = shape_find_variable(shape, "N", 3);
    shape->methods = SIMD_PICK(curves_methods);
    shape->form = FACE_RIBBON;
    shape->faces_camera = !curves.normals;
    shape->bound = shape_bound_faces(shape);
    return arena_copy(input->arena, &curves, sizeof curves);
}

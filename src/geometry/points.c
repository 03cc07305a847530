#include "geometry/points.h"

#include "geometry/input.h"

const Shape *points_new(const ShapeInput *input)
{
    const char *request = "Points";
    Positions positions;
    if (!input_find_positions(input, request, false, &positions))
        return NULL;
    Points points = {.shape = {.methods = SIMD_PICK(points_methods),
                               .form = FACE_SPECK,
                               .face_count = positions.count,
                               .faces_camera = true}};
    points.centres = input_keep_points(input, request, positions, &points.shape.bound);
    if (!points.centres ||
        !input_keep_variables(input, request, element_counts(1, positions.count, positions.count), &points.shape))
        return NULL;
    points.width = shape_find_width(&points.shape);
    float largest = 0;
    for (int i = 0; i < positions.count; i++)
        largest = float_max(largest, points_radius(&points, i));
    points.shape.bound = box_grow(points.shape.bound, largest);
    return arena_copy(input->arena, &points, sizeof points);
}

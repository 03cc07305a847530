#include "reyes/imager.h"

#include "reyes/planes.h"

void SIMD_NAME(run_imager)(Worker *worker, PixelRect pixels, float *const *planes, int row_stride, int plane_size)
{
    const Frame *frame = worker->view->frame;
    arena_reset(worker->scratch);
    int rows = pixels.y_end - pixels.y_min, count = rows * row_stride;
    Matrix identity = matrix_identity();
    ShadingGrid grid = {.count = count,
                        .stride = plane_size,
                        .object_to_camera = &identity,
                        .camera_to_object = &identity,
                        .time = frame->camera.shutter_open};
    grid.variables[GRID_CI] = planes[CHANNEL_RED];
    grid.variables[GRID_ALPHA] = planes[CHANNEL_ALPHA];
    GridVariableSet uses = material_traits(frame->imager)->surface_uses | GRID_BIT(GRID_P) | GRID_BIT(GRID_OI);
    for (GridVariable variable = 0; variable < GRID_VARIABLE_COUNT; variable++)
        if (uses & GRID_BIT(variable) && !grid.variables[variable]) {
            grid.variables[variable] = worker_planes(worker, grid_variable_width(variable), grid.stride);
            plane_fill(grid.variables[variable], grid_variable_width(variable) * grid.stride, 0);
        }
    for (int c = 0; c < 3; c++)
        plane_map(plane_at(grid.variables[GRID_OI], c, grid.stride), grid.variables[GRID_ALPHA], count, 1, 0);
    for (int i = 0; i < count; i += LANES) {
        int x = pixels.x_min + i % row_stride, y = pixels.y_min + i / row_stride;
        v3_store(grid.variables[GRID_P] + i, grid.stride,
                 (vvec3){v_to_float(v_lane_index() + x) + 0.5f, v_splat((float)y + 0.5f), v_splat(0)});
    }
    shading_imager(worker->shading, frame->imager, &grid);
}

/*
 * An imager that takes derivatives gets a lattice of four points for each pixel, the pixel's own first. So its result
 * does not depend on where buckets end.
 */
#include "reyes/imager.h"

#include "reyes/planes.h"

enum { CORNER_BITS = 2, COLOR_AND_ALPHA = 4 };

static void give_plane(ShadingGrid *grid, GridVariable variable, const float *from, float scale)
{
    if (grid->variables[variable])
        plane_map(grid->variables[variable], from, grid->count, scale, 0);
}

static void give_step(ShadingGrid *grid, GridVariable variable, float step)
{
    if (grid->variables[variable])
        plane_fill(grid->variables[variable], grid->count, step);
}

static void place_points(ShadingGrid *grid, PixelRect pixels, int row_stride, int corner_bits)
{
    vint pixel = v_lane_index() >> corner_bits, corner = v_lane_index() & ((1 << corner_bits) - 1);
    for (int i = 0; i < grid->count; i += LANES) {
        int x = pixels.x_min + (i >> corner_bits) % row_stride, y = pixels.y_min + (i >> corner_bits) / row_stride;
        v3_store(
            grid->variables[GRID_P] + i, grid->stride,
            (vvec3){v_to_float(pixel + (corner & 1) + x) + 0.5f, v_to_float((corner >> 1) + y) + 0.5f, v_splat(0)});
    }
}

static void give_parameters(ShadingGrid *grid, const Camera *camera)
{
    const float steps[] = {1 / (float)camera->width, 1 / (float)camera->height};
    for (int axis = 0; axis < 2; axis++) {
        const float *raster = plane_at(grid->variables[GRID_P], axis, grid->stride);
        give_plane(grid, GRID_U + axis, raster, steps[axis]);
        give_plane(grid, GRID_S + axis, raster, steps[axis]);
        give_step(grid, GRID_DU + axis, steps[axis]);
        give_step(grid, GRID_FOOTPRINT_U + axis, steps[axis]);
    }
}

static float *channel_in(const ShadingGrid *grid, int channel)
{
    return channel == CHANNEL_ALPHA ? grid->variables[GRID_ALPHA]
                                    : plane_at(grid->variables[GRID_CI], channel, grid->stride);
}

static void spread_over_lattices(ShadingGrid *grid, Worker *worker, float *const *planes)
{
    const Camera *camera = &worker->view->frame->camera;
    grid->lattice_count = grid->count >> CORNER_BITS;
    Lattice *lattices = ARENA_NEW(worker->scratch, Lattice, grid->lattice_count);
    for (int i = 0; i < grid->lattice_count; i++)
        lattices[i] = (Lattice){i << CORNER_BITS, 2, 2, 1 / (float)camera->width, 1 / (float)camera->height};
    grid->lattices = lattices;
    for (int channel = 0; channel < COLOR_AND_ALPHA; channel++)
        for (int i = 0; i < grid->count; i++)
            channel_in(grid, channel)[i] = planes[channel][i >> CORNER_BITS];
}

void SIMD_NAME(run_imager)(Worker *worker, PixelRect pixels, float *const *planes, int row_stride, int plane_size)
{
    const Frame *frame = worker->view->frame;
    const MaterialTraits *traits = material_traits(frame->imager);
    arena_reset(worker->scratch);
    int corner_bits = traits->imager_uses_slopes ? CORNER_BITS : 0;
    Matrix identity = matrix_identity();
    ShadingGrid grid = {.count = (pixels.y_end - pixels.y_min) * row_stride << corner_bits,
                        .stride = plane_size << corner_bits,
                        .object_to_camera = &identity,
                        .camera_to_object = &identity,
                        .time = frame->camera.shutter_open};
    if (!corner_bits) {
        grid.variables[GRID_CI] = planes[CHANNEL_RED];
        grid.variables[GRID_ALPHA] = planes[CHANNEL_ALPHA];
    }
    GridVariableSet uses = traits->surface_uses | GRID_BIT(GRID_ALPHA);
    for (GridVariable variable = 0; variable < GRID_VARIABLE_COUNT; variable++)
        if (uses & GRID_BIT(variable) && !grid.variables[variable]) {
            grid.variables[variable] = worker_planes(worker, grid_variable_width(variable), grid.stride);
            plane_fill(grid.variables[variable], grid_variable_width(variable) * grid.stride, 0);
        }
    if (corner_bits)
        spread_over_lattices(&grid, worker, planes);
    for (int c = 0; c < 3; c++)
        plane_map(plane_at(grid.variables[GRID_OI], c, grid.stride), grid.variables[GRID_ALPHA], grid.count, 1, 0);
    place_points(&grid, pixels, row_stride, corner_bits);
    give_parameters(&grid, &frame->camera);

    shading_imager(worker->shading, frame->imager, &grid);
    for (int channel = 0; corner_bits && channel < COLOR_AND_ALPHA; channel++)
        for (int i = 0; i < grid.lattice_count; i++)
            planes[channel][i] = channel_in(&grid, channel)[i << CORNER_BITS];
}

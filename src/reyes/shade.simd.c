/* Runs the surface shader on a displaced grid, and keeps only what sampling needs. */
#include "reyes/quads.h"

#include <string.h>

static bool is_opaque(const float *opacity, int count, int stride)
{
    for (int i = 0; i < count; i += LANES) {
        vvec3 Oi = v3_load(opacity + i, stride);
        if (v_any(v_less(v_min(Oi.x, v_min(Oi.y, Oi.z)), v_splat(OPAQUE_ENOUGH)) & v_first(count - i)))
            return false;
    }
    return true;
}

/* Leaves the view's values in `values`, and returns the opacity. */
static const float *run_shaders(Worker *worker, Grid *grid, float *values)
{
    const Frame *frame = worker->view->frame;
    const Surface *surface = grid->surface;
    ShadingGrid shading = grid->unshaded->shading;
    if (frame->wants_color) {
        shading.variables[GRID_CI] = values;
        values = plane_at(values, 3, grid->stride);
    }
    SIMD_PICK(points_attach)(worker, surface, 0, &grid->unshaded->points, surface->shading_uses, &shading);
    if (surface->shading_uses & GRID_BIT(GRID_DPDTIME))
        SIMD_NAME(poses_velocity)
    (worker->view, surface, grid->positions, grid->stride, shading.variables[GRID_DPDTIME]);

    ShadingOutput outputs[frame->extra_channel_count + 1];
    for (int i = 0; i < frame->extra_channel_count; i++) {
        outputs[i] = (ShadingOutput){frame->extra_channels[i].name, frame->extra_channels[i].width, values};
        values = plane_at(values, outputs[i].width, grid->stride);
    }
    shading_surface(worker->shading, surface->primitive->poses[0].material, &shading, outputs,
                    frame->extra_channel_count);
    return shading.variables[GRID_OI];
}

/* Negative where trim curves or clipping planes cut the surface away. */
static void fill_cuts(const ClippingPlanes *planes, const Shape *shape, const Grid *grid, float *distances)
{
    if (shape->methods->trim_distance)
        points_trim(shape, &grid->unshaded->points, distances);
    else
        plane_fill(distances, grid->count, INFINITY);
    for (int k = 0; k < planes->count; k++) {
        Vec3 normal = planes->each[k].normal;
        float offset = vec3_dot(normal, planes->each[k].point);
        for (int i = 0; i < grid->count; i += LANES) {
            vvec3 P = v3_load(grid->unshaded->shading.variables[GRID_P] + i, grid->stride);
            v_store(distances + i,
                    v_min(v_load(distances + i), offset - (P.x * normal.x + P.y * normal.y + P.z * normal.z)));
        }
    }
}

static void follow_snaps(const Unshaded *unshaded, const float *from, float *to)
{
    for (const Snap *snap = unshaded->snaps; snap < unshaded->snaps + unshaded->snap_count; snap++)
        to[snap->point] = from[snap->from] + snap->weight * (from[snap->to] - from[snap->from]);
}

static bool is_cut(const float *distances, int count)
{
    for (int i = 0; i < count; i += LANES)
        if (v_any(v_less_equal(v_load(distances + i), v_splat(0)) & v_first(count - i)))
            return true;
    return false;
}

void SIMD_NAME(grid_shade)(Worker *worker, Grid *grid, Arena *arena)
{
    ReyesStage outer = worker_enter(worker, STAGE_SHADE);
    arena_reset(worker->scratch);
    const Shape *shape = grid->surface->primitive->poses[0].shape;
    size_t plane_size = sizeof(float) * (size_t)grid->stride;
    int count = worker->view->value_count;
    float *channels = worker_planes(worker, count + 4, grid->stride);

    const float *opacity = grid->surface->shading_uses ? run_shaders(worker, grid, channels) : NULL;
    grid->opaque = !opacity || is_opaque(opacity, grid->count, grid->stride);
    if (!grid->opaque) {
        memcpy(plane_at(channels, count, grid->stride), opacity, 3 * plane_size);
        count += 3;
    }
    grid->trimmed = shape->methods->trim_distance || worker->view->camera->planes.count;
    if (grid->trimmed) {
        float *cuts = plane_at(channels, count, grid->stride);
        fill_cuts(&worker->view->camera->planes, shape, grid, cuts);
        grid->trimmed = is_cut(cuts, grid->count);
        count += grid->trimmed;
    }

    grid->channels =
        memcpy(arena_alloc_vectors(arena, (size_t)count * plane_size), channels, (size_t)count * plane_size);
    for (int i = 0; i < count; i++)
        follow_snaps(grid->unshaded, plane_at(channels, i, grid->stride), plane_at(grid->channels, i, grid->stride));
    grid_drop(grid);
    worker_enter(worker, outer);
}

#include "preview/orbit.h"

#include "preview/controls.h"
#include "reyes/reyes.h"
#include "scene/draft.h"

enum { PROBE_SIDE = 9, MOST_ORIGINS = 1000, DEGREES_ACROSS = 270, DEGREES_DOWN = 150 };

static const float nearest_pivot = 1e-6F, farthest_pivot = 1e9F;

static bool is_in_view(const Camera *camera, Vec3 point)
{
    float depth = camera->perspective ? point.z : 1;
    float x = camera->raster_scale[0] * point.x / depth + camera->raster_offset[0];
    float y = camera->raster_scale[1] * point.y / depth + camera->raster_offset[1];
    return point.z > float_max(camera->near, nearest_pivot) && x >= 0 && x <= (float)camera->width && y >= 0 &&
           y <= (float)camera->height;
}

static void add_origins(const Frame *frame, GArray *depths)
{
    for (int i = 0; i < frame->primitive_count; i += 1 + frame->primitive_count / MOST_ORIGINS) {
        Vec3 origin = matrix_transform_point(&frame->primitives[i].poses[0].placement->to_camera, (Vec3){0});
        if (is_in_view(&frame->camera, origin))
            g_array_append_val(depths, origin.z);
    }
}

static void add_tile(const PixelTile *tile, void *depths)
{
    for (int y = 0; y < tile->rect.y_end - tile->rect.y_min; y++)
        for (int x = 0; x < tile->rect.x_end - tile->rect.x_min; x++) {
            float depth = tile->planes[CHANNEL_DEPTH][y * tile->row_stride + x];
            if (depth < farthest_pivot)
                g_array_append_val(depths, depth);
        }
}

static void add_surfaces(const Frame *frame, GArray *depths)
{
    Frame probe = *frame;
    for (int axis = 0; axis < 2; axis++) {
        float shrink = (float)PROBE_SIDE / (float)(axis ? frame->camera.height : frame->camera.width);
        probe.camera.raster_scale[axis] *= shrink;
        probe.camera.raster_offset[axis] *= shrink;
    }
    probe.camera.width = probe.camera.height = PROBE_SIDE;
    probe.crop = (PixelRect){0, 0, PROBE_SIDE, PROBE_SIDE};
    probe.sampling = draft_sampling(1, false);
    probe.wants_color = false;
    probe.wants_depth = true;
    probe.extra_channel_count = 0;
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    reyes_render(&probe, &(ReyesOptions){.threads = 1, .deliver = add_tile, .data = depths}, silence);
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* An object is best turned about its origin. Where none is in view, as on a sea, the surfaces must tell. */
static float subject_distance(const Frame *frame)
{
    g_autoptr(GArray) depths = g_array_new(FALSE, FALSE, sizeof(float));
    add_origins(frame, depths);
    if (!depths->len)
        add_surfaces(frame, depths);
    g_array_sort(depths, compare_floats);
    return depths->len ? g_array_index(depths, float, (depths->len - 1) / 2) : 1;
}

/* Scenes stand on y or on z. A camera is seldom rolled, so the true one is upright in the picture. */
static Vec3 find_up(const Matrix *world_to_camera)
{
    Vec3 y = vec3_normalize(matrix_transform_vector(world_to_camera, (Vec3){0, 1, 0}));
    Vec3 z = vec3_normalize(matrix_transform_vector(world_to_camera, (Vec3){0, 0, 1}));
    if (fabsf(y.y) - 10 * fabsf(y.x) >= fabsf(z.y) - 10 * fabsf(z.x))
        return (Vec3){0, copysignf(1, y.y), 0};
    return (Vec3){0, 0, copysignf(1, z.y)};
}

Orbit orbit_of_frame(const Frame *frame)
{
    const Camera *camera = &frame->camera;
    return (Orbit){
        .world_to_camera = camera->world_to_camera,
        .distance = subject_distance(frame),
        .up = find_up(&camera->world_to_camera),
        .perspective = camera->perspective,
        .view_size = {(float)camera->width / camera->raster_scale[0], (float)camera->height / camera->raster_scale[1]}};
}

static void move(Orbit *orbit, Matrix in_camera_space)
{
    orbit->world_to_camera = matrix_multiply(&orbit->world_to_camera, &in_camera_space);
}

void orbit_turn(Orbit *orbit, float right, float down)
{
    Vec3 up = matrix_transform_vector(&orbit->world_to_camera, orbit->up);
    move(orbit, matrix_translation((Vec3){0, 0, -orbit->distance}));
    move(orbit, matrix_rotation(-right * copysignf(DEGREES_ACROSS, orbit->view_size[0] * up.y), up));
    move(orbit, matrix_rotation(down * copysignf(DEGREES_DOWN, orbit->view_size[1]), (Vec3){1, 0, 0}));
    move(orbit, matrix_translation((Vec3){0, 0, orbit->distance}));
}

void orbit_pan(Orbit *orbit, float right, float down)
{
    Vec3 shift = {right * orbit->view_size[0], down * orbit->view_size[1], 0};
    move(orbit, matrix_translation(vec3_scale(shift, orbit->perspective ? orbit->distance : 1)));
}

/* Coming closer does nothing for an orthographic view, so there the world grows instead. */
void orbit_zoom(Orbit *orbit, float factor)
{
    float distance = orbit->perspective ? orbit->distance / factor : orbit->distance * factor;
    if (!(distance > nearest_pivot && distance < farthest_pivot))
        return;
    move(orbit, orbit->perspective ? matrix_translation((Vec3){0, 0, distance - orbit->distance})
                                   : matrix_scaling((Vec3){factor, factor, factor}));
    orbit->distance = distance;
}

char *orbit_as_rib(const Orbit *orbit)
{
    GString *text = g_string_new("Transform [");
    for (int row = 0; row < 4; row++) {
        g_autofree char *numbers = numbers_as_text(orbit->world_to_camera.m[row], 4, " ");
        g_string_append_printf(text, "%s%s", numbers, row < 3 ? "  " : "]\n");
    }
    return g_string_free(text, FALSE);
}

#include "reyes/view.h"

#include <float.h>
#include <string.h>

static void set_plane(float plane[4], Vec3 normal, float offset)
{
    float length = vec3_length(normal);
    memcpy(plane, (float[4]){normal.x / length, normal.y / length, normal.z / length, offset / length},
           sizeof(float[4]));
}

/* The plane beyond which raster coordinate `axis` passes `limit`, in the direction `sign`. */
static void set_side_plane(float plane[4], const Camera *camera, int axis, float limit, float sign)
{
    float slope = sign * camera->raster_scale[axis], offset = sign * (camera->raster_offset[axis] - limit);
    Vec3 normal = {axis == 0 ? slope : 0, axis == 1 ? slope : 0, camera->perspective ? offset : 0};
    set_plane(plane, normal, camera->perspective ? 0 : offset);
}

void view_init(View *view, const Frame *frame)
{
    const Camera *camera = &frame->camera;
    *view = (View){
        .frame = frame,
        .camera = camera,
        .samples = {frame->sampling.x_samples, frame->sampling.y_samples},
        .focal = float_max(fabsf(camera->raster_scale[0]), fabsf(camera->raster_scale[1])),
        .off_axis = 1,
        .coarseness = 1,
        .lens_radius = camera->perspective ? camera->lens_radius : 0,
        .value_count = frame->wants_color ? 3 : 0,
        .names = {intern("N"), intern("Np"), intern("Cs"), intern("Os"), intern("s"), intern("t"), intern("st")},
    };
    for (int i = 0; i < frame->extra_channel_count; i++)
        view->value_count += frame->extra_channels[i].width;

    for (int axis = 0; axis < 2; axis++) {
        int pixels = axis ? camera->height : camera->width, samples = view->samples[axis];
        float overhang = (frame->sampling.filter_width[axis] - 1) / 2;
        view->filter_reach[axis] = (int)float_max(0, ceilf(overhang * (float)samples - 0.5f));
        view->last_stratum[axis] = (pixels * samples + 2 * view->filter_reach[axis] - 1) | 3;

        float low = -(overhang + 5), high = (float)pixels + overhang + 5;
        set_side_plane(view->frustum[axis], camera, axis, low, -1);
        set_side_plane(view->frustum[axis + 2], camera, axis, high, 1);
        float centre = camera->raster_offset[axis];
        float tangent = float_max(centre - low, high - centre) / camera->raster_scale[axis];
        view->off_axis += tangent * tangent;
    }
    set_plane(view->frustum[4], (Vec3){0, 0, -1}, camera->near);
    set_plane(view->frustum[5], (Vec3){0, 0, 1}, -camera->far);
}

ScreenBound view_bound_unknown(const View *view)
{
    return (ScreenBound){{0, 0}, {view->last_stratum[0], view->last_stratum[1]}, -INFINITY};
}

ScreenBound view_bound_raster_box(const View *view, Box box, float margin)
{
    if (!(box.max.z >= view->camera->near && box.min.z <= view->camera->far))
        return bound_empty();
    /* Interpolated depths may round to just below the least corner. */
    ScreenBound bound = {.z = float_max(box.min.z - 1e-5f * fabsf(box.min.z), -FLT_MAX)};
    const float low[2] = {box.min.x - margin, box.min.y - margin}, high[2] = {box.max.x + margin, box.max.y + margin};
    for (int axis = 0; axis < 2; axis++) {
        float samples = (float)view->samples[axis], reach = (float)view->filter_reach[axis];
        float end = (float)(view->last_stratum[axis] + 1);
        bound.min[axis] = (int)float_clamp(low[axis] * samples + reach, 0, end);
        bound.max[axis] = (int)float_clamp(high[axis] * samples + reach + 1, 0, end) - 1;
    }
    return bound_is_empty(bound) ? bound_empty() : bound;
}

/* The raster interval of low..high, anywhere between two depths given by their reciprocals. */
static void project(const Camera *camera, int axis, const float over_z[2], float *low, float *high)
{
    float a = float_min(*low * over_z[0], *low * over_z[1]) * camera->raster_scale[axis];
    float b = float_max(*high * over_z[0], *high * over_z[1]) * camera->raster_scale[axis];
    *low = float_min(a, b) + camera->raster_offset[axis];
    *high = float_max(a, b) + camera->raster_offset[axis];
}

ScreenBound view_bound_camera_box(const View *view, Box box, float margin)
{
    const Camera *camera = view->camera;
    if (box_is_empty(box))
        return bound_empty();
    float near = float_max(box.min.z, camera->near), far = float_min(box.max.z, camera->far);
    if (view->lens_radius > 0) {
        float defocus = float_max(fabsf(1 - near / camera->focal_distance), fabsf(1 - far / camera->focal_distance));
        Vec3 shift = {view->lens_radius * defocus, view->lens_radius * defocus, 0};
        box = (Box){vec3_sub(box.min, shift), vec3_add(box.max, shift)};
    }
    const float over_z[2] = {camera->perspective ? 1 / near : 1, camera->perspective ? 1 / far : 1};
    project(camera, 0, over_z, &box.min.x, &box.max.x);
    project(camera, 1, over_z, &box.min.y, &box.max.y);
    return view_bound_raster_box(view, box, margin);
}

bool view_is_blurred(const View *view)
{
    bool blurred = view->lens_radius > 0;
    for (int i = 0; i < view->frame->primitive_count && !blurred; i++)
        blurred = view->frame->primitives[i].pose_count > 1;
    return blurred;
}

bool frame_has_solids(const Frame *frame)
{
    for (int i = 0; i < frame->primitive_count; i++)
        if (frame->primitives[i].attributes->solid)
            return true;
    return false;
}

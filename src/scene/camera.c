#include "scene/camera.h"

#include <string.h>

CameraOptions camera_default_options(void)
{
    return (CameraOptions){.width = 640,
                           .height = 480,
                           .pixel_aspect = 1,
                           .crop = {0, 1, 0, 1},
                           .focal_length = 1,
                           .screen_scale = {1, 1},
                           .clipping = {1e-10F, 1e38F},
                           .lens = {INFINITY}};
}

float camera_focal_length(float fov_degrees)
{
    return (float)(1 / tan(fov_degrees * G_PI / 360));
}

static float format_aspect(const CameraOptions *options)
{
    return (float)options->width * options->pixel_aspect / (float)options->height;
}

static float frame_aspect(const CameraOptions *options)
{
    return options->frame_aspect > 0 ? options->frame_aspect : format_aspect(options);
}

void camera_override(CameraOptions *options, const Overrides *overrides)
{
    if (overrides->crop[1] > 0)
        memcpy(options->crop, overrides->crop, sizeof options->crop);
    if (!overrides->width)
        return;
    float old_aspect = frame_aspect(options);
    if (overrides->keeps_shape) {
        options->width = CLAMP((int)lroundf((float)overrides->height * old_aspect), 1, overrides->width);
        options->height = CLAMP((int)lroundf((float)overrides->width / old_aspect), 1, overrides->height);
        options->pixel_aspect = old_aspect * (float)options->height / (float)options->width;
        return;
    }
    options->width = overrides->width;
    options->height = overrides->height;
    options->frame_aspect = 0;

    float *window = options->window;
    float growth = (window[1] - window[0]) / 2 * (frame_aspect(options) / old_aspect - 1);
    window[0] -= growth;
    window[1] += growth;
}

/* The picture is the largest of the frame's shape that fits the format. Ratios such as 1.33 for 4:3 are let be. */
static void fit_frame(const CameraOptions *options, Camera *camera)
{
    float ratio = frame_aspect(options) / format_aspect(options);
    camera->width = options->width;
    camera->height = options->height;
    if (ratio > 1.005F)
        camera->height = MAX(1, (int)lroundf((float)options->height / ratio));
    else if (ratio < 0.995F)
        camera->width = MAX(1, (int)lroundf((float)options->width * ratio));
}

static Matrix camera_to_screen(const CameraOptions *options)
{
    float near = options->clipping[0], far = options->clipping[1];
    Matrix result = matrix_identity();
    if (options->perspective) {
        float focal = options->focal_length, depth = far / (far - near);
        result = (Matrix){{{focal}, {0, focal}, {0, 0, depth, 1}, {0, 0, -near * depth, 0}}};
    } else if (far < 1e30F) { /* An endless range would squash depth to nothing. */
        result.m[2][2] = 1 / (far - near);
        result.m[3][2] = -near / (far - near);
    }
    const float *scale = options->screen_scale, *offset = options->screen_offset;
    Matrix screen = {{{scale[0]}, {0, scale[1]}, {0, 0, 1}, {offset[0], offset[1], 0, 1}}};
    return matrix_multiply(&result, &screen);
}

static Matrix screen_to_ndc(const CameraOptions *options)
{
    float aspect = frame_aspect(options), x = float_max(aspect, 1), y = float_max(1 / aspect, 1);
    const float *window = options->has_window ? options->window : (const float[]){-x, x, -y, y};
    float width = window[1] - window[0], height = window[3] - window[2];
    return (Matrix){{{1 / width}, {0, -1 / height}, {0, 0, 1}, {-window[0] / width, window[3] / height, 0, 1}}};
}

Camera camera_new(const CameraOptions *options, const Matrix *world_to_camera, CameraProjection *projection)
{
    Camera camera = {.pixel_aspect = options->pixel_aspect,
                     .perspective = options->perspective,
                     .near = options->clipping[0],
                     .far = options->clipping[1],
                     .planes = options->planes,
                     .lens_radius = options->lens[1] / (2 * options->lens[0]),
                     .focal_distance = options->lens[2],
                     .shutter_open = options->shutter[0],
                     .shutter_close = options->shutter[1],
                     .world_to_camera = *world_to_camera};
    fit_frame(options, &camera);
    *projection =
        (CameraProjection){.camera_to_screen = camera_to_screen(options),
                           .screen_to_ndc = screen_to_ndc(options),
                           .ndc_to_raster = matrix_scaling((Vec3){(float)camera.width, (float)camera.height, 1}),
                           .frame_aspect = frame_aspect(options)};

    Matrix to_ndc = matrix_multiply(&projection->camera_to_screen, &projection->screen_to_ndc);
    Matrix to_raster = matrix_multiply(&to_ndc, &projection->ndc_to_raster);
    for (int axis = 0; axis < 2; axis++) {
        camera.raster_scale[axis] = to_raster.m[axis][axis];
        camera.raster_offset[axis] = to_raster.m[camera.perspective ? 2 : 3][axis];
    }

    /* A depth file has no screen window, so its screen space runs from -1 to 1 across the picture. */
    static const Matrix ndc_to_unit_screen = {{{2}, {0, -2}, {0, 0, 1}, {-1, 1, 0, 1}}};
    camera.camera_to_screen = matrix_multiply(&to_ndc, &ndc_to_unit_screen);
    return camera;
}

/* As a float, 0.1 is a little over a tenth, which must not cost a pixel. */
static int crop_edge(float fraction, int size)
{
    return (int)ceil(float_clamp(fraction, 0, 1) * (1 - 1e-7) * size);
}

PixelRect camera_crop(const Camera *camera, const float window[4])
{
    return (PixelRect){crop_edge(window[0], camera->width), crop_edge(window[2], camera->height),
                       crop_edge(window[1], camera->width), crop_edge(window[3], camera->height)};
}

/* The box must lie in front of the eye. */
static Box raster_bound(const Camera *camera, Box box, const Matrix *to_camera)
{
    Box bound = box_empty();
    for (int i = 0; i < 8; i++) {
        Vec3 corner = {(i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y, (i & 4 ? box.max : box.min).z};
        corner = to_camera ? matrix_transform_point(to_camera, corner) : corner;
        float depth = camera->perspective ? corner.z : 1;
        bound = box_include(bound, (Vec3){camera->raster_scale[0] * corner.x / depth + camera->raster_offset[0],
                                          camera->raster_scale[1] * corner.y / depth + camera->raster_offset[1], 0});
    }
    return bound;
}

float camera_detail(const Camera *camera, Box box, const Matrix *to_camera)
{
    static const float enormous = 1e30F;
    if (camera->perspective && matrix_transform_box(to_camera, box).min.z <= 0)
        return enormous;
    Box bound = raster_bound(camera, box, to_camera);
    return float_min((bound.max.x - bound.min.x) * (bound.max.y - bound.min.y), enormous);
}

bool camera_may_see(const Camera *camera, Box box, float margin)
{
    if (box.max.z < camera->near || box.min.z > camera->far)
        return false;
    box.min.z = float_max(box.min.z, camera->near);
    if (camera->lens_radius > 0) {
        float blur = camera->lens_radius * (1 + box.max.z / camera->focal_distance);
        box = (Box){vec3_sub(box.min, (Vec3){blur, blur, 0}), vec3_add(box.max, (Vec3){blur, blur, 0})};
    }
    if (camera->perspective && box.min.z <= 0)
        return true;
    Box bound = box_grow(raster_bound(camera, box, NULL), margin);
    return !(bound.max.x < 0 || bound.max.y < 0 || bound.min.x > (float)camera->width ||
             bound.min.y > (float)camera->height);
}

/* The requests that describe the camera, the sampling and the renderer's settings. */
#include "base/search_path.h"
#include "rib/writer.h"
#include "scene/filters.h"
#include "scene/state.h"
#include "texture/texture.h"

#include <string.h>

/* Old scenes ask for a megabyte or two, which would only make them slow. */
enum { SMALLEST_TEXTURE_MEMORY = 32 << 20 };

void options_init(Scene *scene)
{
    scene->options = (Options){
        .camera = camera_default_options(),
        .sampling = {.x_samples = 2, .y_samples = 2, .jitter = true, .filter = filter_gaussian, .filter_width = {2, 2}},
        .gain = 1,
        .gamma = 1,
        .relative_detail = 1};
    for (int kind = 0; kind < SEARCH_KINDS; kind++)
        scene->options.folders[kind] = scene->homes;
}

/* Unless the request is sound, reports what it needs and what it said. */
static bool require(Scene *scene, const Request *request, bool sound, const char *need)
{
    if (!sound) {
        g_autofree char *text = rib_request_text(request);
        scene_error(scene, request->where, "%s: %s", text, need);
    }
    return sound;
}

/* A negative number asks for the default. */
static void set_format(Scene *scene, const Request *request)
{
    CameraOptions defaults = camera_default_options(), *camera = &scene->options.camera;
    int width = request_int(request, 0) < 0 ? defaults.width : request_int(request, 0);
    int height = request_int(request, 1) < 0 ? defaults.height : request_int(request, 1);
    float aspect = request_float(request, 2) > 0 ? request_float(request, 2) : 1;
    if (!picture_size_is_allowed(width, height)) {
        scene_error(scene, request->where, "a %dx%d picture is past the limits: 1 to %d pixels a side, and %d in all",
                    width, height, LONGEST_PICTURE_SIDE, MOST_PIXELS);
    } else if (require(scene, request, aspect >= 1e-3F && aspect <= 1e3F,
                       "the pixel aspect must be from 0.001 to 1000")) {
        camera->width = width;
        camera->height = height;
        camera->pixel_aspect = aspect;
    }
}

static void set_screen_window(Scene *scene, const Request *request)
{
    const float *edges = request->numbers;
    if (!require(scene, request, fabsf(edges[1] - edges[0]) > 1e-20F && fabsf(edges[3] - edges[2]) > 1e-20F,
                 "the window has no area"))
        return;
    memcpy(scene->options.camera.window, edges, sizeof(float[4]));
    scene->options.camera.has_window = true;
}

static void set_crop_window(Scene *scene, const Request *request)
{
    const float *edges = request->numbers;
    if (require(scene, request, edges[0] < edges[1] && edges[2] < edges[3] && edges[0] < 1 && edges[2] < 1,
                "it takes xmin xmax ymin ymax, as fractions of the picture, each min below its max"))
        memcpy(scene->options.camera.crop, edges, sizeof(float[4]));
}

static float first_number(const Request *request, const char *name, float otherwise)
{
    const NamedValue *value = request_find(request, name);
    return value && value->type != VALUE_STRING && value->count ? value->floats[0] : otherwise;
}

/* What came before Projection acts on the projected picture, and camera space starts afresh. */
static void take_screen_transform(Scene *scene, const Request *request)
{
    CameraOptions *camera = &scene->options.camera;
    Matrix screen = spaces_at_shutter_open(scene, &scene->state.position.transform);
    bool upright = screen.m[0][0] != 0 && screen.m[1][1] != 0 && screen.m[0][1] == 0 && screen.m[1][0] == 0 &&
                   screen.m[2][0] == 0 && screen.m[2][1] == 0;
    if (!upright) {
        scene_warning(scene, request->where,
                      "the transform before Projection turns the screen, and is ignored; to place the camera, put it "
                      "after Projection");
        screen = matrix_identity();
    }
    for (int axis = 0; axis < 2; axis++) {
        camera->screen_scale[axis] = screen.m[axis][axis];
        camera->screen_offset[axis] = screen.m[3][axis];
    }
    scene->state.position = (Position){.transform.matrix = matrix_identity()};
}

static bool check_fov(Scene *scene, const Request *request, float fov)
{
    return require(scene, request, fov >= 1e-4F && fov < 180,
                   "the field of view must be above 0 and below 180 degrees");
}

void options_set_projection(Scene *scene, const Request *request, bool perspective, float fov)
{
    if (perspective && !check_fov(scene, request, fov))
        return;
    scene->options.camera.perspective = perspective;
    scene->options.camera.focal_length = perspective ? camera_focal_length(fov) : 1;
    scene->options.zoom = (Transform){0};
    take_screen_transform(scene, request);
}

static void set_zoom(Scene *scene, const Keys *keys)
{
    TransformKey *scales = ARENA_NEW(scene->scratch, TransformKey, keys->count);
    for (int i = 0; i < keys->count; i++) {
        float fov = first_number(keys->requests[i], "fov", 90);
        float focal = check_fov(scene, keys->requests[i], fov) ? camera_focal_length(fov) : 1;
        scales[i] = (TransformKey){.time = keys->times[i], .matrix = matrix_scaling((Vec3){focal, focal, 1})};
    }
    scene->options.zoom = (Transform){.matrix = matrix_identity()};
    transform_concat_keys(&scene->options.zoom, scales, keys->count, PATH_STRAIGHT, scene_scope(scene)->arena);
}

static void set_projection(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    int kind = scene_choose(scene, request, 0, WORDS("perspective", "orthographic", "null", ""));
    for (int i = 0; i < request->parameter_count; i++) {
        const NamedValue *value = &request->parameters[i];
        if (!g_str_equal(value->name, "fov"))
            scene_warning(scene, request->sources[i].where, "Projection has no parameter \"%s\", only \"fov\"",
                          value->name);
        else
            require(scene, request, value->type != VALUE_STRING && value->count == 1, "\"fov\" takes one number");
    }
    if (kind >= 0)
        options_set_projection(scene, request, kind == 0, first_number(request, "fov", 90));
    if (kind == 0 && keys->count > 1 && keys_check_alike(keys, scene->diagnostics))
        set_zoom(scene, keys);
}

static void set_clipping(Scene *scene, const Request *request)
{
    float near = request_float(request, 0), far = request_float(request, 1);
    if (!require(scene, request, near >= 0 && far > near, "near must not be negative, and far must lie beyond it"))
        return;
    scene->options.camera.clipping[0] = float_max(near, camera_default_options().clipping[0]);
    scene->options.camera.clipping[1] = far;
}

static void set_depth_of_field(Scene *scene, const Request *request)
{
    const float *given = request->numbers;
    float *lens = scene->options.camera.lens;
    if (request->number_count == 0 || given[0] >= 1e30F)
        memcpy(lens, camera_default_options().lens, sizeof(float[3]));
    else if (require(scene, request, request->number_count == 3 && given[0] > 0 && given[1] >= 0 && given[2] > 0,
                     "it takes an f-stop, a focal length and a focal distance, all above 0"))
        memcpy(lens, given, sizeof(float[3]));
}

static void set_pixel_samples(Scene *scene, const Request *request)
{
    float x = request_float(request, 0), y = request_float(request, 1);
    if (x <= 0 || y <= 0 || x > MOST_PIXEL_SAMPLES || y > MOST_PIXEL_SAMPLES) {
        scene_error(scene, request->where, "PixelSamples must be from 1 to %d each way, not %g by %g",
                    MOST_PIXEL_SAMPLES, x, y);
        return;
    }
    scene->options.sampling.x_samples = MAX(1, (int)lroundf(x));
    scene->options.sampling.y_samples = MAX(1, (int)lroundf(y));
}

static void set_pixel_filter(Scene *scene, const Request *request)
{
    FilterFunction *filter = filter_named(request_string(request, 0), scene->diagnostics, request->arguments[0].where);
    float x = request_float(request, 1), y = request_float(request, 2);
    if (x <= 0 || y <= 0 || x > WIDEST_FILTER || y > WIDEST_FILTER) {
        scene_error(scene, request->where, "a filter's widths must be above 0 and at most %d, not %g by %g",
                    WIDEST_FILTER, x, y);
    } else if (filter) { /* A filter narrower than a pixel could miss every sample. */
        scene->options.sampling.filter = filter;
        scene->options.sampling.filter_width[0] = float_max(x, 1);
        scene->options.sampling.filter_width[1] = float_max(y, 1);
    }
}

static void set_hider_parameters(Scene *scene, const Request *request)
{
    Sampling *sampling = &scene->options.sampling;
    sampling->jitter = first_number(request, "jitter", sampling->jitter) != 0;
    const char *name = request_find_string(request, "depthfilter");
    int filter = name ? word_choose(name, WORDS("min", "max", "average", "midpoint"), "depth filter",
                                    scene->diagnostics, request->where)
                      : -1;
    if (filter >= 0)
        sampling->depth_filter = filter;
}

static void set_hider(Scene *scene, const Request *request)
{
    const char *name = request_string(request, 0);
    if (!g_strv_contains(WORDS("hidden", "stochastic"), name))
        scene_warning(scene, request->where, "there is no \"%s\" hider; using \"hidden\"", name);
    set_hider_parameters(scene, request);
}

static void set_search_paths(Scene *scene, const Request *request)
{
    static const char *const names[SEARCH_KINDS] = {"shader", "texture", "archive", "procedural"};
    Options *options = &scene->options;
    Arena *arena = scene_scope(scene)->arena;
    const char *resource = request_find_string(request, "resource");
    for (int kind = 0; kind < SEARCH_KINDS; kind++) {
        const char *const **path = &options->search_paths[kind];
        const char *text = request_find_string(request, names[kind]);
        if (text)
            *path = search_path_parse(text, *path, scene->homes, arena);
    }
    if (resource)
        options->resource_path = search_path_parse(resource, options->resource_path, scene->homes, arena);
    const char *const *shared = search_path_join(options->resource_path, scene->homes, arena);
    for (int kind = 0; kind < SEARCH_KINDS; kind++)
        options->folders[kind] = search_path_join(options->search_paths[kind], shared, arena);
}

static void set_limits(Scene *scene, const Request *request)
{
    int *bucket_size = &scene->options.sampling.bucket_size;
    *bucket_size = (int)float_clamp(first_number(request, "bucketsize", (float)*bucket_size), 0, 1024);
    float kilobytes = first_number(request, "texturememory", 0);
    if (kilobytes > 0 && scene->given.textures)
        texture_store_set_limit(scene->given.textures,
                                (size_t)float_clamp(kilobytes * 1024, SMALLEST_TEXTURE_MEMORY, 1e15F));
}

static void set_option(Scene *scene, const Request *request)
{
    const char *group = request_string(request, 0);
    Options *options = &scene->options;
    for (int i = 0; i < request->parameter_count; i++)
        options->settings = settings_add(options->settings, group, &request->parameters[i], scene_scope(scene)->arena);

    if (g_str_equal(group, "searchpath"))
        set_search_paths(scene, request);
    else if (g_str_equal(group, "limits"))
        set_limits(scene, request);
    else if (g_str_equal(group, "hider"))
        set_hider_parameters(scene, request);
    else if (g_str_equal(group, "user"))
        scope_note_strings(scene, request);
    else if (!g_str_equal(group, "shadow"))
        scene_warning(scene, request->where, "Option \"%s\" is for another renderer, and is ignored", group);
}

static void set_color_samples(Scene *scene, const Request *request)
{
    int count = request->arguments[0].count;
    if (require(scene, request, count > 0 && count % 3 == 0 && count == request->arguments[1].count,
                "each matrix takes three numbers for each colour sample"))
        scene->options.color_samples = scope_keep(scene, request);
}

static void add_clipping_plane(Scene *scene, const Request *request)
{
    ClippingPlanes *planes = &scene->options.camera.planes;
    const float *numbers = request->numbers;
    Matrix to_camera = spaces_at_shutter_open(scene, &scene->state.position.transform), inverse;
    Vec3 normal = {numbers[3], numbers[4], numbers[5]};
    if (!require(scene, request, planes->count < MOST_CLIPPING_PLANES, "a frame may have at most 16 of them") ||
        !require(scene, request, vec3_length(normal) > 0, "the normal must not be zero") ||
        !require(scene, request, matrix_invert(&to_camera, &inverse), "the current transform is singular"))
        return;
    planes->each[planes->count].point = matrix_transform_point(&to_camera, (Vec3){numbers[0], numbers[1], numbers[2]});
    planes->each[planes->count++].normal = vec3_normalize(matrix_transform_normal(&inverse, normal));
}

bool options_apply(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    Options *options = &scene->options;
    const float *numbers = request->numbers;
    switch (request->kind) {
    case RIB_FORMAT: set_format(scene, request); break;
    case RIB_SCREEN_WINDOW: set_screen_window(scene, request); break;
    case RIB_CROP_WINDOW: set_crop_window(scene, request); break;
    case RIB_PROJECTION: set_projection(scene, keys); break;
    case RIB_CLIPPING: set_clipping(scene, request); break;
    case RIB_DEPTH_OF_FIELD: set_depth_of_field(scene, request); break;
    case RIB_PIXEL_SAMPLES: set_pixel_samples(scene, request); break;
    case RIB_PIXEL_FILTER: set_pixel_filter(scene, request); break;
    case RIB_HIDER: set_hider(scene, request); break;
    case RIB_OPTION: set_option(scene, request); break;
    case RIB_COLOR_SAMPLES: set_color_samples(scene, request); break;
    case RIB_FRAME_ASPECT_RATIO:
        if (require(scene, request, numbers[0] >= 1e-5F && numbers[0] <= 1e5F, "it must be from 0.00001 to 100000"))
            options->camera.frame_aspect = numbers[0];
        break;
    case RIB_SHUTTER:
        if (require(scene, request, numbers[1] >= numbers[0], "the shutter closes before it opens"))
            memcpy(options->camera.shutter, numbers, sizeof options->camera.shutter);
        break;
    case RIB_RELATIVE_DETAIL:
        if (require(scene, request, numbers[0] >= 0, "it must not be negative"))
            options->relative_detail = numbers[0];
        break;
    case RIB_EXPOSURE:
        if (require(scene, request, numbers[0] >= 0 && numbers[1] > 0,
                    "the gain must not be negative, and the gamma must be above 0")) {
            options->gain = numbers[0];
            options->gamma = numbers[1];
        }
        break;
    case RIB_PIXEL_VARIANCE:
        scene_warning(scene, request->where, "PixelVariance is ignored; PixelSamples sets the quality");
        break;
    case RIB_CLIPPING_PLANE: add_clipping_plane(scene, request); break;
    default: return false;
    }
    return true;
}

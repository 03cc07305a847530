#include "shading/world.h"

#include <string.h>

struct TimeSheet {
    GMutex lock;
    GArray *times;
};

static void world_clear(ShadingWorld *world)
{
    g_hash_table_unref(world->spaces);
    g_clear_pointer(&world->linkages, g_hash_table_unref);
    g_mutex_clear(&world->times->lock);
    g_array_unref(world->times->times);
}

ShadingWorld *shading_world_new(Arena *arena)
{
    ShadingWorld *world = ARENA_NEW(arena, ShadingWorld, 1);
    *world = (ShadingWorld){
        .arena = arena,
        .perspective = 1,
        .spaces = g_hash_table_new(NULL, NULL),
        .current_name = intern("current"),
        .camera_name = intern("camera"),
        .object_name = intern("object"),
        .shader_name = intern("shader"),
        .times = ARENA_NEW(arena, TimeSheet, 1),
    };
    g_mutex_init(&world->times->lock);
    world->times->times = g_array_new(false, false, sizeof(ShaderTime));
    arena_defer(arena, (GDestroyNotify)world_clear, world);
    return world;
}

Space space_from_matrix(const Matrix *to_camera)
{
    Space space = {*to_camera, matrix_identity()};
    matrix_invert(to_camera, &space.from_camera);
    return space;
}

static void add_space(ShadingWorld *world, const char *name, Space space)
{
    g_hash_table_insert(world->spaces, (char *)intern(name), arena_copy(world->arena, &space, sizeof space));
}

void shading_world_name_space(ShadingWorld *world, const char *name, const Matrix *to_camera)
{
    add_space(world, name, space_from_matrix(to_camera));
}

static void add_projection(ShadingWorld *world, const char *name, const Matrix *from_camera)
{
    Space reversed = space_from_matrix(from_camera);
    add_space(world, name, (Space){reversed.from_camera, reversed.to_camera});
}

static void copy_options(ShadingWorld *world)
{
    ShadingWorldOptions *options = &world->options;
    NamedValue *values = ARENA_NEW(world->arena, NamedValue, options->option_count);
    for (int k = 0; k < options->option_count; k++)
        values[k] = named_value_copy(&options->options[k], world->arena);
    options->options = values;

    char **folders = g_strdupv((char **)options->texture_folders);
    arena_defer(world->arena, (GDestroyNotify)g_strfreev, folders);
    options->texture_folders = (const char *const *)folders;
}

static float number_option(const ShadingWorldOptions *options, const char *name, float otherwise)
{
    const NamedValue *value = named_value_find(options->options, options->option_count, name);
    return value && value->type == VALUE_FLOAT && value->count == 1 ? value->floats[0] : otherwise;
}

/* Older scenes give two ends of a range. */
static float shadow_bias(const ShadingWorldOptions *options)
{
    float high = number_option(options, "shadow:bias1", -1), low = number_option(options, "shadow:bias0", high);
    return number_option(options, "shadow:bias", (low + (high < 0 ? low : high)) / 2);
}

void shading_world_describe(ShadingWorld *world, const ShadingWorldOptions *options)
{
    world->options = *options;
    copy_options(world);

    Matrix camera_to_ndc = matrix_multiply(&options->camera_to_screen, &options->screen_to_ndc);
    Matrix camera_to_raster = matrix_multiply(&camera_to_ndc, &options->ndc_to_raster);
    shading_world_name_space(world, "world", &options->world_to_camera);
    add_projection(world, "screen", &options->camera_to_screen);
    add_projection(world, "NDC", &camera_to_ndc);
    add_projection(world, "raster", &camera_to_raster);

    const NamedValue *shutter = named_value_find(options->options, options->option_count, "Shutter");
    if (shutter && shutter->type == VALUE_FLOAT && shutter->count == 2)
        world->shutter_length = shutter->floats[1] - shutter->floats[0];
    world->camera_to_world = space_from_matrix(&options->world_to_camera).from_camera;
    world->shadow_bias = shadow_bias(options);
    world->frame = (float)options->frame_number;
    world->perspective = options->camera_to_screen.m[2][3] != 0;
}

const NamedValue *named_value_find(const NamedValue *values, int count, const char *name)
{
    for (int k = count - 1; k >= 0; k--)
        if (g_ascii_strcasecmp(values[k].name, name) == 0)
            return &values[k];
    return NULL;
}

static const Space *named_space(const ShaderInstance *instance, const char *name)
{
    for (const ScopedSpace *scoped = instance->scoped; scoped; scoped = scoped->outer)
        if (scoped->name == name)
            return &scoped->space;
    return g_hash_table_lookup(instance->world->spaces, name);
}

/* Leaves NULL for camera space itself. */
static bool find_space(const ShaderInstance *instance, const char *name, bool to_camera, const Matrix *for_object,
                       const Matrix **matrix)
{
    const ShadingWorld *world = instance->world;
    *matrix = name == world->object_name ? for_object : NULL;
    if (name == world->current_name || name == world->camera_name || name == world->object_name || !*name)
        return true;
    const Space *space = name == world->shader_name ? &instance->space : named_space(instance, name);
    if (space)
        *matrix = to_camera ? &space->to_camera : &space->from_camera;
    return space || strcmp(name, "eye") == 0; /* the RenderMan Companion's name for camera space */
}

bool shader_instance_space(const ShaderInstance *instance, const Matrix *object_to_camera,
                           const Matrix *camera_to_object, const char *from, const char *to, Matrix *result)
{
    const Matrix *first, *then;
    if (!find_space(instance, from, true, object_to_camera, &first) ||
        !find_space(instance, to, false, camera_to_object, &then))
        return false;
    if (from == to || (!first && !then))
        *result = matrix_identity();
    else
        *result = !first ? *then : !then ? *first : matrix_multiply(first, then);
    return true;
}

void shading_world_add_time(const ShadingWorld *world, const ShaderTime *time)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&world->times->lock);
    GArray *times = world->times->times;
    for (guint k = 0; k < times->len; k++) {
        ShaderTime *total = &g_array_index(times, ShaderTime, k);
        if (total->name == time->name) {
            total->seconds += time->seconds;
            total->points += time->points;
            return;
        }
    }
    g_array_append_vals(times, time, 1);
}

static int slowest_first(gconstpointer a, gconstpointer b)
{
    double first = ((const ShaderTime *)a)->seconds, second = ((const ShaderTime *)b)->seconds;
    return (first < second) - (first > second);
}

GArray *shading_world_times(const ShadingWorld *world)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&world->times->lock);
    GArray *times = g_array_copy(world->times->times);
    g_array_sort(times, slowest_first);
    return times;
}

/* One request that names a shader. It may come before WorldBegin, so each world makes its own instance of it. */
#include "base/search_path.h"
#include "scene/state.h"

#include <string.h>

struct ShaderCall {
    const Shader *shader;
    const char *name; /* with a light's handle */
    Keys keys;        /* kept only if more instances may be needed */
    Transform transform;
    const NamedSpace *spaces; /* a light keeps those of its own block; other shaders take the primitive's */
    bool moves;

    const ShaderInstance *instance; /* at shutter open */
    int world_serial;
};

static const Shader *find_shader(Scene *scene, const char *name, ShaderKind kind, Location where)
{
    const char *const *folders = scene->options.folders[SEARCH_SHADERS];
    const char *file = overrides_shader_for(&scene->given.overrides, name);
    if (path_is_from_windows(file))
        file = path_for_writing(file);
    const Shader *shader = shader_library_find(scene->given.shaders, file, folders, scene->diagnostics, where);
    if (!shader)
        return NULL;
    if (shader_kind(shader) != kind) {
        scene_error(scene, where, "\"%s\" is a %s shader, and this needs a %s shader", file,
                    shader_kind_name(shader_kind(shader)), shader_kind_name(kind));
        return NULL;
    }
    g_hash_table_add(scene_scope(scene)->shaders, (Shader *)shader);
    return shader;
}

static void find_windows_files(Scene *scene, NamedValue *value)
{
    const char **strings = arena_copy(scene->scratch, value->strings, value->count * sizeof *strings);
    for (int i = 0; i < value->count; i++) {
        const char *path = path_is_from_windows(strings[i])
                               ? search_path_find(scene->options.folders[SEARCH_TEXTURES], strings[i])
                               : NULL;
        if (path)
            strings[i] = path_absolute(path);
        else if (path_is_from_windows(strings[i])) /* It may be a map that is still to be made. */
            strings[i] = path_for_writing(strings[i]);
    }
    value->strings = strings;
}

/* Returns how many it added. */
static int add_overrides(Scene *scene, const ShaderCall *call, NamedValue *values)
{
    const Overrides *overrides = &scene->given.overrides;
    int count = 0;
    for (int i = 0; i < overrides->parameter_count; i++) {
        const ParameterOverride *override = &overrides->parameters[i];
        if (!overrides_parameter_applies(overrides, override, call->name))
            continue;
        const ShaderParameter *parameter = shader_find_parameter(call->shader, intern(override->parameter));
        count +=
            parameter && override_read_value(override, parameter, &values[count], scene->scratch, scene->diagnostics);
    }
    return count;
}

/* Old scenes call the background's parameter "color", which no shader can. */
static const char *parameter_name(const ShaderCall *call, const char *name)
{
    return g_str_equal(name, "color") && g_str_equal(call->name, "background") ? intern("bgcolor") : name;
}

static const ShaderInstance *instantiate(Scene *scene, const ShaderCall *call, float time)
{
    const Request *request = keys_at(&call->keys, time, scene->scratch);
    int count = request->parameter_count;
    NamedValue *values = ARENA_NEW(scene->scratch, NamedValue, count + scene->given.overrides.parameter_count);
    for (int i = 0; i < count; i++) {
        values[i] = request->parameters[i];
        values[i].name = parameter_name(call, values[i].name);
        if (values[i].type == VALUE_STRING)
            find_windows_files(scene, &values[i]);
    }
    count += add_overrides(scene, call, values + count);
    Matrix to_camera = transform_at(&call->transform, time);
    const ShaderInstance *instance = shader_instance_new(scene->world->shading, call->shader, values, count, &to_camera,
                                                         scene->diagnostics, request->where);
    return shader_instance_scoped(instance, call->spaces);
}

const ShaderInstance *shader_call_instance(Scene *scene, ShaderCall *call)
{
    if (!call)
        return NULL;
    if (call->world_serial != scene->world->serial) {
        call->instance = instantiate(scene, call, scene->options.camera.shutter[0]);
        call->world_serial = scene->world->serial;
    }
    return call->instance;
}

const ShaderInstance *shader_call_instance_at(Scene *scene, ShaderCall *call, float time)
{
    if (shader_call_moves(call) && time != scene->options.camera.shutter[0])
        return instantiate(scene, call, time);
    return shader_call_instance(scene, call);
}

bool shader_call_moves(const ShaderCall *call)
{
    return call && call->moves;
}

void shader_call_add_times(const ShaderCall *call, PoseTimes *times)
{
    for (int i = 0; shader_call_moves(call) && call->keys.count > 1 && i < call->keys.count; i++)
        pose_times_add(times, call->keys.times[i]);
}

static void note_strings(Scene *scene, const Request *request, const char *name)
{
    const Overrides *overrides = &scene->given.overrides;
    scope_note_strings(scene, request);
    for (int i = 0; i < overrides->parameter_count; i++)
        if (overrides_parameter_applies(overrides, &overrides->parameters[i], name))
            g_hash_table_add(scene_scope(scene)->strings, (char *)intern(overrides->parameters[i].value));
}

static const char *own_name_of(const Request *request, ShaderKind kind)
{
    if (kind != SHADER_LIGHT)
        return request_string(request, 0);
    g_autofree char *name = g_strjoin("@", request_string(request, 0), request_string(request, 1), NULL);
    return intern(name);
}

ShaderCall *shader_call_new(Scene *scene, const Keys *keys, ShaderKind kind)
{
    const Request *request = keys->requests[0];
    const char *name = request_string(request, 0), *own_name = own_name_of(request, kind);
    note_strings(scene, request, own_name);
    if (!*name || g_str_equal(name, "null") || !scene->given.shaders)
        return NULL;
    const Shader *shader = find_shader(scene, name, kind, request->arguments[0].where);
    const SceneListener *listener = &scene->given.listener;
    if (listener->use_shader)
        listener->use_shader(&(ShaderRequest){request, name, own_name, shader}, listener->data);
    if (!shader)
        return NULL;

    ShaderCall *call = ARENA_NEW(scene_scope(scene)->arena, ShaderCall, 1);
    *call =
        (ShaderCall){.shader = shader, .name = own_name, .keys = *keys, .transform = scene->state.position.transform};
    if (kind == SHADER_LIGHT)
        call->spaces = scene->state.look->spaces;
    if (keys->count > 1 && (!keys_check_alike(keys, scene->diagnostics) || keys_are_equal(keys)))
        call->keys.count = 1;
    /* A grid is displaced for each pose, but shaded once. */
    call->moves = kind == SHADER_DISPLACEMENT && (call->keys.count > 1 || call->transform.movement);
    if (scene_is_building(scene))
        shader_call_instance(scene, call);
    call->keys = !scene->world || call->moves ? keys_copy(&call->keys, scene_scope(scene)->arena) : (Keys){0};
    return call;
}

ShaderCall *shader_call_bundled(Scene *scene, const char *name, Location where)
{
    World *world = scene->world;
    Matrix identity = matrix_identity();
    const char *const no_folders[] = {NULL};
    const Shader *shader = shader_library_find(scene->given.shaders, name, no_folders, scene->diagnostics, where);
    ShaderCall *call = ARENA_NEW(scene_scope(scene)->arena, ShaderCall, 1);
    call->world_serial = world->serial;
    if (shader)
        call->instance = shader_instance_new(world->shading, shader, NULL, 0, &identity, scene->diagnostics, where);
    return call;
}

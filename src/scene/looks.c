/* The requests that choose shaders and lights, and the materials that come of them. */
#include "scene/state.h"

#include <string.h>

struct TimedMaterial {
    float time;
    const Material *material;
    TimedMaterial *next;
};

Look *look_edit(Scene *scene)
{
    Look *look = scene->state.look = scope_copy(scene, scene->state.look, sizeof *look);
    look->materials = NULL;
    return look;
}

void look_add_times(const Look *look, PoseTimes *times)
{
    shader_call_add_times(look->displacement, times);
}

static const Material *material_at(Scene *scene, const Look *look, float time)
{
    World *world = scene->world;
    if (!look->surface && !world->default_surface)
        world->default_surface = shader_call_bundled(scene, "defaultsurface", world->frame->where);
    if (world->last_settings != look->settings)
        world->last_values = settings_flatten(look->settings, &world->last_value_count, world->frame->arena);
    world->last_settings = look->settings;

    const ShaderInstance **lights = ARENA_NEW(scene->scratch, const ShaderInstance *, look->light_count);
    for (int i = 0; i < look->light_count; i++)
        lights[i] = shader_call_instance(scene, look->lights[i]);
    const ShaderInstance *surface = shader_call_instance(scene, look->surface ? look->surface : world->default_surface);
    const ShaderInstance *displacement = shader_call_instance_at(scene, look->displacement, time);
    const ShaderInstance *atmosphere = shader_call_instance(scene, look->atmosphere);
    MaterialOptions options = {.surface = shader_instance_scoped(surface, look->spaces),
                               .displacement = shader_instance_scoped(displacement, look->spaces),
                               .atmosphere = shader_instance_scoped(atmosphere, look->spaces),
                               .lights = lights,
                               .light_count = look->light_count,
                               .attributes = world->last_values,
                               .attribute_count = world->last_value_count};
    return material_new(world->shading, &options);
}

static const Material *shared_material(Scene *scene, float time)
{
    Look *look = scene->state.look;
    if (look->world_serial != scene->world->serial)
        look->materials = NULL;
    look->world_serial = scene->world->serial;

    int searched = 0;
    for (const TimedMaterial *each = look->materials; each && searched++ < 2 * MOST_POSES; each = each->next)
        if (each->time == time)
            return each->material;
    TimedMaterial made = {time, material_at(scene, look, time), look->materials};
    look->materials = scope_copy(scene, &made, sizeof made);
    return made.material;
}

bool look_moves(Scene *scene)
{
    const float *shutter = scene->options.camera.shutter;
    return shutter[1] > shutter[0] && (shader_call_moves(scene->state.look->displacement) ||
                                       material_traits(shared_material(scene, shutter[0]))->moves_with_time);
}

/* The renderer displaces a pose afresh only if it has a material of its own. */
const Material *look_material(Scene *scene, float time)
{
    return shared_material(scene, look_moves(scene) ? time : scene->options.camera.shutter[0]);
}

const Material *look_imager(Scene *scene)
{
    const ShaderInstance *imager = shader_call_instance(scene, scene->options.imager);
    return imager ? material_new(scene->world->shading, &(MaterialOptions){.imager = imager}) : NULL;
}

static void switch_light(Scene *scene, ShaderCall *light, bool on, Location where)
{
    const Look *old = scene->state.look;
    int index = 0;
    while (index < old->light_count && old->lights[index] != light)
        index++;
    if (!light || on == (index < old->light_count))
        return;
    if (on && old->light_count == MOST_LIGHTS) {
        scene_error(scene, where, "only %d lights may be on at once", MOST_LIGHTS);
        return;
    }
    ShaderCall **lights = ARENA_NEW(scene_scope(scene)->arena, ShaderCall *, old->light_count + 1);
    int count = 0;
    for (int i = 0; i < old->light_count; i++)
        if (i != index)
            lights[count++] = old->lights[i];
    if (on)
        lights[count++] = light;
    Look *look = look_edit(scene);
    look->lights = lights;
    look->light_count = count;
}

/* The handle is defined even if the shader is missing, so that one mistake gets one message. */
static void add_light(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    ShaderCall *light = shader_call_new(scene, keys, SHADER_LIGHT);
    g_hash_table_insert(scene_scope(scene)->lights, (char *)request_string(request, 1),
                        scope_copy(scene, &light, sizeof(ShaderCall *)));
    switch_light(scene, light, true, request->where);
}

static void switch_named_light(Scene *scene, const Request *request)
{
    const char *handle = request_string(request, 0);
    ShaderCall *const *light = SCOPE_LOOK_UP(scene, lights, handle);
    if (light)
        switch_light(scene, *light, request_int(request, 1) != 0, request->where);
    else
        scene_error(scene, request->arguments[0].where, "no LightSource has the handle \"%s\"", handle);
}

bool looks_apply(Scene *scene, const Keys *keys)
{
    const Request *request = keys->requests[0];
    switch (request->kind) {
    case RIB_SURFACE: look_edit(scene)->surface = shader_call_new(scene, keys, SHADER_SURFACE); break;
    case RIB_DISPLACEMENT: look_edit(scene)->displacement = shader_call_new(scene, keys, SHADER_DISPLACEMENT); break;
    case RIB_ATMOSPHERE: look_edit(scene)->atmosphere = shader_call_new(scene, keys, SHADER_VOLUME); break;
    case RIB_IMAGER: scene->options.imager = shader_call_new(scene, keys, SHADER_IMAGER); break;
    case RIB_LIGHT_SOURCE: add_light(scene, keys); break;
    case RIB_AREA_LIGHT_SOURCE:
        scene_warning(scene, request->where, "an area light shines as a plain LightSource, whatever its shape");
        add_light(scene, keys);
        break;
    case RIB_ILLUMINATE: switch_named_light(scene, request); break;
    case RIB_INTERIOR:
    case RIB_EXTERIOR:
        scene_warning(scene, request->where, "%s acts on traced rays, and is ignored", request_name(request));
        break;
    default: return false;
    }
    return true;
}

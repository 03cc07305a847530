/* Links a material's shaders to each other, to its lights and to primitives, so that shading looks up no names. */
#include "shading/world.h"

#include <string.h>

GridVariable grid_variable_of(IrGlobal global)
{
    G_STATIC_ASSERT((int)IR_GLOBAL_OI == GRID_OI && IR_GLOBAL_ALPHA - IR_GLOBAL_U == GRID_ALPHA - GRID_U);
    if (global <= IR_GLOBAL_OI)
        return (GridVariable)global;
    if (global >= IR_GLOBAL_U && global <= IR_GLOBAL_ALPHA)
        return GRID_U + (global - IR_GLOBAL_U);
    return GRID_VARIABLE_COUNT;
}

static GridVariableSet uses_of(const Shader *shader, KernelPurpose purpose)
{
    GridVariableSet uses = GRID_BIT(GRID_P);
    uint32_t globals = shader ? shader->header->reads[purpose] | shader->header->writes[purpose] : 0;
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++)
        if (globals >> global & 1 && grid_variable_of(global) != GRID_VARIABLE_COUNT)
            uses |= GRID_BIT(grid_variable_of(global));
    return uses;
}

static GridVariableSet uses_with_lights(const Linkage *linkage, ShaderKind kind, KernelPurpose purpose)
{
    const Shader *shader = linkage->shaders[kind].shader;
    GridVariableSet uses = uses_of(shader, purpose);
    for (int k = 0; shader && shader->header->runs_lights && k < linkage->light_count; k++)
        uses |= uses_of(linkage->light_instances[k]->shader, KERNEL_WHOLE);
    return uses;
}

static bool moves(const Shader *shader)
{
    return shader && shader->header->writes[KERNEL_POSITION];
}

static bool reads_time(const Shader *shader, KernelPurpose purpose)
{
    return shader && shader->header->reads[purpose] & 1U << IR_GLOBAL_TIME;
}

static void find_traits(Linkage *linkage)
{
    const Shader *surface = linkage->shaders[SHADER_SURFACE].shader;
    const Shader *displacement = linkage->shaders[SHADER_DISPLACEMENT].shader;
    const Shader *atmosphere = linkage->shaders[SHADER_VOLUME].shader;
    const Shader *imager = linkage->shaders[SHADER_IMAGER].shader;
    MaterialTraits *traits = &linkage->traits;

    traits->carried_planes = displacement ? displacement->header->export_planes : 0;
    traits->displaces = displacement != NULL;
    traits->surface_moves = moves(surface);
    traits->moves_points = moves(surface) || moves(displacement);
    traits->moves_with_time = reads_time(surface, KERNEL_POSITION) ||
                              reads_time(displacement, traits->surface_moves ? KERNEL_WHOLE : KERNEL_POSITION);
    traits->imager_uses_slopes = imager && imager->header->uses_slopes;
    traits->opaque_if_os_is =
        (!surface || surface->header->keeps_opaque) && (!atmosphere || atmosphere->header->keeps_opaque);

    traits->surface_uses = GRID_BIT(GRID_CI) | GRID_BIT(GRID_OI) |
                           uses_with_lights(linkage, SHADER_SURFACE, KERNEL_WHOLE) |
                           uses_with_lights(linkage, SHADER_VOLUME, KERNEL_WHOLE) | uses_of(imager, KERNEL_WHOLE);
    if (!surface && !imager)
        traits->surface_uses |= GRID_BIT(GRID_CS) | GRID_BIT(GRID_OS);
    traits->displace_uses = uses_with_lights(linkage, SHADER_DISPLACEMENT, KERNEL_WHOLE);
    if (moves(displacement))
        traits->displace_uses |= traits->surface_uses & GRID_BIT(GRID_NG);

    /* A surface shader that moves P starts from all that the displacement leaves, such as a new N. */
    if (traits->surface_moves) {
        GridVariableSet own = uses_with_lights(linkage, SHADER_SURFACE, KERNEL_POSITION);
        traits->position_uses = traits->displace_uses | own;
        traits->moves_by_slopes = surface->header->moves_by_slopes || displacement;
    } else {
        traits->position_uses = uses_with_lights(linkage, SHADER_DISPLACEMENT, KERNEL_POSITION);
        traits->moves_by_slopes = displacement && displacement->header->moves_by_slopes;
    }
}

static int input_for(MaterialInput *inputs, int *count, const ShaderParameter *parameter)
{
    int index = 0;
    while (index < *count && (inputs[index].name != parameter->name || inputs[index].type != parameter->type ||
                              inputs[index].array_length != parameter->array_length))
        index++;
    if (index == *count)
        inputs[(*count)++] = (MaterialInput){parameter->name, parameter->type, parameter->array_length, false};
    inputs[index].varying |= parameter->varying;
    return index;
}

static void link_inputs(Arena *arena, Linkage *linkage)
{
    int most = 0;
    for (ShaderKind kind = 0; (int)kind < SHADER_KIND_COUNT; kind++)
        most += linkage->shaders[kind].shader ? linkage->shaders[kind].shader->parameter_count : 0;
    MaterialInput *inputs = ARENA_NEW(arena, MaterialInput, most);
    linkage->traits.inputs = inputs;

    for (LinkedShader *linked = linkage->shaders; linked < linkage->shaders + SHADER_KIND_COUNT; linked++) {
        if (!linked->shader)
            continue;
        int *places = ARENA_NEW(arena, int, linked->shader->parameter_count);
        for (int index = 0; index < linked->shader->parameter_count; index++)
            places[index] = input_for(inputs, &linkage->traits.input_count, &linked->shader->listed_parameters[index]);
        linked->inputs = places;
    }
}

Answer shader_answer(const Shader *asked, const char *name, IrQuery query)
{
    int index = asked ? shader_parameter_index(asked, name) : CODE_NONE;
    if (index == CODE_NONE || !value_types_agree(asked->parameters[index].type, query.type) ||
        asked->parameters[index].array_length != query.array_length)
        return (Answer){.parameter = CODE_NONE};
    return (Answer){shader_kind(asked), index};
}

Answer linkage_answer(const Linkage *linkage, const char *name, IrQuery query)
{
    static const ShaderKind kinds[] = {
        [IR_FROM_SURFACE] = SHADER_SURFACE,
        [IR_FROM_DISPLACEMENT] = SHADER_DISPLACEMENT,
        [IR_FROM_ATMOSPHERE] = SHADER_VOLUME,
        [IR_FROM_LIGHT] = SHADER_LIGHT, /* outside a light loop, where there is none */
    };
    return shader_answer(linkage->shaders[kinds[query.source]].shader, name, query);
}

static const Answer *answer_links(Arena *arena, const Linkage *linkage, const Shader *shader)
{
    Answer *answers = ARENA_NEW(arena, Answer, shader->link_count);
    for (int k = 0; k < shader->link_count; k++) {
        const CodeLink *link = &shader->links[k];
        answers[k] = link->parameter != CODE_NONE ? (Answer){shader_kind(shader), link->parameter}
                                                  : linkage_answer(linkage, shader->strings[link->name], link->query);
    }
    return answers;
}

static LinkedLight link_light(Arena *arena, const Linkage *linkage, const ShaderInstance *instance)
{
    const Shader *shader = instance->shader;
    LinkedLight light = {.instance = instance, .answers = answer_links(arena, linkage, shader), .category = ""};
    for (ShaderKind kind = 0; (int)kind < SHADER_KIND_COUNT; kind++) {
        const Shader *asker = linkage->shaders[kind].shader;
        if (!asker)
            continue;
        Answer *answers = ARENA_NEW(arena, Answer, asker->light_link_count);
        for (int k = 0; k < asker->light_link_count; k++)
            answers[k] = shader_answer(shader, asker->strings[asker->light_links[k].name], asker->light_links[k].query);
        light.asked[kind] = answers;
    }
    int category = shader_parameter_index(shader, intern("__category"));
    if (category != CODE_NONE && shader->parameters[category].type == VALUE_STRING)
        light.category = shader_instance_value(instance, category, 0).s;
    return light;
}

static bool lights_read_surface(const Linkage *linkage)
{
    const Shader *surface = linkage->shaders[SHADER_SURFACE].shader;
    for (int k = 0; surface && surface->header->runs_lights && k < linkage->light_count; k++) {
        const LinkedLight *light = &linkage->lights[k];
        for (int link = 0; link < light->instance->shader->link_count; link++) {
            Answer answer = light->answers[link];
            if (answer.parameter != CODE_NONE && answer.kind == SHADER_SURFACE &&
                surface->parameters[answer.parameter].first_export != CODE_NONE)
                return true;
        }
    }
    return false;
}

static guint linkage_hash(gconstpointer key)
{
    const Linkage *linkage = key;
    guint hash = 0;
    for (int kind = 0; kind < SHADER_KIND_COUNT; kind++)
        hash = hash * 31 + g_direct_hash(linkage->shaders[kind].shader);
    for (int k = 0; k < linkage->light_count; k++)
        hash = hash * 31 + GPOINTER_TO_UINT(linkage->light_instances[k]);
    return hash;
}

static gboolean linkage_equal(gconstpointer first, gconstpointer second)
{
    const Linkage *a = first, *b = second;
    for (int kind = 0; kind < SHADER_KIND_COUNT; kind++)
        if (a->shaders[kind].shader != b->shaders[kind].shader)
            return false;
    return a->light_count == b->light_count &&
           (!a->light_count || memcmp(a->light_instances, b->light_instances, a->light_count * sizeof(void *)) == 0);
}

/* `wanted` gives the shaders and the light instances. */
static const Linkage *find_linkage(ShadingWorld *world, const Linkage *wanted)
{
    if (!world->linkages)
        world->linkages = g_hash_table_new(linkage_hash, linkage_equal);
    Linkage *linkage = g_hash_table_lookup(world->linkages, wanted);
    if (linkage)
        return linkage;

    Arena *arena = world->arena;
    LinkedLight *lights = ARENA_NEW(arena, LinkedLight, wanted->light_count);
    linkage = arena_copy(arena, wanted, sizeof *wanted);
    linkage->light_instances = arena_copy(arena, wanted->light_instances, wanted->light_count * sizeof(void *));
    linkage->lights = lights;
    linkage->traits = (MaterialTraits){0};
    for (LinkedShader *linked = linkage->shaders; linked < linkage->shaders + SHADER_KIND_COUNT; linked++)
        linked->answers = linked->shader ? answer_links(arena, linkage, linked->shader) : NULL;
    for (int k = 0; k < linkage->light_count; k++)
        lights[k] = link_light(arena, linkage, linkage->light_instances[k]);
    linkage->lights_read_surface = lights_read_surface(linkage);
    link_inputs(arena, linkage);
    find_traits(linkage);
    g_hash_table_add(world->linkages, linkage);
    return linkage;
}

const Material *material_new(ShadingWorld *world, const MaterialOptions *options)
{
    Material material = {
        .instances[SHADER_SURFACE] = options->surface,
        .instances[SHADER_DISPLACEMENT] = options->displacement,
        .instances[SHADER_VOLUME] = options->atmosphere,
        .instances[SHADER_IMAGER] = options->imager,
        .attributes = options->attributes,
        .attribute_count = options->attribute_count,
    };
    Linkage wanted = {.light_instances = options->lights, .light_count = options->light_count};
    for (int kind = 0; kind < SHADER_KIND_COUNT; kind++)
        wanted.shaders[kind].shader = material.instances[kind] ? material.instances[kind]->shader : NULL;
    material.linkage = find_linkage(world, &wanted);
    return arena_copy(world->arena, &material, sizeof material);
}

static const Shader *taking_variables(const Shader *shader, const NamedValue *variables, int count)
{
    g_autofree bool *varying = NULL;
    for (int i = 0; i < count; i++) {
        const NamedValue *variable = &variables[i];
        int index = shader_parameter_index(shader, variable->name);
        if (index == CODE_NONE || shader->parameters[index].is_varying || variable->type == VALUE_STRING ||
            variable->count <= named_value_width(variable))
            continue;
        if (!varying) {
            varying = g_new(bool, shader->parameter_count);
            for (int k = 0; k < shader->parameter_count; k++)
                varying[k] = shader->parameters[k].is_varying;
        }
        varying[index] = true;
    }
    return varying ? shader_variant(shader, varying) : shader;
}

const Material *material_for_variables(ShadingWorld *world, const Material *material, const NamedValue *variables,
                                       int variable_count)
{
    Linkage wanted = *material->linkage;
    for (LinkedShader *linked = wanted.shaders; linked < wanted.shaders + SHADER_KIND_COUNT; linked++)
        linked->shader = linked->shader ? taking_variables(linked->shader, variables, variable_count) : NULL;
    if (linkage_equal(&wanted, material->linkage))
        return material;
    Material *variant = arena_copy(world->arena, material, sizeof *material);
    variant->linkage = find_linkage(world, &wanted);
    return variant;
}

const MaterialTraits *material_traits(const Material *material)
{
    return &material->linkage->traits;
}

BoundShader material_shader(const Material *material, ShaderKind kind)
{
    const LinkedShader *linked = &material->linkage->shaders[kind];
    return (BoundShader){linked->shader, material->instances[kind], linked->inputs};
}

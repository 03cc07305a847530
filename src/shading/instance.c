/* Binds the values that a scene gives to a shader's parameters. */
#include "base/words.h"
#include "shading/world.h"

#include <string.h>

static void warn_of_unknown(const Shader *shader, const char *name, Diagnostics *diagnostics, Location where)
{
    g_autofree const char **names = g_new(const char *, shader->parameter_count);
    for (int index = 0; index < shader->parameter_count; index++)
        names[index] = shader->listed_parameters[index].name;
    const char *hint = nearest_word_hint(name, names, shader->parameter_count);
    report_warning(diagnostics, where, "the shader \"%s\" has no parameter \"%s\"%s", shader_name(shader), name, hint);
}

static const char *noun(ValueType type, int count)
{
    if (type == VALUE_STRING)
        return count == 1 ? "string" : "strings";
    return count == 1 ? "number" : "numbers";
}

static void move_to_camera(const Space *space, ValueType type, Word *xyz)
{
    Vec3 given = {xyz[0].f, xyz[1].f, xyz[2].f};
    Vec3 moved = type == VALUE_POINT    ? matrix_transform_point(&space->to_camera, given)
                 : type == VALUE_VECTOR ? matrix_transform_vector(&space->to_camera, given)
                                        : matrix_transform_normal(&space->from_camera, given);
    memcpy(xyz, &moved, sizeof moved);
}

static void bind(ShaderInstance *instance, const NamedValue *value, Diagnostics *diagnostics, Location where)
{
    const Shader *shader = instance->shader;
    int index = shader_parameter_index(shader, value->name);
    if (index == CODE_NONE) {
        warn_of_unknown(shader, value->name, diagnostics, where);
        return;
    }
    const CodeParameter *parameter = &shader->parameters[index];
    int width = parameter_width(parameter);
    if (value->count != width || (value->type == VALUE_STRING) != (parameter->type == VALUE_STRING)) {
        report_error(diagnostics, where, "the parameter \"%s\" of the shader \"%s\" takes %d %s, and was given %d %s",
                     value->name, shader_name(shader), width, noun(parameter->type, width), value->count,
                     noun(value->type, value->count));
        return;
    }

    Word *words = &instance->values[parameter->first_value];
    for (int k = 0; k < width; k++)
        words[k] = parameter->type == VALUE_STRING ? word_from_string(value->strings[k]) : (Word){value->floats[k]};
    for (int k = 0; k < width && parameter->type >= VALUE_POINT && parameter->type <= VALUE_NORMAL; k += 3)
        move_to_camera(&instance->space, parameter->type, &words[k]);
    instance->values[shader->header->first_given + index].f = 1;
}

const ShaderInstance *shader_instance_new(ShadingWorld *world, const Shader *shader, const NamedValue *values,
                                          int value_count, const Matrix *shader_to_camera, Diagnostics *diagnostics,
                                          Location where)
{
    size_t values_size = shader->value_count * sizeof(Word);
    ShaderInstance *instance = arena_alloc(world->arena, sizeof(ShaderInstance) + values_size);
    instance->world = world;
    instance->shader = shader;
    instance->where = where;
    instance->space = space_from_matrix(shader_to_camera);
    if (shader_kind(shader) == SHADER_LIGHT)
        instance->light_number = world->light_count++;

    memcpy(instance->values, shader->defaults, values_size);
    for (int k = 0; k < value_count; k++)
        bind(instance, &values[k], diagnostics, where);
    return instance;
}

const ShaderInstance *shader_instance_scoped(const ShaderInstance *instance, const NamedSpace *spaces)
{
    if (!instance || !spaces)
        return instance;
    Arena *arena = instance->world->arena;
    ShaderInstance *copy = arena_copy(arena, instance, sizeof *instance + instance->shader->value_count * sizeof(Word));
    for (const ScopedSpace **link = &copy->scoped; spaces; spaces = spaces->outer) {
        ScopedSpace *scoped = ARENA_NEW(arena, ScopedSpace, 1);
        *scoped = (ScopedSpace){spaces->name, space_from_matrix(&spaces->to_camera), NULL};
        *link = scoped;
        link = &scoped->outer;
    }
    return copy;
}

IrConstant shader_instance_value(const ShaderInstance *instance, int parameter, int index)
{
    const CodeParameter *described = &instance->shader->parameters[parameter];
    Word word = instance->values[described->first_value + index];
    if (described->type != VALUE_STRING)
        return (IrConstant){.f = word.f};
    return (IrConstant){.s = word.i ? word_to_string(word) : intern("")};
}

bool shader_instance_was_given(const ShaderInstance *instance, int parameter)
{
    return instance->values[instance->shader->header->first_given + parameter].f != 0;
}

#include "shading/shader.h"

#include <string.h>

/* Copied, since the description is not aligned. */
static void *unpack(Shader *shader, GVariant *tables, CodeTable table, size_t entry_size, int *count)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(tables, table);
    if (count)
        *count = (int)(g_variant_get_size(bytes) / entry_size);
    return arena_copy(shader->arena, g_variant_get_data(bytes), g_variant_get_size(bytes));
}

static void unpack_strings(Shader *shader, GVariant *tables)
{
    int size, count = 0;
    const char *texts = unpack(shader, tables, CODE_STRINGS, 1, &size);
    for (int k = 0; k < size; k++)
        count += !texts[k];
    shader->strings = ARENA_NEW(shader->arena, const char *, count);
    shader->string_words = ARENA_NEW(shader->arena, int, count);
    for (int k = 0; k < count; k++, texts += strlen(texts) + 1) {
        shader->strings[k] = intern(texts);
        shader->string_words[k] = word_from_string(texts).i;
    }
}

static void unpack_parameters(Shader *shader, GVariant *tables)
{
    shader->parameters = unpack(shader, tables, CODE_PARAMETERS, sizeof(CodeParameter), &shader->parameter_count);
    shader->value_count = shader->header->first_given + shader->parameter_count;
    const Word *described = unpack(shader, tables, CODE_DEFAULTS, sizeof(Word), NULL);
    Word *defaults = ARENA_NEW(shader->arena, Word, shader->value_count);
    ShaderParameter *listed = ARENA_NEW(shader->arena, ShaderParameter, shader->parameter_count);

    for (int index = 0; index < shader->parameter_count; index++) {
        const CodeParameter *parameter = &shader->parameters[index];
        listed[index] = (ShaderParameter){
            .name = shader->strings[parameter->name],
            .type = parameter->type,
            .array_length = parameter->array_length,
            .varying = parameter->is_varying,
            .output = parameter->is_output,
        };
        for (int k = parameter->first_value; k < parameter->first_value + parameter_width(parameter); k++)
            defaults[k].i = parameter->type == VALUE_STRING ? shader->string_words[described[k].i] : described[k].i;
    }
    shader->defaults = defaults;
    shader->listed_parameters = listed;
}

Shader *shader_new(ShaderLibrary *library, const ShaderSource *source, GBytes *description, const GPtrArray *files)
{
    Arena *arena = arena_new();
    Shader *shader = ARENA_NEW(arena, Shader, 1);
    *shader = (Shader){.library = library, .source = source, .arena = arena};
    shader->files = ARENA_NEW(arena, const char *, files->len + 1);
    for (guint k = 0; k < files->len; k++)
        shader->files[k] = files->pdata[k];

    g_autoptr(GVariant) tables = g_variant_ref_sink(g_variant_new_from_bytes(CODE_DESCRIPTION_TYPE, description, true));
    shader->header = unpack(shader, tables, CODE_HEADER, sizeof(CodeHeader), NULL);
    shader->links = unpack(shader, tables, CODE_LINKS, sizeof(CodeLink), &shader->link_count);
    shader->light_links = unpack(shader, tables, CODE_LIGHT_LINKS, sizeof(CodeLink), &shader->light_link_count);
    shader->sites = unpack(shader, tables, CODE_SITES, sizeof(CodeSite), NULL);
    unpack_strings(shader, tables);
    unpack_parameters(shader, tables);
    return shader;
}

void shader_free(Shader *shader)
{
    g_datalist_clear(&shader->attachments);
    if (shader->ir)
        ir_shader_free(shader->ir);
    arena_free(shader->arena);
}

const char *shader_name(const Shader *shader)
{
    return shader->strings[shader->header->name];
}

ShaderKind shader_kind(const Shader *shader)
{
    return shader->header->kind;
}

const ShaderParameter *shader_parameters(const Shader *shader, int *count)
{
    *count = shader->parameter_count;
    return shader->listed_parameters;
}

int shader_parameter_index(const Shader *shader, const char *name)
{
    for (int index = 0; index < shader->parameter_count; index++)
        if (shader->listed_parameters[index].name == name)
            return index;
    return CODE_NONE;
}

const ShaderParameter *shader_find_parameter(const Shader *shader, const char *name)
{
    int index = shader_parameter_index(shader, name);
    return index == CODE_NONE ? NULL : &shader->listed_parameters[index];
}

const char *const *shader_files(const Shader *shader)
{
    return shader->files;
}

Location shader_site_location(const Shader *shader, const CodeSite *site)
{
    const char *file = shader->files[site->where.file];
    if (!file) {
        g_autofree char *bundled = g_strconcat(shader->source->path, ".c", NULL);
        file = intern(bundled);
    }
    return (Location){file, site->where.line, site->where.column};
}

bool value_types_agree(ValueType a, ValueType b)
{
    return (a == VALUE_STRING) == (b == VALUE_STRING) && value_type_width(a) == value_type_width(b);
}

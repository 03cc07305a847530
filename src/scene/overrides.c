#include "scene/overrides.h"

#include "base/path.h"

#include <math.h>
#include <string.h>

bool overrides_change_picture(const Overrides *overrides)
{
    return overrides->output || overrides->camera || overrides->width || overrides->crop[1] > 0 || overrides->samples;
}

bool override_names_shader(const char *given, const char *name)
{
    if (g_str_equal(given, name))
        return true;
    const char *base = path_own_name(name);
    if (!g_str_has_prefix(base, given))
        return false;
    const char *rest = base + strlen(given);
    return !*rest || rest == strrchr(base, '.');
}

ShaderOverride shader_override_typed(const char *shader, const char *replacement)
{
    return (ShaderOverride){shader, strchr(replacement, '/') ? path_absolute(replacement) : intern(replacement)};
}

const char *overrides_shader_for(const Overrides *overrides, const char *name)
{
    for (int i = overrides->shader_count - 1; i >= 0; i--)
        if (override_names_shader(overrides->shaders[i].shader, name))
            return overrides->shaders[i].replacement;
    return name;
}

bool overrides_parameter_applies(const Overrides *overrides, const ParameterOverride *override, const char *name)
{
    const char *handle = strchr(path_own_name(name), '@');
    g_autofree char *bare = g_strndup(name, handle ? (size_t)(handle - name) : strlen(name));
    return g_str_equal(override->shader, name) || override_names_shader(override->shader, bare) ||
           override_names_shader(override->shader, overrides_shader_for(overrides, bare));
}

static int parse_hex_color(const char *digits, float *numbers, int most)
{
    guint64 bits = 0;
    if (most < 3 || strlen(digits) != 6 || !g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, &bits, NULL))
        return -1;
    for (int i = 2; i >= 0; i--, bits >>= 8)
        numbers[i] = (float)(bits & UINT8_MAX) / UINT8_MAX;
    return 3;
}

int parse_numbers(const char *text, float *numbers, int most)
{
    if (text[0] == '#')
        return parse_hex_color(text + 1, numbers, most);
    static const char separators[] = " \t,[]()";
    int count = 0;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        char *end = NULL;
        float number = (float)g_ascii_strtod(text, &end);
        if (end == text || !strchr(separators, *end) || !isfinite(number) || count == most)
            return -1;
        numbers[count++] = number;
        text = end;
    }
    return count;
}

static bool read_strings(const char *text, NamedValue *value, Arena *arena)
{
    g_auto(GStrv) words = g_strsplit(text, ",", value->count);
    const char **strings = ARENA_NEW(arena, const char *, value->count);
    value->strings = strings;
    if (!*text && value->count == 1)
        return (strings[0] = intern(""));
    for (int i = 0; words[i]; i++)
        strings[i] = intern(words[i]);
    return (int)g_strv_length(words) == value->count;
}

static bool read_floats(const char *text, NamedValue *value, Arena *arena)
{
    float *floats = ARENA_NEW(arena, float, value->count);
    value->floats = floats;
    int count = parse_numbers(text, floats, value->count);
    if (count != 1 || value->array_length != 1 || value_type_width(value->type) != 3)
        return count == value->count;
    floats[1] = floats[2] = floats[0];
    return true;
}

bool override_read_value(const ParameterOverride *override, const ShaderParameter *parameter, NamedValue *value,
                         Arena *arena, Diagnostics *diagnostics)
{
    *value = (NamedValue){.name = parameter->name,
                          .type = parameter->type,
                          .storage = STORAGE_UNIFORM,
                          .array_length = parameter->array_length};
    value->count = named_value_width(value);
    bool is_string = value->type == VALUE_STRING;
    if (is_string ? read_strings(override->value, value, arena) : read_floats(override->value, value, arena))
        return true;
    report_error(diagnostics, NOWHERE, "%s.%s takes %d %s%s, not \"%s\"", override->shader, override->parameter,
                 value->count, is_string ? "string" : "number", value->count == 1 ? "" : "s", override->value);
    return false;
}

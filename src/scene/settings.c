#include "scene/settings.h"

/* Each name appears once, so that a list stays short however often a scene sets it. */
static const Setting *without(const Setting *settings, const char *name, Arena *arena)
{
    const Setting *old = settings;
    while (old && old->value.name != name)
        old = old->older;
    if (!old)
        return settings;
    const Setting *rest = old->older;
    for (; settings != old; settings = settings->older)
        rest = arena_copy(arena, &(Setting){settings->value, rest}, sizeof(Setting));
    return rest;
}

static const Setting *prepend(const Setting *settings, const char *name, const NamedValue *value, Arena *arena)
{
    Setting setting = {named_value_copy(value, arena), without(settings, name, arena)};
    setting.value.name = name;
    return arena_copy(arena, &setting, sizeof setting);
}

const Setting *settings_add(const Setting *settings, const char *group, const NamedValue *value, Arena *arena)
{
    g_autofree char *name = g_strconcat(group, ":", value->name, NULL);
    return prepend(settings, intern(name), value, arena);
}

const Setting *settings_add_floats(const Setting *settings, const char *name, const float *floats, int count,
                                   Arena *arena)
{
    NamedValue value = {.type = VALUE_FLOAT, .array_length = count, .count = count, .floats = floats};
    return prepend(settings, intern(name), &value, arena);
}

const NamedValue *settings_find(const Setting *settings, const char *name)
{
    for (; settings; settings = settings->older)
        if (g_str_equal(settings->value.name, name))
            return &settings->value;
    return NULL;
}

const NamedValue *settings_flatten(const Setting *settings, int *count, Arena *arena)
{
    *count = 0;
    for (const Setting *each = settings; each; each = each->older)
        ++*count;
    NamedValue *values = ARENA_NEW(arena, NamedValue, *count);
    for (NamedValue *value = values; settings; settings = settings->older)
        *value++ = named_value_copy(&settings->value, arena);
    return values;
}

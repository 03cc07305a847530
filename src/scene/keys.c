#include "scene/keys.h"

#include "scene/transform.h"

#include <string.h>

static bool arguments_alike(const Argument *a, const Argument *b)
{
    if (a->count != b->count || !a->strings != !b->strings)
        return false;
    if (a->strings)
        return memcmp(a->strings, b->strings, a->count * sizeof *a->strings) == 0;
    return !a->ints || memcmp(a->ints, b->ints, a->count * sizeof *a->ints) == 0;
}

/* The name of the first argument or parameter that cannot be blended, or NULL. */
static const char *find_difference(const Request *a, const Request *b)
{
    for (int i = 0; i < a->argument_count; i++)
        if (request_form(a->kind)->arguments[i].type != ARGUMENT_HANDLE &&
            !arguments_alike(&a->arguments[i], &b->arguments[i]))
            return request_form(a->kind)->arguments[i].name;
    for (int i = 0; i < MAX(a->parameter_count, b->parameter_count); i++) {
        if (i >= a->parameter_count || i >= b->parameter_count)
            return (i < a->parameter_count ? a : b)->parameters[i].name;
        const NamedValue *first = &a->parameters[i], *second = &b->parameters[i];
        if (first->name != second->name || first->type != second->type || first->count != second->count)
            return second->name;
    }
    return a->number_count == b->number_count ? NULL : "the count of numbers";
}

bool keys_check_alike(const Keys *keys, Diagnostics *diagnostics)
{
    const Request *first = keys->requests[0];
    for (int i = 1; i < keys->count; i++) {
        const char *difference = find_difference(first, keys->requests[i]);
        if (difference) {
            report_error(diagnostics, keys->requests[i]->where,
                         "\"%s\" does not match the %s on line %d: in a motion block only values may change, and not "
                         "names, counts or indices",
                         difference, request_form(first->kind)->name, first->where.line);
            return false;
        }
    }
    return true;
}

bool keys_are_equal(const Keys *keys)
{
    const Request *first = keys->requests[0];
    for (int key = 1; key < keys->count; key++)
        for (int i = 0; i < first->number_count; i++)
            if (keys->requests[key]->numbers[i] != first->numbers[i])
                return false;
    return true;
}

const Request *keys_at(const Keys *keys, float time, Arena *arena)
{
    if (keys->count == 1)
        return keys->requests[0];
    KeyPosition position = key_position(keys->times, keys->count, time);
    const Request *from = keys->requests[position.index];
    if (position.fraction == 0)
        return from;
    const float *to = keys->requests[position.index + 1]->numbers;
    g_autofree float *numbers = g_new(float, from->number_count);
    for (int i = 0; i < from->number_count; i++)
        numbers[i] = from->numbers[i] + position.fraction * (to[i] - from->numbers[i]);
    return request_with_numbers(from, numbers, arena);
}

Keys keys_copy(const Keys *keys, Arena *arena)
{
    const Request **requests = ARENA_NEW(arena, const Request *, keys->count);
    for (int i = 0; i < keys->count; i++)
        requests[i] = request_copy(keys->requests[i], arena);
    const float *times = keys->count > 1 ? arena_copy(arena, keys->times, keys->count * sizeof *times) : NULL;
    return (Keys){keys->count, times, requests};
}

#include "rib/request.h"

#include "rib/curve.h"

#include <math.h>

enum {
    OUTSIDE_WORLD = REQUEST_OUTSIDE_WORLD,
    DRAWS = REQUEST_DRAWS,
    MOVES = REQUEST_MOVES,
    OPENS = REQUEST_OPENS,
    CLOSES = REQUEST_CLOSES,
    LIST = REQUEST_LIST,
    AS_WRITTEN = REQUEST_AS_WRITTEN,
    ANIMATES = REQUEST_ANIMATES,
    FOREIGN = REQUEST_FOREIGN | AS_WRITTEN,
    BLURS = REQUEST_BLURS | MOVES,
    MAKES = REQUEST_MAKES | LIST,
    SHAPE = DRAWS | BLURS | LIST,
};

/* clang-format off */
#define NONE {0}
#define NUMBER(name) {#name, ARGUMENT_NUMBER, 1, false}
#define INTEGER(name) {#name, ARGUMENT_INTEGER, 1, false}
#define STRING(name) {#name, ARGUMENT_STRING, 1, false}
#define HANDLE(name) {#name, ARGUMENT_HANDLE, 1, false}
#define TUPLE(length, name) {#name, ARGUMENT_TUPLE, length, false}
#define COLOR(name) {#name, ARGUMENT_COLOR, 3, false}
#define BASIS(name) {#name, ARGUMENT_BASIS, 16, false}
#define NUMBERS(name) {#name, ARGUMENT_NUMBERS, 0, false}
#define INTEGERS(name) {#name, ARGUMENT_INTEGERS, 0, false}
#define STRINGS(name) {#name, ARGUMENT_STRINGS, 0, false}
#define OPTIONAL(type, name) {#name, ARGUMENT_##type, 1, true}
#define REQUEST(kind, name, traits, ...) [kind] = {name, traits, {__VA_ARGS__}},
/* clang-format on */

static const RequestForm forms[RIB_KIND_COUNT] = {
#include "rib/requests.def"
};

const RequestForm *request_form(RequestKind kind)
{
    return &forms[kind];
}

const NamedValue *request_find(const Request *request, const char *name)
{
    for (int i = request->parameter_count - 1; i >= 0; i--)
        if (g_str_equal(request->parameters[i].name, name))
            return &request->parameters[i];
    return NULL;
}

const float *request_find_numbers(const Request *request, const char *name, int count)
{
    const NamedValue *value = request ? request_find(request, name) : NULL;
    return value && value->type != VALUE_STRING && value->count == count ? value->floats : NULL;
}

const char *request_find_string(const Request *request, const char *name)
{
    const NamedValue *value = request ? request_find(request, name) : NULL;
    return value && value->type == VALUE_STRING && value->count ? value->strings[0] : NULL;
}

#define COPY(arena, items, count) ((count) ? arena_copy(arena, items, sizeof *(items) * (size_t)(count)) : NULL)

static const int *round_all(const float *floats, int count, Arena *arena)
{
    int *ints = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++)
        ints[i] = (int)lrintf(CLAMP(floats[i], -LARGEST_INTEGER, LARGEST_INTEGER));
    return ints;
}

Request *request_with_numbers(const Request *request, const float *numbers, Arena *arena)
{
    Request *copy = arena_copy(arena, request, sizeof *request);
    copy->numbers = arena_copy(arena, numbers, sizeof(float) * (size_t)request->number_count);
    copy->sources = COPY(arena, request->sources, request->parameter_count);
    copy->keyed = COPY(arena, request->keyed, request->keyed_count);

    Argument *arguments = COPY(arena, request->arguments, request->argument_count);
    for (int i = 0; i < request->argument_count; i++) {
        Argument *argument = &arguments[i];
        if (argument->floats)
            argument->floats = copy->numbers + (argument->floats - request->numbers);
        if (argument->floats && argument->ints)
            argument->ints = round_all(argument->floats, argument->count, arena);
        if (argument->strings)
            argument->strings = COPY(arena, argument->strings, argument->count);
    }
    copy->arguments = arguments;

    NamedValue *parameters = COPY(arena, request->parameters, request->parameter_count);
    for (int i = 0; i < request->parameter_count; i++) {
        NamedValue *parameter = &parameters[i];
        if (parameter->type == VALUE_STRING)
            parameter->strings = COPY(arena, parameter->strings, parameter->count);
        else
            parameter->floats = copy->numbers + (parameter->floats - request->numbers);
        for (int j = 0; numbers != request->numbers && parameter->type == VALUE_INT && j < parameter->count; j++)
            ((float *)parameter->floats)[j] = rintf(parameter->floats[j]);
    }
    copy->parameters = parameters;
    return copy;
}

Request *request_copy(const Request *request, Arena *arena)
{
    return request_with_numbers(request, request->numbers, arena);
}

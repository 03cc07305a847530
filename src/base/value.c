#include "base/value.h"

const char *const storage_class_names[] = {
    [STORAGE_CONSTANT] = "constant", [STORAGE_UNIFORM] = "uniform",         [STORAGE_VARYING] = "varying",
    [STORAGE_VERTEX] = "vertex",     [STORAGE_FACEVARYING] = "facevarying", [STORAGE_FACEVERTEX] = "facevertex",
};

const char *value_type_name(ValueType type)
{
    static const char *const names[] = {
        [VALUE_FLOAT] = "float",   [VALUE_INT] = "int",       [VALUE_STRING] = "string",
        [VALUE_COLOR] = "color",   [VALUE_POINT] = "point",   [VALUE_VECTOR] = "vector",
        [VALUE_NORMAL] = "normal", [VALUE_HPOINT] = "hpoint", [VALUE_MATRIX] = "matrix",
    };
    return names[type];
}

NamedValue named_value_copy(const NamedValue *value, Arena *arena)
{
    NamedValue copy = *value;
    if (value->type == VALUE_STRING)
        copy.strings = arena_copy(arena, value->strings, value->count * sizeof *value->strings);
    else
        copy.floats = arena_copy(arena, value->floats, value->count * sizeof *value->floats);
    return copy;
}

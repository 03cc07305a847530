#include "compiler/front/type.h"

const Type *type_get(TypeKind kind)
{
#define BUILT_IN(which, text, width) [which] = { which, text, width, .variable_count = (width) }
    static const Type types[] = {
        BUILT_IN(TYPE_VOID, "void", 0),         BUILT_IN(TYPE_BOOL, "bool", 1),     BUILT_IN(TYPE_INT, "int", 1),
        BUILT_IN(TYPE_UNSIGNED, "unsigned", 1), BUILT_IN(TYPE_FLOAT, "float", 1),   BUILT_IN(TYPE_VECTOR, "vector", 3),
        BUILT_IN(TYPE_NORMAL, "normal", 3),     BUILT_IN(TYPE_POINT, "point", 3),   BUILT_IN(TYPE_COLOR, "color", 3),
        BUILT_IN(TYPE_MATRIX, "matrix", 16),    BUILT_IN(TYPE_STRING, "string", 1),
    };
#undef BUILT_IN
    return &types[kind];
}

IrType type_scalar(const Type *type)
{
    switch (type->kind) {
    case TYPE_BOOL: return IR_BOOL;
    case TYPE_INT:
    case TYPE_UNSIGNED: return IR_INT;
    case TYPE_STRING: return IR_STRING;
    default: return IR_FLOAT;
    }
}

ValueType type_value_type(const Type *type)
{
    switch (type->kind) {
    case TYPE_FLOAT: return VALUE_FLOAT;
    case TYPE_VECTOR: return VALUE_VECTOR;
    case TYPE_NORMAL: return VALUE_NORMAL;
    case TYPE_POINT: return VALUE_POINT;
    case TYPE_COLOR: return VALUE_COLOR;
    case TYPE_MATRIX: return VALUE_MATRIX;
    case TYPE_STRING: return VALUE_STRING;
    default: return VALUE_INT;
    }
}

bool type_has_shape(const Type *a, const Type *b)
{
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return (a->length == b->length || b->length == 0) && type_has_shape(a->element, b->element);
    return a == b || (type_is_triple(a) && type_is_triple(b));
}

int type_conversion_cost(const Type *from, const Type *to)
{
    if (from == to)
        return 0;
    if (type_is_triple(from) && type_is_triple(to))
        return from->kind == TYPE_COLOR || to->kind == TYPE_COLOR ? 2 : 1;
    if (type_is_number(from) && type_is_number(to))
        return from->kind == TYPE_FLOAT || to->kind == TYPE_BOOL ? 16 : 1;
    if (type_is_number(from) && type_has_components(to))
        return type_is_triple(to) ? 4 : 8;
    if (from->kind == TYPE_ARRAY && type_has_shape(from, to))
        return type_conversion_cost(from->element, to->element);
    return NO_CONVERSION;
}

/* The operators, on numbers, triples and matrices. */
#include "compiler/front/lowering.h"

static const char *const operator_texts[] = {
    "=", "+", "-", "*", "/", ".", "^", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=",
};

static _Noreturn void reject(Lowering *lowering, const char *operation, const Type *a, const Type *b)
{
    lowering_fail(lowering, "'%s' does not work on %s and %s", operation, a->name, b->name);
}

const Type *arithmetic_common_type(Lowering *lowering, const Type *a, const Type *b, const char *operation)
{
    const Type *later = a->kind >= b->kind ? a : b;
    if (type_conversion_cost(a, later) == NO_CONVERSION || type_conversion_cost(b, later) == NO_CONVERSION)
        reject(lowering, operation, a, b);
    return later;
}

static IrValue multiply_add(Builder *builder, IrValue a, IrValue b, IrValue sum)
{
    return APPLY(builder, IR_ADD, sum, APPLY(builder, IR_MULTIPLY, a, b));
}

static Operand multiply_matrices(Lowering *lowering, Operand left, Operand right)
{
    IrValue *values = operand_new_values(lowering, 16);
    for (int i = 0; i < 16; i++) {
        values[i] = builder_float(lowering->builder, 0);
        for (int k = 0; k < 4; k++)
            values[i] =
                multiply_add(lowering->builder, left.values[i / 4 * 4 + k], right.values[k * 4 + i % 4], values[i]);
    }
    return (Operand){left.type, .values = values};
}

static IrValue is_less(Builder *builder, IrOp op, const Type *type, IrValue a, IrValue b)
{
    if (type->kind != TYPE_UNSIGNED)
        return APPLY(builder, op, a, b);
    IrValue sign = builder_int(builder, INT32_MIN);
    IrValue shifted = APPLY(builder, IR_XOR, a, sign);
    return APPLY(builder, op, shifted, APPLY(builder, IR_XOR, b, sign));
}

static IrValue apply_scalar(Builder *builder, Operator operation, const Type *type, IrValue a, IrValue b)
{
    bool is_unsigned = type->kind == TYPE_UNSIGNED;
    IrOp divide = is_unsigned ? IR_DIVIDE_UNSIGNED : IR_DIVIDE;
    if (operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT)
        b = APPLY(builder, IR_AND, b, builder_int(builder, 31));
    switch (operation) {
    case OPERATOR_ADD: return APPLY(builder, IR_ADD, a, b);
    case OPERATOR_SUBTRACT: return APPLY(builder, IR_SUBTRACT, a, b);
    case OPERATOR_MULTIPLY: return APPLY(builder, IR_MULTIPLY, a, b);
    case OPERATOR_DIVIDE: return APPLY(builder, divide, a, b);
    case OPERATOR_REMAINDER:
        return APPLY(builder, IR_SUBTRACT, a, APPLY(builder, IR_MULTIPLY, APPLY(builder, divide, a, b), b));
    case OPERATOR_BIT_AND: return APPLY(builder, IR_AND, a, b);
    case OPERATOR_BIT_OR: return APPLY(builder, IR_OR, a, b);
    case OPERATOR_BIT_XOR: return APPLY(builder, IR_XOR, a, b);
    case OPERATOR_SHIFT_LEFT: return APPLY(builder, IR_SHIFT_LEFT, a, b);
    case OPERATOR_SHIFT_RIGHT: return APPLY(builder, is_unsigned ? IR_SHIFT_RIGHT_UNSIGNED : IR_SHIFT_RIGHT, a, b);
    case OPERATOR_LESS: return is_less(builder, IR_LESS, type, a, b);
    case OPERATOR_LESS_EQUAL: return is_less(builder, IR_LESS_EQUAL, type, a, b);
    case OPERATOR_GREATER: return is_less(builder, IR_LESS, type, b, a);
    case OPERATOR_GREATER_EQUAL: return is_less(builder, IR_LESS_EQUAL, type, b, a);
    default: g_assert_not_reached();
    }
}

static IrValue are_equal(Builder *builder, Operand left, Operand right)
{
    IrValue all = builder_bool(builder, true);
    for (int i = 0; i < left.type->scalar_count; i++)
        all = APPLY(builder, IR_AND, all, APPLY(builder, IR_EQUAL, left.values[i], right.values[i]));
    return all;
}

static bool works_on(Operator operation, const Type *type)
{
    if (operation >= OPERATOR_EQUAL)
        return type->kind > TYPE_VOID && type->kind <= TYPE_STRING;
    if (operation >= OPERATOR_LESS)
        return type_is_number(type);
    if (operation >= OPERATOR_REMAINDER)
        return type->kind == TYPE_INT || type->kind == TYPE_UNSIGNED;
    return type_is_number(type) || type_is_triple(type) || (type->kind == TYPE_MATRIX && operation < OPERATOR_DOT);
}

/* The type that both sides take before the operation. */
static const Type *working_type(Lowering *lowering, Operator operation, const Type *left, const Type *right)
{
    const Type *type = arithmetic_common_type(lowering, left, right, operator_texts[operation]);
    if ((operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT) && type->kind < TYPE_FLOAT)
        type = left;
    if (type->kind == TYPE_BOOL)
        type = type_get(lowering_is_sl(lowering) ? TYPE_FLOAT : TYPE_INT);
    if (operation == OPERATOR_REMAINDER && !works_on(operation, type))
        lowering_fail(lowering, "'%%' works on integers only; use mod() or fmodf()");
    if (!works_on(operation, type))
        reject(lowering, operator_texts[operation], left, right);
    return type;
}

Operand arithmetic_binary(Lowering *lowering, Operator operation, Operand left, Operand right)
{
    Builder *builder = lowering->builder;
    left = operand_load(lowering, left);
    right = operand_load(lowering, right);
    bool joins_points = operation == OPERATOR_SUBTRACT && left.type->kind == TYPE_POINT && right.type == left.type;
    const Type *type = working_type(lowering, operation, left.type, right.type);
    left = operand_convert(lowering, left, type);
    right = operand_convert(lowering, right, type);

    if (operation == OPERATOR_DOT || operation == OPERATOR_CROSS)
        return CALL_LIBRARY(lowering, operation == OPERATOR_DOT ? "dot" : "cross", left, right);
    if (operation == OPERATOR_EQUAL)
        return operand_of(lowering, TYPE_BOOL, are_equal(builder, left, right));
    if (operation == OPERATOR_NOT_EQUAL)
        return operand_of(lowering, TYPE_BOOL, APPLY(builder, IR_NOT, are_equal(builder, left, right)));
    if (type->kind == TYPE_MATRIX && operation >= OPERATOR_MULTIPLY)
        return multiply_matrices(lowering, left,
                                 operation == OPERATOR_DIVIDE ? CALL_LIBRARY(lowering, "inverse", right) : right);

    IrValue *values = operand_new_values(lowering, type->scalar_count);
    for (int i = 0; i < type->scalar_count; i++)
        values[i] = apply_scalar(builder, operation, type, left.values[i], right.values[i]);
    return (Operand){operation >= OPERATOR_LESS ? type_get(TYPE_BOOL)
                     : joins_points             ? type_get(TYPE_VECTOR)
                                                : type,
                     .values = values};
}

Operand arithmetic_negate(Lowering *lowering, Operand operand)
{
    operand = operand_load(lowering, operand);
    if (operand.type->kind != TYPE_FLOAT && !type_has_components(operand.type))
        return arithmetic_binary(lowering, OPERATOR_SUBTRACT, operand_zero(lowering, type_get(TYPE_INT)), operand);
    IrValue *values = operand_new_values(lowering, operand.type->scalar_count);
    for (int i = 0; i < operand.type->scalar_count; i++)
        values[i] = APPLY(lowering->builder, IR_NEGATE, operand.values[i]);
    return (Operand){operand.type, .values = values};
}

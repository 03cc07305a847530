#include "compiler/ir.h"

#include "base/vector.h"

void ir_shader_free(IrShader *shader)
{
    if (shader)
        arena_free(shader->arena);
}

const char *ir_op_name(IrOp op)
{
    static const char *const names[IR_OP_COUNT] = {
        [IR_ADD] = "add",
        [IR_SUBTRACT] = "subtract",
        [IR_MULTIPLY] = "multiply",
        [IR_DIVIDE] = "divide",
        [IR_MIN] = "min",
        [IR_MAX] = "max",
        [IR_NEGATE] = "negate",
        [IR_ABS] = "abs",
        [IR_FLOOR] = "floor",
        [IR_SQRT] = "sqrt",
        [IR_SIN] = "sin",
        [IR_COS] = "cos",
        [IR_ATAN2] = "atan2",
        [IR_EXP] = "exp",
        [IR_LOG] = "log",
        [IR_POW] = "pow",
        [IR_AND] = "and",
        [IR_OR] = "or",
        [IR_XOR] = "xor",
        [IR_NOT] = "not",
        [IR_SHIFT_LEFT] = "shift_left",
        [IR_SHIFT_RIGHT] = "shift_right",
        [IR_SHIFT_RIGHT_UNSIGNED] = "shift_right_unsigned",
        [IR_DIVIDE_UNSIGNED] = "divide_unsigned",
        [IR_LESS] = "less",
        [IR_LESS_EQUAL] = "less_equal",
        [IR_EQUAL] = "equal",
        [IR_SELECT] = "select",
        [IR_TO_FLOAT] = "to_float",
        [IR_TO_INT] = "to_int",
        [IR_BITCAST] = "bitcast",
        [IR_ASSUME_RANGE] = "assume_range",
        [IR_ASSUME_UNIT] = "assume_unit",
        [IR_CALL] = "call",
        [IR_GET] = "get",
        [IR_SET] = "set",
        [IR_IF] = "if",
        [IR_LOOP] = "loop",
        [IR_BREAK] = "break",
        [IR_LIGHT_LOOP] = "light_loop",
        [IR_AMBIENT] = "ambient",
        [IR_DU] = "du",
        [IR_DV] = "dv",
        [IR_SPACE] = "space",
        [IR_TEXTURE] = "texture",
        [IR_ENVIRONMENT] = "environment",
        [IR_SHADOW] = "shadow",
        [IR_QUERY] = "query",
        [IR_FORMAT] = "format",
        [IR_PRINT] = "print",
        [IR_MATCH] = "match",
        [IR_SHADER_NAME] = "shader_name",
        [IR_WARN] = "warn",
    };
    return names[op];
}

const char *ir_global_name(IrGlobal global)
{
    static const char *const names[IR_GLOBAL_COUNT] = {
        "P",
        "N",
        "Ng",
        "dPdu",
        "dPdv",
        "dPdtime",
        "Cs",
        "Os",
        "Ci",
        "Oi",
        "I",
        "E",
        "Ps",
        "L",
        "Cl",
        "u",
        "v",
        "s",
        "t",
        "du",
        "dv",
        "ribtide_footprint_u",
        "ribtide_footprint_v",
        "alpha",
        "time",
        "dtime",
        "frame",
        "ribtide_orientation",
        "ribtide_lit",
    };
    return names[global];
}

const char *shader_kind_name(ShaderKind kind)
{
    static const char *const names[] = {"surface", "displacement", "light", "volume", "imager"};
    return names[kind];
}

static IrConstant evaluate_float(IrOp op, const IrConstant *arguments)
{
    float a = arguments[0].f;
    switch (op) {
    case IR_ADD: return (IrConstant){.f = a + arguments[1].f};
    case IR_SUBTRACT: return (IrConstant){.f = a - arguments[1].f};
    case IR_MULTIPLY: return (IrConstant){.f = a * arguments[1].f};
    case IR_DIVIDE: return (IrConstant){.f = a / arguments[1].f};
    case IR_MIN: return (IrConstant){.f = float_min(a, arguments[1].f)};
    case IR_MAX: return (IrConstant){.f = float_max(a, arguments[1].f)};
    case IR_NEGATE: return (IrConstant){.f = -a};
    case IR_ABS: return (IrConstant){.f = fabsf(a)};
    case IR_FLOOR: return (IrConstant){.f = floorf(a)};
    case IR_SQRT: return (IrConstant){.f = sqrtf(a)};
    case IR_SIN: return (IrConstant){.f = sinf(a)};
    case IR_COS: return (IrConstant){.f = cosf(a)};
    case IR_ATAN2: return (IrConstant){.f = atan2f(a, arguments[1].f)};
    case IR_EXP: return (IrConstant){.f = expf(a)};
    case IR_LOG: return (IrConstant){.f = logf(a)};
    case IR_POW: return (IrConstant){.f = powf(a, arguments[1].f)};
    case IR_LESS: return (IrConstant){.i = a < arguments[1].f};
    case IR_LESS_EQUAL: return (IrConstant){.i = a <= arguments[1].f};
    case IR_EQUAL: return (IrConstant){.i = a == arguments[1].f};
    case IR_TO_INT: return (IrConstant){.i = fabsf(a) < 0x1p31F ? (int32_t)a : INT32_MIN};
    default: g_assert_not_reached();
    }
}

/* In 64 bits nothing overflows, and the caller wraps the result. */
static int64_t evaluate_int(IrOp op, int64_t a, int64_t b)
{
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUBTRACT: return a - b;
    case IR_MULTIPLY: return a * b;
    case IR_DIVIDE: return b ? a / b : 0;
    case IR_DIVIDE_UNSIGNED: return b ? (uint32_t)a / (uint32_t)b : 0;
    case IR_MIN: return MIN(a, b);
    case IR_MAX: return MAX(a, b);
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_SHIFT_LEFT: return (uint32_t)a << (b & 31);
    case IR_SHIFT_RIGHT: return a >> (b & 31);
    case IR_SHIFT_RIGHT_UNSIGNED: return (uint32_t)a >> (b & 31);
    case IR_LESS: return a < b;
    case IR_LESS_EQUAL: return a <= b;
    case IR_EQUAL: return a == b;
    default: g_assert_not_reached();
    }
}

IrConstant ir_evaluate(IrOp op, IrType type, const IrConstant *arguments)
{
    switch (op) {
    case IR_SELECT: return arguments[arguments[0].i ? 1 : 2];
    case IR_BITCAST: return arguments[0];
    case IR_NOT: return (IrConstant){.i = !arguments[0].i};
    case IR_TO_FLOAT: return (IrConstant){.f = (float)arguments[0].i};
    default: break;
    }
    if (type == IR_STRING)
        return (IrConstant){.i = arguments[0].s == arguments[1].s};
    if (type == IR_FLOAT)
        return evaluate_float(op, arguments);
    return (IrConstant){.i = (int32_t)evaluate_int(op, arguments[0].i, arguments[1].i)};
}

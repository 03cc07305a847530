#include "compiler/vector/emitter.h"

#include <math.h>

const char *emit_type(IrType type)
{
    return type == IR_FLOAT ? "vf" : type == IR_BOOL ? "vb" : "vi";
}

const char *emit_from_bits(Emitter *emitter, IrType type, const char *bits)
{
    return type == IR_FLOAT ? bits : emit_text(emitter, type == IR_BOOL ? "bits_to_bool(%s)" : "(vi)%s", bits);
}

const char *emit_bits(Emitter *emitter, const KernelNode *node)
{
    const char *value = emit_value(emitter, node);
    if (node->type == IR_FLOAT)
        return value;
    return emit_text(emitter, node->type == IR_BOOL ? "bool_to_bits(%s)" : "(vf)%s", value);
}

static const char *constant(Emitter *emitter, const KernelNode *node)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    switch (node->type) {
    case IR_STRING:
        return emit_text(emitter, "splat_int(strings[%d])", describe_string(emitter->describer, node->constant.s));
    case IR_BOOL: return emit_text(emitter, "splat_bool(%d)", node->constant.i);
    case IR_INT: return emit_text(emitter, "splat_int(%d)", node->constant.i);
    default:
        if (!isfinite(node->constant.f))
            return emit_text(emitter, "(vf)splat_int(%d)", node->constant.i);
        return emit_text(emitter, "splat(%sf)", g_ascii_formatd(digits, sizeof digits, "%.8e", node->constant.f));
    }
}

/* `planes` is a Planes. */
static const char *linked(Emitter *emitter, const KernelNode *node, const char *planes)
{
    if (node->component == MESSAGE_FOUND)
        return emit_text(emitter, "splat_bool(%s.found)", planes);
    if (!node->varying)
        return emit_text(emitter, "splat_int(((vi)AT(%s.first + %d * %s.step))[0])", planes, node->component, planes);
    return emit_text(emitter, "LINKED(%s, %d)", planes, node->component);
}

static const char *own_link(Emitter *emitter, const KernelNode *node)
{
    return linked(emitter, node, emit_text(emitter, "links[%d]", describe_link(emitter->describer, node)));
}

static const char *leaf(Emitter *emitter, const KernelNode *node)
{
    const Describer *describer = emitter->describer;
    switch (node->op) {
    case NODE_CONSTANT: return constant(emitter, node);
    case NODE_GLOBAL:
        if (!node->varying)
            return emit_text(emitter, "splat(*g%d)", node->index);
        return emit_text(emitter, "AT(g%d + %d * stride + i)", node->index, node->component);
    case NODE_PERSPECTIVE: return "splat(call->perspective)";
    case NODE_PARAMETER:
        if (node->varying)
            return own_link(emitter, node);
        return emit_text(emitter, node->type == IR_STRING ? "splat_int(values[%d].i)" : "splat(values[%d].f)",
                         described_parameter(describer, node->index)->first_value + node->component);
    case NODE_GIVEN: return emit_text(emitter, "splat(values[%d].f)", describer->header.first_given + node->index);
    case NODE_MESSAGE: return own_link(emitter, node);
    case NODE_ARGUMENT: return emit_text(emitter, "a%d", node->index);
    default: return "first_lanes((int)(count - i))";
    }
}

const char *emit_value(Emitter *emitter, const KernelNode *node)
{
    if (node_is_leaf(node))
        return leaf(emitter, node);
    const KernelNode *home = node->op == NODE_RESULT ? node->in[0]->segment : node->segment;
    if (!node->in_planes || home == emitter->segment)
        return emit_text(emitter, "v%d", node->id);
    return emit_from_bits(emitter, node->type, emit_text(emitter, "AT(PLANE(%d) + i)", emitter->node_planes[node->id]));
}

/* With operands as $0, $1 and $2: for floats, and then for ints if that differs. */
static const char *const forms[][2] = {
    [IR_ADD] = {"$0 + $1", "(vi)((vu)$0 + (vu)$1)"},
    [IR_SUBTRACT] = {"$0 - $1", "(vi)((vu)$0 - (vu)$1)"},
    [IR_MULTIPLY] = {"$0 * $1", "(vi)((vu)$0 * (vu)$1)"},
    [IR_DIVIDE] = {"$0 / $1", "divide_int($0, $1)"},
    [IR_MIN] = {"minimum($0, $1)", "choose_int(less_int($0, $1), $0, $1)"},
    [IR_MAX] = {"maximum($0, $1)", "choose_int(less_int($1, $0), $0, $1)"},
    [IR_NEGATE] = {"-$0"},
    [IR_ABS] = {"absolute($0)"},
    [IR_FLOOR] = {"round_down($0)"},
    [IR_SQRT] = {"square_root($0)"},
    [IR_SIN] = {"sine($0)"},
    [IR_COS] = {"cosine($0)"},
    [IR_ATAN2] = {"arctangent($0, $1)"},
    [IR_EXP] = {"exponential($0)"},
    [IR_LOG] = {"logarithm($0)"},
    [IR_POW] = {"power($0, $1)"},
    [IR_AND] = {"$0 & $1"},
    [IR_OR] = {"$0 | $1"},
    [IR_XOR] = {"$0 ^ $1"},
    [IR_NOT] = {"~$0"},
    [IR_SHIFT_LEFT] = {"(vi)((vu)$0 << (vu)($1 & 31))"},
    [IR_SHIFT_RIGHT] = {"$0 >> ($1 & 31)"},
    [IR_SHIFT_RIGHT_UNSIGNED] = {"(vi)((vu)$0 >> (vu)($1 & 31))"},
    [IR_DIVIDE_UNSIGNED] = {"divide_unsigned($0, $1)"},
    [IR_LESS] = {"less($0, $1)", "less_int($0, $1)"},
    [IR_LESS_EQUAL] = {"less_equal($0, $1)", "~less_int($1, $0)"},
    [IR_EQUAL] = {"equal($0, $1)", "equal_int($0, $1)"},
    [IR_SELECT] = {"choose($0, $1, $2)", "choose_int($0, $1, $2)"},
    [IR_TO_FLOAT] = {"to_float($0)"},
    [IR_TO_INT] = {"to_int($0)"},
    [IR_BITCAST] = {"(vi)$0", "(vf)$0"},
    [NODE_MULTIPLY_ADD] = {"multiply_add($0, $1, $2)"},
    [NODE_COPY] = {"$0"},
    [NODE_LIGHT_COUNT] = {"splat_int($0->count)"},
};

/* As in a highlight, pow(max(cosine, 0), size). */
static bool is_cut_at_zero(const KernelNode *node)
{
    for (int k = 0; node->op == IR_MAX && k < 2; k++)
        if (node->in[k]->op == NODE_CONSTANT && node->in[k]->constant.f == 0)
            return true;
    return false;
}

static const char *form_of(const KernelNode *node)
{
    if (node->op == IR_POW && is_cut_at_zero(node->in[0]))
        return "power_of_magnitude($0, $1)";
    IrType type = node->in[node->argument_count - 1]->type;
    if (node->op == IR_SELECT && type == IR_BOOL)
        return "choose_bool($0, $1, $2)";
    if (node->op == IR_EQUAL && type == IR_BOOL)
        return "~($0 ^ $1)";
    return type != IR_FLOAT && forms[node->op][1] ? forms[node->op][1] : forms[node->op][0];
}

static const char *from_light(Emitter *emitter, const KernelNode *node)
{
    int entry = node->op == NODE_LIGHT_MESSAGE ? LIGHT_FIRST_MESSAGE + describe_link(emitter->describer, node)
                : node->index == IR_GLOBAL_L   ? LIGHT_L
                : node->index == IR_GLOBAL_CL  ? LIGHT_CL
                                               : LIGHT_LIT;
    const char *number = emit_value(emitter, node->in[1]);
    return linked(emitter, node, emit_text(emitter, "v%d->lights[%s[0]][%d]", node->in[0]->id, number, entry));
}

const char *emit_expression(Emitter *emitter, const KernelNode *node)
{
    if (node->op == NODE_LIGHT_VALUE || node->op == NODE_LIGHT_MESSAGE)
        return from_light(emitter, node);
    const char *operands[MOST_FORM_OPERANDS];
    for (int k = 0; k < node->argument_count; k++)
        operands[k] = emit_value(emitter, node->in[k]);
    return listing_fill(&emitter->listing, form_of(node), operands);
}

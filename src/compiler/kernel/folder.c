#include "compiler/kernel/folder.h"

#include <math.h>
#include <string.h>

enum { LARGEST_MULTIPLIED_POWER = 64 };

static guint node_hash(gconstpointer key)
{
    const KernelNode *node = key;
    guint hash = ((node->op * 31U + node->index) * 31U + node->component) * 31U + node->constant.i;
    for (int k = 0; k < node->argument_count; k++)
        hash = hash * 1000003U + node->in[k]->id;
    return hash;
}

static bool asks_the_same(const KernelNode *a, const KernelNode *b)
{
    if (a->op == IR_CALL)
        return a->origin->function == b->origin->function;
    if (a->op == IR_QUERY || a->op == NODE_MESSAGE || a->op == NODE_LIGHT_MESSAGE)
        return memcmp(&a->origin->query, &b->origin->query, sizeof(IrQuery)) == 0;
    return a->type == IR_STRING ? a->constant.s == b->constant.s : a->constant.i == b->constant.i;
}

static gboolean node_equal(gconstpointer first, gconstpointer second)
{
    const KernelNode *a = first, *b = second;
    if (a->op != b->op || a->type != b->type || a->index != b->index || a->component != b->component ||
        a->argument_count != b->argument_count || a->result_count != b->result_count)
        return false;
    for (int k = 0; k < a->argument_count; k++)
        if (a->in[k] != b->in[k])
            return false;
    return asks_the_same(a, b);
}

Folder folder_start(Kernel *kernel)
{
    return (Folder){.kernel = kernel, .region = &kernel->body, .known = g_hash_table_new(node_hash, node_equal)};
}

void folder_finish(Folder *folder)
{
    g_hash_table_unref(folder->known);
}

KernelNode *fold_statement(Folder *folder, const KernelNode *pattern)
{
    KernelNode *node = node_new(folder->kernel, pattern);
    node->parent = folder->parent;
    return region_append(folder->region, node);
}

KernelNode *fold_shared(Folder *folder, const KernelNode *pattern)
{
    KernelNode *node = g_hash_table_lookup(folder->known, pattern);
    if (node && (!node->region || node->region->open))
        return node;
    node = node_is_leaf(pattern) ? node_new(folder->kernel, pattern) : fold_statement(folder, pattern);
    g_hash_table_add(folder->known, node);
    return node;
}

KernelNode *fold_early(Folder *folder, const KernelNode *pattern)
{
    Folder outer = {.kernel = folder->kernel, .region = &folder->kernel->body, .known = folder->known};
    for (int k = 0; k < pattern->argument_count; k++) {
        const KernelNode *operand = pattern->in[k]->op == NODE_RESULT ? pattern->in[k]->in[0] : pattern->in[k];
        if (operand->region && operand->region->depth > outer.region->depth) {
            outer.region = operand->region;
            outer.parent = operand->parent;
        }
    }
    return fold_shared(&outer, pattern);
}

KernelNode *fold_constant(Folder *folder, IrType type, IrConstant constant)
{
    return fold_shared(folder, &(KernelNode){.op = NODE_CONSTANT, .type = type, .constant = constant});
}

KernelNode *fold_float(Folder *folder, float value)
{
    return fold_constant(folder, IR_FLOAT, (IrConstant){.f = value});
}

KernelNode *fold_int(Folder *folder, int value)
{
    return fold_constant(folder, IR_INT, (IrConstant){.i = value});
}

KernelNode *fold_zero(Folder *folder, IrType type)
{
    return fold_constant(folder, type, type == IR_STRING ? (IrConstant){.s = intern("")} : (IrConstant){0});
}

KernelNode *fold_get(Folder *folder, Slot *slot, KernelNode *index, const IrInstruction *origin)
{
    KernelNode get = {.op = IR_GET, .type = slot->type, .slot = slot, .in = &index, .origin = origin};
    get.argument_count = index ? 1 : 0;
    return fold_statement(folder, &get);
}

void fold_set(Folder *folder, Slot *slot, KernelNode *value, KernelNode *index, const IrInstruction *origin)
{
    KernelNode set = {
        .op = IR_SET, .type = slot->type, .slot = slot, .in = (KernelNode *[]){value, index}, .origin = origin};
    set.argument_count = index ? 2 : 1;
    slot->writes = g_slist_prepend(slot->writes, fold_statement(folder, &set));
}

static bool is_number(const KernelNode *node, int number)
{
    if (node->op != NODE_CONSTANT)
        return false;
    return node->type == IR_FLOAT ? node->constant.f == (float)number : node->constant.i == number;
}

static KernelNode *negate(Folder *folder, KernelNode *x)
{
    return FOLD(folder, IR_NEGATE, IR_FLOAT, x);
}

/*
 * Products are fused here and never by the C compiler, whose choice depends on what else uses them. So all of a
 * shader's kernels round alike, and P is the same on an edge as in the grids beside it.
 */
static KernelNode *fuse(Folder *folder, KernelNode *a, KernelNode *b, KernelNode *addend)
{
    return fold_shared(folder, &(KernelNode){.op = NODE_MULTIPLY_ADD, .type = IR_FLOAT, OPERANDS(a, b, addend)});
}

static KernelNode *simplify_add(Folder *folder, KernelNode *a, KernelNode *b)
{
    if (is_number(a, 0) || is_number(b, 0))
        return is_number(a, 0) ? b : a;
    if (a->type == IR_FLOAT && b->op == IR_MULTIPLY)
        return fuse(folder, b->in[0], b->in[1], a);
    if (a->type == IR_FLOAT && a->op == IR_MULTIPLY)
        return fuse(folder, a->in[0], a->in[1], b);
    return NULL;
}

/* The difference of two products stays unfused, or a vector crossed with itself would not be zero. */
static KernelNode *simplify_subtract(Folder *folder, KernelNode *a, KernelNode *b)
{
    if (is_number(b, 0))
        return a;
    if (a->type != IR_FLOAT || (a->op == IR_MULTIPLY) == (b->op == IR_MULTIPLY))
        return NULL;
    if (b->op == IR_MULTIPLY)
        return fuse(folder, negate(folder, b->in[0]), b->in[1], a);

    /* x - floor(x) must see the very x that was floored. */
    return b->op == NODE_CONSTANT ? fuse(folder, a->in[0], a->in[1], negate(folder, b)) : NULL;
}

static KernelNode *simplify_multiply(KernelNode *a, KernelNode *b)
{
    if (is_number(a, 0) || is_number(b, 1))
        return a;
    return is_number(b, 0) || is_number(a, 1) ? b : NULL;
}

/* Only a power of two has an exact reciprocal, and floor(x / spacing) relies on exactness. */
static KernelNode *simplify_divide(Folder *folder, KernelNode *a, KernelNode *b)
{
    int exponent;
    if (b->op != NODE_CONSTANT || b->type != IR_FLOAT || fabsf(frexpf(b->constant.f, &exponent)) != 0.5f ||
        !isnormal(1 / b->constant.f))
        return NULL;
    return FOLD(folder, IR_MULTIPLY, IR_FLOAT, a, fold_float(folder, 1 / b->constant.f));
}

static KernelNode *whole_power(Folder *folder, KernelNode *base, int power)
{
    if (power == 0)
        return fold_float(folder, 1);
    KernelNode *root = whole_power(folder, base, power / 2);
    KernelNode *square = FOLD(folder, IR_MULTIPLY, IR_FLOAT, root, root);
    return power % 2 ? FOLD(folder, IR_MULTIPLY, IR_FLOAT, square, base) : square;
}

static KernelNode *simplify_power(Folder *folder, KernelNode *base, const KernelNode *exponent)
{
    if (exponent->op != NODE_CONSTANT)
        return NULL;
    float power = exponent->constant.f;
    if (power == 0.5f)
        return FOLD(folder, IR_SQRT, IR_FLOAT, base);
    if (power != floorf(power) || fabsf(power) > LARGEST_MULTIPLIED_POWER)
        return NULL;
    KernelNode *product = whole_power(folder, base, (int)fabsf(power));
    return power < 0 ? FOLD(folder, IR_DIVIDE, IR_FLOAT, fold_float(folder, 1), product) : product;
}

static KernelNode *simplify_logic(IrOp op, KernelNode *a, KernelNode *b)
{
    if (a->op != NODE_CONSTANT && b->op != NODE_CONSTANT)
        return a == b ? a : NULL;
    KernelNode *constant = a->op == NODE_CONSTANT ? a : b, *other = constant == a ? b : a;
    return (constant->constant.i != 0) == (op == IR_AND) ? other : constant;
}

static KernelNode *simplify(Folder *folder, IrOp op, IrType type, KernelNode *const *in)
{
    switch (op) {
    case IR_ADD: return simplify_add(folder, in[0], in[1]);
    case IR_SUBTRACT: return simplify_subtract(folder, in[0], in[1]);
    case IR_MULTIPLY: return simplify_multiply(in[0], in[1]);
    case IR_DIVIDE: return simplify_divide(folder, in[0], in[1]);
    case IR_POW: return simplify_power(folder, in[0], in[1]);
    case IR_NEGATE:
    case IR_NOT: return in[0]->op == (int)op ? in[0]->in[0] : NULL;
    case IR_AND:
    case IR_OR: return type == IR_BOOL ? simplify_logic(op, in[0], in[1]) : NULL;
    case IR_SELECT:
        if (in[0]->op == NODE_CONSTANT)
            return in[0]->constant.i ? in[1] : in[2];
        return in[1] == in[2] ? in[1] : NULL;
    default: return NULL;
    }
}

KernelNode *fold_operation(Folder *folder, IrOp op, IrType type, KernelNode *const *in, int count)
{
    IrConstant constants[3] = {0};
    int known = 0;
    for (; known < count && in[known]->op == NODE_CONSTANT; known++)
        constants[known] = in[known]->constant;
    if (count > 0 && known == count)
        return fold_constant(folder, type, ir_evaluate(op, in[0]->type, constants));

    KernelNode *simpler = simplify(folder, op, type, in);
    if (simpler)
        return simpler;
    return fold_shared(folder, &(KernelNode){.op = op, .type = type, .in = (KernelNode **)in, .argument_count = count});
}

#include "compiler/front/lowering.h"

static const Type perhaps_color = {TYPE_COLOR, .name = "color"};

const Type *wanted_of_part(const Type *whole, const Type *previous_part)
{
    if (previous_part && type_is_triple(previous_part))
        return previous_part;
    return whole && whole->kind == TYPE_COLOR ? &perhaps_color : NULL;
}

bool wanted_is_firm(const Type *wanted)
{
    return wanted && wanted != &perhaps_color;
}

Operand lower_as(Lowering *lowering, const Syntax *node, const Type *type)
{
    Location outer = lowering_enter(lowering, node);
    Operand operand = operand_convert(lowering, lower_expression(lowering, node, type), type);
    lowering_leave(lowering, outer);
    return operand;
}

IrValue lower_scalar(Lowering *lowering, const Syntax *node, TypeKind kind)
{
    return lower_as(lowering, node, type_get(kind)).values[0];
}

IrConstant lower_constant(Lowering *lowering, const Syntax *node, TypeKind kind)
{
    IrValueInfo info = builder_info(lowering->builder, lower_scalar(lowering, node, kind));
    if (!info.is_constant) {
        lowering_point_at(lowering, node);
        lowering_fail(lowering, "this must be a constant");
    }
    return info.constant;
}

static Operand lower_name(Lowering *lowering, const Syntax *node)
{
    const Symbol *symbol = scope_find(lowering, lowering->scope, SYMBOL_VARIABLE, node->name);
    if (!symbol)
        scope_fail_unknown(lowering, SYMBOL_VARIABLE, node->name);
    return symbol->operand;
}

static Operand lower_index(Lowering *lowering, const Syntax *node)
{
    Operand array = lower_expression(lowering, node->first, NULL);
    IrValue index = lower_scalar(lowering, node->second, TYPE_INT);
    IrValueInfo known = builder_info(lowering->builder, index);
    int length = type_length(array.type);
    bool is_written_out = node->second->kind == SYNTAX_LITERAL || node->second->kind == SYNTAX_NEGATE;
    if (length && is_written_out && known.is_constant && (known.constant.i < 0 || known.constant.i >= length))
        lowering_fail(lowering, "the index %d is outside %s, which goes from 0 to %d", known.constant.i,
                      array.type->name, length - 1);
    if (array.type->kind != TYPE_POINTER)
        return operand_element(lowering, array, index);
    if (index != builder_int(lowering->builder, 0))
        lowering_fail(lowering, "this points to one %s; to index it, pass a whole array", array.type->element->name);
    return operand_dereference(lowering, array);
}

static Operand lower_member(Lowering *lowering, const Syntax *node)
{
    Operand operand = lower_expression(lowering, node->first, NULL);
    const Type *type = operand.type;
    for (int i = 0; type->kind == TYPE_STRUCT && i < type->length; i++)
        if (type->members[i].name == node->name)
            return operand_member(operand, &type->members[i]);
    lowering_fail(lowering, "%s has no member '%s'%s", type->name, node->name,
                  type_is_triple(type) ? "; its components are [0], [1] and [2]" : "");
}

/* With no type to go by, three numbers are a vector, which converts to any other triple. */
static Operand lower_tuple(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    int count = node_count(node->first);
    const Type *type = type_get(count == 16                        ? TYPE_MATRIX
                                : wanted && type_is_triple(wanted) ? wanted->kind
                                                                   : TYPE_VECTOR);
    if (count != type->scalar_count)
        lowering_fail(lowering, "a color or point has 3 numbers and a matrix has 16, but here are %d", count);
    IrValue *values = operand_new_values(lowering, count);
    int i = 0;
    for (const Syntax *item = node->first; item; item = item->next)
        values[i++] = lower_scalar(lowering, item, TYPE_FLOAT);
    return (Operand){type, .values = values};
}

static Operand lower_cast(Lowering *lowering, const Syntax *node)
{
    const Type *type = lower_specifiers(lowering, node->specifiers);
    if (type->kind == TYPE_VOID) {
        lower_expression(lowering, node->first, NULL);
        return operand_void();
    }
    bool is_lookup = node->first->kind == SYNTAX_CALL && strcmp(node->first->name, "texture") == 0;
    const Type *inner =
        is_lookup && type_is_triple(type) ? type_get(TYPE_COLOR) : type; /* as in `vector texture(...)` */
    Operand operand = operand_convert(lowering, lower_initialiser(lowering, node->first, inner), type);
    if (!node->second)
        return operand;
    if (!type_has_components(type))
        lowering_fail(lowering, "%s cannot be given in a named space", type->name);
    return CALL_LIBRARY(lowering, "in_space", lower_expression(lowering, node->second, NULL), operand);
}

static Operand lower_address(Lowering *lowering, const Syntax *node)
{
    Operand operand = lower_expression(lowering, node->first, NULL);
    if (operand.type->kind == TYPE_POINTER)
        lowering_fail(lowering, "pointers to pointers are outside shader C");
    Type pointer = {TYPE_POINTER, compilation_printf(lowering->compilation, "%s *", operand.type->name),
                    .element = operand.type};
    operand.type = arena_copy(lowering->compilation->arena, &pointer, sizeof pointer);
    return operand;
}

/* Only ratios such as `sizeof table / sizeof table[0]` mean anything. */
static Operand lower_sizeof(Lowering *lowering, const Syntax *node)
{
    IrBlock unused = {0};
    Cursor outer = builder_enter(lowering->builder, &unused);
    int size = lower_expression(lowering, node->first, NULL).type->scalar_count * (int)sizeof(float);
    builder_resume(lowering->builder, outer);
    return operand_of(lowering, TYPE_INT, builder_int(lowering->builder, size));
}

static Operand lower_binary(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    bool needs_triples = node->operation == OPERATOR_DOT || node->operation == OPERATOR_CROSS;
    wanted = node->operation >= OPERATOR_LESS ? NULL : wanted;
    const Type *wanted_left = needs_triples ? type_get(TYPE_VECTOR) : wanted_of_part(wanted, NULL);
    Operand left = operand_load(lowering, lower_expression(lowering, node->first, wanted_left));
    Operand right = lower_expression(lowering, node->second, wanted_of_part(wanted, left.type));
    return arithmetic_binary(lowering, node->operation, left, right);
}

static Operand lower_assignment(Lowering *lowering, const Syntax *node)
{
    Operand place = lower_expression(lowering, node->first, NULL);
    Operand value = operand_load(lowering, lower_expression(lowering, node->second, place.type));
    Operand old = place;
    if (node->operation != OPERATOR_NONE) {
        old = operand_load(lowering, place);
        value = arithmetic_binary(lowering, node->operation, old, value);
    }
    operand_store(lowering, place, value);
    return node->kind == SYNTAX_POSTFIX ? old : operand_convert(lowering, value, place.type);
}

/* Code that runs only if a condition chooses it. */
typedef struct Branch {
    IrBlock block;
    Operand result;
} Branch;

static Branch lower_branch(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    Branch branch = {0};
    Cursor outer = builder_enter(lowering->builder, &branch.block);
    branch.result = operand_load(lowering, lower_expression(lowering, node, wanted));
    builder_resume(lowering->builder, outer);
    return branch;
}

/* Whether it is harmless and cheap to run when it is not chosen. */
static bool can_always_run(IrBlock block)
{
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next)
        if (instruction->op >= IR_CALL && !(instruction->op == IR_GET && instruction->argument_count == 0))
            return false;
    return true;
}

static void store_branch(Lowering *lowering, IrBlock *block, Branch branch, Operand place)
{
    Cursor outer = builder_enter(lowering->builder, block);
    builder_splice(lowering->builder, branch.block);
    if (place.type->kind != TYPE_VOID)
        operand_store(lowering, place, branch.result);
    builder_resume(lowering->builder, outer);
}

static Operand choose(Lowering *lowering, IrValue condition, Branch yes, Branch no, const Type *type)
{
    Builder *builder = lowering->builder;
    IrValueInfo known = builder_info(builder, condition);
    if (known.is_constant) {
        builder_splice(builder, known.constant.i ? yes.block : no.block);
        return operand_convert(lowering, known.constant.i ? yes.result : no.result, type);
    }
    if (can_always_run(yes.block) && can_always_run(no.block)) {
        builder_splice(builder, yes.block);
        builder_splice(builder, no.block);
        Operand first = operand_convert(lowering, yes.result, type);
        Operand second = operand_convert(lowering, no.result, type);
        if (type->kind == TYPE_BOOL && second.values[0] == builder_bool(builder, false))
            return operand_of(lowering, TYPE_BOOL, APPLY(builder, IR_AND, condition, first.values[0]));
        if (type->kind == TYPE_BOOL && first.values[0] == builder_bool(builder, true))
            return operand_of(lowering, TYPE_BOOL, APPLY(builder, IR_OR, condition, second.values[0]));
        return operand_select(lowering, condition, first, second);
    }
    Operand place = type->kind == TYPE_VOID ? operand_void() : operand_new_place(lowering, type);
    IrInstruction *choice = builder_emit(builder, IR_IF, &condition, 1);
    store_branch(lowering, &choice->body, yes, place);
    store_branch(lowering, &choice->otherwise, no, place);
    return operand_load(lowering, place);
}

static Operand lower_conditional(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    IrValue condition = lower_scalar(lowering, node->first, TYPE_BOOL);
    Branch yes = lower_branch(lowering, node->second, wanted);
    Branch no = lower_branch(lowering, node->third, wanted);
    return choose(lowering, condition, yes, no,
                  arithmetic_common_type(lowering, yes.result.type, no.result.type, "?:"));
}

static Operand lower_logic(Lowering *lowering, const Syntax *node)
{
    IrValue left = lower_scalar(lowering, node->first, TYPE_BOOL);
    Branch right = lower_branch(lowering, node->second, NULL);
    Branch settled = {.result =
                          operand_of(lowering, TYPE_BOOL, builder_bool(lowering->builder, node->kind == SYNTAX_OR))};
    if (node->kind == SYNTAX_OR)
        return choose(lowering, left, settled, right, type_get(TYPE_BOOL));
    return choose(lowering, left, right, settled, type_get(TYPE_BOOL));
}

static Operand lower_node(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    Builder *builder = lowering->builder;
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return operand_of(lowering, node->type->kind,
                          builder_constant(builder, type_scalar(node->type), node->constant));
    case SYNTAX_NAME: return lower_name(lowering, node);
    case SYNTAX_CALL: return lower_call(lowering, node, wanted);
    case SYNTAX_INDEX: return lower_index(lowering, node);
    case SYNTAX_MEMBER: return lower_member(lowering, node);
    case SYNTAX_CAST: return lower_cast(lowering, node);
    case SYNTAX_TUPLE: return lower_tuple(lowering, node, wanted);
    case SYNTAX_NEGATE: return arithmetic_negate(lowering, lower_expression(lowering, node->first, wanted));
    case SYNTAX_NOT:
        return operand_of(lowering, TYPE_BOOL, APPLY(builder, IR_NOT, lower_scalar(lowering, node->first, TYPE_BOOL)));
    case SYNTAX_COMPLEMENT:
        return arithmetic_binary(lowering, OPERATOR_BIT_XOR, lower_expression(lowering, node->first, NULL),
                                 operand_of(lowering, TYPE_INT, builder_int(builder, -1)));
    case SYNTAX_ADDRESS: return lower_address(lowering, node);
    case SYNTAX_DEREFERENCE: return operand_dereference(lowering, lower_expression(lowering, node->first, NULL));
    case SYNTAX_SIZEOF: return lower_sizeof(lowering, node);
    case SYNTAX_BINARY: return lower_binary(lowering, node, wanted);
    case SYNTAX_ASSIGN:
    case SYNTAX_POSTFIX: return lower_assignment(lowering, node);
    case SYNTAX_AND:
    case SYNTAX_OR: return lower_logic(lowering, node);
    case SYNTAX_COMMA:
        lower_expression(lowering, node->first, NULL);
        return lower_expression(lowering, node->second, wanted);
    case SYNTAX_CONDITIONAL: return lower_conditional(lowering, node, wanted);
    default: lowering_fail(lowering, "expected a value here");
    }
}

Operand lower_expression(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    Location outer = lowering_enter(lowering, node);
    Operand operand = lower_node(lowering, node, wanted);
    lowering_leave(lowering, outer);
    return operand;
}

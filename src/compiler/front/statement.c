/*
 * Control flow. The IR has one jump, which leaves the innermost loop. Any other sets a flag, and the code that it
 * skips goes inside a test of that flag.
 */
#include "compiler/front/lowering.h"

typedef enum TargetKind {
    TARGET_FUNCTION,
    TARGET_ITERATION,
    TARGET_LOOP,
    TARGET_LIGHT_LOOP,
} TargetKind;

/* Something whose end a jump can go to. */
struct Target {
    TargetKind kind;
    IrVariable flag;
    bool is_flagged; /* by a jump that has no IR_BREAK */
    GArray *beyond;  /* of a loop: the targets of jumps that pass through it */
    Cursor start;
    int flagged_jumps_at_start;
    Target *outer;
};

static void open_target(Lowering *lowering, Target *target, TargetKind kind)
{
    Builder *builder = lowering->builder;
    *target = (Target){kind, IR_NONE, .start = builder->cursor, .flagged_jumps_at_start = lowering->flagged_jumps,
                       .outer = lowering->target};
    lowering->target = target;
}

/* Most targets never need a flag, so close_target goes back to clear it at the start. */
static IrVariable flag_of(Lowering *lowering, Target *target)
{
    if (target->flag == IR_NONE)
        target->flag = builder_variable(lowering->builder, IR_BOOL, 0);
    return target->flag;
}

static void close_target(Lowering *lowering, Target *target)
{
    Builder *builder = lowering->builder;
    builder->cursor = target->start;
    if (target->flag != IR_NONE) {
        IrBlock code = {*target->start.link};
        builder_set(builder, target->flag, IR_NONE, builder_bool(builder, false));
        builder_splice(builder, code);
    }
    builder_resume(builder, builder->cursor);
    lowering->target = target->outer;
    lowering->flagged_jumps = target->flagged_jumps_at_start;
    lowering->has_jumped = false;
}

static void note_passing(Lowering *lowering, Target *loop, Target *target)
{
    if (!loop->beyond)
        loop->beyond = compilation_array(lowering->compilation, sizeof(Target *));
    for (guint i = 0; i < loop->beyond->len; i++)
        if (g_array_index(loop->beyond, Target *, i) == target)
            return;
    g_array_append_val(loop->beyond, target);
}

/* What follows a jump is still checked, but goes nowhere. */
static void become_unreachable(Lowering *lowering)
{
    if (!lowering->has_jumped)
        builder_enter(lowering->builder, ARENA_NEW(lowering->compilation->arena, IrBlock, 1));
    lowering->has_jumped = true;
}

static void jump(Lowering *lowering, Target *target)
{
    Builder *builder = lowering->builder;
    Target *first = lowering->target;
    while (first != target && first->kind == TARGET_ITERATION)
        first = first->outer;
    if (first != target) {
        builder_set(builder, flag_of(lowering, target), IR_NONE, builder_bool(builder, true));
        note_passing(lowering, first, target);
    }
    if (first->kind == TARGET_LOOP) {
        builder_emit(builder, IR_BREAK, NULL, 0);
    } else {
        builder_set(builder, flag_of(lowering, first), IR_NONE, builder_bool(builder, true));
        first->is_flagged = true;
        lowering->flagged_jumps++;
    }
    become_unreachable(lowering);
}

static void enter_unless(Builder *builder, IrValue condition)
{
    IrValue goes_on = APPLY(builder, IR_NOT, condition);
    builder_enter(builder, &builder_emit(builder, IR_IF, &goes_on, 1)->body);
}

/* Leaves the cursor where only points that have not jumped arrive. */
static void skip_if_flagged(Lowering *lowering)
{
    Builder *builder = lowering->builder;
    IrValue has_jumped = builder_bool(builder, false);
    for (const Target *target = lowering->target;; target = target->outer) {
        if (target->is_flagged)
            has_jumped = APPLY(builder, IR_OR, has_jumped, builder_get(builder, target->flag, IR_NONE));
        if (target->kind != TARGET_ITERATION)
            break;
    }
    enter_unless(builder, has_jumped);
}

static void lower_scoped(Lowering *lowering, const Syntax *statements)
{
    const Symbol *outer = lowering->scope;
    const Symbol *outer_block = lowering->block_scope;
    lowering->block_scope = outer;
    for (const Syntax *statement = statements; statement; statement = statement->next)
        lower_statement(lowering, statement);
    lowering->scope = outer;
    lowering->block_scope = outer_block;
}

/* The first branch is a jump to `target` if there is one, and otherwise `then`. */
static void branch(Lowering *lowering, IrValue condition, const Syntax *then, Target *target, const Syntax *otherwise)
{
    Builder *builder = lowering->builder;
    int jumps_before = lowering->flagged_jumps;
    bool was_unreachable = lowering->has_jumped;
    IrInstruction *choice = builder_emit(builder, IR_IF, &condition, 1);

    Cursor outer = builder_enter(builder, &choice->body);
    if (target)
        jump(lowering, target);
    else
        lower_scoped(lowering, then);
    bool then_leaves = lowering->has_jumped && lowering->flagged_jumps != jumps_before;
    builder_resume(builder, outer);
    lowering->has_jumped = was_unreachable;

    builder_enter(builder, &choice->otherwise);
    lower_scoped(lowering, otherwise);
    if (then_leaves)
        return; /* so what follows needs no flag: it is part of the other branch */
    builder_resume(builder, outer);
    lowering->has_jumped = was_unreachable;
    if (lowering->flagged_jumps != jumps_before)
        skip_if_flagged(lowering);
}

static void close_loop(Lowering *lowering, Target *loop)
{
    close_target(lowering, loop);
    for (guint i = 0; loop->beyond && i < loop->beyond->len; i++) {
        Target *target = g_array_index(loop->beyond, Target *, i);
        branch(lowering, builder_get(lowering->builder, target->flag, IR_NONE), NULL, target, NULL);
    }
}

static void lower_iteration(Lowering *lowering, const Syntax *body)
{
    Target iteration;
    open_target(lowering, &iteration, TARGET_ITERATION);
    lower_scoped(lowering, body);
    close_target(lowering, &iteration);
}

static void leave_unless(Lowering *lowering, const Syntax *condition, Target *loop)
{
    if (condition)
        branch(lowering, APPLY(lowering->builder, IR_NOT, lower_scalar(lowering, condition, TYPE_BOOL)), NULL, loop,
               NULL);
}

static void lower_loop(Lowering *lowering, const Syntax *node)
{
    const Symbol *outer = lowering->scope;
    const Symbol *outer_block = lowering->block_scope;
    lowering->block_scope = outer;
    if (node->first)
        lower_statement(lowering, node->first);

    Target loop;
    open_target(lowering, &loop, TARGET_LOOP);
    builder_enter(lowering->builder, &builder_emit(lowering->builder, IR_LOOP, NULL, 0)->body);
    leave_unless(lowering, node->kind == SYNTAX_FOR ? node->second : NULL, &loop);
    lower_iteration(lowering, node->fourth);
    lower_scoped(lowering, node->third);
    leave_unless(lowering, node->kind == SYNTAX_DO ? node->second : NULL, &loop);
    close_loop(lowering, &loop);

    lowering->scope = outer;
    lowering->block_scope = outer_block;
}

static void store_results(Lowering *lowering, IrGlobal global, IrValue first)
{
    Operand place = operand_global(lowering, global);
    operand_store(lowering, place, (Operand){place.type, .values = (IrValue[]){first, first + 1, first + 2}});
}

static void lower_illuminance(Lowering *lowering, const Syntax *node)
{
    Builder *builder = lowering->builder;
    int count = node_count(node->first);
    const Operand *arguments = lower_arguments(lowering, node->first, NULL);
    bool has_category = count > 0 && arguments[0].type->kind == TYPE_STRING;
    if (count - has_category != 1 && count - has_category != 3)
        lowering_fail(lowering, "illuminance takes ([category,] position) or ([category,] position, axis, angle)");
    if (lowering->in_light_loop || lowering->shader->kind == SHADER_LIGHT)
        lowering_fail(lowering, "lights cannot be gathered inside %s",
                      lowering->in_light_loop ? "illuminance" : "a light");

    IrValue inputs[4] = {has_category ? operand_scalar(lowering, *arguments++, TYPE_STRING)
                                      : builder_string(builder, "")};
    memcpy(inputs + 1, operand_convert(lowering, arguments[0], type_get(TYPE_POINT)).values, 3 * sizeof *inputs);
    bool has_cone = count - has_category == 3;
    Operand axis = has_cone ? operand_load(lowering, arguments[1]) : operand_void();
    Operand angle = has_cone ? operand_load(lowering, arguments[2]) : operand_void();

    Target loop;
    open_target(lowering, &loop, TARGET_LIGHT_LOOP);
    IrInstruction *instruction = builder_emit(builder, IR_LIGHT_LOOP, inputs, 4);
    IrValue results = builder_add_results(builder, instruction, IR_FLOAT, 6);
    builder_enter(builder, &instruction->body);
    enter_unless(builder, builder_get(builder, flag_of(lowering, &loop), IR_NONE));
    store_results(lowering, IR_GLOBAL_L, results);
    store_results(lowering, IR_GLOBAL_CL, results + 3);
    if (has_cone) {
        Operand is_inside =
            CALL_LIBRARY(lowering, "is_within_cone", operand_global(lowering, IR_GLOBAL_L), axis, angle);
        builder_enter(builder, &builder_emit(builder, IR_IF, is_inside.values, 1)->body);
    }
    lowering->in_light_loop = true;
    lower_iteration(lowering, node->second);
    lowering->in_light_loop = false;
    close_loop(lowering, &loop);
}

static void lower_emission(Lowering *lowering, const Syntax *node)
{
    const char *name = node->kind == SYNTAX_SOLAR ? "solar" : "illuminate";
    if (lowering->shader->kind != SHADER_LIGHT)
        lowering_fail(lowering, "%s belongs in a light shader", name);
    lowering->shader->is_ambient = false;
    Operand reaches =
        call_library(lowering, name, lower_arguments(lowering, node->first, NULL), node_count(node->first));
    branch(lowering, reaches.values[0], node->second, NULL, NULL);
}

static void lower_loop_jump(Lowering *lowering, const Syntax *node)
{
    int loops = node->first ? lower_constant(lowering, node->first, TYPE_INT).i : 1;
    for (Target *target = lowering->target; target->kind != TARGET_FUNCTION; target = target->outer) {
        if (target->kind == TARGET_ITERATION && loops-- == 1) {
            jump(lowering, node->kind == SYNTAX_BREAK ? target->outer : target);
            return;
        }
    }
    lowering_fail(lowering, "'%s' is not inside %s", node->kind == SYNTAX_BREAK ? "break" : "continue",
                  node->first ? "that many loops" : "a loop");
}

static void lower_return(Lowering *lowering, const Syntax *node)
{
    Activation *activation = lowering->activation;
    Target *function = lowering->target;
    while (function->kind != TARGET_FUNCTION)
        function = function->outer;
    const Type *type = activation->result_type;
    Operand value =
        node->first ? operand_load(lowering, lower_expression(lowering, node->first, type)) : operand_void();
    if (!type)
        type = activation->result_type = value.type;
    if (type->kind == TYPE_VOID && value.type != type && !lowering_is_sl(lowering))
        lowering_fail(lowering, "'%s' returns nothing", activation->function->name);
    if (type->kind != TYPE_VOID && node->first)
        value = operand_convert(lowering, value, type);
    else if (type->kind != TYPE_VOID && !lowering_is_sl(lowering))
        lowering_fail(lowering, "'%s' must return %s", activation->function->name, type->name);

    bool is_only_return = !activation->result.type && lowering->builder->cursor.depth == function->start.depth;
    if (is_only_return) {
        activation->result = value.type == type ? value : operand_zero(lowering, type);
        become_unreachable(lowering);
        return;
    }
    if (type->kind != TYPE_VOID && value.type == type && !activation->result.values) {
        activation->result = activation->result.type ? activation->result : operand_new_place(lowering, type);
        operand_store(lowering, activation->result, value);
    }
    jump(lowering, function);
}

Operand lower_body(Lowering *lowering)
{
    Activation *activation = lowering->activation;
    bool was_unreachable = lowering->has_jumped;
    Target function;
    lowering->has_jumped = false;
    open_target(lowering, &function, TARGET_FUNCTION);
    lower_scoped(lowering, activation->function->second->first);
    close_target(lowering, &function);
    lowering->has_jumped = was_unreachable;

    if (activation->result.type)
        return operand_load(lowering, activation->result);
    if (!lowering_is_sl(lowering) && activation->result_type->kind != TYPE_VOID) {
        lowering_point_at(lowering, activation->function);
        lowering_fail(lowering, "'%s' never returns its %s", activation->function->name, activation->result_type->name);
    }
    return operand_zero(lowering, activation->result_type ? activation->result_type : type_get(TYPE_VOID));
}

void lower_statement(Lowering *lowering, const Syntax *node)
{
    Location outer = lowering_enter(lowering, node);
    switch (node->kind) {
    case SYNTAX_BLOCK: lower_scoped(lowering, node->first); break;
    case SYNTAX_IF:
        branch(lowering, lower_scalar(lowering, node->first, TYPE_BOOL), node->second, NULL, node->third);
        break;
    case SYNTAX_FOR:
    case SYNTAX_DO: lower_loop(lowering, node); break;
    case SYNTAX_BREAK:
    case SYNTAX_CONTINUE: lower_loop_jump(lowering, node); break;
    case SYNTAX_RETURN: lower_return(lowering, node); break;
    case SYNTAX_ILLUMINANCE: lower_illuminance(lowering, node); break;
    case SYNTAX_ILLUMINATE:
    case SYNTAX_SOLAR: lower_emission(lowering, node); break;
    case SYNTAX_DECLARATION: lower_declaration(lowering, node); break;
    case SYNTAX_FUNCTION: lower_definition(lowering, node); break;
    default: lower_expression(lowering, node, NULL); break;
    }
    lowering_leave(lowering, outer);
}

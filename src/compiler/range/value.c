#include "compiler/range/value.h"

#include <string.h>

enum { DEEPEST_CONDITION = 6 };

/* Allows for the rounding in a few operations, where a range comes from an identity among real numbers. */
static const double SLACK = 1e-6;

struct Narrowing {
    const Narrowing *earlier;
    Fact *fact;
    Fact before;
};

Fact *values_get(Values *values, IrValue value)
{
    Fact **slot = &values->slots[values->slice->values[value].slot];
    if (!*slot) {
        const IrValueInfo *info = &values->slice->shader->values[value];
        *slot = info->type == IR_STRING ? fact_of_string(&values->facts, info->constant.s)
                                        : fact_new(&values->facts, interval_of_constant(info->type, info->constant));
    }
    return *slot;
}

void values_set(Values *values, IrValue value, Fact *fact)
{
    values->slots[values->slice->values[value].slot] = fact;
}

static IrType type_of(const Values *values, IrValue value)
{
    return values->slice->shader->values[value].type;
}

/* The arguments of the instruction that makes `value`, if that is an `op`. Otherwise NULL. */
static const IrValue *made_by(const Values *values, IrValue value, IrOp op)
{
    const IrInstruction *definition = values->slice->values[value].definition;
    return definition && definition->op == op ? definition->arguments : NULL;
}

static void narrow(Values *values, IrValue value, double low, double high, bool is_a_number)
{
    Fact *fact = values_get(values, value);
    Interval range = interval_within(fact->range, low, high);
    range.may_be_nan &= !is_a_number;
    if (range.low == fact->range.low && range.high == fact->range.high && range.may_be_nan == fact->range.may_be_nan)
        return;
    Narrowing narrowing = {values->narrowings, fact, *fact};
    values->narrowings = arena_copy(values->facts.arena, &narrowing, sizeof narrowing);
    fact_narrow(fact, range);
    fact->is_narrowed = true;

    const IrValue *inner = made_by(values, value, IR_ABS);
    if (inner)
        narrow(values, inner[0], -range.high, range.high, is_a_number);
}

/* A comparison that fails says as much as its opposite, unless the other side is NaN. */
static void assume_order(Values *values, IrValue lesser, IrValue greater, bool is_strict, bool held)
{
    Interval low = values_get(values, lesser)->range, high = values_get(values, greater)->range;
    double gap = is_strict && type_of(values, lesser) == IR_INT;
    if (held || !high.may_be_nan)
        narrow(values, lesser, -INFINITY, high.high - gap, held);
    if (held || !low.may_be_nan)
        narrow(values, greater, low.low + gap, INFINITY, held);
}

static void assume(Values *values, IrValue condition, bool truth, int depth)
{
    narrow(values, condition, truth, truth, true);
    const IrInstruction *test = values->slice->values[condition].definition;
    if (!test || depth == DEEPEST_CONDITION)
        return;
    const IrValue *sides = test->arguments;
    if (test->op == IR_NOT) {
        assume(values, sides[0], !truth, depth + 1);
    } else if (test->op == (truth ? IR_AND : IR_OR)) {
        assume(values, sides[0], truth, depth + 1);
        assume(values, sides[1], truth, depth + 1);
    } else if (test->op == IR_LESS || test->op == IR_LESS_EQUAL) {
        assume_order(values, sides[!truth], sides[truth], (test->op == IR_LESS) == truth, truth);
    } else if (test->op == IR_EQUAL && truth && type_of(values, sides[0]) != IR_STRING) {
        assume_order(values, sides[0], sides[1], false, true);
        assume_order(values, sides[1], sides[0], false, true);
    }
}

void values_assume(Values *values, IrValue condition, bool truth)
{
    assume(values, condition, truth, 0);
}

void values_forget(Values *values, const Narrowing *back_to)
{
    for (; values->narrowings != back_to; values->narrowings = values->narrowings->earlier)
        *values->narrowings->fact = values->narrowings->before;
}

static Fact *select_fact(Values *values, const IrValue *arguments)
{
    Fact *condition = values_get(values, arguments[0]);
    if (interval_is_exact(condition->range))
        return values_get(values, arguments[condition->range.low ? 1 : 2]);
    Fact *sides[2];
    for (int side = 0; side < 2; side++) {
        const Narrowing *before = values->narrowings;
        values_assume(values, arguments[0], side == 0);
        sides[side] = fact_copy(&values->facts, values_get(values, arguments[1 + side]));
        values_forget(values, before);
    }
    return fact_either(&values->facts, sides[0], sides[1], condition);
}

/* The vectors, if these terms add up to a[0] * b[0] + a[1] * b[1] + a[2] * b[2]. */
static bool match_dot(Values *values, const IrValue *terms, Fact *a[3], Fact *b[3])
{
    int pair_side = !made_by(values, terms[0], IR_ADD);
    const IrValue *pair = made_by(values, terms[pair_side], IR_ADD);
    for (int axis = 0; axis < 3; axis++) {
        const IrValue *factors = pair ? made_by(values, axis < 2 ? pair[axis] : terms[!pair_side], IR_MULTIPLY) : NULL;
        if (!factors)
            return false;
        a[axis] = values_get(values, factors[0]);
        b[axis] = values_get(values, factors[1]);
    }
    return true;
}

/* The vector, if `root` is the square root of its dot product with itself. */
static bool match_length(Values *values, IrValue root, Fact *xyz[3])
{
    const IrValue *square = made_by(values, root, IR_SQRT), *terms = square ? made_by(values, *square, IR_ADD) : NULL;
    Fact *again[3];
    return terms && match_dot(values, terms, xyz, again) && memcmp(xyz, again, sizeof again) == 0;
}

static bool has_form(Fact *const xyz[3])
{
    return xyz[0]->form || xyz[1]->form || xyz[2]->form;
}

static Interval dot_range(Values *values, Fact *const a[3], Fact *const b[3])
{
    if (!has_form(a) || !has_form(b) || a[0] == b[0])
        return interval_any(IR_FLOAT);
    double most = bound_product(facts_longest(&values->facts, a), facts_longest(&values->facts, b));
    return interval_between(-most, most);
}

static Interval product_at_end(const Fact *fact, const Fact *weight, bool at_top)
{
    Interval end = interval_exactly(at_top != weight->falls ? weight->range.high : weight->range.low);
    return interval_apply(IR_MULTIPLY, IR_FLOAT, fact->range, end);
}

/* a * (1 - k) + b * k is linear in k, so it is least and greatest at the ends of k. */
static Interval blend_range(Values *values, const IrValue *terms)
{
    const IrValue *first = made_by(values, terms[0], IR_MULTIPLY), *second = made_by(values, terms[1], IR_MULTIPLY);
    for (int i = 0; first && second && i < 4; i++) {
        const Fact *a = values_get(values, first[!(i & 1)]), *a_weight = values_get(values, first[i & 1]);
        const Fact *b = values_get(values, second[!(i >> 1)]), *b_weight = values_get(values, second[i >> 1]);
        if (!facts_move_in_step(a_weight, b_weight) || !isfinite(a_weight->range.high - a_weight->range.low))
            continue;
        Interval ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] =
                interval_apply(IR_ADD, IR_FLOAT, product_at_end(a, a_weight, end), product_at_end(b, b_weight, end));
        return interval_hull(ends[0], ends[1]);
    }
    return interval_any(IR_FLOAT);
}

/* Some idioms have a far smaller range than their steps suggest. */
static Interval idiom_range(Values *values, const IrInstruction *instruction)
{
    const IrValue *terms = instruction->arguments;
    Interval range = interval_any(IR_FLOAT);
    Fact *a[3], *b[3];
    if (instruction->op == IR_SUBTRACT) {
        const IrValue *floored = made_by(values, terms[1], IR_FLOOR);
        return floored && floored[0] == terms[0] ? interval_between(0, 1) : range;
    }
    if (instruction->op == IR_ADD)
        range = match_dot(values, terms, a, b) ? dot_range(values, a, b) : blend_range(values, terms);
    else if (match_length(values, instruction->result, a) && has_form(a))
        range = interval_between(facts_shortest(&values->facts, a), facts_longest(&values->facts, a));
    return interval_between(range.low - SLACK * fabs(range.low), range.high + SLACK * fabs(range.high));
}

/* v / length(v), as a shader may write it out. */
static Fact *match_normalize(Values *values, const IrValue *arguments)
{
    Fact *a[3], *length = values_get(values, arguments[1]);
    if (!match_length(values, arguments[1], a) || length->range.high <= 1.001 * length->range.low)
        return NULL;
    for (int axis = 0; axis < 3; axis++) {
        if (a[axis] == values_get(values, arguments[0])) {
            if (!length->direction)
                length->direction = facts_new_direction(&values->facts);
            return fact_of_direction(&values->facts, length->direction, axis, (Interval){-1, 1, true});
        }
    }
    return NULL;
}

static Fact *within(Values *values, Fact *fact, Interval promise)
{
    Interval range = interval_within(fact->range, promise.low, promise.high);
    if (range.low == fact->range.low && range.high == fact->range.high)
        return fact;
    fact = fact_copy(&values->facts, fact);
    fact_narrow(fact, range);
    return fact;
}

static Fact *operation_fact(Values *values, const IrInstruction *instruction)
{
    IrOp op = instruction->op;
    IrValue a = instruction->arguments[0], b = instruction->arguments[instruction->argument_count - 1];
    IrType type = type_of(values, a);
    Fact *fact = op == IR_DIVIDE && type == IR_FLOAT ? match_normalize(values, instruction->arguments) : NULL;
    if (fact)
        return fact;

    fact = fact_apply(&values->facts, op, type, values_get(values, a), values_get(values, b));
    if (type == IR_FLOAT && (op <= IR_SUBTRACT || op == IR_SQRT) && !interval_is_exact(fact->range))
        return within(values, fact, idiom_range(values, instruction));
    return fact;
}

static void compute_direction(Values *values, const IrInstruction *instruction)
{
    Fact *xyz[3];
    double spread = 0;
    for (int axis = 0; axis < 3; axis++) {
        xyz[axis] = values_get(values, instruction->arguments[axis]);
        spread += xyz[axis]->range.high - xyz[axis]->range.low;
    }
    int direction = spread < 1e-3 ? NO_VECTOR : facts_new_direction(&values->facts);
    for (int axis = 0; axis < 3; axis++) {
        if (direction != NO_VECTOR)
            xyz[axis] = fact_of_direction(&values->facts, direction, axis, xyz[axis]->range);
        values_set(values, instruction->result + axis, xyz[axis]);
    }
}

static void compute_space(Values *values, const IrInstruction *instruction)
{
    const char *from = values_get(values, instruction->arguments[0])->string;
    const char *to = values_get(values, instruction->arguments[1])->string;
    Matrix matrix;
    bool is_known = from && to && values->setting->space(values->setting->data, from, to, &matrix);
    for (int i = 0; i < 16; i++) {
        Interval range = is_known ? interval_exactly(matrix.m[i / 4][i % 4]) : interval_any(IR_FLOAT);
        values_set(values, instruction->result + i, fact_new(&values->facts, range));
    }
}

/* A look-up averages texels, the fill, and the black beyond a map's edge. */
static Interval lookup_range(Values *values, const IrValue *arguments)
{
    const char *file = values_get(values, arguments[IR_LOOKUP_FILE])->string;
    const char *color_space = values_get(values, arguments[IR_LOOKUP_COLOR_SPACE])->string;
    if (!file || !color_space)
        return interval_any(IR_FLOAT);
    Interval others = interval_hull(values_get(values, arguments[IR_LOOKUP_FILL])->range, interval_exactly(0));
    return interval_hull(values->setting->texels(values->setting->data, file, color_space), others);
}

static Interval opaque_range(Values *values, const IrInstruction *instruction, IrType type)
{
    switch (instruction->op) {
    case IR_TEXTURE:
    case IR_ENVIRONMENT: return lookup_range(values, instruction->arguments);
    case IR_SHADOW: return interval_between(0, 1);
    default: return interval_any(type);
    }
}

void values_compute(Values *values, const IrInstruction *instruction)
{
    const IrValue *arguments = instruction->arguments;
    if (instruction->op == IR_SELECT) {
        values_set(values, instruction->result, select_fact(values, arguments));
    } else if (instruction->op < IR_ASSUME_RANGE) {
        values_set(values, instruction->result, operation_fact(values, instruction));
    } else if (instruction->op == IR_ASSUME_RANGE) {
        Interval promise =
            interval_between(values_get(values, arguments[1])->range.low, values_get(values, arguments[2])->range.high);
        values_set(values, instruction->result, within(values, values_get(values, arguments[0]), promise));
    } else if (instruction->op == IR_ASSUME_UNIT) {
        compute_direction(values, instruction);
    } else if (instruction->op == IR_SPACE) {
        compute_space(values, instruction);
    } else {
        for (IrValue value = instruction->result; value < instruction->result + instruction->result_count; value++)
            values_set(values, value,
                       fact_new(&values->facts, opaque_range(values, instruction, type_of(values, value))));
    }
}

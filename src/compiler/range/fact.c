#include "compiler/range/fact.h"

/* A range narrower than this share of its size is only rounding, and is not worth one of the 64 unknowns. */
static const double NEGLIGIBLE = 1e-4;

Fact *fact_new(Facts *facts, Interval range)
{
    return fact_copy(facts, &(Fact){.range = range});
}

Fact *fact_of_string(Facts *facts, const char *string)
{
    return fact_copy(facts, &(Fact){.range = interval_any(IR_STRING), .string = string});
}

Fact *fact_copy(Facts *facts, const Fact *fact)
{
    Fact *copy = arena_copy(facts->arena, fact, sizeof *fact);
    copy->is_narrowed = false;
    return copy;
}

void fact_narrow(Fact *fact, Interval range)
{
    *fact = (Fact){.range = range, .form = fact->form, .direction = fact->direction};
}

int facts_new_direction(Facts *facts)
{
    return FIRST_DIRECTION + facts->direction_count++;
}

Fact *fact_of_direction(Facts *facts, int direction, int axis, Interval range)
{
    if (direction == facts->zero_direction)
        return fact_new(facts, (Interval){.may_be_nan = range.may_be_nan});
    Fact *fact = fact_new(facts, interval_within(range, -1, 1));
    fact->form = form_of_component(facts->arena, direction, axis);
    return fact;
}

static Unknown *unknown_of(Facts *facts, Fact *fact)
{
    if (!fact->unknown)
        fact->unknown = ARENA_NEW(facts->arena, Unknown, 1);
    return fact->unknown;
}

static bool has_bit(const Fact *fact)
{
    return fact->unknown && fact->unknown->bit;
}

/* Empty once all are taken, which only loosens the proof. */
static Unknowns bit_of(Facts *facts, Fact *fact)
{
    if (!has_bit(fact) && facts->unknown_count < 64)
        unknown_of(facts, fact)->bit = (Unknowns)1 << facts->unknown_count++;
    if (has_bit(fact) && fact->unknown->is_choice)
        facts->choices |= fact->unknown->bit;
    return has_bit(fact) ? fact->unknown->bit : 0;
}

static Factor factor_of(Facts *facts, Fact *fact, bool may_take_bit)
{
    double centre = (fact->range.low + fact->range.high) / 2, radius = (fact->range.high - fact->range.low) / 2;
    if (!isfinite(radius))
        return (Factor){.radius = INFINITY};
    if (radius <= NEGLIGIBLE * fabs(centre) || !(may_take_bit || has_bit(fact)))
        return (Factor){.centre = centre, .radius = radius};
    return (Factor){.centre = centre, .slope = fact->falls ? -radius : radius, .unknown = bit_of(facts, fact)};
}

static const Form *form_of(Facts *facts, Fact *fact)
{
    return fact->form ? fact->form : form_of_factor(facts->arena, factor_of(facts, fact, false));
}

static bool is_spatial(const Fact *fact)
{
    return fact->form && form_has_vector(fact->form);
}

static const Form *product_form(Facts *facts, Fact *a, Fact *b)
{
    /* In mix(P, target, k), target * k must stay in step with the k that has already multiplied P. */
    bool scales_b = is_spatial(a) || is_spatial(b) ? !is_spatial(a) : has_bit(a);
    Fact *scaled = scales_b ? b : a, *factor = scales_b ? a : b;
    if (!is_spatial(scaled) && !has_bit(factor) && !a->form && !b->form)
        return NULL;
    if (!scaled->form && factor->form && !has_bit(factor))
        return form_scale(facts->arena, factor->form, factor_of(facts, scaled, false));
    return form_scale(facts->arena, form_of(facts, scaled), factor_of(facts, factor, is_spatial(scaled)));
}

static Fact *reciprocal_of(Facts *facts, Fact *fact)
{
    if (!fact->reciprocal)
        fact->reciprocal = fact_new(facts, interval_apply(IR_DIVIDE, IR_FLOAT, interval_exactly(1), fact->range));
    return fact->reciprocal;
}

static const Form *result_form(Facts *facts, IrOp op, Fact *a, Fact *b)
{
    if (op == IR_MULTIPLY)
        return product_form(facts, a, b);
    if (!a->form && !b->form)
        return NULL;
    switch (op) {
    case IR_ADD: return form_add(facts->arena, form_of(facts, a), form_of(facts, b), 1);
    case IR_SUBTRACT: return form_add(facts->arena, form_of(facts, a), form_of(facts, b), -1);
    case IR_NEGATE: return form_scale(facts->arena, form_of(facts, a), (Factor){.centre = -1});
    case IR_DIVIDE: return a->form ? product_form(facts, a, reciprocal_of(facts, b)) : NULL;
    default: return NULL;
    }
}

/* A value that is another times a known number, or plus one, moves in step with it. */
static void keep_in_step(Facts *facts, Fact *result, IrOp op, Fact *a, Fact *b)
{
    bool a_is_known = interval_is_exact(a->range), b_is_known = interval_is_exact(b->range);
    if (a_is_known == b_is_known && op != IR_NEGATE)
        return;
    Fact *varying = a_is_known ? b : a, *known = a_is_known ? a : b;
    bool reverses = false;
    if (op == IR_NEGATE || op == IR_SUBTRACT)
        reverses = op == IR_NEGATE || a_is_known;
    else if (op == IR_MULTIPLY || (op == IR_DIVIDE && b_is_known))
        reverses = known->range.low < 0;
    else if (op != IR_ADD)
        return;
    result->unknown = unknown_of(facts, varying);
    result->falls = varying->falls != reverses;
}

/* The argument that the operation is sure to give back, or NULL. */
static Fact *unchanged_argument(IrOp op, Fact *a, Fact *b)
{
    if (a->range.may_be_nan || b->range.may_be_nan)
        return NULL;
    if ((op == IR_MIN || op == IR_MAX) && (a->range.high <= b->range.low || b->range.high <= a->range.low))
        return (a->range.high <= b->range.low) == (op == IR_MIN) ? a : b;
    bool b_is_neutral = b->range.low == (op == IR_MULTIPLY || op == IR_DIVIDE) && b->range.high == b->range.low;
    return op <= IR_DIVIDE && b_is_neutral ? a : NULL;
}

Fact *fact_apply(Facts *facts, IrOp op, IrType type, Fact *a, Fact *b)
{
    if (type == IR_STRING)
        return fact_new(facts,
                        a->string && b->string ? interval_exactly(a->string == b->string) : interval_any(IR_BOOL));
    if (op == IR_MULTIPLY && a == b)
        return fact_new(facts, interval_square(type, a->range));
    Fact *result = unchanged_argument(op, a, b);
    if (result)
        return result;

    result = fact_new(facts, interval_apply(op, type, a->range, b->range));
    if (type == IR_FLOAT && op <= IR_NEGATE && !interval_is_exact(result->range)) {
        result->form = result_form(facts, op, a, b);
        keep_in_step(facts, result, op, a, b);
    }
    return result;
}

Fact *fact_either(Facts *facts, Fact *yes, Fact *no, Fact *choice)
{
    if (yes == no)
        return yes;
    Fact *result = fact_new(facts, interval_hull(yes->range, no->range));
    result->string = yes->string == no->string ? yes->string : NULL;
    result->form = yes->form;
    bool is_two_numbers = interval_is_exact(yes->range) && interval_is_exact(no->range);
    if (is_two_numbers || yes->form != no->form)
        unknown_of(facts, choice)->is_choice = true;
    if (is_two_numbers) {
        result->unknown = choice->unknown;
        result->falls = yes->range.low < no->range.low;
    }
    if (yes->form != no->form)
        result->form = form_either(facts->arena, form_of(facts, yes), form_of(facts, no), bit_of(facts, choice));
    return result;
}

bool facts_move_in_step(const Fact *a, const Fact *b)
{
    return a == b || (a->unknown && a->unknown == b->unknown);
}

double facts_longest(Facts *facts, Fact *const xyz[3])
{
    const Form *forms[] = {form_of(facts, xyz[0]), form_of(facts, xyz[1]), form_of(facts, xyz[2])};
    Reach longest = form_longest(facts->arena, forms, facts->choices, facts->starting_points);
    return longest.per_length > 0 ? INFINITY : longest.distance;
}

double facts_shortest(Facts *facts, Fact *const xyz[3])
{
    const Form *forms[] = {form_of(facts, xyz[0]), form_of(facts, xyz[1]), form_of(facts, xyz[2])};
    int direction = 0;
    double shortest = facts->may_take_full ? form_shortest(forms, facts->choices, &direction) : 0;
    if (shortest == 0 || (facts->full_direction && facts->full_direction != direction))
        return 0;
    facts->full_direction = direction;
    return shortest;
}

Reach facts_reach(Facts *facts, Fact *const xyz[3])
{
    const Form *moves[3];
    for (int axis = 0; axis < 3; axis++) {
        const Form *start = form_of_component(facts->arena, STARTING_POINT, axis);
        moves[axis] = form_add(facts->arena, form_of(facts, xyz[axis]), start, -1);
    }
    return form_longest(facts->arena, moves, facts->choices, facts->starting_points);
}

#include "compiler/range/value.h"

enum {
    /* Enough for the sum of a geometric series to stop changing, as a float, if its ratio is below 0.8. */
    MOST_UNCERTAIN_TURNS = 96,
    /* Instructions run and variables copied. A longer proof is given up. */
    MOST_STEPS = 100000,
};

/* A fact for each variable's slot, or NULL where no point can be. */
typedef Fact **State;

typedef struct Exit {
    State state;
    const struct Exit *earlier;
} Exit;

typedef struct Proof {
    Values values;
    State state;
    const Exit *exits; /* from the innermost loop */
    int steps;
} Proof;

static int slot_count(const Proof *proof)
{
    return proof->values.slice->variable_slot_count;
}

/* What conditions have narrowed stays narrow in the copy, even after they are forgotten. */
static State state_copy(Proof *proof, State state)
{
    if (!state)
        return NULL;
    proof->steps += slot_count(proof);
    State copy = arena_copy(proof->values.facts.arena, state, slot_count(proof) * sizeof *state);
    for (int i = 0; i < slot_count(proof); i++)
        if (copy[i]->is_narrowed)
            copy[i] = fact_copy(&proof->values.facts, copy[i]);
    return copy;
}

/* Uses up both. */
static State state_either(Proof *proof, State yes, State no)
{
    if (!yes || !no)
        return yes ? yes : no;
    Fact *choice = fact_new(&proof->values.facts, interval_any(IR_BOOL));
    for (int i = 0; i < slot_count(proof); i++)
        yes[i] = fact_either(&proof->values.facts, yes[i], no[i], choice);
    return yes;
}

/* Gives the slots that a GET or SET may touch. An index outside the array fails the frame, so it is of no concern. */
static State touched_slots(Proof *proof, const IrInstruction *access, int *count)
{
    const RangeSlice *slice = proof->values.slice;
    State first = proof->state + slice->variable_slots[access->variable];
    int length = slice->shader->variables[access->variable].length;
    *count = 1;
    if (length == 0)
        return first;
    Interval index = values_get(&proof->values, access->arguments[access->argument_count - 1])->range;
    int low = (int)CLAMP(index.low, 0, length - 1), high = (int)CLAMP(index.high, 0, length - 1);
    *count = high - low + 1;
    proof->steps += *count;
    return first + low;
}

static Fact *one_of(Proof *proof, Fact *a, Fact *b)
{
    return fact_either(&proof->values.facts, a, b, fact_new(&proof->values.facts, interval_any(IR_BOOL)));
}

static void run_get(Proof *proof, const IrInstruction *get)
{
    int count = 0;
    State slots = touched_slots(proof, get, &count);
    Fact *fact = slots[0];
    for (int i = 1; i < count; i++)
        fact = one_of(proof, fact, slots[i]);
    values_set(&proof->values, get->result, fact);
}

static void run_set(Proof *proof, const IrInstruction *set)
{
    int count = 0;
    State slots = touched_slots(proof, set, &count);
    Fact *fact = values_get(&proof->values, set->arguments[0]);
    for (int i = 0; i < count; i++)
        slots[i] = count == 1 ? fact : one_of(proof, slots[i], fact);
}

static void leave_loop(Proof *proof)
{
    Exit exit = {state_copy(proof, proof->state), proof->exits};
    proof->exits = arena_copy(proof->values.facts.arena, &exit, sizeof exit);
}

static void run_block(Proof *proof, IrBlock block);

/* Ends the conditions assumed since `before`. */
static void close_scope(Proof *proof, const Narrowing *before)
{
    if (proof->values.narrowings != before)
        proof->state = state_copy(proof, proof->state);
    values_forget(&proof->values, before);
}

static State run_side(Proof *proof, const IrInstruction *branch, bool truth, State state)
{
    const Narrowing *before = proof->values.narrowings;
    proof->state = state;
    values_assume(&proof->values, branch->arguments[0], truth);
    run_block(proof, truth ? branch->body : branch->otherwise);
    close_scope(proof, before);
    return proof->state;
}

static void run_if(Proof *proof, const IrInstruction *branch)
{
    Interval condition = values_get(&proof->values, branch->arguments[0])->range;
    if (interval_is_exact(condition)) {
        run_block(proof, condition.low ? branch->body : branch->otherwise);
        return;
    }
    State start = proof->state;
    proof->steps += slot_count(proof);
    State yes =
        run_side(proof, branch, true, arena_copy(proof->values.facts.arena, start, slot_count(proof) * sizeof *start));
    State no = run_side(proof, branch, false, start);
    if (!yes != !no)
        values_assume(&proof->values, branch->arguments[0], yes != NULL);
    proof->state = state_either(proof, yes, no);
}

static void run_turn(Proof *proof, const IrInstruction *loop)
{
    const Narrowing *before = proof->values.narrowings;
    proof->steps++;
    if (loop->op == IR_LIGHT_LOOP) {
        leave_loop(proof);
        values_compute(&proof->values, loop);
    }
    run_block(proof, loop->body);
    close_scope(proof, before);
}

static bool covers(const Fact *wide, const Fact *fact)
{
    return wide->range.low <= fact->range.low && fact->range.high <= wide->range.high &&
           wide->range.may_be_nan >= fact->range.may_be_nan && (!wide->form || wide->form == fact->form) &&
           (!wide->string || wide->string == fact->string);
}

/* An end that still moves is sent to zero if it is heading there, and otherwise as far as its type goes. */
static Fact *widen(Proof *proof, const Fact *before, const Fact *after, IrType type)
{
    Interval range = interval_hull(before->range, after->range), any = interval_any(type);
    if (range.low < before->range.low)
        range.low = range.low >= 0 ? 0 : any.low;
    if (range.high > before->range.high)
        range.high = range.high <= 0 ? 0 : any.high;
    Fact *wide = fact_new(&proof->values.facts, range);
    wide->form = before->form == after->form ? before->form : NULL;
    wide->string = before->string == after->string ? before->string : NULL;
    return wide;
}

/* Widens the state at the top of the loop until it covers the next turn's, and so every later one. */
static void run_remaining_turns(Proof *proof, const IrInstruction *loop)
{
    Facts *facts = &proof->values.facts;
    bool might_take_full = facts->may_take_full;
    facts->may_take_full = false; /* A direction now stands for those of many turns. */

    State top = proof->state;
    bool *is_wide = ARENA_NEW(facts->arena, bool, slot_count(proof));
    for (bool grew = true; grew && proof->steps < MOST_STEPS;) {
        proof->state = state_copy(proof, top);
        run_turn(proof, loop);
        grew = false;
        for (int i = 0; proof->state && i < slot_count(proof); i++) {
            if (proof->state[i] == top[i] || (is_wide[i] && covers(top[i], proof->state[i])))
                continue;
            top[i] = widen(proof, top[i], proof->state[i], proof->values.slice->slot_types[i]);
            grew = is_wide[i] = true;
        }
    }
    facts->may_take_full = might_take_full;
}

/* Goes round as the points would. A turn is uncertain if some may leave in it and some go on. */
static void run_loop(Proof *proof, const IrInstruction *loop)
{
    const Exit *outer_exits = proof->exits;
    proof->exits = NULL;
    for (int uncertain = 0; proof->state && uncertain < MOST_UNCERTAIN_TURNS && proof->steps < MOST_STEPS;) {
        const Exit *known_exits = proof->exits;
        run_turn(proof, loop);
        uncertain += proof->exits != known_exits;
    }
    if (proof->state)
        run_remaining_turns(proof, loop);

    proof->state = NULL;
    for (const Exit *exit = proof->exits; exit; exit = exit->earlier)
        proof->state = state_either(proof, exit->state, proof->state);
    proof->exits = outer_exits;
}

static void run_block(Proof *proof, IrBlock block)
{
    for (const IrInstruction *each = block.first; each && proof->state; each = each->next) {
        if (++proof->steps >= MOST_STEPS)
            return;
        switch (each->op) {
        case IR_GET: run_get(proof, each); break;
        case IR_SET: run_set(proof, each); break;
        case IR_IF: run_if(proof, each); break;
        case IR_LOOP:
        case IR_LIGHT_LOOP: run_loop(proof, each); break;
        case IR_BREAK:
            leave_loop(proof);
            proof->state = NULL;
            break;
        default: values_compute(&proof->values, each);
        }
    }
}

/* NULL if the slice has no use for the variable. */
static State slots_of(const Proof *proof, IrVariable variable)
{
    int slot = variable == IR_NONE ? IR_NONE : proof->values.slice->variable_slots[variable];
    return slot == IR_NONE ? NULL : proof->state + slot;
}

static void start_globals(Proof *proof)
{
    const RangeSetting *setting = proof->values.setting;
    const IrVariable *globals = proof->values.slice->shader->globals;
    Facts *facts = &proof->values.facts;
    for (IrGlobal global = IR_GLOBAL_P + 1; global < IR_GLOBAL_COUNT; global++) {
        bool is_unit = setting->unit_normals && (global == IR_GLOBAL_N || global == IR_GLOBAL_NG);
        int direction = is_unit ? facts_new_direction(facts) : NO_VECTOR;
        for (int axis = 0; axis < ir_global_width(global); axis++) {
            State slot = slots_of(proof, globals[global] + axis);
            if (slot)
                *slot = is_unit ? fact_of_direction(facts, direction, axis, setting->globals[global])
                                : fact_new(facts, setting->globals[global]);
        }
    }
    Box box = setting->points;
    const float ends[3][2] = {{box.min.x, box.max.x}, {box.min.y, box.max.y}, {box.min.z, box.max.z}};
    for (int axis = 0; axis < 3; axis++) {
        proof->state[axis] = fact_new(facts, interval_between(ends[axis][0], ends[axis][1]));
        proof->state[axis]->form = form_of_component(facts->arena, STARTING_POINT, axis);
    }
}

static void start_parameter(Proof *proof, int index)
{
    const RangeSetting *setting = proof->values.setting;
    const IrParameter *parameter = &proof->values.slice->shader->parameters[index];
    Facts *facts = &proof->values.facts;
    int width = value_type_width(parameter->type);
    for (int component = 0; component < width; component++) {
        State slots = slots_of(proof, parameter->variable + component);
        for (int element = 0; slots && element < parameter->array_length; element++) {
            int place = element * width + component;
            slots[element] = parameter->type == VALUE_STRING
                                 ? fact_of_string(facts, setting->string(setting->data, index, place))
                                 : fact_new(facts, setting->number(setting->data, index, place));
        }
    }
    State given = slots_of(proof, parameter->given);
    if (given)
        *given = fact_new(facts, interval_exactly(setting->was_given(setting->data, index)));
}

static Reach prove(const RangeSlice *slice, const RangeSetting *setting, Facts *facts, int *steps)
{
    arena_reset(facts->arena);
    Proof proof = {
        .values = {slice, setting, *facts, .slots = ARENA_NEW(facts->arena, Fact *, slice->value_slot_count)},
        .state = ARENA_NEW(facts->arena, Fact *, slice->variable_slot_count),
    };
    Fact *zero = fact_new(facts, interval_exactly(0));
    for (int i = 0; i < slice->variable_slot_count; i++)
        proof.state[i] = slice->slot_types[i] == IR_STRING ? fact_of_string(facts, intern("")) : zero;
    start_globals(&proof);
    for (int i = 0; i < slice->shader->parameter_count; i++)
        start_parameter(&proof, i);

    run_block(&proof, slice->body);
    *facts = proof.values.facts;
    *steps += proof.steps;
    return proof.state && proof.steps < MOST_STEPS ? facts_reach(facts, proof.state) : (Reach){.distance = INFINITY};
}

Reach range_prove_reach(const RangeSlice *slice, const RangeSetting *setting, Arena *scratch, int *steps)
{
    Facts facts = {.arena = scratch, .starting_points = setting->points, .may_take_full = true};
    Reach reach = prove(slice, setting, &facts, steps);
    if (!facts.full_direction || isinf(reach.distance))
        return reach;
    facts = (Facts){.arena = scratch, .starting_points = setting->points, .zero_direction = facts.full_direction};
    Reach other = prove(slice, setting, &facts, steps);
    return (Reach){MAX(reach.distance, other.distance), MAX(reach.per_length, other.per_length)};
}

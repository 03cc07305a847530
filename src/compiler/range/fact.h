/* What is known of one value, and arithmetic on that. Two values with the same Fact are equal. */
#pragma once

#include "compiler/range/form.h"

typedef struct Fact Fact;

/* Values that rise or fall in step, as k and 1 - k do, share one. It is given a bit when a form first needs it. */
typedef struct Unknown {
    Unknowns bit;
    bool is_choice; /* it is only ever -1 or 1 */
} Unknown;

struct Fact {
    Interval range;
    const Form *form; /* NULL unless it comes from P or a direction */
    const char *string;

    Unknown *unknown; /* goes from -1 to 1 across the range, or the other way if `falls`; NULL until needed */
    bool falls;
    bool is_narrowed; /* by a condition, for the time being */
    Fact *reciprocal; /* these two are kept so that the components of a vector share them */
    int direction;    /* of the vector whose length this is; 0 until needed */
};

/* Where the facts of one proof live. */
typedef struct Facts {
    Arena *arena;
    Box starting_points;
    int unknown_count, direction_count;
    Unknowns choices; /* those that stand for a branch */

    /*
     * A direction is zero where it had no length to normalise. One direction may be taken to be of full length; the
     * proof must then be made again with that one zero.
     */
    int full_direction, zero_direction;
    bool may_take_full;
} Facts;

Fact *fact_new(Facts *facts, Interval range);
Fact *fact_of_string(Facts *facts, const char *string);
Fact *fact_copy(Facts *facts, const Fact *fact);

/* Changes the fact itself. */
void fact_narrow(Fact *fact, Interval range);

int facts_new_direction(Facts *facts);
Fact *fact_of_direction(Facts *facts, int direction, int axis, Interval range);

/* As interval_apply. If a product is of two values with forms, that of `a` is kept. */
Fact *fact_apply(Facts *facts, IrOp op, IrType type, Fact *a, Fact *b);

/* One of the two, as the bool `choice` decides. */
Fact *fact_either(Facts *facts, Fact *yes, Fact *no, Fact *choice);

bool facts_move_in_step(const Fact *a, const Fact *b);

/* Bounds on the length of a vector. */
double facts_longest(Facts *facts, Fact *const xyz[3]);
double facts_shortest(Facts *facts, Fact *const xyz[3]);

/* How far a point can be from where P started. */
Reach facts_reach(Facts *facts, Fact *const xyz[3]);

/*
 * Intervals forget that the P in "P + offset - P" is the same one, and that the components of a direction cannot all be
 * large. A form remembers. It is a sum of terms, each a coefficient, times some unknowns, times one component of a
 * vector. An unknown is a number from -1 to 1 that several terms may share, and a set of them is a bit mask.
 */
#pragma once

#include "compiler/range/range.h"

typedef uint64_t Unknowns;

/* Vectors from FIRST_DIRECTION up are no longer than 1. */
enum { NO_VECTOR = -1, STARTING_POINT, FIRST_DIRECTION };

typedef struct Term {
    Unknowns unknowns;
    int vector, axis;
    double centre, radius; /* of the coefficient */
} Term;

typedef struct Form {
    int count;
    Term terms[];
} Form;

/* centre + slope * unknown, give or take radius */
typedef struct Factor {
    double centre, slope, radius;
    Unknowns unknown;
} Factor;

const Form *form_of_component(Arena *arena, int vector, int axis);
const Form *form_of_factor(Arena *arena, Factor factor);
const Form *form_scale(Arena *arena, const Form *form, Factor factor);

/* a + sign * b */
const Form *form_add(Arena *arena, const Form *a, const Form *b, double sign);

/* Is `yes` where the unknown `choice` is 1, and `no` where it is -1. `choice` may be empty. */
const Form *form_either(Arena *arena, const Form *yes, const Form *no, Unknowns choice);

bool form_has_vector(const Form *form);

/* How long a vector of three forms can be. The unknowns in `choices` are only ever 1 or -1. */
Reach form_longest(Arena *arena, const Form *const xyz[3], Unknowns choices, Box starting_points);

/* If the three are a transformed direction, names it and gives their least length while its own is 1. Otherwise 0. */
double form_shortest(const Form *const xyz[3], Unknowns choices, int *direction);

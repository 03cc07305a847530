/* The range of each scalar operation. Ends round as the operation does, so numbers that are known stay exact. */
#pragma once

#include "compiler/ir.h"

#include <math.h>

/* Of a float, an int, or a bool as 0 and 1. */
typedef struct Interval {
    double low, high;
    bool may_be_nan;
} Interval;

static inline Interval interval_between(double low, double high)
{
    return (Interval){.low = low, .high = high};
}

static inline Interval interval_exactly(double value)
{
    return interval_between(value, value);
}

static inline bool interval_is_exact(Interval x)
{
    return x.low == x.high && !x.may_be_nan;
}

static inline double interval_magnitude(Interval x)
{
    return MAX(-x.low, x.high);
}

static inline Interval interval_hull(Interval a, Interval b)
{
    return (Interval){MIN(a.low, b.low), MAX(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

/* An unbounded number is still a number, so zero times it is zero. */
static inline double bound_product(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

/* All the values of a type, but not NaN. */
Interval interval_any(IrType type);
Interval interval_of_constant(IrType type, IrConstant constant);

/* The part of `x` from `low` to `high`. If there is none, `x` is given back. */
Interval interval_within(Interval x, double low, double high);

/* For an operation that precedes IR_SELECT, or a conversion. `type` is that of `a`; an unused `b` must repeat `a`. */
Interval interval_apply(IrOp op, IrType type, Interval a, Interval b);

Interval interval_square(IrType type, Interval x);

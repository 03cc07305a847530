#include "compiler/range/interval.h"

/* Each back end has its own sin, exp and the like. They differ from the C library's by less than this share. */
static const double LIBRARY_ERROR = 2e-6;

static const Interval ANYTHING = {-INFINITY, INFINITY, true};

Interval interval_any(IrType type)
{
    switch (type) {
    case IR_INT: return interval_between(INT32_MIN, INT32_MAX);
    case IR_BOOL: return interval_between(0, 1);
    default: return interval_between(-INFINITY, INFINITY);
    }
}

Interval interval_of_constant(IrType type, IrConstant constant)
{
    if (type == IR_FLOAT)
        return isnan(constant.f) ? (Interval){.may_be_nan = true} : interval_exactly(constant.f);
    return type == IR_STRING ? interval_any(type) : interval_exactly(constant.i);
}

Interval interval_within(Interval x, double low, double high)
{
    Interval part = {MAX(x.low, low), MIN(x.high, high), x.may_be_nan};
    return part.low <= part.high ? part : x;
}

static bool holds(Interval x, double value)
{
    return x.low <= value && value <= x.high;
}

static Interval span(double a, double b, double c, double d)
{
    if (isnan(a) || isnan(b) || isnan(c) || isnan(d))
        return ANYTHING;
    double low = MIN(a, b), high = MAX(a, b), other_low = MIN(c, d), other_high = MAX(c, d);
    return interval_between(MIN(low, other_low), MAX(high, other_high));
}

static Interval absolute(Interval x)
{
    return interval_between(holds(x, 0) ? 0 : MIN(fabs(x.low), fabs(x.high)), interval_magnitude(x));
}

/* Allows for an error in proportion to each end, or to `least` if that is more. */
static Interval approximate(Interval x, double error, double least)
{
    if (isfinite(x.low))
        x.low -= error * MAX(fabs(x.low), least);
    if (isfinite(x.high))
        x.high += error * MAX(fabs(x.high), least);
    return x;
}

static bool holds_angle(Interval x, double angle)
{
    return angle + 2 * M_PI * ceil((x.low - angle) / (2 * M_PI)) <= x.high;
}

static Interval sine(Interval x, double phase)
{
    if (!(x.high - x.low < 2 * M_PI))
        return interval_between(-1, 1);
    x = interval_between(x.low + phase, x.high + phase);
    double first = sin(x.low), last = sin(x.high);
    Interval result = interval_between(holds_angle(x, -M_PI_2) ? -1 : MIN(first, last),
                                       holds_angle(x, M_PI_2) ? 1 : MAX(first, last));
    return interval_within(approximate(result, LIBRARY_ERROR, 1 + interval_magnitude(x)), -1, 1);
}

static Interval arc_tangent(Interval y, Interval x)
{
    Interval result = interval_between(-M_PI, M_PI);
    if (x.low > 0 || !holds(y, 0))
        result = span(atan2(y.low, x.low), atan2(y.low, x.high), atan2(y.high, x.low), atan2(y.high, x.high));
    return approximate(result, LIBRARY_ERROR, 1);
}

static Interval power_of_magnitude(Interval base, Interval exponent)
{
    base = absolute(base);
    Interval result = span(pow(base.low, exponent.low), pow(base.low, exponent.high), pow(base.high, exponent.low),
                           pow(base.high, exponent.high));
    return approximate(result, 16 * LIBRARY_ERROR, 0);
}

static Interval power(Interval base, Interval exponent)
{
    if (base.low >= 0)
        return power_of_magnitude(base, exponent);
    bool is_exact = interval_is_exact(exponent), is_whole = is_exact && exponent.low == floor(exponent.low);
    if (is_whole && fmod(exponent.low, 2) == 0)
        return power_of_magnitude(base, exponent);

    Interval result = power_of_magnitude(interval_between(0, MAX(base.high, 0)), exponent);
    if (is_whole || !is_exact) {
        double most = power_of_magnitude(interval_between(base.low, MIN(base.high, 0)), exponent).high;
        result = interval_hull(result, interval_between(-most, is_whole ? 0 : most));
    }
    result.may_be_nan = !is_whole;
    return result;
}

static Interval quotient(IrType type, Interval a, Interval b)
{
    double most = interval_magnitude(a);
    if (holds(b, 0))
        return type == IR_FLOAT && most > 0 ? ANYTHING : (Interval){-most, most, type == IR_FLOAT};
    double nearest = 1 / b.high, furthest = 1 / b.low;
    if (isinf(interval_magnitude(a)) && isinf(interval_magnitude(b)))
        return span(bound_product(a.low, nearest), bound_product(a.low, furthest), bound_product(a.high, nearest),
                    bound_product(a.high, furthest));
    return span(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
}

/* Before rounding, and for arguments that are not NaN. */
static Interval arithmetic(IrOp op, IrType type, Interval a, Interval b)
{
    switch (op) {
    case IR_ADD: return interval_between(a.low + b.low, a.high + b.high);
    case IR_SUBTRACT: return interval_between(a.low - b.high, a.high - b.low);
    case IR_MULTIPLY:
        return span(bound_product(a.low, b.low), bound_product(a.low, b.high), bound_product(a.high, b.low),
                    bound_product(a.high, b.high));
    case IR_DIVIDE: return quotient(type, a, b);
    case IR_MIN: return interval_between(MIN(a.low, b.low), MIN(a.high, b.high));
    case IR_MAX: return interval_between(MAX(a.low, b.low), MAX(a.high, b.high));
    case IR_NEGATE: return interval_between(-a.high, -a.low);
    case IR_ABS: return absolute(a);
    case IR_FLOOR: return interval_between(floor(a.low), floor(a.high));
    case IR_SQRT: return (Interval){sqrt(MAX(a.low, 0)), sqrt(MAX(a.high, 0)), a.low < 0};
    case IR_SIN: return sine(a, 0);
    case IR_COS: return sine(a, M_PI_2);
    case IR_ATAN2: return arc_tangent(a, b);
    case IR_EXP: return approximate(interval_between(exp(a.low), exp(a.high)), 4 * LIBRARY_ERROR, 0);
    case IR_LOG: return approximate((Interval){log(MAX(a.low, 0)), log(MAX(a.high, 0)), a.low <= 0}, LIBRARY_ERROR, 1);
    case IR_POW: return power(a, b);
    default: return ANYTHING;
    }
}

/* Without `volatile`, gcc 12's vectoriser drops a pair of conversions to float and back. */
static double nearest_float(double x)
{
    volatile float nearest = (float)x;
    return nearest;
}

static Interval rounded(IrType type, Interval x)
{
    if (type == IR_FLOAT)
        return x.low <= x.high ? (Interval){nearest_float(x.low), nearest_float(x.high), x.may_be_nan} : ANYTHING;
    x = interval_between(trunc(x.low), trunc(x.high));
    return x.low >= INT32_MIN && x.high <= INT32_MAX ? x : interval_any(IR_INT);
}

static Interval comparison(IrOp op, Interval a, Interval b)
{
    bool always = op == IR_LESS ? a.high < b.low : a.high <= b.low && (op == IR_LESS_EQUAL || b.high <= a.low);
    bool ever = op == IR_LESS ? a.low < b.high : a.low <= b.high && (op == IR_LESS_EQUAL || b.low <= a.high);
    return interval_between(always && !a.may_be_nan && !b.may_be_nan, ever);
}

static Interval bitwise(IrOp op, IrType type, Interval a, Interval b)
{
    if (op == IR_AND && (a.low >= 0 || b.low >= 0))
        return interval_between(0, MIN(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high));
    if (op == IR_OR && type == IR_BOOL)
        return arithmetic(IR_MAX, type, a, b);
    if (op == IR_SHIFT_RIGHT_UNSIGNED && b.low >= 1 && b.high <= 31)
        return interval_between(0, UINT32_MAX >> (int)b.low);
    return interval_any(type);
}

static Interval exact_bitwise(IrOp op, IrType type, Interval a, Interval b)
{
    IrConstant arguments[] = {{.i = (int32_t)a.low}, {.i = (int32_t)b.low}};
    return interval_of_constant(type, ir_evaluate(op, type, arguments));
}

Interval interval_apply(IrOp op, IrType type, Interval a, Interval b)
{
    bool may_be_nan = a.may_be_nan || b.may_be_nan;
    if (op <= IR_POW) {
        Interval result = arithmetic(op, type, a, b);
        /* The minimum or maximum of NaN and a number may be that number, and a power with NaN in it may be 1. */
        if ((op == IR_MIN || op == IR_MAX) && may_be_nan)
            result = interval_hull(interval_hull(result, a.may_be_nan ? b : result), b.may_be_nan ? a : result);
        if (op == IR_POW && may_be_nan)
            result = interval_hull(result, interval_exactly(1));
        result.may_be_nan |= may_be_nan;
        return rounded(type, result);
    }
    switch (op) {
    case IR_LESS:
    case IR_LESS_EQUAL:
    case IR_EQUAL: return comparison(op, a, b);
    case IR_TO_FLOAT: return rounded(IR_FLOAT, a);
    case IR_TO_INT: return may_be_nan ? interval_any(IR_INT) : rounded(IR_INT, a);
    case IR_BITCAST: return type == IR_FLOAT ? interval_any(IR_INT) : ANYTHING;
    default:
        return interval_is_exact(a) && interval_is_exact(b) ? exact_bitwise(op, type, a, b) : bitwise(op, type, a, b);
    }
}

Interval interval_square(IrType type, Interval x)
{
    Interval size = absolute(x);
    return rounded(type, (Interval){size.low * size.low, size.high * size.high, x.may_be_nan});
}

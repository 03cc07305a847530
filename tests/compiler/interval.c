#include "compiler/range/interval.h"

enum { TRIALS = 4000, SAMPLES = 8 };

static void assert_range(Interval found, double low, double high)
{
    g_assert_cmpfloat(found.low, <=, low);
    g_assert_cmpfloat(found.high, >=, high);
    g_assert_cmpfloat(found.high - found.low, <=, high - low + 1e-3);
}

static Interval apply(IrOp op, double a_low, double a_high, double b_low, double b_high)
{
    return interval_apply(op, IR_FLOAT, interval_between(a_low, a_high), interval_between(b_low, b_high));
}

static void test_known_ranges(void)
{
    assert_range(apply(IR_MULTIPLY, -2, 3, -5, 1), -15, 10);
    assert_range(apply(IR_MULTIPLY, 0, 0, -INFINITY, INFINITY), 0, 0);
    assert_range(apply(IR_DIVIDE, 1, 2, 4, INFINITY), 0, 0.5);
    assert_range(apply(IR_SIN, 0, 2, 0, 2), 0, 1);
    assert_range(apply(IR_COS, 1, 4, 1, 4), -1, cos(1));
    assert_range(apply(IR_POW, -2, 1, 2, 2), 0, 4);
    assert_range(apply(IR_POW, -2, 1, 3, 3), -8, 1);
    assert_range(apply(IR_ATAN2, -1, 1, 1, 5), -M_PI_4, M_PI_4);
    assert_range(apply(IR_LESS, 0, 1, 1, 2), 0, 1);
    assert_range(apply(IR_LESS_EQUAL, 0, 1, 1, 2), 1, 1);
    assert_range(interval_square(IR_FLOAT, interval_between(-3, 2)), 0, 9);
}

/* Whole numbers and zero, where operations change their ways, come up often. */
static double random_end(GRand *random, IrType type)
{
    static const double scales[] = {0, 1, 3, 10, 1e3, 2e9};
    double scale = type == IR_BOOL ? 1.99 : scales[g_rand_int_range(random, 0, G_N_ELEMENTS(scales))];
    double value = (float)(g_rand_double_range(random, type == IR_BOOL ? 0 : -1, 1) * scale);
    return (type != IR_FLOAT || g_rand_boolean(random) ? trunc(value) : value) + 0.0;
}

static Interval random_range(GRand *random, IrType type)
{
    double a = random_end(random, type), b = g_rand_int_range(random, 0, 4) ? random_end(random, type) : a;
    return (Interval){MIN(a, b), MAX(a, b), type == IR_FLOAT && g_rand_int_range(random, 0, 8) == 0};
}

static IrConstant random_member(GRand *random, IrType type, Interval range)
{
    double choices[] = {range.low, range.high, CLAMP(0, range.low, range.high), range.may_be_nan ? NAN : range.low,
                        range.low + g_rand_double(random) * (range.high - range.low)};
    double value = choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
    return type == IR_FLOAT ? (IrConstant){.f = (float)value} : (IrConstant){.i = (int32_t)value};
}

static void check_operation(GRand *random, IrOp op, IrType type, IrType result_type, bool is_binary)
{
    for (int trial = 0; trial < TRIALS; trial++) {
        Interval a = random_range(random, type), b = is_binary ? random_range(random, type) : a;
        if (op >= IR_SHIFT_LEFT && op <= IR_SHIFT_RIGHT_UNSIGNED)
            b = interval_exactly(g_rand_int_range(random, 0, 32));
        Interval range = interval_apply(op, type, a, b);
        for (int i = 0; i < SAMPLES; i++) {
            IrConstant arguments[] = {random_member(random, type, a), random_member(random, type, b)};
            IrConstant result = ir_evaluate(op, type, arguments);
            double value = result_type == IR_FLOAT ? (double)result.f : (double)result.i;
            if (isnan(value) ? !range.may_be_nan : value < range.low || value > range.high)
                g_error("%s of [%.9g, %.9g] and [%.9g, %.9g] gave %.9g, outside [%.9g, %.9g]", ir_op_name(op), a.low,
                        a.high, b.low, b.high, value, range.low, range.high);
        }
    }
}

static void test_floats_stay_in_range(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (IrOp op = IR_ADD; op <= IR_POW; op++)
        check_operation(random, op, IR_FLOAT, IR_FLOAT, op <= IR_MAX || op == IR_ATAN2 || op == IR_POW);
    for (IrOp op = IR_LESS; op <= IR_EQUAL; op++)
        check_operation(random, op, IR_FLOAT, IR_BOOL, true);
    check_operation(random, IR_TO_INT, IR_FLOAT, IR_INT, false);
}

static void test_ints_and_bools_stay_in_range(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (IrOp op = IR_ADD; op <= IR_EQUAL; op++)
        if (op <= IR_MAX || (op >= IR_AND && op != IR_NOT))
            check_operation(random, op, IR_INT, op < IR_LESS ? IR_INT : IR_BOOL, true);
    for (IrOp op = IR_AND; op <= IR_NOT; op++)
        check_operation(random, op, IR_BOOL, IR_BOOL, op != IR_NOT);
    check_operation(random, IR_TO_FLOAT, IR_INT, IR_FLOAT, false);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/interval/known-ranges", test_known_ranges);
    g_test_add_func("/interval/floats-stay-in-range", test_floats_stay_in_range);
    g_test_add_func("/interval/ints-and-bools-stay-in-range", test_ints_and_bools_stay_in_range);
    return g_test_run();
}

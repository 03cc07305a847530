/* Elementary functions for generated code, good to a few units in the last place. The polynomials are minimax fits. */
#ifndef RIBTIDE_MATHS_H
#define RIBTIDE_MATHS_H

#define HORNER(x, higher, coefficient) multiply_add(x, higher, splat(coefficient))
#define SIGN_BIT splat_int(-0x7fffffff - 1)

/* A sum with this has no fraction, and its low bits are the whole number nearest to the other term. */
#define ROUNDER 0x1.8p23f

/* The sine of x - turns * pi, negated where the lowest bit of `flip` is set. */
INLINE vf reduced_sine(vf x, vf turns, vf flip)
{
    /* Pi in three parts, the first two so short that their products are exact. */
    x = multiply_add(turns, splat(-3.140625f), x);
    x = multiply_add(turns, splat(-9.67502594e-4f), x);
    x = multiply_add(turns, splat(-1.50995799e-7f), x);
    x = (vf)((vu)x ^ (vu)flip << 31);

    vf z = x * x, z2 = z * z;
    vf series = multiply_add(z2, HORNER(z, splat(2.60578025e-6f), -1.98096027e-4f),
                             HORNER(z, splat(8.33306624e-3f), -0.166666596f));
    return maximum(splat(-1), minimum(splat(1), multiply_add(x * z, series, x))); /* bounds are proven on this */
}

INLINE vf sine(vf x)
{
    vf rounded = HORNER(x, splat(0.318309886f), ROUNDER);
    return reduced_sine(x, rounded - ROUNDER, rounded);
}

INLINE vf cosine(vf x)
{
    vf rounded = HORNER(x, splat(0.318309886f), 0.5f) + ROUNDER;
    return reduced_sine(x, (rounded - ROUNDER) - 0.5f, rounded);
}

INLINE vf arctangent(vf y, vf x)
{
    vf run = absolute(x), rise = absolute(y), longer = maximum(run, rise);
    vf t = minimum(rise, run) / choose(equal(longer, splat(0)), splat(1), longer), z = t * t, z2 = z * z;
    vf low =
        multiply_add(z2, HORNER(z, splat(0.106789289f), -0.142142063f), HORNER(z, splat(0.199941369f), -0.33333167f));
    vf high = multiply_add(z2, HORNER(z, splat(2.97454319e-3f), -0.0165809973f),
                           HORNER(z, splat(0.0435532403f), -0.0758055328f));
    vf angle = multiply_add(t * z, multiply_add(z2 * z2, high, low), t);
    angle = choose(less(run, rise), 1.57079633f - angle, angle);
    angle = choose(less(x, splat(0)), 3.14159265f - angle, angle);
    return (vf)((vi)angle | ((vi)y & SIGN_BIT));
}

/* 2^(whole + fraction), where `rounded` is whole + ROUNDER. It is zero at -127, so there are no slow denormals. */
INLINE vf scaled_power_of_two(vf rounded, vf fraction)
{
    vf f = fraction, f2 = f * f;
    vf series = multiply_add(f2, HORNER(f, splat(1.53533606e-4f), 1.33988749e-3f),
                             HORNER(f, splat(9.61843737e-3f), 0.0555033247f));
    series = multiply_add(f2, series, HORNER(f, splat(0.240226479f), 0.693147203f));
    return HORNER(f, series, 1) * (vf)(((vu)rounded + 127) << 23);
}

INLINE vf power_of_two(vf x)
{
    x = choose(less(x, splat(-100)), splat(-127), minimum(splat(128), x));
    vf rounded = x + ROUNDER;
    return scaled_power_of_two(rounded, x - (rounded - ROUNDER));
}

INLINE vf exponential(vf x)
{
    x = choose(less(x, splat(-80)), splat(-88), minimum(splat(89), x));
    vf rounded = HORNER(x, splat(1.44269504f), ROUNDER), whole = rounded - ROUNDER;
    x = multiply_add(whole, splat(-0.693359375f), x);
    x = multiply_add(whole, splat(2.12194440e-4f), x);
    return scaled_power_of_two(rounded, x * 1.44269504f);
}

/* For x that is not negative. */
INLINE vf logarithm_base_two(vf x)
{
    vi exponent = ((vi)x - 0x3f3504f3) >> 23; /* leaves a mantissa within a factor of sqrt(2) of 1 */
    vf mantissa = (vf)((vu)x - ((vu)exponent << 23));
    vf s = (mantissa - 1) / (mantissa + 1), z = s * s;
    vf series =
        multiply_add(z * z, HORNER(z, splat(0.431754781f), 0.576713596f), HORNER(z, splat(0.961798856f), 2.88539008f));
    vf result = choose(less(x, splat(__builtin_inff())), multiply_add(s, series, to_float(exponent)), x);
    return choose(equal(x, splat(0)), splat(-__builtin_inff()), result);
}

INLINE vf logarithm(vf x)
{
    return choose(less(x, splat(0)), splat(__builtin_nanf("")), logarithm_base_two(x) * 0.693147181f);
}

INLINE vf power_of_magnitude(vf x, vf y)
{
    return choose(equal(y, splat(0)), splat(1), power_of_two(y * logarithm_base_two(absolute(x))));
}

INLINE vf power(vf x, vf y)
{
    vf result = power_of_magnitude(x, y);
    vb whole = equal(y, round_down(y));

    /* Shaders pick digits and cells with the likes of floor(n / pow(10, i)), so whole powers come out whole. */
    vb counts = whole & equal(x, round_down(x)) & less(splat(0), y) & less(result, splat(0x1p22f));
    result = choose(counts, (result + ROUNDER) - ROUNDER, result);

    vf of_negative = choose(whole, (vf)((vu)result ^ (vu)to_int(y) << 31), splat(__builtin_nanf("")));
    return choose(less(x, splat(0)), of_negative, result);
}

OUTLINE vi divide_int(vi a, vi b)
{
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = b[lane] ? (int)((long long)a[lane] / b[lane]) : 0;
    return a;
}

OUTLINE vi divide_unsigned(vi a, vi b)
{
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = b[lane] ? (int)((unsigned)a[lane] / (unsigned)b[lane]) : 0;
    return a;
}

#endif

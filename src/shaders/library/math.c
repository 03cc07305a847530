/* RenderMan's functions of numbers, and those of <math.h>. */

const float PI = 3.14159265358979f, M_PI = PI, M_PI_2 = PI / 2, M_PI_4 = PI / 4, M_1_PI = 1 / PI, M_2_PI = 2 / PI;
const float M_E = 2.71828182845905f, M_LN2 = 0.693147180559945f, M_LN10 = 2.30258509299405f;
const float M_SQRT2 = 1.4142135623731f, M_SQRT1_2 = M_SQRT2 / 2;
const float FLT_MAX = 0x1.fffffep127f, FLT_MIN = 0x1p-126f, FLT_EPSILON = 0x1p-23f;
const float INFINITY = FLT_MAX * 2, HUGE_VALF = INFINITY, NAN = INFINITY - INFINITY;
const int INT_MAX = 0x7fffffff, INT_MIN = -INT_MAX - 1, INT32_MAX = INT_MAX, INT32_MIN = INT_MIN;
const unsigned UINT_MAX = 0xffffffff, UINT32_MAX = UINT_MAX;
const bool false = 0, true = 1;

/* Promises for range analysis. They must hold for every input, since geometry is culled on their word. */
primitive("assume_range") componentwise static float within(float x, float low, float high);
primitive("assume_unit") static vector no_longer_than_one(vector v);

primitive("warn") static void warn(string text);
primitive("bitcast") static unsigned bits_of(float x);

primitive("min") componentwise float min(contextual float a, contextual float b);
primitive("max") componentwise float max(contextual float a, contextual float b);
primitive("min") int min(contextual int a, contextual int b);
primitive("max") int max(contextual int a, contextual int b);
primitive("abs") componentwise float abs(float x);
primitive("floor") componentwise float floor(float x);
primitive("sin") componentwise float sin(float x);
primitive("cos") componentwise float cos(float x);
primitive("atan2") componentwise float atan(float y, float x);
primitive("exp") componentwise float exp(float x);
primitive("log") componentwise float log(float x);
primitive("pow") componentwise float powf(float x, float y);
primitive("sqrt") componentwise float sqrtf(float x);

int abs(int x)
{
    return max(x, -x);
}

/* With its limits the wrong way round it tests `low` first, as the specification does. */
componentwise float clamp(contextual float x, contextual float low, contextual float high)
{
    return min(max(x, low), low > high && x < low ? low : high);
}

int clamp(contextual int x, contextual int low, contextual int high)
{
    return min(max(x, low), high);
}

componentwise float mix(contextual float a, contextual float b, float amount)
{
    return a * (1 - amount) + b * amount;
}

/* RenderMan shaders count on these four to take the nearest argument that has an answer. powf and sqrtf do not. */
componentwise float pow(float x, float y)
{
    return powf(y == floor(y) ? x : max(x, 0), y);
}

componentwise float sqrt(float x)
{
    return sqrtf(max(x, 0));
}

componentwise float asin(float x)
{
    return within(atan(x, sqrt((1 - x) * (1 + x))), -1.5708f, 1.5708f);
}

componentwise float acos(float x)
{
    return within(atan(sqrt((1 - x) * (1 + x)), x), 0, 3.1416f);
}

componentwise float atan(float x)
{
    return within(atan(x, 1), -1.5708f, 1.5708f);
}

componentwise float sign(float x)
{
    return x > 0 ? 1.0f : x < 0 ? -1.0f : 0.0f;
}

componentwise float step(float edge, float x)
{
    return x < edge ? 0.0f : 1.0f;
}

/* With its edges the wrong way round it is a plain step at `low`, as the specification's tests imply. */
componentwise float smoothstep(float low, float high, float x)
{
    float t = clamp((x - low) * (1 / max(high - low, FLT_MIN)), 0, 1);
    return within((high > low || x < low) ? t * t * (3 - 2 * t) : 1, 0, 1);
}

/* The result has the sign of b. */
componentwise float mod(float a, float b)
{
    float rest = a - b * floor(a / b);
    return b == 0 ? 0 : min(max(rest, min(b, 0)), max(b, 0));
}

componentwise float trunc(float x)
{
    return x < 0 ? -floor(-x) : floor(x);
}

/* Halves go away from zero. */
componentwise float round(float x)
{
    return trunc(x + (x < 0 ? -0.49999997f : 0.49999997f));
}

componentwise float copysign(float x, float y)
{
    return (int)bits_of(y) < 0 ? -abs(x) : abs(x);
}

componentwise float tanh(float x)
{
    return within(1 - 2 / (exp(2 * clamp(x, -20, 20)) + 1), -1, 1);
}

bool isnan(float x)
{
    return (bits_of(x) & INT_MAX) > bits_of(INFINITY);
}

bool isinf(float x)
{
    return abs(x) == INFINITY;
}

bool isfinite(float x)
{
    return abs(x) < INFINITY;
}

#define OF_X(name, formula)           \
    componentwise float name(float x) \
    {                                 \
        return formula;               \
    }

#define OF_X_AND_Y(name, formula)              \
    componentwise float name(float x, float y) \
    {                                          \
        return formula;                        \
    }

OF_X(radians, x *(PI / 180))
OF_X(degrees, x *(180 / PI))
OF_X(inversesqrt, 1 / sqrt(x))
OF_X(ceil, -floor(-x))
OF_X(tan, sin(x) / cos(x))
OF_X(sinh, (exp(x) - exp(-x)) / 2)
OF_X(cosh, (exp(x) + exp(-x)) / 2)
OF_X(exp2, exp(x *M_LN2))
OF_X(log2, log(x) / M_LN2)
OF_X(log10, log(x) / M_LN10)
OF_X(cbrt, sign(x) * powf(abs(x), 1.0f / 3))
OF_X(fabs, abs(x))
OF_X_AND_Y(log, log(x) / log(y))
OF_X_AND_Y(atan2, atan(x, y))
OF_X_AND_Y(fmin, min(x, y))
OF_X_AND_Y(fmax, max(x, y))
OF_X_AND_Y(fmod, x < 0 ? -mod(-x, abs(y)) : mod(x, abs(y)))
OF_X_AND_Y(hypot, sqrtf(x *x + y * y))

/* C's names for the float versions. */
#define SUFFIXED_OF_X(name) OF_X(name##f, name(x))
#define SUFFIXED_OF_X_AND_Y(name) OF_X_AND_Y(name##f, name(x, y))

SUFFIXED_OF_X(sin)
SUFFIXED_OF_X(cos)
SUFFIXED_OF_X(tan)
SUFFIXED_OF_X(asin)
SUFFIXED_OF_X(acos)
SUFFIXED_OF_X(atan)
SUFFIXED_OF_X(sinh)
SUFFIXED_OF_X(cosh)
SUFFIXED_OF_X(tanh)
SUFFIXED_OF_X(exp)
SUFFIXED_OF_X(exp2)
SUFFIXED_OF_X(log)
SUFFIXED_OF_X(log2)
SUFFIXED_OF_X(log10)
SUFFIXED_OF_X(cbrt)
SUFFIXED_OF_X(fabs)
SUFFIXED_OF_X(floor)
SUFFIXED_OF_X(ceil)
SUFFIXED_OF_X(trunc)
SUFFIXED_OF_X(round)
SUFFIXED_OF_X_AND_Y(atan2)
SUFFIXED_OF_X_AND_Y(fmin)
SUFFIXED_OF_X_AND_Y(fmax)
SUFFIXED_OF_X_AND_Y(fmod)
SUFFIXED_OF_X_AND_Y(hypot)
SUFFIXED_OF_X_AND_Y(copysign)

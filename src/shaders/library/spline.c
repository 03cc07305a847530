/* The compiler picks the four knots that spline_place names, and gives them to spline_segment. */

typedef struct {
    float first_knot, t;
} SplinePlace;

typedef struct {
    float a, b, c, d;
} SplineWeights;

static SplinePlace spline_place(string basis, float x, float knot_count)
{
    float stride = basis == "bezier" ? 3 : basis == "hermite" ? 2 : basis == "power" ? 4 : 1;
    float segments = floor((knot_count - 4) / stride) + 1;
    float along = clamp(x, 0, 1) * segments;
    float segment = min(floor(along), segments - 1);
    return (SplinePlace){segment * stride, within(along - segment, 0, 1)};
}

static SplineWeights catmull_rom_weights(string basis, float t)
{
    if (basis != "catmull-rom" && basis != "catmullrom" && basis != "catrom")
        warn("this basis is not catmull-rom, b-spline, bezier, hermite, power or linear, so it is taken as the first");
    float r = 1 - t;
    return (SplineWeights){-0.5f * t * r * r, 1 + t * t * (1.5f * t - 2.5f), 1 + r * r * (1.5f * r - 2.5f),
                           -0.5f * t * t * r};
}

static SplineWeights spline_weights(string basis, float t)
{
    float r = 1 - t;
    float t2 = t * t, t3 = t2 * t, r2 = r * r, r3 = r2 * r;
    return basis == "linear"    ? (SplineWeights){0, r, t, 0}
           : basis == "bezier"  ? (SplineWeights){r3, 3 * r2 * t, 3 * r * t2, t3}
           : basis == "hermite" ? (SplineWeights){r2 * (1 + 2 * t), r2 * t, t2 * (1 + 2 * r), -t2 * r}
           : basis == "power"   ? (SplineWeights){t3, t2, t, 1}
           : basis == "b-spline" || basis == "bspline"
               ? (SplineWeights){r3 / 6, t3 / 2 - t2 + 2.0f / 3, r3 / 2 - r2 + 2.0f / 3, t3 / 6}
               : catmull_rom_weights(basis, t);
}

/* Catmull-Rom overshoots its knots by an eighth of their spread at most. Hermite and power knots are not positions. */
componentwise static float spline_segment(string basis, float t, float a, float b, float c, float d)
{
    SplineWeights weights = spline_weights(basis, t);
    float sum = weights.a * a + weights.b * b + weights.c * c + weights.d * d;
    float low = min(a, b, c, d);
    float high = max(a, b, c, d);
    bool averages = basis == "linear" || basis == "bezier" || basis == "b-spline" || basis == "bspline";
    float overshoot = averages ? 0 : (high - low) / 8;
    return basis == "hermite" || basis == "power" ? sum : within(sum, low - overshoot, high + overshoot);
}

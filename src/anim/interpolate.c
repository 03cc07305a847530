#include "anim/script.h"

#include <math.h>

/* The speed rises steadily, holds, and falls steadily. */
double ease_progress(Ease ease, double share)
{
    if (ease.smooth)
        return share * share * (3 - 2 * share);
    double speed = 1 / (1 - (ease.in + ease.out) / 2), left = 1 - share;
    if (share < ease.in)
        return speed * share * share / (2 * ease.in);
    if (left < ease.out)
        return 1 - speed * left * left / (2 * ease.out);
    return speed * (share - ease.in / 2);
}

/* The key that the curve is heading for: from 1 to the last. */
static int next_key(const Curve *curve, double time)
{
    int low = 1, high = curve->key_count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (curve->keys[middle].frame > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static double slope_into(const Curve *curve, int key, int component)
{
    const CurveKey *to = &curve->keys[key], *from = to - 1;
    return ((double)to->values[component] - from->values[component]) / (to->frame - from->frame);
}

/* That of the parabola through the key and its neighbours, which suits keys that are unevenly spaced. */
static double tangent(const Curve *curve, int key, int component)
{
    int last = curve->key_count - 1;
    bool wraps = curve->ending == ENDING_LOOP;
    int before = key > 0 ? key : wraps ? last : 1;
    int after = key < last ? key + 1 : wraps ? 1 : last;
    double span_before = curve->keys[before].frame - curve->keys[before - 1].frame;
    double span_after = curve->keys[after].frame - curve->keys[after - 1].frame;
    return (slope_into(curve, before, component) * span_after + slope_into(curve, after, component) * span_before) /
           (span_before + span_after);
}

/* For a time from the first key to the last. */
static double value_between_keys(const Curve *curve, double time, int component)
{
    int key = next_key(curve, time);
    const CurveKey *to = &curve->keys[key], *from = to - 1;
    double span = to->frame - from->frame, share = (time - from->frame) / span;
    double start = from->values[component], rise = to->values[component] - start;
    if (to->arrival == TRAVEL_STEP)
        return share < 1 ? start : start + rise;

    Ease ease = {.smooth = to->arrival == TRAVEL_SMOOTH || to->arrival == TRAVEL_SPLINE,
                 .in = to->arrival == TRAVEL_EASE_IN,
                 .out = to->arrival == TRAVEL_EASE_OUT};
    double value = start + rise * ease_progress(ease, share);

    /* A Hermite cubic is the smooth step, plus a term for the tangent at each end. */
    if (to->arrival == TRAVEL_SPLINE)
        value += span * share * (1 - share) *
                 (tangent(curve, key - 1, component) * (1 - share) - tangent(curve, key, component) * share);
    return value;
}

/* The speed with which the curve leaves its first key, or reaches its last. */
static double end_slope(const Curve *curve, bool at_start, int component)
{
    int key = at_start ? 1 : curve->key_count - 1;
    double mean = slope_into(curve, key, component);
    switch (curve->keys[key].arrival) {
    case TRAVEL_LINEAR:
    case TRAVEL_SPLINE: return mean;
    case TRAVEL_EASE_IN: return at_start ? 0 : 2 * mean;
    case TRAVEL_EASE_OUT: return at_start ? 2 * mean : 0;
    default: return 0;
    }
}

static double first_frame(const Curve *curve)
{
    return curve->keys[0].frame;
}

static double last_frame(const Curve *curve)
{
    return curve->keys[curve->key_count - 1].frame;
}

static double loops_done(const Curve *curve, double time)
{
    if (curve->ending != ENDING_LOOP)
        return 0;
    return floor((time - first_frame(curve)) / (last_frame(curve) - first_frame(curve)));
}

static double unlooped(const Curve *curve, double time)
{
    return time - loops_done(curve, time) * (last_frame(curve) - first_frame(curve));
}

static double value_at(const Curve *curve, Instant instant, int final_frame, int component)
{
    double time = unlooped(curve, instant.time);
    double inside = CLAMP(time, first_frame(curve), last_frame(curve));
    double value = value_between_keys(curve, inside, component);

    /* A turn from 0 to 360 that loops within one exposure goes on past 360, or the blur would sweep back. */
    double rise = (double)curve->keys[curve->key_count - 1].values[component] - curve->keys[0].values[component];
    value += rise * (loops_done(curve, instant.time) - loops_done(curve, instant.frame));

    bool early = time < inside;
    if (curve->ending == ENDING_CONTINUE || inside == (early ? 1 : final_frame))
        value += (time - inside) * end_slope(curve, early, component);
    return value;
}

void curve_evaluate(const Curve *curve, Instant instant, int final_frame, float *values)
{
    if (curve->key_count == 1) {
        memcpy(values, curve->keys[0].values, sizeof(float) * (size_t)curve->width);
        return;
    }
    double earlier = unlooped(curve, MIN(instant.time, instant.frame));
    if (curve->keys[next_key(curve, earlier)].arrival == TRAVEL_STEP)
        instant.time = instant.frame;
    for (int i = 0; i < curve->width; i++)
        values[i] = (float)value_at(curve, instant, final_frame, i);
}

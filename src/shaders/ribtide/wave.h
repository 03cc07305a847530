/*
 * The height of the sea, for `wave` and for whatever floats on it: two crossing sines, bent by noise, under a crowd of
 * shorter waves. A shader that includes this file takes its parameters.
 */
#pragma once

#include <ribtide/shader.h>

param slider(0, 1) float Km = 0.01f; /* scales the sum of all the waves */

param slider(0, 2) float first = 1;         /* the first wave's share; 0 turns it off */
param slider(0, 300) float num_waves = 12;  /* its crests in one unit of s */
param slider(0, 1) float offset = 0;        /* rolls it toward s = 0 */
param slider(0, 0.2f) float wobble = 0.05f; /* how far noise bends its crests */
param string spacename = "shader";          /* where that noise lies */

param slider(0, 2) float second = 1; /* the same, for the wave along (2s + t) / 3 */
param slider(0, 300) float bum_waves = 8;
param slider(0, 1) float boffset = 0;
param slider(0, 0.2f) float bwobble = 0.05f;
param string spacename2 = "shader";

param slider(0, 2) float chop = 0;     /* the share of the shorter waves, which `offset` rolls too */
param slider(0, 0.5f) float trail = 0; /* how long a crest is remembered, in periods of the first wave */
param float span = 0;                  /* the length of one unit of s; if given, waves too small to see are left out */

#define CHOP_WAVES 26
#define CHOP_RATIO 1.2f /* of each one's length to the next's */

typedef struct {
    float height;  /* before Km */
    vector before; /* the height at three earlier moments, the latest first */
    float unseen;  /* the mean square of the slope of the waves that were left out */
} Sea;

/*
 * How much of s one pixel covers. Derivatives would tell, but they change from grid to grid, and the sea would show the
 * seams. However low the eye, a wave's own slope turns it a little toward us.
 */
static float pixel_span(point p, normal up)
{
    float far = length(p);
    float pixels = distance(transform("raster", point(1, 0, far)), transform("raster", point(0, 0, far)));
    return span > 0 ? 1 / (span * pixels * (fabsf(dot(normalize(p), up)) + 0.12f)) : 0;
}

static float seen_share(float crests, float pixel)
{
    return 1 - smoothstep(0.25f, 0.55f, fabsf(crests) * pixel);
}

static float slope_squared(float amplitude, float crests)
{
    float steepest = span > 0 ? 2 * PI * crests * amplitude * Km / span : 0;
    return steepest * steepest / 2;
}

/* `pace` is the wave's frequency in time, over that of the first wave. */
static void add_sine(Sea *sea, float amplitude, float angle, float pace)
{
    float lag = 2 * PI * trail * pace / 3;
    sea->height += amplitude * sinf(angle);
    sea->before += amplitude * (sinf(angle) * vector(cosf(lag), cosf(2 * lag), cosf(3 * lag)) -
                                cosf(angle) * vector(sinf(lag), sinf(2 * lag), sinf(3 * lag)));
}

static float add_swell(Sea *sea, float share, float crests, float along, float pixel)
{
    float seen = seen_share(crests, pixel);
    float angle = 2 * PI * crests * along;
    add_sine(sea, share * seen, angle, 1);
    sea->unseen += (1 - seen * seen) * slope_squared(share, crests);
    return cosf(angle) * share * seen;
}

/* x and y count lengths of the first wave. As in deep water, a wave of a quarter the length beats twice as fast. */
static void add_chop(Sea *sea, float x, float y, float pixel)
{
    float gust = 0.25f + 1.5f * noise(x * 0.31f + offset * num_waves * 0.1f, y * 0.23f);
    float crests = 1.3f, amplitude = 0.6f * chop;
    for (int i = 0; i < CHOP_WAVES; i++) {
        float strength = amplitude * mix(1.0f, gust, smoothstep(4, 16, i));
        float seen = seen_share(crests * num_waves, pixel);
        sea->unseen += (1 - seen * seen) * slope_squared(strength, crests * num_waves);
        if (seen > 0) {
            /* The golden ratio spreads the headings evenly about the wind. */
            float heading = 0.3f + (mod(i * 0.618034f, 1) - 0.5f) * (2.2f + 0.04f * i);
            float along = (x * cosf(heading) + y * sinf(heading)) * crests;
            float across = (y * cosf(heading) - x * sinf(heading)) * crests;
            float pace = sqrtf(crests), beats = pace * offset * num_waves;

            /* Waves come in groups, which travel at half the speed of their crests. */
            float group = noise((along + beats / 2) * 0.3f + 7.3f * i, across * 0.35f);
            float angle = 2 * PI * (along + beats + 1.5f * group);
            float tall = strength * seen * 2 * group;
            add_sine(sea, tall, angle, pace);

            /* Real crests are sharper than a sine's, and real troughs flatter. */
            float peak = tall * seen * (0.75f - 0.46f * sinf(angle) - 1.15f * sqrtf(0.51f - 0.5f * sinf(angle)));
            sea->height += peak;
            sea->before += peak;

            /* Water gathers under a crest, and crowds the shorter waves together there. */
            x += 0.02f * tall * cosf(angle) * cosf(heading);
            y += 0.02f * tall * cosf(angle) * sinf(heading);
        }
        crests *= CHOP_RATIO;
        amplitude /= CHOP_RATIO;
    }
}

/* At the point p of the calm sea, whose texture coordinates are (ss, tt) and whose unit normal is `up`. */
static Sea sea_at(float ss, float tt, point p, normal up)
{
    Sea sea = {0, vector(0), 0};
    float pixel = pixel_span(p, up);
    float bend = wobble * noise(5 * transform(spacename, p));
    float bend2 = bwobble * noise(5 * transform(spacename2, p));
    float lean = add_swell(&sea, first, num_waves, ss + offset + bend, pixel);
    add_swell(&sea, second, bum_waves, (2 * ss + tt) / 3 + boffset + bend2, pixel);
    if (chop > 0)
        add_chop(&sea, ss * num_waves + 0.02f * lean, tt * num_waves, pixel);
    return sea;
}

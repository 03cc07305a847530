/*
 * The sea's surface: its own colour, the sky by Fresnel's law, a glint from each light, and froth on the crests that
 * the displacement `wave` reports. The sky's parameters are in <ribtide/sky.h>.
 */
#include <ribtide/sky.h>

param color deep = {0.001f, 0.008f, 0.018f};       /* the water's colour in the troughs */
param color shallow = {0.004f, 0.05f, 0.058f};     /* and in the crests, where light comes through */
param slider(0, 2) float Kr = 1;                   /* the sky's reflection */
param slider(0, 2) float Ks = 1;                   /* the glint */
param slider(0.01f, 0.5f) float roughness = 0.05f; /* the typical slope of ripples that are not in the geometry */

param slider(0, 1) float ripples = 0; /* the slope of ripples that are drawn one by one; they flutter with `time` */
param slider(0.05f, 2) float ripple_size = 0.5f; /* the largest, in shader space */
param slider(0, 10000) float haze = 0;           /* the distance at which the sea melts into the sky; 0 for clear air */

param slider(0, 1) float froth = 1;
param slider(-2, 4) float froth_low = 1.4f; /* the height at which froth begins */
param slider(-2, 4) float froth_high = 2;   /* and at which it is whole */
param color frothcolor = {0.8f, 0.8f, 0.8f};
param slider(0, 10) float lace = 0; /* holes in thin froth, to a unit of shader space; 0 leaves it smooth */

#define WATER_INDEX 1.33f
#define BRIGHTEST_GLINT 16
#define NOISE_VARIANCE 0.017f

/* The share of a light that is mirrored by facets whose slopes have a normal distribution. */
static float glint(normal n, vector to_eye, vector to_light, float mean_square_slope)
{
    vector facet = normalize(to_eye + to_light);
    float cosine = max(dot(n, facet), 0.01f), squared = cosine * cosine;
    float density = expf((squared - 1) / (squared * mean_square_slope)) / (mean_square_slope * squared * squared);
    float reflected, transmitted;
    fresnel(to_eye, facet, 1 / WATER_INDEX, &reflected, &transmitted);
    float share = reflected * density / (4 * max(dot(n, to_eye), 0.1f));

    /* A glint far brighter than white would leave jagged edges, however well the pixels are sampled. */
    return share / (1 + share / BRIGHTEST_GLINT);
}

/* Tilts the normal. Ripples smaller than a pixel go to `unseen` instead. */
static normal add_ripples(normal n, float *unseen)
{
    point p = transform("shader", P) / ripple_size;
    float pixel = sqrtf(area(p));
    vector tilt = vector(0);
    for (int octave = 0; octave < 4; octave++) {
        float seen = 1 - smoothstep(0.25f, 0.6f, pixel);
        tilt += seen * (vector_noise(p + time * 0.04f) - 0.5f);
        *unseen += (1 - seen * seen) * ripples * ripples * 2 * NOISE_VARIANCE;
        p = p * 2.1f + 5.2f;
        pixel *= 2.1f;
    }
    return normalize(n + ripples * tilt);
}

/* Froth thins into threads along the zeros of noise. Threads finer than a pixel give way to their average. */
static float break_into_lace(float amount)
{
    point p = transform("shader", P) * lace;
    float pixel = sqrtf(area(p));
    p += 0.8f * vector_noise(p * 0.7f);
    float from_thread = 0, weight = 1, blur = 0.05f;
    for (int octave = 0; octave < 4; octave++) {
        float lost = smoothstep(0.2f, 0.7f, pixel);
        from_thread += weight * mix(fabsf(noise(p) - 0.5f) * 2.5f, 0.26f, lost);
        blur += weight * lost * 0.25f;
        p = p * 2.3f + 5.2f;
        pixel *= 2.3f;
        weight *= 0.6f;
    }
    return smoothstep(0, 0.3f, amount) * smoothstep(-blur, blur + 0.45f, amount * 0.8f + 0.3f - from_thread);
}

surface water(void)
{
    float height = 0, wake = 0, unseen = 0;
    displacement("height", &height);
    displacement("wake", &wake);
    displacement("unseen", &unseen);

    /* Of waves too small to see, those that lean toward the eye hide the others. */
    vector to_eye = -normalize(I);
    normal level = faceforward(normalize(Ng), I, Ng);
    normal n = normalize(N) * (dot(N, level) < 0 ? -1.0f : 1.0f);
    if (ripples > 0)
        n = add_ripples(n, &unseen);
    float spread = sqrtf(unseen), facing = dot(n, to_eye);
    normal seen = normalize(n + to_eye * (0.5f * (sqrtf(facing * facing + 2 * unseen) - facing)));

    float reflected, transmitted;
    fresnel(-to_eye, seen, 1 / WATER_INDEX, &reflected, &transmitted);
    color lit = transmitted * mix(deep, shallow, smoothstep(-1.5f, 3.5f, height));
    lit += Kr * reflected * look_at_sky(reflect(-to_eye, seen), spread);
    illuminance (P, n, PI / 2)
        lit += Ks * Cl * glint(n, to_eye, normalize(L), roughness * roughness + unseen);

    float cover = smoothstep(froth_low, froth_high, height + wake);
    if (lace > 0)
        cover = break_into_lace(cover);
    lit = mix(lit, frothcolor * (ambient() + diffuse(n)), froth * cover);
    if (haze > 0)
        lit = mix(look_at_sky(I, 0.05f), lit, expf(-length(I) / haze));
    Oi = Os;
    Ci = Os * Cs * lit;
}

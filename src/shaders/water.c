/*
 * The sea's surface: its own colour, the sky by Fresnel's law, a glint from each light, and froth on the crests that
 * the displacement `wave` reports. The sky's parameters are in <ribtide/sky.h>.
 */
#include <ribtide/cells.h>
#include <ribtide/sky.h>

param color deep = {0.001f, 0.008f, 0.018f};   /* the water's colour in the troughs */
param color shallow = {0.004f, 0.05f, 0.058f}; /* and in the crests, where light comes through */
param slider(0, 2) float Kr = 1;               /* the sky's reflection */
param slider(0, 2) float Ks = 1;               /* the glint */
param slider(0, 10000) float haze = 0;         /* the distance at which the sea melts into the sky; 0 for clear air */

param slider(0.01f, 0.5f) float roughness = 0.05f; /* the typical slope of ripples too small to draw */
param slider(0, 1) float ripples = 0;              /* the strength of those that are drawn; they flutter with `time` */
param slider(0.05f, 2) float ripple_size = 0.5f;   /* the largest of them, in shader space */

param slider(0, 1) float froth = 1;
param slider(-2, 4) float froth_low = 1.4f; /* the height at which froth begins */
param slider(-2, 4) float froth_high = 2;   /* and at which it is whole */
param color frothcolor = {0.8f, 0.8f, 0.8f};
param slider(0, 10) float lace = 0; /* holes in the froth, to a unit of shader space; 0 leaves it smooth */

#define WATER_INDEX 1.33f
#define BRIGHTEST_GLINT 16
#define NOISE_VARIANCE 0.017f

static float reflectance(vector to_eye, normal n)
{
    float reflected, transmitted;
    fresnel(-to_eye, n, 1 / WATER_INDEX, &reflected, &transmitted);
    return reflected;
}

/* The share of a light that is mirrored by facets whose slopes have a normal distribution. */
static float glint(normal n, vector to_eye, vector to_light, float mean_square_slope)
{
    vector facet = normalize(to_eye + to_light);
    float cosine = max(dot(n, facet), 0.01f), squared = cosine * cosine;
    float density = expf((squared - 1) / (squared * mean_square_slope)) / (mean_square_slope * squared * squared);
    float share = reflectance(to_eye, facet) * density / (4 * max(dot(n, to_eye), 0.1f));

    /* A glint far brighter than white would leave jagged edges, however well the pixels are sampled. */
    return share / (1 + share / BRIGHTEST_GLINT);
}

/* Tilts the normal. Ripples smaller than a pixel add to `unseen` instead. */
static normal add_ripples(normal n, point p, float pixel, float *unseen)
{
    vector tilt = vector(0);
    for (int octave = 0; octave < 4; octave++) {
        float seen = 1 - smoothstep(0.25f, 0.6f, pixel);
        if (seen > 0)
            tilt += seen * (vector_noise(p + time * 0.05f) - 0.5f);
        *unseen += (1 - seen * seen) * ripples * ripples * 2 * NOISE_VARIANCE;
        p = p * 2.1f + 5.2f;
        pixel *= 2.1f;
    }
    return normalize(n + ripples * tilt);
}

/* 1 on the threads of a net and 0 in its holes, with their average where they are smaller than a pixel. */
static float net(point p, float pixel)
{
    float lost = smoothstep(0.2f, 0.7f, pixel);
    return lost < 1 ? mix(expf(-4 * from_cell_wall(p)), 0.45f, lost) : 0.45f;
}

/* As froth thins, holes open in it, until only broken threads are left. */
static float break_into_lace(float amount, point p, float pixel)
{
    vector swirl = (vector_noise(p * 0.5f) - 0.5f) * (1 - smoothstep(0.5f, 1.5f, pixel));
    vector fray = (vector_noise(p * 2.7f) - 0.5f) * (1 - smoothstep(0.1f, 0.3f, pixel));
    p += 1.6f * swirl + 0.45f * fray;
    float bubbles = (noise(p * 8) - 0.5f) * (1 - smoothstep(0.05f, 0.14f, pixel));
    float pattern = 0.47f * net(p, pixel) + 0.36f * net(p * 3.1f, pixel * 3.1f);
    pattern += 0.7f * swirl[0] + 0.45f * fray[0] + 0.45f * bubbles;
    float blur = min(pixel, 0.3f), thickness = pattern + 0.62f * amount - 0.62f;
    return smoothstep(0, 0.15f, amount) * (1 - expf(-3 * smoothstep(-blur - 0.05f, 0.7f + blur, thickness))) +
           0.05f * amount;
}

surface water(void)
{
    float height = 0, wake = 0, unseen = 0;
    point calm = P;
    displacement("height", &height);
    displacement("wake", &wake);
    displacement("unseen", &unseen);
    displacement("calm", &calm);
    point p = transform("shader", calm);
    float pixel = sqrtf(area(p));

    /* We are above or below the whole sea, whichever way one wave may face. */
    vector to_eye = -normalize(I);
    normal n = faceforward(normalize(N), I, calculatenormal(calm));
    if (ripples > 0)
        n = add_ripples(n, p / ripple_size, pixel / ripple_size, &unseen);

    /* Of waves too small to see, those that lean toward the eye hide the others. */
    float facing = dot(n, to_eye);
    normal seen = normalize(n + to_eye * (0.5f * (sqrtf(facing * facing + 2 * unseen) - facing)));
    color lit = mix(mix(deep, shallow, smoothstep(-1.5f, 3.5f, height)),
                    Kr * look_at_sky(reflect(-to_eye, seen), sqrtf(unseen)), reflectance(to_eye, seen));
    illuminance (P, n, PI / 2)
        lit += Ks * Cl * glint(n, to_eye, normalize(L), roughness * roughness + unseen);

    float cover = smoothstep(froth_low, froth_high, height + wake);
    if (lace > 0 && cover > 0)
        cover = break_into_lace(cover, p * lace, pixel * lace);
    lit = mix(lit, frothcolor * (ambient() + diffuse(n)), froth * cover);

    if (haze > 0)
        lit = mix(look_at_sky(I, 0.05f), lit, expf(-length(I) / haze));
    Oi = Os;
    Ci = Os * Cs * lit;
}

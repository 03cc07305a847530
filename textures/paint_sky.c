/* An evening sky, as seen from the origin. Each ray marches through a layer of cumulus. Lengths are in kilometres. */
#include <ribtide/shader.h>

param vector sun = {0.27f, 0.125f, 1};

#define BASE 1.1f
#define TOP 2.3f
#define EARTH 3000.0f
#define STEPS 160

static float fractal(point p, int octaves)
{
    float sum = 0, weight = 1;
    for (int i = 0; i < octaves; i++) {
        sum += weight * (noise(p) - 0.5f);
        p = point(0.8f * p[0] + 0.6f * p[2], p[1], 0.8f * p[2] - 0.6f * p[0]) * 2.2f + 3.7f;
        weight *= 0.56f;
    }
    return sum;
}

/* Clouds have flat bases and round tops. */
static float density(point p, int octaves)
{
    float up = (p[1] + (p[0] * p[0] + p[2] * p[2]) / (2 * EARTH) - BASE) / (TOP - BASE);
    float shape =
        fractal(p * 0.42f + point(11.3f, 0, 4.1f), octaves) + 0.5f * (noise(p[0] * 0.07f, p[2] * 0.07f) - 0.5f);
    return max(shape - 0.15f - 0.3f * up * up - 0.3f * (1 - smoothstep(0, 0.14f, up)), 0) * 70;
}

static float distance_to_height(vector ray, float height)
{
    return EARTH * (sqrtf(ray[1] * ray[1] + 2 * height / EARTH) - ray[1]);
}

static color clear_sky(vector ray, float from_sun)
{
    float up = max(ray[1], 0);
    color horizon = mix(color(0.42f, 0.4f, 0.44f), color(1.1f, 0.55f, 0.2f), expf(-from_sun * from_sun * 3));
    color blue = mix(color(0.04f, 0.11f, 0.27f), color(0.15f, 0.34f, 0.55f), expf(-up * 3));
    return mix(blue, horizon, expf(-up * 11)) + color(0.5f, 0.33f, 0.14f) * expf(-from_sun * 6);
}

surface paint_sky(void)
{
    vector ray = normalize(I), to_sun = normalize(sun);
    float from_sun = distance(ray, to_sun);
    color air = clear_sky(ray, from_sun);
    color sunlight = color(1, 0.68f, 0.4f) * (0.75f + 1.6f * expf(-from_sun * 4));

    float near = distance_to_height(ray, BASE), stride = (distance_to_height(ray, TOP) - near) / STEPS;
    float clear = 1, start = random();
    color gathered = color(0);
    for (int i = 0; i < STEPS && clear > 0.01f; i++) {
        float far = near + stride * (i + start);
        point p = ray * far;
        float thickness = density(p, 7);
        if (thickness > 0) {
            float shade = 0.12f * density(p + to_sun * 0.1f, 5) + 0.25f * density(p + to_sun * 0.45f, 3);
            color lit = sunlight * expf(-shade * 1.6f) +
                        mix(color(0.07f, 0.09f, 0.15f), color(0.2f, 0.23f, 0.3f), 1.0f * i / STEPS);
            float stopped = clear * (1 - expf(-thickness * stride));
            gathered += stopped * mix(air, lit, expf(-far / 38));
            clear -= stopped;
        }
    }
    color sky = gathered + clear * (air + color(3, 2.4f, 1.5f) * expf(-from_sun * 45));

    /* Like film, roll gently into white. */
    Ci = 1 - color(expf(-1.3f * sky[0]), expf(-1.3f * sky[1]), expf(-1.3f * sky[2]));
    Oi = color(1);
}

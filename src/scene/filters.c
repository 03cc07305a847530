#include "scene/filters.h"

#include "base/vector.h"
#include "base/words.h"

static const float pi = (float)G_PI;

float filter_box(float x, float y, float x_width, float y_width)
{
    return fabsf(x) <= x_width / 2 && fabsf(y) <= y_width / 2 ? 1 : 0;
}

/* A pyramid, and not the product of two tents. */
static float filter_triangle(float x, float y, float x_width, float y_width)
{
    return float_max(0, 1 - 2 * float_max(fabsf(x) / x_width, fabsf(y) / y_width));
}

float filter_gaussian(float x, float y, float x_width, float y_width)
{
    float u = 2 * x / x_width, v = 2 * y / y_width;
    return expf(-2 * (u * u + v * v));
}

static float catmull_rom(float distance)
{
    float r = fabsf(distance);
    if (r < 1)
        return (3 * r - 5) * r * r + 2;
    return r < 2 ? ((5 - r) * r - 8) * r + 4 : 0;
}

/* The width cuts this one off, and does not stretch it. */
static float filter_catmull_rom(float x, float y, float x_width G_GNUC_UNUSED, float y_width G_GNUC_UNUSED)
{
    return catmull_rom(hypotf(x, y));
}

static float filter_separable_catmull_rom(float x, float y, float x_width G_GNUC_UNUSED, float y_width G_GNUC_UNUSED)
{
    return catmull_rom(x) * catmull_rom(y);
}

static float sinc(float x)
{
    return x == 0 ? 1 : sinf(pi * x) / (pi * x);
}

/* A cosine window tames the ringing. */
static float filter_sinc(float x, float y, float x_width, float y_width)
{
    return sinc(x) * cosf(pi / 2 * x / x_width) * sinc(y) * cosf(pi / 2 * y / y_width);
}

static float filter_lanczos(float x, float y, float x_width, float y_width)
{
    return sinc(x) * sinc(2 * x / x_width) * sinc(y) * sinc(2 * y / y_width);
}

/* Mitchell and Netravali's cubic with B = C = 1/3, times 18. */
static float mitchell(float distance)
{
    float r = fabsf(distance);
    if (r < 1)
        return (21 * r - 36) * r * r + 16;
    return r < 2 ? ((36 - 7 * r) * r - 60) * r + 32 : 0;
}

static float filter_mitchell(float x, float y, float x_width, float y_width)
{
    return mitchell(4 * x / x_width) * mitchell(4 * y / y_width);
}

/* 0 at the centre, and 1 on the ellipse that touches the filter's sides. */
static float relative_radius(float x, float y, float x_width, float y_width)
{
    return 2 * hypotf(x / x_width, y / y_width);
}

static float filter_disk(float x, float y, float x_width, float y_width)
{
    return relative_radius(x, y, x_width, y_width) < 1 ? 1 : 0;
}

static float filter_bessel(float x, float y, float x_width, float y_width)
{
    float radius = relative_radius(x, y, x_width, y_width), phase = pi * hypotf(x, y);
    if (radius >= 1)
        return 0;
    return phase == 0 ? 1 : cosf(pi / 2 * radius) * 2 * j1f(phase) / phase;
}

static float filter_blackman_harris(float x, float y, float x_width, float y_width)
{
    float angle = pi * float_min(1, relative_radius(x, y, x_width, y_width));
    return 0.35875F + 0.48829F * cosf(angle) + 0.14128F * cosf(2 * angle) + 0.01168F * cosf(3 * angle);
}

FilterFunction *filter_named(const char *name, Diagnostics *diagnostics, Location where)
{
    static const struct {
        const char *name;
        FilterFunction *filter;
    } filters[] = {
        {"box", filter_box},
        {"triangle", filter_triangle},
        {"catmull-rom", filter_catmull_rom},
        {"gaussian", filter_gaussian},
        {"sinc", filter_sinc},
        {"separable-catmull-rom", filter_separable_catmull_rom},
        {"mitchell", filter_mitchell},
        {"lanczos", filter_lanczos},
        {"blackman-harris", filter_blackman_harris},
        {"bessel", filter_bessel},
        {"disk", filter_disk},
    };
    const char *names[G_N_ELEMENTS(filters) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        names[i] = filters[i].name;
    int index = word_choose(name, names, "filter", diagnostics, where);
    return index < 0 ? NULL : filters[index].filter;
}

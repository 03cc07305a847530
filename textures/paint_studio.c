/* Three soft boxes in a dim room. */
#include <ribtide/shader.h>

/* Its place and half its size are in the map's own coordinates. */
static float soft_box(float middle_s, float middle_t, float width, float height)
{
    float x = fabsf(s - middle_s) / width, y = fabsf(t - middle_t) / height;
    return (1 - smoothstep(0.85f, 1.1f, x)) * (1 - smoothstep(0.85f, 1.1f, y)) * (1 - 0.25f * (x * x + y * y));
}

surface paint_studio(void)
{
    Ci = mix(color(0.035f, 0.04f, 0.05f), color(0.004f, 0.005f, 0.008f), smoothstep(0.3f, 0.75f, t));
    Ci += color(0.95f, 0.88f, 0.78f) * soft_box(0.13f, 0.33f, 0.06f, 0.12f);
    Ci += color(0.35f, 0.5f, 0.75f) * soft_box(0.56f, 0.46f, 0.03f, 0.2f);
    Ci += color(0.5f, 0.42f, 0.36f) * soft_box(0.87f, 0.42f, 0.025f, 0.16f);
    Oi = color(1);
}

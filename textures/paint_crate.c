/* Four upright planks under a brace and a nailed frame. */
#include <ribtide/shader.h>

#define FRAME 0.13f

/* `board` picks the piece of timber. */
static color wood(float along, float across, float board)
{
    float rings = noise(point(along * 1.3f, across * 9, board * 7.7f)) * 14;
    float fibres = noise(point(along * 7, across * 150, board));
    float dark = 0.45f * powf(mod(rings, 1), 2) + 0.9f * (fibres - 0.3f);
    return mix(color(0.78f, 0.45f, 0.17f), color(0.36f, 0.15f, 0.04f), dark) * (0.8f + 0.3f * cellnoise(board));
}

/* Lays a board with a rounded edge, and its shadow, over what is there. `inside` is the distance from its edge. */
static color lay(color under, color board, float inside)
{
    return inside > 0 ? board * (0.7f + 0.3f * smoothstep(0, 0.012f, inside))
                      : under * (0.2f + 0.8f * smoothstep(-0.02f, 0.06f, -inside));
}

surface paint_crate(void)
{
    float x = fabsf(s - 0.5f), y = fabsf(t - 0.5f);
    Ci = 0.62f * wood(t, s, floorf(s * 5)) * smoothstep(-0.02f, 0.05f, 0.5f - fabsf(mod(s * 5, 1) - 0.5f));
    Ci = lay(Ci, 0.9f * wood((s - t) * 0.7f, (s + t) * 0.7f, 6), FRAME / 2 - fabsf(s + t - 1) * 0.7f);
    Ci = lay(Ci, x > y ? wood(t, s, 7) : wood(s, t, 8), max(x, y) - 0.5f + FRAME);
    Ci *= 0.5f + 0.5f * smoothstep(0, 0.008f, x > 0.5f - FRAME ? fabsf(x - y) : 1);

    float from_nail = min(hypotf(x - 0.435f, y - 0.36f), hypotf(x - 0.36f, y - 0.435f));
    Ci = mix(color(0.04f, 0.035f, 0.03f), Ci, smoothstep(0.01f, 0.018f, from_nail));
    Oi = color(1);
}

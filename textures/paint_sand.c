/* Pale sand in ridges, with a few pebbles. It tiles. */
#include "../scenes/shaders/atlas.h"

static float tiling(float x, float y, float frequency, float layer)
{
    return pnoise(point(x * frequency, y * frequency, layer), point(frequency, frequency, 0)) - 0.5f;
}

/* At most one to each square of a grid, lit from the upper left. */
static color strew_pebbles(color ground, float x, float y, float count, float share)
{
    point square = point(mod(floorf(x * count), count), mod(floorf(y * count), count), count);
    vector luck = vector_cellnoise(square);
    if (cellnoise(square + 40) > share)
        return ground;
    float radius = 0.1f + 0.12f * luck[2] + 0.12f * tiling(x, y, count * 3, 2.5f);
    float dx = (mod(x * count, 1) - 0.35f - 0.25f * luck[0]) / radius;
    float dy = (mod(y * count, 1) - 0.35f - 0.25f * luck[1]) / radius;
    color stone = mix(color(0.3f, 0.27f, 0.25f), color(0.9f, 0.78f, 0.62f), luck[0]) *
                  (1 - 0.2f * (dx + dy) - 0.25f * (dx * dx + dy * dy));
    ground *= 0.5f + 0.5f * smoothstep(0.7f, 1.5f, hypotf(dx - 0.3f, dy - 0.3f));
    return mix(stone, ground, smoothstep(0.85f, 1.05f, hypotf(dx, dy)));
}

surface paint_sand(void)
{
    float x, y, cell = atlas_cell(2, 2, &x, &y);
    float ridge = 2 * PI * (4 * x + 9 * y + 2.6f * tiling(x, y, 3, 0.5f) + 0.5f * tiling(x, y, 8, 1.5f));
    float shade = (0.17f + 0.25f * tiling(x, y, 4, 7.5f)) * sinf(ridge + 0.7f * cosf(ridge));
    float grains =
        0.3f * tiling(x, y, 190, 3.5f) + 0.08f * tiling(x, y, 190, 9.5f + cell) + 0.12f * tiling(x, y, 40, 4.5f);
    Ci = color(0.8f, 0.68f, 0.46f) * (1 + shade + grains);
    Ci = strew_pebbles(Ci, x, y, 31, 0.05f);
    Ci = strew_pebbles(Ci, x, y, 11, 0.06f);
    Oi = color(1);
}

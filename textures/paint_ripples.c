/* The net of light below rippling water. It tiles, and after the last cell comes the first. */
#include "../scenes/shaders/atlas.h"

/* The distance to the second nearest of the drifting points, less that to the nearest: 0 along a net of lines. */
static float from_net(float x, float y, float count, float phase)
{
    float nearest = 9, second = 9;
    for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
            float column = floorf(x * count) + i, row = floorf(y * count) + j;
            vector luck = vector_cellnoise(point(mod(column, count), mod(row, count), count));
            float dx = column + 0.2f + 0.6f * luck[0] + 0.11f * sinf(phase + 2 * PI * luck[2]) - x * count;
            float dy = row + 0.2f + 0.6f * luck[1] + 0.11f * cosf(phase + 6 * PI * luck[2]) - y * count;
            second = min(second, max(nearest, hypotf(dx, dy)));
            nearest = min(nearest, hypotf(dx, dy));
        }
    }
    return (second - nearest) / (second + nearest);
}

surface paint_ripples(void)
{
    float x, y, phase = 2 * PI * atlas_cell(6, 4, &x, &y) / 24;
    vector bend = vector_pnoise(point(x * 5 + 0.2f * cosf(phase), y * 5 + 0.2f * sinf(phase), 0.5f), point(5, 5, 0));
    x += 0.15f * bend[0];
    y += 0.15f * bend[1];
    float coarse = from_net(x, y, 4, phase), fine = from_net(x, y, 7, -phase);
    float focus = 0.3f + 2.4f * bend[2] * bend[2];
    float light = focus * (0.5f * expf(-coarse * 16) + 0.25f * expf(-coarse * 4)) + 0.16f * expf(-fine * 10);
    Ci = mix(color(0.17f, 0.22f, 0.25f), color(1), min(light, 1));
    Oi = color(1);
}

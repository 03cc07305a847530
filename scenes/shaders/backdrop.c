/* Puts the picture over a pool of light. */
#include <ribtide/shader.h>

param color middle = {0.05f, 0.07f, 0.1f};
param color edge = {0.004f, 0.006f, 0.012f};
param slider(0.1f, 2) float radius = 0.7f; /* of the pool, in picture heights */

imager backdrop(void)
{
    float size[3] = {1, 1, 1};
    option("Format", size);
    float far = hypotf(P[0] - size[0] / 2, P[1] - size[1] / 2) / (size[1] * radius);
    Ci += (1 - alpha) * mix(edge, middle, expf(-2 * far * far));
    Oi = color(1);
    alpha = 1;
}

/* Pulls any shape onto a sphere about its origin. */
#include <ribtide/shader.h>

param slider(0, 1) float delta = 0;
param slider(0.1f, 2) float radius = 0.6f;

displacement morph(void)
{
    /* Where a point goes depends on its position alone, so faces that share an edge go on sharing it. */
    point p = transform("object", P);
    vector outward = normalize(p);
    P = transform("object", "current", mix(p, radius * outward, delta));
    N = normalize(mix(normalize(N), normalize(ntransform("object", "current", outward)), delta));
}

/* Multiplies three atlases: sand, the fish above it, and the light of the ripples above both. */
#include "atlas.h"

param string sand = "sand.jpg";
param string fish = "fish.jpg";
param string ripples = "ripples.jpg";
param string fishspace = "shader";              /* the fish's cell is the unit square of this coordinate system */
param slider(0, 0.2f) float refraction = 0.06f; /* how far the water's surface bends our view */
param color tint = {1, 1, 1};                   /* of the water in the middle of the pond */
param color deeptint = {1, 1, 1};               /* and toward its edge */

surface pond(void)
{
    point p = transform("shader", P);
    point seen = p + refraction * (vector_noise(point(p[0] * 1.6f, p[1] * 1.6f, time * 0.04f)) - 0.5f);
    point on_fish = transform("shader", fishspace, seen);
    float moment = frame - 1;

    /* The cell's picture would repeat, and there is only one fish. */
    color koi = atlas(fish, 4, 4, moment, clamp(on_fish[0], 0, 0.999f), clamp(on_fish[1], 0, 0.999f));

    /* A slow bend in the tiles of light hides that they are all alike. */
    point lit = p * 0.62f + 0.5f * vector_noise(p * 0.5f);
    Ci = mix(tint, deeptint, smoothstep(0, 3.6f, length(p))) * koi *
         atlas(sand, 2, 2, moment / 3, seen[0] * 0.42f, seen[1] * 0.42f) * atlas(ripples, 6, 4, moment, lit[0], lit[1]);
    Oi = color(1);
}

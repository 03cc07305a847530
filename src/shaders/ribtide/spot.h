/* A cone of light with a soft edge. */
#pragma once

#include <ribtide/light.h>

param point from = in_space("shader", point(0, 0, 0));
param point to = in_space("shader", point(0, 0, 1));
param slider(0, PI / 2) float coneangle = radians(30);
param slider(0, PI / 2) float conedeltaangle = radians(5);
param slider(0, 10) float beamdistribution = 2;

/* Along L, before it falls off with distance. */
static float beam_strength(void)
{
    float cosine = dot(normalize(L), normalize(to - from));
    float edge = smoothstep(cosf(coneangle), cosf(coneangle - conedeltaangle), cosine);
    return intensity * powf(max(cosine, 0), beamdistribution) * edge;
}

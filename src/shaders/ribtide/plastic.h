/* Diffuse colour under a clear coat, whose highlights keep the colour of the light. */
#pragma once

#include <ribtide/shader.h>

param slider(0, 1) float Ka = 1;
param slider(0, 1) float Kd = 0.5f;
param slider(0, 1) float Ks = 0.5f;
param slider(0.01f, 1) float roughness = 0.1f;
param color specularcolor = {1, 1, 1};

static void shade_plastic(color base)
{
    normal Nf = faceforward(normalize(N), I);
    Oi = Os;
    Ci =
        Os * (base * (Ka * ambient() + Kd * diffuse(Nf)) + specularcolor * Ks * specular(Nf, -normalize(I), roughness));
}

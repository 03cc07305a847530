/* What the lights with shadow maps share. */
#pragma once

#include <ribtide/shader.h>

param float samples = 16;
param slider(0, 10) float width = 1;
param slider(0, 0.1f) float blur = 0;
param float bias = -1; /* negative leaves it to the scene */

/* How much of the light reaches Ps. With no map, all of it does. */
static float unshadowed(string map)
{
    return strcmp(map, "") != 0 ? 1 - shadow(map, Ps, "samples", samples, "width", width, "blur", blur, "bias", bias)
                                : 1;
}

/* Fades towards a colour between two depths, which run from 0 to 1 between the clipping planes. */
#include <ribtide/shader.h>

param slider(0, 1) float mindistance = 0;
param slider(0, 1) float maxdistance = 1;
param color background = {0, 0, 0};

volume depthcue(void)
{
    float hidden = clamp((depth(P) - mindistance) / (maxdistance - mindistance), 0, 1);
    Ci = mix(Ci, background, hidden);
    Oi = mix(Oi, color(1), hidden);
}

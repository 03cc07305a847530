/* Fades towards a colour, by a factor of e over each `distance`. */
#include <ribtide/shader.h>

param float distance = 1;
param color background = {0, 0, 0};

volume fog(void)
{
    float hidden = 1 - expf(-length(I) / distance);
    Ci = mix(Ci, background, hidden);
    Oi = mix(Oi, color(1), hidden);
}

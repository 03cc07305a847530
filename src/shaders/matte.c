/* Diffuse reflection. */
#include <ribtide/shader.h>

param slider(0, 1) float Ka = 1;
param slider(0, 1) float Kd = 1;

surface matte(void)
{
    normal Nf = faceforward(normalize(N), I);
    Oi = Os;
    Ci = Os * Cs * (Ka * ambient() + Kd * diffuse(Nf));
}

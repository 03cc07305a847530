/* Highlights in the surface's own colour. */
#include <ribtide/shader.h>

param slider(0, 1) float Ka = 1;
param slider(0, 1) float Ks = 1;
param slider(0.01f, 1) float roughness = 0.1f;

surface metal(void)
{
    normal Nf = faceforward(normalize(N), I);
    Oi = Os;
    Ci = Os * Cs * (Ka * ambient() + Ks * specular(Nf, -normalize(I), roughness));
}

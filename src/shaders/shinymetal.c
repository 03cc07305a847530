/* Metal that mirrors an environment map. */
#include <ribtide/shader.h>

param slider(0, 1) float Ka = 1;
param slider(0, 1) float Ks = 1;
param slider(0, 1) float Kr = 1;
param slider(0.01f, 1) float roughness = 0.1f;
param string texturename = "";

surface shinymetal(void)
{
    normal Nf = faceforward(normalize(N), I);
    vector view = normalize(I);
    color light = Ka * ambient() + Ks * specular(Nf, -view, roughness);
    if (strcmp(texturename, "") != 0)
        light += Kr * color_environment(texturename, vtransform("world", reflect(view, Nf)));
    Oi = Os;
    Ci = Os * Cs * light;
}

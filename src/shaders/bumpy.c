/* Moves the surface along its normal by a texture's first channel. */
#include <ribtide/shader.h>

param slider(-1, 1) float Km = 1;
param float amplitude = 1; /* the specification's name for the same factor */
param string texturename = "";

displacement bumpy(void)
{
    if (strcmp(texturename, "") != 0)
        P += normalize(N) * (Km * amplitude * texture(texturename));
    N = calculatenormal(P);
}

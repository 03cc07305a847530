/* Plastic coloured by a texture. */
#include <ribtide/plastic.h>

param string texturename = "";

surface paintedplastic(void)
{
    shade_plastic(strcmp(texturename, "") != 0 ? Cs * color_texture(texturename) : Cs);
}

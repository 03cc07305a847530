/* Plastic under a picture, which is decoded from sRGB so that the light on it adds up as real light does. */
#include <ribtide/plastic.h>

param string texturename = "";

surface painted(void)
{
    shade_plastic(Cs * color_texture(texturename, "colorspace", "srgb"));
}

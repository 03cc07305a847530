/* Puts the picture over a plain colour. Renderers differ over the parameter's name, so both work. */
#include <ribtide/shader.h>

param color bgcolor = {1, 1, 1};
param color background = {1, 1, 1};

imager background(void)
{
    Ci += (1 - alpha) * bgcolor * background;
    Oi = color(1);
    alpha = 1;
}

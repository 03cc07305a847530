/* Puts the picture over a plain colour. Renderers differ over the parameter's name, so both work. */
#include <ribtide/shader.h>

param color bgcolor = {1, 1, 1};
param color background = {1, 1, 1};

/* C does not let a function and a variable share a name, although Ribtide does. */
#ifndef RIBTIDE
#define background(none) background_imager(none)
#endif

imager background(void)
{
    Ci += (1 - alpha) * bgcolor * background;
    Oi = color(1);
    alpha = 1;
}

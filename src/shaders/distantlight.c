/* Parallel light, such as the sun's. */
#include <ribtide/light.h>

param point from = in_space("shader", point(0, 0, 0));
param point to = in_space("shader", point(0, 0, 1));

light distantlight(void)
{
    solar (to - from, 0)
        Cl = intensity * lightcolor;
}

/* Parallel light with a shadow map. */
#include <ribtide/light.h>
#include <ribtide/shadow.h>

param point from = in_space("shader", point(0, 0, 0));
param point to = in_space("shader", point(0, 0, 1));
param string shadowname = "";

light shadowdistant(void)
{
    solar (to - from, 0)
        Cl = intensity * lightcolor * unshadowed(shadowname);
}

/* A cone of light with a shadow map. */
#include <ribtide/shadow.h>
#include <ribtide/spot.h>

param string shadowname = "";

light shadowspot(void)
{
    illuminate (from, to - from, coneangle)
        Cl = lightcolor * (beam_strength() * unshadowed(shadowname) / dot(L, L));
}

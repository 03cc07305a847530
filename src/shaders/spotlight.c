/* A cone of light. */
#include <ribtide/spot.h>

light spotlight(void)
{
    illuminate (from, to - from, coneangle)
        Cl = lightcolor * (beam_strength() / dot(L, L));
}

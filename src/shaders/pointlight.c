/* Light in all directions from one point. */
#include <ribtide/light.h>

param point from = in_space("shader", point(0, 0, 0));

light pointlight(void)
{
    illuminate (from)
        Cl = lightcolor * (intensity / dot(L, L));
}

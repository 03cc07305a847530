/* A point light with a shadow map along each axis of world space. */
#include <ribtide/light.h>
#include <ribtide/shadow.h>

param point from = in_space("shader", point(0, 0, 0));
param string sfpx = "", sfnx = "", sfpy = "", sfny = "", sfpz = "", sfnz = "";

static float unshadowed_along(vector way)
{
    vector size = abs(way);
    if (size[0] >= size[1] && size[0] >= size[2])
        return way[0] > 0 ? unshadowed(sfpx) : unshadowed(sfnx);
    if (size[1] >= size[2])
        return way[1] > 0 ? unshadowed(sfpy) : unshadowed(sfny);
    return way[2] > 0 ? unshadowed(sfpz) : unshadowed(sfnz);
}

light shadowpoint(void)
{
    illuminate (from)
        Cl = lightcolor * (intensity * unshadowed_along(vtransform("world", L)) / dot(L, L));
}

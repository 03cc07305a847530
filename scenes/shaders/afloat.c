/* Carries a rigid body on the sea. It takes the parameters of `wave`, and must be given the same values. */
#include <ribtide/wave.h>

param string seaspace = "sea";           /* a coordinate system whose x and y are the sea's s and t */
param slider(0.1f, 3) float beam = 0.9f; /* how far from its middle the hull feels the water */

/* The water's surface above a point of the shader's plane y = 0, which is the calm sea. */
static point on_water(float x, float z, normal up)
{
    point calm = in_space("shader", point(x, 0, z));
    point st = transform(seaspace, calm);
    return calm + up * (Km * sea_at(st[0], st[1], calm, up).height);
}

displacement afloat(void)
{
    normal up = normalize(in_space("shader", normal(0, 1, 0)));
    point east = on_water(beam, 0, up), west = on_water(-beam, 0, up);
    point north = on_water(0, beam, up), south = on_water(0, -beam, up);

    /* The body's own axes, laid on the water. */
    vector x = normalize(east - west);
    vector y = normalize(cross(north - south, x));
    vector z = cross(x, y);

    point p = transform("shader", P);
    normal n = ntransform("shader", N);
    P = (east + west + north + south) / 4 + x * p[0] + y * p[1] + z * p[2];
    N = x * n[0] + y * n[1] + z * n[2];
}

/*
 * Carries a body on the sea. It takes the parameters of the bundled `wave`, and must be given the same values. Its file
 * has the same name so that one flag, such as --set wave.Km=0.1, changes both.
 */
#include <ribtide/wave.h>

param string seaspace = "sea";           /* a coordinate system whose x and y are the sea's s and t */
param slider(0.1f, 3) float beam = 0.9f; /* how far from its middle the hull feels the water */
param float limp = 0;                    /* 1 for what lies on the water like a film */

output point place; /* on the body, before it is moved */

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
    place = transform("shader", P);
    if (limp != 0) {
        P = on_water(place[0], place[2], up) + up * place[1];
        N = calculatenormal(P);
        return;
    }

    /* Four points round the hull lay the body's own axes on the water. */
    point east = on_water(beam, 0, up), west = on_water(-beam, 0, up);
    point north = on_water(0, beam, up), south = on_water(0, -beam, up);
    vector x = normalize(east - west);
    vector y = normalize(cross(north - south, x));
    vector z = cross(x, y);

    normal n = ntransform("shader", N);
    P = (east + west + north + south) / 4 + x * place[0] + y * place[1] + z * place[2];
    N = x * n[0] + y * n[1] + z * n[2];
}

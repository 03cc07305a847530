/* Lifts each cube of a row by a sine of its number, so that the cubes stay rigid. */
#include <ribtide/shader.h>

param float spacing = 0.375f;
param slider(0, 0.5f) float speed = 0.1f; /* radians a frame */
param slider(0, 1) float rigid = 1;       /* 0 drops the floor, which shears the cubes into a ribbon */

displacement box_wave(void)
{
    point p = transform("object", P);

    /* A left face lies exactly on a step of floor(), where rounding would tear it off. Move the step into the gap. */
    float place = p[0] / spacing;
    float cube = floorf(place + 0.1f);

    P += vtransform("object", "current", vector(0, sinf(speed * time + mix(place, cube, rigid) / 4), 0));
    N = calculatenormal(P);
}

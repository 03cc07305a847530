/* For geometry with no Surface: lit from the eye, so that it shows without lights. */
#include <ribtide/shader.h>

param slider(0, 1) float Ka = 0.2f;
param slider(0, 1) float Kd = 0.8f;

surface defaultsurface(void)
{
    float facing = dot(normalize(I), normalize(N));
    Oi = Os;
    Ci = Os * Cs * (Ka + Kd * facing * facing);
}

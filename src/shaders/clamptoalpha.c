/* Keeps colours within their coverage, so that highlights at an object's edge composite cleanly. */
#include <ribtide/shader.h>

imager clamptoalpha(void)
{
    for (int c = 0; c < 3; c++)
        Ci[c] = fminf(fmaxf(Ci[c], 0), alpha);
}

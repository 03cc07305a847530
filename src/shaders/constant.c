/* The surface's own colour, with no lighting. */
#include <ribtide/shader.h>

surface constant(void)
{
    Oi = Os;
    Ci = Os * Cs;
}

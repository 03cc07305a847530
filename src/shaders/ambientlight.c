/* The same light everywhere, from no direction. */
#include <ribtide/light.h>

light ambientlight(void)
{
    Cl = intensity * lightcolor;
}

/* The same light everywhere, from no direction. */
#include "light.h"

light ambientlight(void)
{
    Cl = intensity * lightcolor;
}

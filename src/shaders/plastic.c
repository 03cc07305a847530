/* Plastic of one colour. */
#include <ribtide/plastic.h>

surface plastic(void)
{
    shade_plastic(Cs);
}

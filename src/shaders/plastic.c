/* Plastic of one colour. */
#include "plastic.h"

surface plastic(void)
{
    shade_plastic(Cs);
}

/* Shows the sky that `water` reflects, on any shape behind the scene. The parameters are in <ribtide/sky.h>. */
#include <ribtide/sky.h>

surface sky(void)
{
    Oi = Os;
    Ci = Os * look_at_sky(I, 0);
}

/* Rolling waves, for the surface `water`. The parameters are in <ribtide/wave.h>. */
#include <ribtide/wave.h>

output float height; /* before Km: each of the two waves gives -1 to 1 */
output float wake;   /* how far a crest that has just passed stood above that, fading with its age */
output float unseen; /* the mean square of the slope of the waves too small to see */

displacement wave(void)
{
    normal up = normalize(N);
    Sea sea = sea_at(s, t, P, up);
    vector faded = sea.before - vector(0.2f, 0.45f, 0.75f);
    height = sea.height;
    wake = max(faded[0], faded[1], faded[2], height) - height;
    unseen = sea.unseen;
    P += up * (Km * height);
    N = calculatenormal(P);
}

/* Rolling waves, for the surface `water`. The parameters are in <ribtide/wave.h>. */
#include <ribtide/wave.h>

output float height; /* before Km: each of the two waves gives -1 to 1 */
output float wake;   /* how far a crest that has just passed stood above that, fading with its age */
output float unseen; /* the mean square of the slope of the waves too small to see */
output point calm;   /* where the point lay before */

displacement wave(void)
{
    normal up = normalize(N);
    Sea sea = sea_at(s, t, P, up);
    vector faded = sea.before - vector(0.3f, 0.6f, 0.9f);
    height = sea.height;
    wake = max(faded[0], faded[1], faded[2], height) - height;
    unseen = sea.unseen;
    calm = P;
    P += up * (Km * height);
    N = calculatenormal(P);
}

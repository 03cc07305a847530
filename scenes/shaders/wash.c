/* A film on the water round a buoy, which is clear but for a collar of froth and the buoy's broken reflection. */
#include <ribtide/cells.h>

param float hull = 0.8f; /* the buoy's radius */

surface wash(void)
{
    point place = P;
    displacement("place", &place);
    float out = hypotf(place[0], place[2]) - hull;

    /* Follow the mirrored ray to where it passes the buoy's axis, and see if the hull or the tower is there. */
    normal n = faceforward(normalize(N), I, N);
    vector ray = vtransform("shader", reflect(normalize(I), n));
    float along = -(place[0] * ray[0] + place[2] * ray[2]) / (ray[0] * ray[0] + ray[2] * ray[2] + 1e-6f);
    point past = place + ray * max(along, 0);
    float width = mix(hull, 0.3f, smoothstep(0.7f, 1.5f, past[1])) * (1 - smoothstep(2.4f, 3, past[1]));
    float mirrored =
        0.8f * (1 - smoothstep(-0.2f, 0.1f, hypotf(past[0], past[2]) - width)) * (1 - smoothstep(2, 4, out));

    point p = place * 5.5f + 2 * vector_noise(place * 2, time * 0.03f);
    float amount = expf(-max(out, 0) * 3) * 2 * noise(place * 1.5f, time * 0.04f);
    float froth = min(1.3f * amount, 1) * expf(-from_cell_wall(p) / (0.05f + 0.4f * amount));
    Oi = color(mix(mirrored, 1.0f, froth));
    Ci = mix(mirrored * color(0.008f, 0.007f, 0.011f), 0.7f * ambient(), froth);
}

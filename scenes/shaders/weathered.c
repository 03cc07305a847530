/* Paint that has spent years at sea: rust runs down it, and weed grows at the waterline. */
#include <ribtide/plastic.h>

surface weathered(void)
{
    point place = transform("shader", P);
    displacement("place", &place);
    float streaks = noise(place * point(11, 1.3f, 11)) + 0.5f * noise(place * 14) + 0.5f * noise(place * 2.5f);
    color paint = mix(Cs, color(0.07f, 0.025f, 0.012f), 0.7f * smoothstep(0.9f, 1.25f, streaks));
    paint = mix(color(0.012f, 0.016f, 0.008f), paint, smoothstep(0.05f, 0.4f, place[1] + 0.5f * (1 - streaks)));

    /* More light comes from the sky than from the sea. */
    shade_plastic(paint * (1 + 0.6f * normalize(ntransform("world", N))[1]));
}

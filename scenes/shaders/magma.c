/* Dark rock that glows with the `heat` that the displacement reports. */
#include <ribtide/shader.h>

param slider(0, 4) float glow = 1;

surface magma(void)
{
    float heat = 0;
    displacement("heat", &heat);
    heat = clamp(heat, 0, 1.1f);

    /* As a hot body does, it shows red first, then green, and blue last. */
    color emitted = color(3.2f * powf(heat, 3), 0.62f * powf(heat, 5), 0.05f * powf(heat, 9));
    normal n = normalize(N);
    Ci = glow * emitted + Cs * (ambient() + diffuse(n)) + 0.05f * specular(n, -normalize(I), 0.3f);
    Oi = color(1);
}

/* Glazed tiles with inlaid lines, which show how a surface is stretched. The glaze mirrors a latitude-longitude map. */
#include <ribtide/shader.h>

param slider(1, 12) float tiles = 4;
param color inlay = {0.95f, 0.55f, 0.16f};
param string room = "studio.jpg";
param slider(0, 20) float Kr = 13; /* the map's lamps are really this much brighter than white */

static float on_line(float x)
{
    float from_line = mod(x * tiles + 0.5f, 1) - 0.5f;
    float pixel = max(tiles * (fabsf(Du(x) * du) + fabsf(Dv(x) * dv)), 1e-5f);
    return (clamp(from_line + pixel / 2, -0.02f, 0.02f) - clamp(from_line - pixel / 2, -0.02f, 0.02f)) / pixel;
}

surface enamel(void)
{
    /* No two tiles lie quite level, and the glaze is uneven. */
    vector luck = vector_cellnoise(s * tiles, t * tiles), pool = vector_noise(s * 11, t * 11);
    normal n = normalize(normalize(N) + 0.04f * (luck - 0.5f) + 0.025f * (pool - 0.5f));
    vector view = normalize(I);
    float line = max(on_line(s), on_line(t)), reflected, transmitted;
    fresnel(view, n, 1 / 1.6f, &reflected, &transmitted);

    /* The map has z up, and the world has y. */
    vector r = vtransform("world", reflect(view, n));
    color mirrored = Kr * color_environment(room, vector(r[0], r[2], r[1]), "colorspace", "srgb");
    color glaze = Cs * (0.4f + 1.2f * luck[0]) * (0.8f + 0.4f * pool[0]);
    color lit = ambient() + diffuse(n);
    Ci = mix(transmitted * glaze * lit + reflected * mirrored, inlay * (0.7f * lit + 0.3f * mirrored), line);
    Oi = color(1);
}

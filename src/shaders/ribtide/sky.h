/*
 * A picture of the sky, infinitely far away, for `water` and `sky`. The coordinate system `skyspace` places it:
 *
 *   - a latitude-longitude map has its top row at +z, and its middle column at +x;
 *   - a flat photograph stands at z = 1, from x = -1 to 1 and from y = 0, the horizon, up to y = 1.
 */
#pragma once

#include <ribtide/shader.h>

param string skyname = "";
param slider(0, 1) float photograph = 0; /* 1 if the picture is a flat photograph */
param string skyspace = "world";
param string colorspace = "linear"; /* "srgb" decodes the picture */
param color skycolor = {1, 1, 1};   /* multiplies the picture, or stands for it */

/* Mirror images of the photograph go on to each side and behind, and its top and bottom rows go on above and below. */
static color look_at_photograph(vector toward, float blur)
{
    float size[2] = {1, 1};
    textureinfo(skyname, "resolution", size);
    float ahead = max(fabsf(toward[2]), fabsf(toward[1]), fabsf(toward[0]) / 3);
    float across = 1 - fabsf(mod((toward[0] / ahead + 1) / 2, 2) - 1);
    float down = 1 - toward[1] / ahead;

    /* A plain image wraps round, so the filter must keep clear of its edges. */
    float width = min(blur / 2, 0.25f);
    float margin_s = width + 1 / size[0], margin_t = width + 1 / size[1];
    return color_texture(skyname, clamp(across, margin_s, 1 - margin_s), clamp(down, margin_t, 1 - margin_t), "blur",
                         width, "colorspace", colorspace);
}

/* `blur` is an angle, in radians. */
static color look_at_sky(vector direction, float blur)
{
    if (strcmp(skyname, "") == 0)
        return skycolor;
    vector toward = vtransform(skyspace, direction);
    if (photograph != 0)
        return skycolor * look_at_photograph(toward, blur);
    return skycolor * color_environment(skyname, toward, "blur", blur / (2 * PI), "colorspace", colorspace);
}

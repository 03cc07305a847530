/* Colour spaces. XYZ has the primaries and white of ITU-R BT.709. */

const float ncomps = 3;

static float hue_of(color c, float top, float range)
{
    float sixths = top == c[0]   ? (c[1] - c[2]) / range
                   : top == c[1] ? 2 + (c[2] - c[0]) / range
                                 : 4 + (c[0] - c[1]) / range;
    return range > 0 ? mod(sixths / 6, 1) : 0;
}

static color pure_hue(float hue)
{
    return clamp(abs(mod(hue * 6 + color(0, 4, 2), 6) - 3) - 1, 0, 1);
}

static color weigh(color c, color first, color second, color third)
{
    return color(dot(c, first), dot(c, second), dot(c, third));
}

static color warn_of_space(color c)
{
    warn("this colour space is not rgb, hsv, hsl, xyz, xyY or yiq, so it is taken as rgb");
    return c;
}

static color from_rgb(string space, color c)
{
    float top = max(c[0], c[1], c[2]);
    float bottom = min(c[0], c[1], c[2]);
    float range = top - bottom;
    color xyz = weigh(c, color(0.412453f, 0.357580f, 0.180423f), color(0.212671f, 0.715160f, 0.072169f),
                      color(0.019334f, 0.119193f, 0.950227f));
    float total = xyz[0] + xyz[1] + xyz[2];
    return space == "rgb" || space == "RGB"   ? c
           : space == "hsv" || space == "HSV" ? color(hue_of(c, top, range), top > 0 ? range / top : 0, top)
           : space == "hsl" || space == "HSL"
               ? color(hue_of(c, top, range), range > 0 ? range / (1 - abs(top + bottom - 1)) : 0, (top + bottom) / 2)
           : space == "xyz" || space == "XYZ" ? xyz
           : space == "xyY"                   ? (total != 0 ? color(xyz[0] / total, xyz[1] / total, xyz[1]) : color(0))
           : space == "yiq" || space == "YIQ"
               ? weigh(c, color(0.299f, 0.587f, 0.114f), color(0.595716f, -0.274453f, -0.321263f),
                       color(0.211456f, -0.522591f, 0.311135f))
               : warn_of_space(c);
}

static color xyz_to_rgb(color c)
{
    return weigh(c, color(3.240479f, -1.537150f, -0.498535f), color(-0.969256f, 1.875992f, 0.041556f),
                 color(0.055648f, -0.204043f, 1.057311f));
}

color in_space(string space, color c)
{
    return space == "rgb" || space == "RGB"   ? c
           : space == "hsv" || space == "HSV" ? c[2] * mix(1, pure_hue(c[0]), c[1])
           : space == "hsl" || space == "HSL" ? c[2] + (pure_hue(c[0]) - 0.5f) * (c[1] * (1 - abs(2 * c[2] - 1)))
           : space == "xyz" || space == "XYZ" ? xyz_to_rgb(c)
           : space == "xyY" ? xyz_to_rgb(color(c[0], c[1], 1 - c[0] - c[1]) * (c[1] != 0 ? c[2] / c[1] : 0))
           : space == "yiq" || space == "YIQ" ? weigh(c, color(1, 0.956296f, 0.621024f),
                                                      color(1, -0.272122f, -0.647381f), color(1, -1.106989f, 1.704615f))
                                              : warn_of_space(c);
}

color ctransform(string to, color c)
{
    return from_rgb(to, c);
}

color ctransform(string from, string to, color c)
{
    return from_rgb(to, in_space(from, c));
}

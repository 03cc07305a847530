#include "geometry/knots.h"
#include "geometry/trim.h"

/* Exporters write "Pw" whatever the weights, and a plain surface is quicker to evaluate. */
static float *drop_unit_weights(Positions *positions)
{
    if (positions->width != 4)
        return NULL;
    for (size_t i = 0; i < (size_t)positions->count; i++)
        if (positions->floats[4 * i + 3] != 1)
            return NULL;
    float *plain = g_new(float, 3 * (size_t)positions->count);
    for (size_t i = 0; i < 3 * (size_t)positions->count; i++)
        plain[i] = positions->floats[i + i / 3];
    *positions = (Positions){plain, 3, positions->count};
    return plain;
}

const Shape *nurbs_new(const ShapeInput *input, NurbsAxis u, NurbsAxis v, const Trim *trim, bool keep_outside)
{
    const char *request = "NuPatch";
    Spline spline = {.trim = trim && trim->leaf_count ? trim : NULL, .keep_outside = keep_outside};
    if (!knots_check(input, request, "u", u) || !knots_check(input, request, "v", v) ||
        !input_find_positions(input, request, false, &spline.positions) ||
        !input_check_position_count(input, request, spline.positions, (int64_t)u.count * v.count))
        return NULL;
    g_autofree G_GNUC_UNUSED float *plain = drop_unit_weights(&spline.positions);
    spline.u = knots_make_spans(input, u);
    spline.v = knots_make_spans(input, v);
    return spline_new(input, request, spline);
}

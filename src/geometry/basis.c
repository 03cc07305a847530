#include "geometry/basis.h"

#include "geometry/input.h"

static const struct {
    const char *name;
    float divisor, rows[4][4];
} named_bases[] = {
    {"bezier", 1, {{-1, 3, -3, 1}, {3, -6, 3, 0}, {-3, 3, 0, 0}, {1, 0, 0, 0}}},
    {"b-spline", 6, {{-1, 3, -3, 1}, {3, -6, 3, 0}, {-3, 0, 3, 0}, {1, 4, 1, 0}}},
    {"catmull-rom", 2, {{-1, 3, -3, 1}, {2, -5, 4, -1}, {-1, 0, 1, 0}, {0, 2, 0, 0}}},
    {"hermite", 1, {{2, 1, -2, 1}, {-3, -2, 3, -1}, {0, 1, 0, 0}, {1, 0, 0, 0}}},
    {"power", 1, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}},
};

bool basis_matrix_named(const char *name, Matrix *matrix)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_bases); i++) {
        if (!g_str_equal(name, named_bases[i].name))
            continue;
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 4; column++)
                matrix->m[row][column] = named_bases[i].rows[row][column] / named_bases[i].divisor;
        return true;
    }
    return false;
}

int basis_count_segments(const ShapeInput *input, const char *request, const char *what, PatchAxis axis)
{
    int step = axis.basis ? axis.basis->step : 1, order = axis.basis ? 4 : 2;
    int least = axis.periodic ? MAX(step, 2) : order;
    if (step < 1)
        return REFUSE(input, "%s: the step of the basis is %d, but must be at least 1", request, step);
    if (axis.count < least)
        return REFUSE(input, "%s: %s is %d, but must be at least %d", request, what, axis.count, least);
    int stepped = axis.periodic ? axis.count : axis.count - order;
    if (stepped % step != 0)
        return REFUSE(input, "%s: %s is %d, but with a basis of step %d it must be %sa multiple of %d", request, what,
                      axis.count, step, axis.periodic ? "" : "4 plus ", step);
    return stepped / step + !axis.periodic;
}

/* Spans meet to the last bit only if one's end has the very weights of the next one's start, rounding aside. */
static float tidy_weight(double weight)
{
    double thirty_sixths = round(weight * 36);
    return (float)(fabs(weight * 36 - thirty_sixths) < 1e-4 ? thirty_sixths / 36 : weight);
}

bool basis_keep_conversion(const ShapeInput *input, const char *request, const Basis *basis, const float **to_bezier)
{
    static const double from_powers[4][4] = {{0, 0, 0, 1}, {0, 0, 1. / 3, 1}, {0, 1. / 3, 2. / 3, 1}, {1, 1, 1, 1}};
    *to_bezier = NULL;
    if (!basis)
        return true;
    float matrix[16];
    bool is_identity = true;
    for (int i = 0; i < 16; i++) {
        double weight = 0;
        for (int power = 0; power < 4; power++)
            weight += from_powers[i / 4][power] * basis->matrix.m[power][i % 4];
        matrix[i] = tidy_weight(weight);
        is_identity = is_identity && matrix[i] == (float)(i / 4 == i % 4);
    }
    if (!is_identity)
        *to_bezier = input_share(input, matrix, sizeof matrix);
    return input_check_finite(input, request, "the basis", (FloatList){matrix, 16});
}

#include "base/matrix.h"

Matrix matrix_identity(void)
{
    return matrix_scaling((Vec3){1, 1, 1});
}

Matrix matrix_translation(Vec3 offset)
{
    return (Matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {offset.x, offset.y, offset.z, 1}}};
}

Matrix matrix_scaling(Vec3 factors)
{
    return (Matrix){{{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}, {0, 0, 0, 1}}};
}

Matrix matrix_rotation(float degrees, Vec3 axis)
{
    double length = sqrt((double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z);
    if (length == 0)
        return matrix_identity();
    double a[3] = {axis.x / length, axis.y / length, axis.z / length};
    double radians = degrees * (M_PI / 180), sine = sin(radians), cosine = cos(radians);
    if (fmodf(degrees, 90) == 0) { /* Quarter turns are exact, so that faces placed by them meet. */
        sine = round(sine);
        cosine = round(cosine);
    }
    double cross[3][3] = {{0, a[2], -a[1]}, {-a[2], 0, a[0]}, {a[1], -a[0], 0}};
    Matrix result = matrix_identity();
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            result.m[i][j] = (float)(a[i] * a[j] * (1 - cosine) + (i == j ? cosine : cross[i][j] * sine));
    return result;
}

Matrix matrix_multiply(const Matrix *first, const Matrix *then)
{
    Matrix result;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            double sum = 0;
            for (int k = 0; k < 4; k++)
                sum += (double)first->m[i][k] * then->m[k][j];
            result.m[i][j] = (float)sum;
        }
    return result;
}

static double cofactor(const Matrix *matrix, int row, int column)
{
    static const int others[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    const float *a = matrix->m[others[row][0]], *b = matrix->m[others[row][1]], *c = matrix->m[others[row][2]];
    int i = others[column][0], j = others[column][1], k = others[column][2];
    double minor = a[i] * ((double)b[j] * c[k] - (double)b[k] * c[j]) -
                   a[j] * ((double)b[i] * c[k] - (double)b[k] * c[i]) +
                   a[k] * ((double)b[i] * c[j] - (double)b[j] * c[i]);
    return (row + column) % 2 ? -minor : minor;
}

bool matrix_invert(const Matrix *matrix, Matrix *inverse)
{
    /* Expanding along the last column keeps the inverse of an affine matrix exactly affine. */
    double determinant = 0;
    for (int i = 0; i < 4; i++)
        determinant += matrix->m[i][3] * cofactor(matrix, i, 3);
    Matrix result;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            result.m[j][i] = (float)(cofactor(matrix, i, j) / determinant);
            if (!isfinite(result.m[j][i]))
                return false;
        }
    *inverse = result;
    return true;
}

double matrix_determinant3(const Matrix *matrix)
{
    return cofactor(matrix, 3, 3);
}

float matrix_largest_stretch(const Matrix *matrix)
{
    /* Gershgorin's bound on the largest eigenvalue of M times its transpose. */
    const float(*m)[4] = matrix->m;
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += fabs((double)m[i][0] * m[j][0] + (double)m[i][1] * m[j][1] + (double)m[i][2] * m[j][2]);
        largest = fmax(largest, sum);
    }
    return (float)sqrt(largest);
}

bool matrix_is_affine(const Matrix *matrix)
{
    const float(*m)[4] = matrix->m;
    return m[0][3] == 0 && m[1][3] == 0 && m[2][3] == 0 && m[3][3] == 1;
}

bool matrix_is_projective(const Matrix *matrix)
{
    return !matrix_is_affine(matrix) && isfinite(matrix->m[0][3] + matrix->m[1][3] + matrix->m[2][3] + matrix->m[3][3]);
}

bool matrix_equal(const Matrix *a, const Matrix *b)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (a->m[i][j] != b->m[i][j])
                return false;
    return true;
}

Box matrix_transform_box(const Matrix *matrix, Box box)
{
    Box result = box_empty();
    if (box_is_empty(box))
        return result;
    for (int i = 0; i < 8; i++) {
        Vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z};
        result = box_include(result, matrix_transform_point(matrix, corner));
    }
    return result;
}

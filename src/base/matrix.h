/* 4x4 matrices in RenderMan's convention: points are rows, and a * b applies a first. */
#pragma once

#include "base/vector.h"

typedef struct Matrix {
    float m[4][4];
} Matrix;

Matrix matrix_identity(void);
Matrix matrix_translation(Vec3 offset);
Matrix matrix_scaling(Vec3 factors);
Matrix matrix_rotation(float degrees, Vec3 axis);
Matrix matrix_multiply(const Matrix *first, const Matrix *then);

/* Returns false, and leaves `inverse` alone, if the matrix is singular. */
bool matrix_invert(const Matrix *matrix, Matrix *inverse);

/* Of the upper 3x3 part: negative if the matrix mirrors. */
double matrix_determinant3(const Matrix *matrix);

/* No direction grows by more than this factor. Exact for a rotation with a uniform scale. */
float matrix_largest_stretch(const Matrix *matrix);

bool matrix_is_affine(const Matrix *matrix);
bool matrix_is_projective(const Matrix *matrix); /* and has not merely overflowed */
bool matrix_equal(const Matrix *a, const Matrix *b);
Box matrix_transform_box(const Matrix *matrix, Box box);

static inline Vec3 matrix_transform_vector(const Matrix *matrix, Vec3 v)
{
    const float(*m)[4] = matrix->m;
    return (Vec3){v.x * m[0][0] + v.y * m[1][0] + v.z * m[2][0], v.x * m[0][1] + v.y * m[1][1] + v.z * m[2][1],
                  v.x * m[0][2] + v.y * m[1][2] + v.z * m[2][2]};
}

static inline Vec3 matrix_transform_point(const Matrix *matrix, Vec3 p)
{
    const float(*m)[4] = matrix->m;
    Vec3 moved = vec3_add(matrix_transform_vector(matrix, p), (Vec3){m[3][0], m[3][1], m[3][2]});
    float w = p.x * m[0][3] + p.y * m[1][3] + p.z * m[2][3] + m[3][3];
    return w == 1 ? moved : vec3_scale(moved, 1 / w);
}

/* Takes the inverse of the matrix that transforms the points. */
static inline Vec3 matrix_transform_normal(const Matrix *inverse, Vec3 n)
{
    const float(*m)[4] = inverse->m;
    return (Vec3){n.x * m[0][0] + n.y * m[0][1] + n.z * m[0][2], n.x * m[1][0] + n.y * m[1][1] + n.z * m[1][2],
                  n.x * m[2][0] + n.y * m[2][1] + n.z * m[2][2]};
}

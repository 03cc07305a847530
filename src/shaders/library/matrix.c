/* Matrices. Points are rows, so a * b applies a first. */

float comp(matrix m, int row, int column)
{
    return m[clamp(row, 0, 3) * 4 + clamp(column, 0, 3)];
}

void setcomp(matrix *m, int row, int column, float value)
{
    (*m)[clamp(row, 0, 3) * 4 + clamp(column, 0, 3)] = value;
}

/* The determinant of what is left without this row and column, with its sign. */
static float cofactor(matrix m, int row, int column)
{
    int a = 4 * (row == 0), b = 4 * (1 + (row <= 1)), c = 4 * (2 + (row <= 2));
    int x = column == 0, y = 1 + (column <= 1), z = 2 + (column <= 2);
    float minor = dot(vector(m[a + x], m[a + y], m[a + z]),
                      cross(vector(m[b + x], m[b + y], m[b + z]), vector(m[c + x], m[c + y], m[c + z])));
    return (row + column) % 2 ? -minor : minor;
}

float determinant(matrix m)
{
    return m[0] * cofactor(m, 0, 0) + m[1] * cofactor(m, 0, 1) + m[2] * cofactor(m, 0, 2) + m[3] * cofactor(m, 0, 3);
}

/* Zero if there is none. */
matrix inverse(matrix m)
{
    float whole = determinant(m);
    float scale = whole != 0 ? 1 / whole : 0;
#define ROW(i) \
    cofactor(m, 0, i) * scale, cofactor(m, 1, i) * scale, cofactor(m, 2, i) * scale, cofactor(m, 3, i) * scale
    return matrix(ROW(0), ROW(1), ROW(2), ROW(3));
#undef ROW
}

static matrix affine(vector x, vector y, vector z, vector offset)
{
    return matrix(x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, offset[0], offset[1], offset[2], 1);
}

/* Like the requests of the same names, these apply before m. */
matrix translate(matrix m, vector offset)
{
    return affine(vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1), offset) * m;
}

matrix scale(matrix m, vector factors)
{
    return affine(vector(factors[0], 0, 0), vector(0, factors[1], 0), vector(0, 0, factors[2]), 0) * m;
}

matrix rotate(matrix m, float angle, vector axis)
{
    return affine(rotate(point(1, 0, 0), angle, 0, axis), rotate(point(0, 1, 0), angle, 0, axis),
                  rotate(point(0, 0, 1), angle, 0, axis), 0) *
           m;
}

matrix in_space(string space, matrix m)
{
    return space_to_space("current", space) * m;
}

/* Makes shapes from short descriptions, and probes them. */
#pragma once

#include "geometry/primitives.h"

#define LIST_OF(List, type, ...) ((List){(const type[]){__VA_ARGS__}, G_N_ELEMENTS(((const type[]){__VA_ARGS__}))})
#define INTS(...) LIST_OF(IntList, int, __VA_ARGS__)
#define FLOATS(...) LIST_OF(FloatList, float, __VA_ARGS__)

typedef struct Workshop {
    ShapeInput input;
    NamedValue values[8];
    GString *messages;
} Workshop;

/* Runs the test once for each instruction set, in a process of its own. */
typedef void ShapeTest(Workshop *shop);
void add_shape_test(const char *name, ShapeTest *test);

void add_quadric_tests(void);
void add_polygon_tests(void);
void add_spline_tests(void);
void add_strand_tests(void);
void add_subdivision_tests(void);

/* Starts a parameter list with "P", "Pw" or "Pz", or with nothing if `name` is NULL. */
const ShapeInput *with_positions(Workshop *shop, const char *name, FloatList floats);
const ShapeInput *and_variable(Workshop *shop, StorageClass storage, int width, const char *name, FloatList floats);

/* Starts one with "P", and a vertex variable "copy" of the same values, which check_properties compares with it. */
const ShapeInput *with_points(Workshop *shop, FloatList floats);

FloatList random_floats(Workshop *shop, int count, float low, float high);
Basis named_basis(const char *name, int step);
void assert_refused(Workshop *shop, const void *result, const char *part_of_message);

typedef struct Spot {
    Vec3 P, dPdu, dPdv, Ng;
} Spot;

Spot spot_placed(const Shape *shape, const Placement *placement, int face, float u, float v);
Spot spot_at(const Shape *shape, int face, float u, float v);

/* The variable's first three components, or fewer and then zeros. */
Vec3 variable_at(const Shape *shape, const char *name, int face, float u, float v);

/* The u and v that shaders see, in x and y. */
Vec3 parameters_at(const Shape *shape, int face, float u, float v);

#define assert_near(a, b, tolerance) g_assert_cmpfloat(vec3_length(vec3_sub(a, b)), <=, tolerance)
#define XYZ(x, y, z) ((Vec3){x, y, z})

/* At random: bounds hold their points and close in, derivatives match differences, and points are independent. */
void check_properties(const Shape *shape);

/* Asserts that each edge that has a neighbour has exactly one, and returns how many have none. */
typedef struct EdgeTolerance {
    float position, normal; /* 0 asks for equal bits; 2 lets normals differ freely */
} EdgeTolerance;
int count_open_edges(const Shape *shape, EdgeTolerance tolerance);

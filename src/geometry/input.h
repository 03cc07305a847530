/* What all constructors do with their input: check it, and keep a compact copy. */
#pragma once

#include "geometry/primitives.h"

#include <stdint.h>

/* Reports an error at the primitive, and is false. */
#define REFUSE(input, ...) (report_error((input)->diagnostics, (input)->where, __VA_ARGS__), false)

/* How many elements each storage class has. */
typedef struct ElementCounts {
    int64_t uniform, varying, vertex, facevarying, facevertex;
    int spare_vertices;      /* that end a mesh's "P" unused, and that other variables may have too */
    bool vertex_for_varying; /* a varying variable with a value for each vertex is taken as meant so */
} ElementCounts;

/* For primitives whose faces share no values, the face classes are the plain ones. */
static inline ElementCounts element_counts(int64_t uniform, int64_t varying, int64_t vertex)
{
    return (ElementCounts){
        .uniform = uniform, .varying = varying, .vertex = vertex, .facevarying = varying, .facevertex = vertex};
}

static inline bool follows_vertices(const NamedValue *variable)
{
    return variable->storage == STORAGE_VERTEX || variable->storage == STORAGE_FACEVERTEX;
}

static inline bool follows_face_corners(const NamedValue *variable)
{
    return variable->storage == STORAGE_FACEVARYING || variable->storage == STORAGE_FACEVERTEX;
}

typedef struct Positions {
    const float *floats;
    int width; /* 3 for "P", 4 for "Pw", 1 for "Pz" */
    int count;
} Positions;

/* `request` names the primitive in messages. The positions still point into the input. */
bool input_find_positions(const ShapeInput *input, const char *request, bool allow_heights, Positions *positions);
bool input_check_position_count(const ShapeInput *input, const char *request, Positions positions, int64_t count);
bool input_check_finite(const ShapeInput *input, const char *request, const char *what, FloatList list);

/* Copies the positions as plain points, dividing by any weights, and bounds them. NULL after an error. */
const Vec3 *input_keep_points(const ShapeInput *input, const char *request, Positions positions, Box *bound);
Positions input_keep_positions(const ShapeInput *input, Positions positions);

/* Checks all values but the positions, and gives them to the shape. */
bool input_keep_variables(const ShapeInput *input, const char *request, ElementCounts counts, Shape *shape);

/* Checks that each size is at least `least`, and adds them up. */
bool input_sum_sizes(const ShapeInput *input, const char *request, const char *what, IntList sizes, int least,
                     int *sum);

/* Checks a mesh's loops against its positions, and gives its counts for one uniform value a loop. */
bool input_check_mesh(const ShapeInput *input, const char *request, IntList sizes, IntList indices, Positions positions,
                      ElementCounts *counts);

/* A copy in the input's arena, which may be shared with a recent primitive that had the same bytes. */
const void *input_share(const ShapeInput *input, const void *data, size_t size);

/* The shape's numeric variable of this name and width, or NULL. */
const NamedValue *shape_find_variable(const Shape *shape, const char *name, int width);

/* The union of the faces' own bounds, in object space. */
Box shape_bound_faces(const Shape *shape);

/* "width" or else "constantwidth", for curves and points. NULL means a width of 1. */
const NamedValue *shape_find_width(const Shape *shape);

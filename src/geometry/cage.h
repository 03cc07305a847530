/*
 * The topology of a subdivision mesh, which equal meshes share. A corner is a place in the list of indices.
 * Nothing is refined until a face is first asked for, and then only if no face with the same surroundings has been.
 */
#pragma once

#include "geometry/limit.h"
#include "geometry/primitives.h"

#define INFINITELY_SHARP 10.0f

typedef enum BoundaryRule { BOUNDARY_LEFT_OUT, BOUNDARY_SHARP_CORNERS, BOUNDARY_ROUND_CORNERS } BoundaryRule;

/* A crease between two vertices, or a corner if they are the same. */
typedef struct SharpEdge {
    int start, end;
    float sharpness;
} SharpEdge;

/* With all indices in range. */
typedef struct CageDescription {
    bool loop;
    BoundaryRule boundary;
    int vertex_count;
    IntList sizes, indices, holes;
    const SharpEdge *sharp_edges;
    int sharp_edge_count;
} CageDescription;

typedef struct FaceLimit {
    const LimitSurface *surface;
    int vertices[]; /* of the mesh, for each of the surface's */
} FaceLimit;

typedef struct CageLibrary CageLibrary;

typedef struct Cage {
    bool loop, sharp_corners;
    bool quartered; /* some face is not a quadrilateral, so the shape has a face for each corner of each */
    int face_count, vertex_count;
    const int *face_starts; /* each face's first corner, and the end of the last */
    const int *indices, *face_of_corner;
    const int *fan_starts, *fans; /* the corners at each vertex, in order around it */
    const float *edge_sharpness;  /* of the edge that leaves each corner; NULL if there are no creases or corners */
    const float *vertex_sharpness;

    const int *shown; /* a corner for each of the shape's faces; holes have none */
    int shown_count;

    _Atomic(const FaceLimit *) *limits; /* for each corner, once it is known */
    CageLibrary *library;
} Cage;

/* The work for a face grows with the square of its size, and of the valence of its vertices. */
enum { MOST_VALENCE = 1000 };

/* NULL after an error. */
const Cage *cage_new(const ShapeInput *input, const CageDescription *description);

/* The same faces, parted wherever the variable has two values at a vertex. Its vertices are the variable's elements. */
const Cage *cage_cut_along_seams(const ShapeInput *input, const Cage *cage, BoundaryRule boundary, IntList sizes,
                                 const NamedValue *variable);

static inline int cage_face_size(const Cage *cage, int face)
{
    return cage->face_starts[face + 1] - cage->face_starts[face];
}

static inline int cage_next_corner(const Cage *cage, int corner)
{
    int face = cage->face_of_corner[corner];
    return corner + 1 < cage->face_starts[face + 1] ? corner + 1 : cage->face_starts[face];
}

static inline int cage_previous_corner(const Cage *cage, int corner)
{
    int face = cage->face_of_corner[corner];
    return (corner > cage->face_starts[face] ? corner : cage->face_starts[face + 1]) - 1;
}

/* The limit surface of the corner's face, with u and v starting from that corner. Any thread may ask. */
const FaceLimit *cage_limit(const Cage *cage, int corner);

struct CageLibrary {
    GHashTable *cages; /* by their descriptions; used only while shapes are made */

    GMutex lock;
    Arena *arena;         /* of what faces have asked for */
    GHashTable *surfaces; /* by their neighbourhoods */
};

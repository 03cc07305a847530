/* Polygons of every kind become a mesh of quadrilaterals. A triangle is one whose edge at v = 1 has collapsed. */
#pragma once

#include "base/isa.h"
#include "geometry/shape.h"

/* A corner is a place in the scene's list of indices, and so also the number of a facevarying element. */
typedef struct PolygonPiece {
    int corners[4]; /* in the order of geometry/bilinear.h */
    int polygon;
} PolygonPiece;

typedef struct PolygonMesh {
    Shape shape;
    const Vec3 *points;
    const int *indices;         /* the vertex at each corner */
    const PolygonPiece *pieces; /* NULL if the faces are the scene's own polygons, all with `sides` sides */
    int sides, corner_count, polygon_count;
} PolygonMesh;

SIMD_DECLARE(const ShapeMethods, polygon_methods);

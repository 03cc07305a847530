#include "geometry/polygon.h"

#include "geometry/bilinear.h"
#include "geometry/input.h"

SIMD_INLINE PolygonPiece piece_of(const PolygonMesh *mesh, int face)
{
    if (mesh->pieces)
        return mesh->pieces[face];
    int first = face * mesh->sides;
    return (PolygonPiece){{first, first + 1, first + mesh->sides - 1, first + 2}, face};
}

SIMD_INLINE void gather_corners(const Shape *shape, int face, float4 corners[4])
{
    const PolygonMesh *mesh = (const PolygonMesh *)shape;
    PolygonPiece piece = piece_of(mesh, face);
    UNROLLED
    for (int i = 0; i < 4; i++)
        corners[i] = f4_point(mesh->points[mesh->indices[piece.corners[i]]]);
}

static Box bound(const Shape *shape, const Placement *placement, int face, UvRect rect)
{
    float4 corners[4];
    gather_corners(shape, face, corners);
    return bilinear_bound(corners, &placement->to_camera, rect);
}

static void evaluate(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes)
{
    float4 corners[4];
    gather_corners(shape, points->face, corners);
    bilinear_evaluate(corners, &placement->to_camera, points, planes);
}

static void interpolate(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes)
{
    if (interpolate_flat(shape, variable, points, planes))
        return;
    const PolygonMesh *mesh = (const PolygonMesh *)shape;
    PolygonPiece piece = piece_of(mesh, points->face);
    if (!follows_face_corners(variable))
        for (int i = 0; i < 4; i++)
            piece.corners[i] = mesh->indices[piece.corners[i]];
    bilinear_interpolate(variable, piece.corners, NULL, points, planes);
}

static int uniform_index(const Shape *shape, int face)
{
    return piece_of((const PolygonMesh *)shape, face).polygon;
}

const ShapeMethods SIMD_NAME(polygon_methods) = {
    .bound = bound,
    .evaluate = evaluate,
    .interpolate = interpolate,
    .uniform_index = uniform_index,
};

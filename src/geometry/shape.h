/*
 * Every primitive is an immutable shape in object space, made of faces. A face maps the unit square of (u, v) to a
 * surface. The renderer splits that square itself, so a shape only has to bound a rectangle and evaluate points.
 *
 * What keeps surfaces closed: faces meet whole edge to whole edge, and both sides run along the edge at the same
 * speed, in either direction. An edge may collapse to a point, as at a pole or in a triangle.
 */
#pragma once

#include "base/matrix.h"
#include "base/value.h"

typedef struct Shape Shape;

typedef struct UvRect {
    float u_min, u_max, v_min, v_max;
} UvRect;

/* Where a shape stands. Curves and points turn to face the camera, so evaluation ends in camera space. */
typedef struct Placement {
    Matrix to_camera, from_camera;
    bool perspective;
} Placement;

/*
 * Points on one face. The arrays need no alignment. Each has room for `count` rounded up to whole vectors, which a
 * shape may read and write; u and v are within [0, 1] there too. A point's result depends on its own u and v alone.
 */
typedef struct FacePoints {
    int face, count;
    const float *u, *v;
    int stride; /* between the planes of a result: x, y and z, or a variable's components */
} FacePoints;

/* In camera space. All but P may be NULL. */
typedef struct SurfacePlanes {
    float *P;
    float *dPdu, *dPdv; /* by the face's own u and v */
    float *Ng;          /* along dPdu x dPdv in camera space, and of length 1 even at a pole */
} SurfacePlanes;

typedef struct ShapeMethods {
    /* A camera-space box that holds this part of the face, and closes in on it as the rectangle shrinks. */
    Box (*bound)(const Shape *shape, const Placement *placement, int face, UvRect rect);

    void (*evaluate)(const Shape *shape, const Placement *placement, const FacePoints *points,
                     const SurfacePlanes *planes);

    /* One of the shape's numeric variables, of any storage class, in object space: a plane for each component. */
    void (*interpolate)(const Shape *shape, const NamedValue *variable, const FacePoints *points, float *planes);

    /* Which element of a uniform variable belongs to the face. NULL means the face's own number. */
    int (*uniform_index)(const Shape *shape, int face);

    /* The u and v that shaders see over the face. NULL means the unit square. */
    UvRect (*parameter_range)(const Shape *shape, int face);

    /*
     * Distance to the nearest trim curve, in any unit: negative where the surface is cut away. It is exact as far as
     * one `step` of a lattice reaches in u and v, and level beyond. NULL if untrimmed.
     */
    void (*trim_distance)(const Shape *shape, const FacePoints *points, const float step[2], float *distances);
} ShapeMethods;

typedef enum FaceForm {
    FACE_CURVED,
    FACE_BILINEAR, /* straight along u and along v */
    FACE_RIBBON,   /* a curve: narrow and straight along u, and joined to other faces only at its ends */
    FACE_SPECK,    /* a point: joined to nothing */
} FaceForm;

struct Shape {
    const ShapeMethods *methods;
    FaceForm form;
    int face_count;
    Box bound; /* of all faces, in object space */

    /* All that the scene gave but the positions. */
    const NamedValue *variables;
    int variable_count;

    /* Without "s", "t" or "st", shaders see object-space x and y, and not u and v through TextureCoordinates. */
    bool st_from_position;

    /* Curves without normals, and points: Ng is toward the eye, whatever the orientation. */
    bool faces_camera;
};

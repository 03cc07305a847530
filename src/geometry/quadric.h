/* Every quadric is a profile swept about the z axis, and is cut into faces of at most a quarter turn each way. */
#pragma once

#include "base/isa.h"
#include "geometry/shape.h"

typedef enum ProfileKind { PROFILE_LINE, PROFILE_ARC, PROFILE_PARABOLA } ProfileKind;

/* Angles are in turns, so that right angles are exact. */
typedef struct Quadric {
    Shape shape;
    int u_faces, v_faces;
    float sweep;
    ProfileKind kind;
    union {
        struct {
            Vec3 start, end;
        } line;
        struct {
            float centre, radius, start, end; /* the centre is on the x axis */
        } arc;
        struct {
            float radius, z_start, z_end; /* the radius at z_end */
        } parabola;
    };
    float heading[2]; /* stands in for the profile's x and y where it touches the axis */
} Quadric;

SIMD_DECLARE(const ShapeMethods, quadric_methods);

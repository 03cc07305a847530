/*
 * The surface between four corners, which stand at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1). Points on an edge
 * depend on its two ends alone, to the last bit and in either direction. For *.simd.c files.
 */
#pragma once

#include "geometry/kernel.h"

#define bilinear_bound SIMD_NAME(bilinear_bound)
#define bilinear_evaluate SIMD_NAME(bilinear_evaluate)
#define bilinear_blend SIMD_NAME(bilinear_blend)
#define bilinear_interpolate SIMD_NAME(bilinear_interpolate)

Box bilinear_bound(const float4 corners[4], const Matrix *to_camera, UvRect rect);
void bilinear_evaluate(const float4 corners[4], const Matrix *to_camera, const FacePoints *points,
                       const SurfacePlanes *planes);

/* One plane from four numbers. */
void bilinear_blend(float4 corners, const FacePoints *points, float *plane);

/* A variable, for a face that covers `part` of the square between four of its elements. NULL is the whole square. */
void bilinear_interpolate(const NamedValue *variable, const int elements[4], const UvRect *part,
                          const FacePoints *points, float *planes);

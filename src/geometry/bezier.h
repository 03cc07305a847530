/* Bezier patches of any order, which patches, NURBS and subdivision surfaces all reduce to. For *.simd.c files. */
#pragma once

#include "geometry/kernel.h"
#include "geometry/spline.h"

#define bezier_bound SIMD_NAME(bezier_bound)
#define bezier_evaluate SIMD_NAME(bezier_evaluate)
#define bezier_interpolate SIMD_NAME(bezier_interpolate)

/*
 * A Gregory patch has two choices for the inner point at each corner, and blends them by nearness to the two edges.
 * Here its net holds the choice for the edge that leaves the corner, anticlockwise, and is followed by one offset
 * for each corner that leads to the other choice. A triangle covers the half of the square where u + v <= 1.
 */
typedef enum BezierKind { BEZIER_PLAIN, BEZIER_RATIONAL, BEZIER_GREGORY_QUAD, BEZIER_GREGORY_TRIANGLE } BezierKind;

typedef struct BezierPatch {
    BezierKind kind;
    int u_order, v_order;
    const float4 *net; /* rows along u; unless it is rational, positions have weight 1 and offsets weight 0 */
} BezierPatch;

/* Infinite if the weights reach zero. */
Box bezier_bound(const BezierPatch *patch, const Matrix *to_camera, UvRect rect);

void bezier_evaluate(const BezierPatch *patch, const Matrix *to_camera, const FacePoints *points,
                     const SurfacePlanes *planes);

/* The net's first `width` components, as they are. */
void bezier_interpolate(const BezierPatch *patch, int width, const FacePoints *points, float *planes);

/* Replaces a curve's control points, `step` apart, with those of its part from `low` to `high`. */
SIMD_INLINE void bezier_restrict(float4 *curve, ptrdiff_t step, int order, float low, float high)
{
    if (high < 1) {
        UNROLLED
        for (int level = 1; level < order; level++) {
            UNROLLED
            for (int i = order - 1; i >= level; i--)
                curve[i * step] = f4_mix(curve[(i - 1) * step], curve[i * step], high);
        }
    }
    if (low > 0) {
        float t = low / high;
        UNROLLED
        for (int level = 1; level < order; level++) {
            UNROLLED
            for (int i = 0; i < order - level; i++)
                curve[i * step] = f4_mix(curve[i * step], curve[(i + 1) * step], t);
        }
    }
}

/* Turns the control points of a span into Bezier points, in place. `matrix` has a row for each result. */
SIMD_INLINE void bezier_convert(float4 *curve, ptrdiff_t step, int order, const float *matrix)
{
    float4 given[MOST_ORDER];
    UNROLLED
    for (int i = 0; i < order; i++)
        given[i] = curve[i * step];
    UNROLLED
    for (int row = 0; row < order; row++) {
        float4 sum = {0};
        UNROLLED
        for (int i = 0; i < order; i++)
            sum += matrix[row * order + i] * given[i];
        curve[row * step] = sum;
    }
}

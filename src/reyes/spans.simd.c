/*
 * The du and dv that shaders see. A lattice's own steps jump from grid to grid, and a shader that fades its detail by
 * them would show the grids as blocks. These are the steps of an ideal grid through each point, so they vary smoothly.
 */
#include "reyes/planes.h"
#include "reyes/points.h"

/* How fast a step along `tangent` crosses the picture, in pixels. */
SIMD_INLINE vfloat raster_speed(const Camera *camera, vvec3 P, vvec3 tangent)
{
    vfloat x = tangent.x, y = tangent.y;
    if (camera->perspective) {
        x = (x - P.x * tangent.z / P.z) / P.z;
        y = (y - P.y * tangent.z / P.z) / P.z;
    }
    x *= camera->raster_scale[0];
    y *= camera->raster_scale[1];
    return v_sqrt(x * x + y * y);
}

/* The length that faces the eye and spans one pixel. Pixels look smaller toward the corners of a wide view. */
SIMD_INLINE vfloat pixel_length(const View *view, vvec3 P)
{
    if (!view->camera->perspective)
        return v_splat(1 / view->focal);
    return v3_length(P) * v_clamp(P.z * P.z / v3_dot(P, P), 1 / view->off_axis, 1) / view->focal;
}

IdealSpans SIMD_NAME(points_ideal_spans)(Worker *worker, const Surface *surface, const PointSet *points)
{
    int stride = points->stride;
    SurfacePlanes planes = {.P = worker_planes(worker, 3, stride),
                            .dPdu = worker_planes(worker, 3, stride),
                            .dPdv = worker_planes(worker, 3, stride)};
    points_evaluate_in_place(&surface->primitive->poses[0], points, planes);
    IdealSpans spans = {worker_planes(worker, 2, stride), worker_planes(worker, 2, stride),
                        worker_planes(worker, 1, stride)};
    for (int i = 0; i < points->count; i += LANES) {
        vvec3 P = v3_load(planes.P + i, stride);
        vvec3 tangents[2] = {v3_load(planes.dPdu + i, stride), v3_load(planes.dPdv + i, stride)};
        vfloat side = pixel_length(worker->view, P) * surface->side, speeds[2];
        for (int axis = 0; axis < 2; axis++) {
            speeds[axis] = v3_length(tangents[axis]);
            vfloat side_on = v_min(side / speeds[axis], v_splat(1));
            vfloat seen = v_min(surface->side / raster_speed(worker->view->camera, P, tangents[axis]), v_splat(1));
            v_store(plane_at(spans.side_on, axis, stride) + i, side_on);
            v_store(plane_at(spans.seen, axis, stride) + i,
                    v_max(seen, side_on)); /* beside the eye, speeds are infinite */
        }
        vfloat sine = v3_length(v3_cross(tangents[0], tangents[1])) / (speeds[0] * speeds[1]);
        v_store(spans.unskew + i, 1 / v_sqrt(v_clamp(sine, 0.1f, 1)));
    }
    return spans;
}

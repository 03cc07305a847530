#include "reyes/points.h"

#include <string.h>

PointSet point_set_new(Worker *worker, int count, int run_count)
{
    PointSet points = {.count = count, .stride = plane_stride(count), .run_count = run_count};
    points.u = worker_planes(worker, 2, points.stride);
    points.v = points.u + points.stride;
    points.runs = ARENA_NEW(worker->scratch, PointRun, run_count);
    /* Shapes read whole vectors. */
    memset(points.u + count, 0, sizeof(float[WIDEST_LANES]));
    memset(points.v + count, 0, sizeof(float[WIDEST_LANES]));
    return points;
}

UvRect face_parameter_range(const Shape *shape, int face)
{
    return shape->methods->parameter_range ? shape->methods->parameter_range(shape, face) : (UvRect){0, 1, 0, 1};
}

ShadingGrid shading_grid_for(const Worker *worker, const Surface *surface, int pose, const PointSet *points)
{
    const Pose *poses = surface->primitive->poses;
    return (ShadingGrid){
        .count = points->count,
        .stride = points->stride,
        .lattices = points->lattices,
        .lattice_count = points->lattice_count,
        .object_to_camera = &poses[0].placement->to_camera,
        .camera_to_object = &poses[0].placement->from_camera,
        .flip_normals = surface->primitive->flip_normals && !poses[0].shape->faces_camera,
        .time = surface_shutter_time(worker->view, &poses[pose]),
    };
}

void points_trim(const Shape *shape, const PointSet *points, float *distances)
{
    for (int i = 0; i < points->run_count; i++) {
        FacePoints on_face = point_run_on_face(points, &points->runs[i]);
        const float step[2] = {on_face.u[1] - on_face.u[0], on_face.v[points->lattices[i].columns] - on_face.v[0]};
        shape->methods->trim_distance(shape, &on_face, step, distances + points->runs[i].first);
    }
}

void points_evaluate_in_place(const Pose *pose, const PointSet *points, SurfacePlanes planes)
{
    for (int i = 0; i < points->run_count; i++) {
        FacePoints on_face = point_run_on_face(points, &points->runs[i]);
        int first = points->runs[i].first;
        pose->shape->methods->evaluate(pose->shape, pose->placement, &on_face,
                                       &(SurfacePlanes){.P = planes.P + first,
                                                        .dPdu = planes.dPdu ? planes.dPdu + first : NULL,
                                                        .dPdv = planes.dPdv ? planes.dPdv + first : NULL});
    }
}

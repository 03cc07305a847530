/* From (u, v) on a surface's faces to the planes that shaders read, and to displaced positions. */
#pragma once

#include "reyes/surface.h"

typedef struct PointRun {
    int face, first, count;
} PointRun;

typedef struct PointSet {
    int count, stride;
    float *u, *v; /* within each face */
    PointRun *runs;
    int run_count;
    Lattice *lattices; /* none for loose points */
    int lattice_count;
    float *spans; /* du, dv and the two footprints, if they are not the lattices' steps */
} PointSet;

/* In scratch memory. The caller fills the runs, and u and v. */
PointSet point_set_new(Worker *worker, int count, int run_count);

/* The u and v that shaders see over a face. */
UvRect face_parameter_range(const Shape *shape, int face);

static inline FacePoints point_run_on_face(const PointSet *points, const PointRun *run)
{
    return (FacePoints){run->face, run->count, points->u + run->first, points->v + run->first, points->stride};
}

/* A grid with no variables yet. Every pose is shaded where the first pose's transform puts it. */
ShadingGrid shading_grid_for(const Worker *worker, const Surface *surface, int pose, const PointSet *points);

/* Undisplaced, where the pose's own transform puts them, and with tangents by the faces' own u and v. */
void points_evaluate_in_place(const Pose *pose, const PointSet *points, SurfacePlanes planes);

/* The steps in a face's own u and v that make a micropolygon's side, before displacement. */
typedef struct IdealSpans {
    float *seen;    /* two planes */
    float *side_on; /* two planes: as if nothing were foreshortened, which faces agree on along their edges */
    float *unskew;  /* times these, the side-on steps span a micropolygon's area */
} IdealSpans;

SIMD_FUNCTION(IdealSpans, points_ideal_spans, Worker *worker, const Surface *surface, const PointSet *points);

/* Fills those of P, N, Ng, dPdu and dPdv that `grid` has planes for. */
SIMD_FUNCTION(void, points_evaluate, Worker *worker, const Surface *surface, int pose, const PointSet *points,
              ShadingGrid *grid);

/* Gives `grid` its inputs and the rest of `uses`, in scratch memory. */
SIMD_FUNCTION(void, points_attach, Worker *worker, const Surface *surface, int pose, const PointSet *points,
              GridVariableSet uses, ShadingGrid *grid);

/*
 * Positions have three planes for each pose, in camera space. `points_locate` computes the first pose's, after
 * displacement, and `points_follow` the others from them.
 */
SIMD_FUNCTION(void, points_locate, Worker *worker, const Surface *surface, const PointSet *points, float *positions);
SIMD_FUNCTION(void, points_follow, Worker *worker, const Surface *surface, const PointSet *points, float *positions);

/*
 * All poses of points that belong to no lattice. Each result depends on its own face, u and v alone, even if the
 * shader takes derivatives, so two grids that ask for the same point agree. `undisplaced` may be NULL.
 */
SIMD_FUNCTION(void, points_locate_loose, Worker *worker, const Surface *surface, const PointSet *points,
              float *positions, float *undisplaced);

/* dPdtime, from such positions. It is left alone if the surface stands still. */
SIMD_FUNCTION(void, poses_velocity, const View *view, const Surface *surface, const float *positions, int stride,
              float *velocity);

void points_trim(const Shape *shape, const PointSet *points, float *distances);

/* The first pose's displaced points need only be carried to this one. */
static inline bool pose_is_rigid(const Surface *surface, int pose)
{
    const Pose *poses = surface->primitive->poses;
    return poses[pose].shape == poses[0].shape && poses[pose].material == poses[0].material;
}

static inline bool pose_is_evaluated_in_place(const Surface *surface, int pose)
{
    return !surface->moves_points &&
           (!pose_is_rigid(surface, pose) || surface->primitive->poses[pose].shape->faces_camera);
}

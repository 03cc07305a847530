/* Sorts points on a limit surface into its patches, a batch at a time, and puts results back. For *.simd.c files. */
#pragma once

#include "geometry/kernel.h"
#include "geometry/limit.h"

#define batch_start SIMD_NAME(batch_start)
#define batch_take_group SIMD_NAME(batch_take_group)
#define batch_unsort SIMD_NAME(batch_unsort)

/* Here s and t run over the surface. They are a face's u and v, or a quarter or a triangle of that square. */
typedef struct Face {
    const LimitSurface *surface;
    const int *vertices;
    bool loop;
    UvRect range; /* of s and t */
} Face;

/* Results are worked out group after group, into planes that have a vector of room at either end. */
enum { BATCH = 512, SORTED_STRIDE = BATCH + 2 * LANES };

/* Neighbouring lanes of one of the batch's vectors, which are neighbours in the sorted planes too. */
typedef struct LaneRun {
    int first_lane, end_lane;
    int source;  /* where lane 0 is in the sorted planes, or would be */
    float speed; /* of the patch's parameters, by the face's */
} LaneRun;

typedef struct BatchVector {
    vint column, row;
    unsigned pending; /* a bit for each lane that no patch has taken */
    int run_count;
    LaneRun runs[LANES];
} BatchVector;

typedef struct PointBatch {
    BatchVector vectors[BATCH / LANES];
    int vector_count, first_pending, sorted_end;
    float s[BATCH + LANES], t[BATCH + LANES];
} PointBatch;

/* The points of a batch that lie in one patch, at the patch's own u and v. */
typedef struct PatchGroup {
    const LimitPatch *patch;
    FacePoints points;
    int start; /* in the sorted planes */
    float u[BATCH + LANES], v[BATCH + LANES];
} PatchGroup;

void batch_start(PointBatch *batch, const Face *face, const FacePoints *points, int first);

/* Returns false when no points are left. */
bool batch_take_group(PointBatch *batch, const Face *face, PatchGroup *group);

/* Puts `width` sorted planes back in the order of the points. Slopes become slopes by the face's parameters. */
void batch_unsort(const PointBatch *batch, const float *sorted, int width, bool are_slopes, float *planes,
                  ptrdiff_t stride);

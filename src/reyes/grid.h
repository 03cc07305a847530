/* Lattices of micropolygons: diced and displaced first, and shaded only once some bucket can see them. */
#pragma once

#include "reyes/patch.h"
#include "reyes/points.h"

/* A border point that was snapped along its edge. Its colour is read from between two points of the lattice. */
typedef struct Snap {
    int point;
    int from, to;
    float weight;
} Snap;

typedef struct Unshaded {
    ShadingGrid shading; /* the geometric variables, as displacement left them */
    PointSet points;
    Snap *snaps;
    int snap_count;

    void *allocation;
    long size;
    atomic_long *tally; /* counts the size until it is freed */
} Unshaded;

typedef struct Grid {
    const Surface *surface;
    ScreenBound bound; /* empty if no part can be seen */
    int count, stride;
    Lattice *lattices;
    int lattice_count;

    /* Snapped raster x and y, and depth. A blurred surface has three planes for each pose, in camera space. */
    float *positions;

    /*
     * For sampling, neighbouring lattices of one width are stacked into one, which keeps the vectors full. `joints`
     * is then 1 at the points of each one's last row, where no micropolygon starts.
     */
    Lattice *stacks;
    int stack_count;
    float *joints;

    Unshaded *unshaded; /* NULL once it is shaded */

    /* The view's values, then three planes of opacity unless it is opaque, then trim distances if it is trimmed. */
    float *channels;
    bool opaque, trimmed;
} Grid;

/* What the displaced micropolygons within the picture look like, in pixels. */
typedef struct GridShape {
    int count;
    float area, lengths[2]; /* sums */
    bool faces_eye;         /* some triangle does, anywhere */
} GridShape;

/* The grid is in scratch memory, and must go to grid_keep or grid_drop before that is used again. */
SIMD_FUNCTION(Grid *, grid_dice, Worker *worker, const Surface *surface, const DicePlan *plans, int plan_count);
SIMD_FUNCTION(GridShape, grid_measure, const View *view, const Grid *grid);
SIMD_FUNCTION(void, grid_shade, Worker *worker, Grid *grid, Arena *arena);

/* Moves the grid to an arena. `waiting_bytes` counts the memory that shading will free. */
Grid *grid_keep(const Grid *grid, Arena *arena, atomic_long *waiting_bytes);

/* Frees what only shading needs. */
void grid_drop(Grid *grid);

Lattice plan_lattice(const Shape *shape, const DicePlan *plan, int first);

/* Fills the runs, lattices, u and v of `points`, which has a lattice for each plan. */
SIMD_FUNCTION(void, points_from_plans, const Shape *shape, const DicePlan *plans, PointSet *points);

/* Moves the borders of the grid's lattices onto their edges' vertices. `positions` are in camera space. */
void grid_stitch(Worker *worker, Grid *grid, const DicePlan *plans, float *positions);

/* A front-facing triangle's raster area, taken from u to v, has this sign. */
static inline float front_facing_sign(const View *view, const Surface *surface)
{
    bool mirrored = view->camera->raster_scale[0] * view->camera->raster_scale[1] < 0;
    return mirrored == surface->primitive->flip_normals ? -1 : 1;
}

/* Micropolygons start at these many consecutive points of a lattice, except the last of each row. */
static inline int lattice_span(const Lattice *lattice)
{
    return lattice->columns * (lattice->rows - 1) - 1;
}

static inline int64_t grid_micropolygon_count(const Grid *grid)
{
    int64_t count = 0;
    for (int i = 0; i < grid->lattice_count; i++)
        count += (int64_t)(grid->lattices[i].columns - 1) * (grid->lattices[i].rows - 1);
    return count;
}

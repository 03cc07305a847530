/* Snaps the borders of lattices to the vertices that their neighbours use too: see patch.h. */
#include "reyes/grid.h"

#include <string.h>

typedef struct Border {
    const DicePlan *plan;
    const Lattice *lattice;
    int axis, side;
    int first_vertex; /* among the loose points */
} Border;

static const Edge *border_edge(const Border *border)
{
    return &border->plan->patch.edges[border->axis][border->side];
}

/* True if the lattice has the edge's vertices already. */
static bool border_matches(const Surface *surface, const Border *border)
{
    const Patch *patch = &border->plan->patch;
    const Edge *edge = border_edge(border);
    int axis = border->axis;
    if (surface->moves_by_slopes || edge->rate != border->plan->rates[axis] || edge->start != patch->min[axis] ||
        edge->end != patch->max[axis])
        return false;
    int32_t ends[2][2], line = border->side ? patch->max[!axis] : patch->min[!axis];
    patch_edge_vertex(patch, axis, border->side, edge->first, ends[0]);
    patch_edge_vertex(patch, axis, border->side, edge->last, ends[1]);
    return ends[0][axis] == edge->start && ends[1][axis] == edge->end && ends[0][!axis] == line &&
           ends[1][!axis] == line;
}

static void list_vertices(const Border *border, PointSet *vertices)
{
    const Patch *patch = &border->plan->patch;
    const Edge *edge = border_edge(border);
    int at = border->first_vertex;
    for (int i = edge->first; i <= edge->last; i++, at++) {
        int32_t uv[2];
        patch_edge_vertex(patch, border->axis, border->side, i, uv);
        vertices->u[at] = uv_to_float(uv[0]);
        vertices->v[at] = uv_to_float(uv[1]);
    }
    if (!vertices->run_count || vertices->runs[vertices->run_count - 1].face != patch->face)
        vertices->runs[vertices->run_count++] = (PointRun){patch->face, border->first_vertex, 0};
    vertices->runs[vertices->run_count - 1].count += at - border->first_vertex;
}

static void snap_border(const Border *border, const PointSet *vertices, const float *located, Grid *grid,
                        float *positions)
{
    const Patch *patch = &border->plan->patch;
    const Lattice *lattice = border->lattice;
    int axis = border->axis, rate = border->plan->rates[axis];
    int step = axis ? lattice->columns : 1, across = axis ? 1 : lattice->columns;
    int first = lattice->first + border->side * border->plan->rates[!axis] * across;
    int planes = 3 * grid->surface->primitive->pose_count;

    float vertices_per_point = (float)(border_edge(border)->last - border_edge(border)->first) / (float)rate;
    float start = uv_to_float(patch->min[axis]),
          per_unit = (float)rate / uv_to_float(patch->max[axis] - patch->min[axis]);
    const float *parameters = axis ? vertices->v : vertices->u;
    Snap *snaps = grid->unshaded->snaps + grid->unshaded->snap_count;
    for (int i = 0; i <= rate; i++) {
        int point = first + i * step, vertex = border->first_vertex + (int)((float)i * vertices_per_point + 0.5f);
        for (long plane = 0; plane < planes; plane++)
            positions[plane * grid->stride + point] = located[plane * vertices->stride + vertex];

        float along = float_clamp((parameters[vertex] - start) * per_unit, 0, (float)rate);
        int before = MIN((int)along, rate - 1);
        snaps[i] = (Snap){point, first + before * step, first + (before + 1) * step, along - (float)before};
    }
    grid->unshaded->snap_count += rate + 1;
}

/* One micropolygon is the square within a point's disc. This gives it the disc's area, and stays within its bound. */
static void widen_speck(const Grid *grid, const Lattice *lattice, float *positions)
{
    const float gain = sqrtf((float)M_PI_2);
    for (long plane = 0; plane < 3L * grid->surface->primitive->pose_count; plane++) {
        float *corners = positions + plane * grid->stride + lattice->first;
        float centre = 0.5f * (corners[0] + corners[3]);
        for (int i = 0; i < 4; i++)
            corners[i] = centre + gain * (corners[i] - centre);
    }
    for (int point = lattice->first; point < lattice->first + 4; point++)
        grid->unshaded->snaps[grid->unshaded->snap_count++] = (Snap){point, point, point, 0};
}

void grid_stitch(Worker *worker, Grid *grid, const DicePlan *plans, float *positions)
{
    Border *borders = arena_alloc_vectors(worker->scratch, sizeof(Border[4]) * (size_t)grid->lattice_count);
    int border_count = 0, vertex_count = 0;
    for (int i = 0; i < grid->lattice_count; i++) {
        bool alone = patch_is_plain_speck(grid->surface, &plans[i].patch);
        if (alone && plan_point_count(&plans[i]) == 4)
            widen_speck(grid, &grid->lattices[i], positions);
        for (int edge = 0; edge < 4 && !alone; edge++) {
            Border border = {&plans[i], &grid->lattices[i], edge / 2, edge % 2, vertex_count};
            if (border_matches(grid->surface, &border))
                continue;
            borders[border_count++] = border;
            vertex_count += border_edge(&border)->last - border_edge(&border)->first + 1;
        }
    }
    if (!border_count)
        return;

    PointSet vertices = point_set_new(worker, vertex_count, grid->lattice_count);
    vertices.run_count = 0;
    for (int i = 0; i < border_count; i++)
        list_vertices(&borders[i], &vertices);
    float *located = worker_planes(worker, 3 * grid->surface->primitive->pose_count, vertices.stride);
    SIMD_PICK(points_locate_loose)(worker, grid->surface, &vertices, located, NULL);
    for (int i = 0; i < border_count; i++)
        snap_border(&borders[i], &vertices, located, grid, positions);
}

/*
 * Samples grids that are neither moving nor out of focus. A vector of micropolygons is set up at once, and then each
 * is tested against whole blocks of samples.
 */
#include "reyes/deposit.h"

/*
 * On the snapped raster an edge function is an exact multiple of 1 / SUBPIXELS^2. Half a step in or out gives a
 * sample that lies on an edge to exactly one side of it.
 */
#define TIE_BREAK (0.5f / (SUBPIXELS * SUBPIXELS))

/* a * x + b * y + c, from the micropolygon's first corner: positive inside. */
typedef struct EdgeFunction {
    vfloat a, b, c;
} EdgeFunction;

/* The edges at v = 0, at u = 1 and the diagonal for the first triangle; at u = 0, at v = 1 and the diagonal next. */
typedef struct Triangle {
    EdgeFunction edges[3];
    vfloat per_area;
} Triangle;

typedef struct Quads {
    vfloat x, y;
    Triangle triangles[2];
    vint first_block, columns, rows;
} Quads;

SIMD_INLINE EdgeFunction edge_function(Corners x, Corners y, int from, int to, vfloat sign, vfloat hem)
{
    vfloat zero = {0}, a = sign * (y.at[from] - y.at[to]), b = sign * (x.at[to] - x.at[from]);
    vfloat c = from == 0 || to == 0 ? zero : -(a * (x.at[from] - x.at[0]) + b * (y.at[from] - y.at[0]));
    vmask takes_ties = v_less(zero, a) | (v_equal(a, zero) & v_less(zero, b));
    return (EdgeFunction){a, b, c + hem + v_select(takes_ties, v_splat(TIE_BREAK), v_splat(-TIE_BREAK))};
}

/* `facing` is the sign of the area that can be seen, or 0 for both. Returns the lanes that can be hit. */
SIMD_INLINE vmask set_up_triangle(Triangle *triangle, Corners x, Corners y, int corner, float facing, vfloat share)
{
    vfloat area = triangle_area(x, y, corner, 3), zero = {0};
    vfloat sign = v_select(v_less(area, zero), v_splat(-1), v_splat(1));
    vmask seen = v_less(zero, facing == 0 ? area * sign : area * facing);
    area *= sign;
    vfloat hem = area * share;
    triangle->edges[0] = edge_function(x, y, 0, corner, sign, hem);
    triangle->edges[1] = edge_function(x, y, corner, 3, sign, hem);
    triangle->edges[2] = edge_function(x, y, 3, 0, sign, hem);
    triangle->edges[2].c = v_select(seen, triangle->edges[2].c, v_splat(-INFINITY));
    triangle->per_area = 1 / (area + 3 * (hem + TIE_BREAK));
    return seen;
}

/* The blocks from `low` to `high` on one axis, within the bucket. */
SIMD_INLINE void block_range(const Samples *samples, int axis, vfloat low, vfloat high, vint *first, vint *count)
{
    const View *view = samples->view;
    float size = axis ? BLOCK_ROWS : 4, end = (float)(axis ? samples->rows : samples->columns);
    float scale = (float)view->samples[axis] / size;
    float offset = (float)(view->filter_reach[axis] - samples->strata.min[axis]) / size;
    *first = v_truncate(v_clamp(low * scale + offset, 0, end));
    *count = v_truncate(v_clamp(high * scale + (offset + 1), 0, end)) - *first;
}

/* Returns a bit for each micropolygon that may be hit in this bucket. */
SIMD_INLINE unsigned set_up(const Deposit *deposit, const Lattice *lattice, int offset, float facing, Quads *quads)
{
    const Grid *grid = deposit->grid;
    const Samples *samples = deposit->samples;
    Corners x = corners_load(grid->positions, lattice, offset);
    Corners y = corners_load(grid->positions + grid->stride, lattice, offset);
    vfloat x_min = corners_min(x), x_max = corners_max(x), y_min = corners_min(y), y_max = corners_max(y);
    float margin = 0.5f * deposit->hem + 0.5f / SUBPIXELS; /* the hem's sides, which matter, but not its tips */
    vint column, row;
    block_range(samples, 0, x_min - margin, x_max + margin, &column, &quads->columns);
    block_range(samples, 1, y_min - margin, y_max + margin, &row, &quads->rows);
    vmask live = v_less_int(v_splat_int(0), quads->columns) & v_less_int(v_splat_int(0), quads->rows);
    if (!v_any(live))
        return 0;

    Corners z = corners_load(plane_at(grid->positions, 2, grid->stride), lattice, offset);
    vfloat share = hem_share(deposit->hem, (x_max - x_min) + (y_max - y_min));
    live &= stack_quads_at(grid, lattice, offset) & corners_are_finite(x) & corners_are_finite(y);
    live &= set_up_triangle(&quads->triangles[0], x, y, 1, facing, share) |
            set_up_triangle(&quads->triangles[1], x, y, 2, -facing, share);
    if (!v_any(live))
        return 0;
    quads->x = x.at[0];
    quads->y = y.at[0];
    quads->first_block = row * samples->columns + column;
    set_terms(deposit->terms[0], z);
    deposit_load(deposit, lattice, offset);
    return v_bits(live);
}

SIMD_INLINE vfloat edge_value(const EdgeFunction *edge, int lane, vfloat x, vfloat y)
{
    return lane_value(&edge->a, lane) * x + (lane_value(&edge->b, lane) * y + lane_value(&edge->c, lane));
}

SIMD_INLINE Hits test_block(const Quads *quads, int lane, const Block *block)
{
    vfloat x = block->x - lane_value(&quads->x, lane), y = block->y - lane_value(&quads->y, lane);
    vint outside[2];
    vfloat near_side[2], far_side[2];
    for (int i = 0; i < 2; i++) {
        const EdgeFunction *edges = quads->triangles[i].edges;
        near_side[i] = edge_value(&edges[0], lane, x, y);
        far_side[i] = edge_value(&edges[1], lane, x, y);
        outside[i] = (vint)near_side[i] | (vint)far_side[i] | (vint)edge_value(&edges[2], lane, x, y);
    }
    float per_area[2] = {lane_value(&quads->triangles[0].per_area, lane),
                         lane_value(&quads->triangles[1].per_area, lane)};
    vmask in_second = v_less_int(outside[0], v_splat_int(0));
    return (Hits){
        .mask = v_less_int(v_splat_int(-1), outside[0] & outside[1]),
        .u = v_select(in_second, near_side[1] * per_area[1], 1 - far_side[0] * per_area[0]),
        .v = v_select(in_second, 1 - far_side[1] * per_area[1], near_side[0] * per_area[0]),
    };
}

SIMD_INLINE void sample_quads(const Deposit *deposit, DepositPath path, const Quads *quads, unsigned live,
                              ReyesStats *stats)
{
    int bucket_columns = deposit->samples->columns;
    size_t block_size = deposit->samples->block_size;
    char *blocks = deposit->samples->blocks;
    for (; live; live &= live - 1) {
        int lane = __builtin_ctz(live), columns = quads->columns[lane], index = quads->first_block[lane];
        /* One loop, not two nested, leaves the branch predictor one thing to get wrong. */
        for (int left = columns * quads->rows[lane], column = 0; left > 0; left--) {
            Block *block = (Block *)(blocks + (size_t)index * block_size);
            Hits hits = test_block(quads, lane, block);
            if (__builtin_expect(stats != NULL, false)) {
                stats->sample_tests += LANES;
                stats->sample_hits += v_count(hits.mask);
            }
            deposit_hits(deposit, path, block, index, lane, hits, interpolate(deposit->terms[0], lane, hits));
            int wraps = -(++column == columns);
            index += 1 + (wraps & (bucket_columns - columns));
            column &= ~wraps;
        }
    }
}

SIMD_INLINE void sample_lattices(Deposit deposit, DepositPath path, ReyesStats *stats)
{
    const Grid *grid = deposit.grid;
    float facing = grid->surface->one_sided ? front_facing_sign(deposit.samples->view, grid->surface) : 0;
    /* On the stack, the compiler can see that storing hits leaves the terms alone, and keeps them in registers. */
    vfloat terms[7][4];
    if (path != DEPOSIT_GENERAL)
        deposit.terms = terms;
    for (const Lattice *lattice = grid->stacks; lattice < grid->stacks + grid->stack_count; lattice++)
        for (int offset = 0; offset < lattice_span(lattice); offset += LANES) {
            Quads quads;
            unsigned live = set_up(&deposit, lattice, offset, facing, &quads);
            sample_quads(&deposit, path, &quads, live, stats);
        }
}

void SIMD_NAME(sample_sharp_grid)(Worker *worker, Samples *samples, const Grid *grid)
{
    Deposit deposit = deposit_begin(samples, grid);
    ReyesStats *stats = worker->counting ? &worker->stats : NULL;
    switch (deposit.path) {
    case DEPOSIT_COLOR: sample_lattices(deposit, DEPOSIT_COLOR, stats); break;
    case DEPOSIT_DEPTH: sample_lattices(deposit, DEPOSIT_DEPTH, stats); break;
    case DEPOSIT_VEIL: sample_lattices(deposit, DEPOSIT_VEIL, stats); break;
    case DEPOSIT_GENERAL: sample_lattices(deposit, DEPOSIT_GENERAL, stats); break;
    }
}

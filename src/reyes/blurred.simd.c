/*
 * Samples grids that move or are out of focus. Each slice of the pattern covers a short time and a small part of the
 * lens, so a micropolygon's box stays small within it, however large the blur (Fatahalian et al. 2009).
 *
 * Each lane has a micropolygon, and steps through the pixels of its own box. Corners are tested in camera space,
 * relative to the sample's ray, which holds behind the eye too.
 */
#include "reyes/deposit.h"

/* Past this many pixels each way, four searches of a quarter of the lens cost less than one of the whole. */
#define WIDEST_SEARCH 3.5f

/* A vector of micropolygons between two poses. x and y are scaled to pixels at a depth of 1. */
typedef struct Sweep {
    Corners start[3], travel[3];
    float time[2];
    float per_time;
} Sweep;

/* Hits lie scattered over the bucket. They are queued, so that testing has no branches. */
enum { QUEUED_HITS = 256 };

typedef struct HitQueue {
    int count;
    struct {
        float each[QUEUED_HITS + LANES];
    } place, u, v, z; /* `place` holds integers: the sample's number in the bucket, times LANES, plus the lane */
} HitQueue;

typedef struct Blur {
    Deposit deposit;
    const Camera *camera;
    const Pattern *pattern;
    float lens[2]; /* its radius, in the sweep's units */
    float per_focal_distance;
    float facing;
    int first_pixel[2], last_pixel[2]; /* of those with a stratum in the bucket */
    HitQueue *queue;
    ReyesStats *stats;
} Blur;

/* For each micropolygon, in pixels. */
typedef struct Reach {
    vint first[2], last[2];
    vfloat hem_share;
    vfloat lens_spread; /* the share of its width that the lens adds */
} Reach;

SIMD_INLINE vmask load_sweep(const Blur *blur, const Lattice *lattice, int offset, int pose, Sweep *sweep)
{
    const Grid *grid = blur->deposit.grid;
    const Primitive *primitive = grid->surface->primitive;
    int next = MIN(pose + 1, primitive->pose_count - 1);
    sweep->time[0] = next > pose ? primitive->poses[pose].time : 0;
    sweep->time[1] = next > pose ? primitive->poses[next].time : 1;
    sweep->per_time = 1 / (sweep->time[1] - sweep->time[0]);
    vmask real = stack_quads_at(grid, lattice, offset);
    for (int c = 0; c < 3; c++) {
        float scale = c < 2 ? blur->camera->raster_scale[c] : 1;
        Corners from = corners_load(plane_at(grid->positions, 3 * pose + c, grid->stride), lattice, offset);
        Corners to = corners_load(plane_at(grid->positions, 3 * next + c, grid->stride), lattice, offset);
        for (int i = 0; i < 4; i++) {
            sweep->start[c].at[i] = from.at[i] * scale;
            sweep->travel[c].at[i] = (to.at[i] - from.at[i]) * scale;
        }
        real &= corners_are_finite(sweep->travel[c]);
    }
    return real;
}

typedef struct Interval {
    vfloat low, high;
} Interval;

SIMD_INLINE Interval interval_include(Interval interval, vfloat value)
{
    return (Interval){v_min(interval.low, value), v_max(interval.high, value)};
}

SIMD_INLINE Interval interval_product(Interval a, vfloat b_low, vfloat b_high)
{
    Interval product = {a.low * b_low, a.low * b_low};
    return interval_include(interval_include(interval_include(product, a.low * b_high), a.high * b_low),
                            a.high * b_high);
}

/* Where the micropolygons can be seen between two times and through a part of the lens. */
SIMD_INLINE vmask find_reach(const Blur *blur, const Sweep *sweep, const float time[2], const LensPart *lens,
                             Reach *reach)
{
    const Camera *camera = blur->camera;
    const Interval none = {v_splat(INFINITY), v_splat(-INFINITY)};
    Interval raster[2] = {none, none}, space[3] = {none, none, none};
    for (int end = 0; end < 2; end++) {
        float t = float_clamp((time[end] - sweep->time[0]) * sweep->per_time, 0, 1);
        for (int i = 0; i < 4; i++) {
            vfloat z = sweep->start[2].at[i] + t * sweep->travel[2].at[i];
            vfloat over_z = camera->perspective ? 1 / z : v_splat(1);
            space[2] = interval_include(space[2], z);
            for (int axis = 0; axis < 2; axis++) {
                vfloat along = sweep->start[axis].at[i] + t * sweep->travel[axis].at[i];
                space[axis] = interval_include(space[axis], along);
                raster[axis] = interval_include(raster[axis], along * over_z);
            }
        }
    }

    vfloat near = v_splat(camera->near);
    vmask live = v_less_equal(near, space[2].high);
    Interval over_z = {1 / space[2].high, 1 / v_max(space[2].low, near)};
    Interval defocus = {blur->per_focal_distance - over_z.high, blur->per_focal_distance - over_z.low};
    vmask crosses_near = v_less(space[2].low, near);
    vfloat size = reach->lens_spread = v_splat(0);
    float margin = surface_margin(blur->deposit.grid->surface);
    for (int axis = 0; axis < 2; axis++) {
        Interval seen = raster[axis];
        if (camera->perspective && v_any(crosses_near)) {
            Interval clipped = interval_product(space[axis], over_z.low, over_z.high);
            seen = (Interval){v_select(crosses_near, clipped.low, seen.low),
                              v_select(crosses_near, clipped.high, seen.high)};
        }
        if (blur->lens[axis] != 0) {
            const float *across = axis ? lens->y : lens->x;
            Interval shift =
                interval_product(defocus, v_splat(across[0] * blur->lens[axis]), v_splat(across[1] * blur->lens[axis]));
            reach->lens_spread += 0.5f * (shift.high - shift.low);
            seen = (Interval){seen.low + shift.low, seen.high + shift.high};
        }
        size += seen.high - seen.low;
        float first = (float)blur->first_pixel[axis], last = (float)blur->last_pixel[axis];
        reach->first[axis] =
            v_truncate(v_floor(v_clamp(seen.low + (camera->raster_offset[axis] - margin), first, last + 1)));
        reach->last[axis] =
            v_truncate(v_floor(v_clamp(seen.high + (camera->raster_offset[axis] + margin), first - 1, last)));
        live &= ~v_less_int(reach->last[axis], reach->first[axis]);
    }
    reach->hem_share = hem_share(blur->deposit.hem, size);
    return live;
}

/* A point is on a ray where its x - origin_x == its z * slope_x, and so for y. */
typedef struct Rays {
    vfloat t;
    vfloat origin[2], slope[2];
    vint stratum[2];
} Rays;

SIMD_INLINE vfloat bit_field(vuint word, int first, int count)
{
    return v_to_float((vint)(word >> first & ((1U << count) - 1)));
}

SIMD_INLINE Rays load_rays(const Blur *blur, const Slice *slice, const vint pixel[2], const Sweep *sweep)
{
    const View *view = blur->deposit.samples->view;
    int period = blur->pattern->period;
    vint index = (pixel[1] & (period - 1)) << __builtin_ctz((unsigned)period) | (pixel[0] & (period - 1));
    vuint word = (vuint)v_gather((const float *)slice->packed, index);
    vfloat time = slice->time[0] + bit_field(word, 2 * POSITION_BITS, TIME_BITS) * slice->time_step;
    Rays rays = {.t = (time - sweep->time[0]) * sweep->per_time};
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        vfloat within = bit_field(word, axis * POSITION_BITS, POSITION_BITS) * (1 / SUBPIXELS);
        vfloat whole = v_to_float(pixel[axis]), samples = v_splat((float)view->samples[axis]);
        vfloat raster = (whole - blur->camera->raster_offset[axis]) + within;
        vfloat lens = bit_field(word, 2 * POSITION_BITS + TIME_BITS + axis * LENS_BITS, LENS_BITS) *
                          (slice->lens_step[axis] * blur->lens[axis]) +
                      (axis ? slice->lens_y : slice->lens_x)[0] * blur->lens[axis];
        rays.origin[axis] = blur->camera->perspective ? lens : raster;
        rays.slope[axis] = blur->camera->perspective ? raster - lens * blur->per_focal_distance : v_splat(0);
        rays.stratum[axis] = v_truncate(whole * samples + v_floor(within * samples)) + view->filter_reach[axis];
    }
    return rays;
}

/* With both products rounded, an edge has opposite values from its two sides, and a collapsed one has zero. */
SIMD_INLINE vfloat cross(const vfloat x[4], const vfloat y[4], int from, int to)
{
    return v_rounded(x[from] * y[to]) - v_rounded(y[from] * x[to]);
}

/* `edges` are opposite corners 0, 3 and the other. They come back as weights that sum to `*area`. */
SIMD_INLINE vmask triangle_hits(vfloat edges[3], float facing, vfloat share, vfloat *area)
{
    *area = edges[0] + edges[1] + edges[2];
    vfloat hem = *area * share, sign = facing == 0 ? *area : v_splat(facing);
    edges[0] += hem;
    edges[1] += hem;
    edges[2] += hem;
    vint against = (((vint)edges[0] ^ (vint)sign) | ((vint)edges[1] ^ (vint)sign)) | ((vint)edges[2] ^ (vint)sign);
    return v_less_int(v_splat_int(-1), against) & ~v_equal(*area, v_splat(0));
}

SIMD_INLINE Hits test_rays(const Blur *blur, const Sweep *sweep, Rays rays, vfloat share, vfloat *depth)
{
    vfloat x[4], y[4], z[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        z[i] = sweep->start[2].at[i] + rays.t * sweep->travel[2].at[i];
        x[i] = (sweep->start[0].at[i] - rays.origin[0]) + rays.t * sweep->travel[0].at[i] - z[i] * rays.slope[0];
        y[i] = (sweep->start[1].at[i] - rays.origin[1]) + rays.t * sweep->travel[1].at[i] - z[i] * rays.slope[1];
    }
    vfloat diagonal = cross(x, y, 3, 0), areas[2];
    vfloat first[3] = {cross(x, y, 1, 3), cross(x, y, 0, 1), diagonal};
    vfloat second[3] = {cross(x, y, 3, 2), cross(x, y, 2, 0), -diagonal};
    vmask in_first = triangle_hits(first, blur->facing, share, &areas[0]);
    vmask in_second = triangle_hits(second, blur->facing, share, &areas[1]);
    vfloat per_area = 1 / (v_select(in_first, areas[0], areas[1]) * (1 + 3 * share));
    Hits hits = {
        .mask = (in_first | in_second) & v_less_equal(v_splat(0), rays.t) & v_less(rays.t, v_splat(1)),
        .u = v_select(in_first, 1 - first[0] * per_area, second[1] * per_area),
        .v = v_select(in_first, first[1] * per_area, 1 - second[0] * per_area),
    };
    vfloat top = z[0] + hits.u * (z[1] - z[0]), bottom = z[2] + hits.u * (z[3] - z[2]);
    *depth = top + hits.v * (bottom - top);
    return hits;
}

SIMD_INLINE void queue_hits(const Blur *blur, const vint stratum[2], Hits hits, vfloat depth)
{
    const Samples *samples = blur->deposit.samples;
    vint x = stratum[0] - samples->strata.min[0], y = stratum[1] - samples->strata.min[1];
    vint outside = x | y | (samples->strata.max[0] - stratum[0]) | (samples->strata.max[1] - stratum[1]);
    hits.mask &= v_less_int(v_splat_int(-1), outside);
    vint block = (vint)((vuint)y / BLOCK_ROWS) * samples->columns + (x >> 2);
    vint sample = block * LANES + (y & (BLOCK_ROWS - 1)) * 4 + (x & 3);

    HitQueue *queue = blur->queue;
    vint order = v_packed_lanes(hits.mask);
    v_store(queue->place.each + queue->count, v_permute((vfloat)(sample * LANES + v_lane_index()), order));
    v_store(queue->u.each + queue->count, v_permute(hits.u, order));
    v_store(queue->v.each + queue->count, v_permute(hits.v, order));
    v_store(queue->z.each + queue->count, v_permute(depth, order));
    queue->count += v_count(hits.mask);
}

/* The usual case has no need of a whole vector for each hit. */
SIMD_INLINE void write_colors(const Deposit *deposit, vint places, vfloat u, vfloat v, vfloat z, int count)
{
    vint lanes = places & (LANES - 1);
    vfloat colors[3];
    for (int c = 0; c < 3; c++) {
        const vfloat *terms = deposit->terms[1 + c];
        colors[c] = (v_permute(terms[0], lanes) + u * v_permute(terms[1], lanes)) +
                    v * (v_permute(terms[2], lanes) + u * v_permute(terms[3], lanes));
    }
    for (int i = 0; i < count; i++) {
        unsigned sample = (unsigned)places[i] / LANES, lane = sample % LANES;
        Block *block = block_at(deposit->samples, (int)(sample / LANES));
        if (z[i] > block->z[lane] || (z[i] == block->z[lane] && deposit->rank >= block->rank[lane]))
            continue;
        block->z[lane] = z[i];
        block->rank[lane] = deposit->rank;
        for (int c = 0; c < 3; c++)
            block->values[c][lane] = colors[c][i];
    }
}

static void write_hits(const Deposit *deposit, vint places, vfloat u, vfloat v, vfloat z, int count)
{
    for (int i = 0; i < count; i++) {
        int sample = places[i] / LANES, index = sample / LANES;
        Hits one = {v_equal_int(v_lane_index(), v_splat_int(sample % LANES)), v_splat(u[i]), v_splat(v[i])};
        deposit_hits(deposit, DEPOSIT_GENERAL, block_at(deposit->samples, index), index, places[i] % LANES, one,
                     v_splat(z[i]));
    }
}

static void empty_queue(const Blur *blur)
{
    HitQueue *queue = blur->queue;
    for (int i = 0; i < queue->count; i += LANES) {
        vint places = (vint)v_load(queue->place.each + i);
        vfloat u = v_load(queue->u.each + i), v = v_load(queue->v.each + i), z = v_load(queue->z.each + i);
        if (blur->deposit.path == DEPOSIT_COLOR)
            write_colors(&blur->deposit, places, u, v, z, MIN(LANES, queue->count - i));
        else
            write_hits(&blur->deposit, places, u, v, z, MIN(LANES, queue->count - i));
    }
    blur->stats->sample_hits += queue->count;
    queue->count = 0;
}

/* Those that have one part of a slice's lens: every 2^level-th each way, from x and y. */
typedef struct Pixels {
    int part, level, x, y;
} Pixels;

SIMD_INLINE vint first_in_row(const Blur *blur, const Slice *slice, Pixels pixels, vint left, vint y)
{
    if (!pixels.level)
        return left;
    vuint row = (vuint)(y & (blur->pattern->period - 1));
    return left + ((pixels.x - (vint)LENS_ROW_SHIFT(slice, row) - left) & ((1 << pixels.level) - 1));
}

SIMD_INLINE void sample_pixels(const Blur *blur, const Sweep *sweep, const Slice *slice, const Reach *reach,
                               Pixels pixels, vmask live)
{
    int stride = 1 << pixels.level;
    vint pixel[2] = {[1] = reach->first[1] + ((pixels.y - reach->first[1]) & (stride - 1))};
    pixel[0] = first_in_row(blur, slice, pixels, reach->first[0], pixel[1]);
    live &= ~v_less_int(reach->last[1], pixel[1]);
    while (v_any(live)) {
        Rays rays = load_rays(blur, slice, pixel, sweep);
        vfloat depth;
        Hits hits = test_rays(blur, sweep, rays, reach->hem_share, &depth);
        hits.mask &= live;
        queue_hits(blur, rays.stratum, hits, depth);
        if (blur->queue->count > QUEUED_HITS - LANES)
            empty_queue(blur);
        blur->stats->sample_tests += LANES;

        vmask leaves_row = v_less_int(reach->last[0], pixel[0] + stride);
        pixel[1] = v_select_int(leaves_row, pixel[1] + stride, pixel[1]);
        pixel[0] =
            v_select_int(leaves_row, first_in_row(blur, slice, pixels, reach->first[0], pixel[1]), pixel[0] + stride);
        live &= ~v_less_int(reach->last[1], pixel[1]);
    }
}

/* A wide blur is searched a part of the lens at a time: a smaller box, and fewer of its pixels. */
static void sample_lens_part(const Blur *blur, const Sweep *sweep, const Slice *slice, Pixels pixels, vmask real)
{
    Reach reach;
    vmask live = real & find_reach(blur, sweep, slice->time, &slice->parts[pixels.part], &reach);
    if (!v_any(live))
        return;
    if (pixels.level == LENS_LEVELS ||
        !v_any(real & v_less(v_splat(WIDEST_SEARCH * (float)(1 << pixels.level)), reach.lens_spread))) {
        sample_pixels(blur, sweep, slice, &reach, pixels, live);
        return;
    }
    for (int i = 0; i < 4; i++) {
        int x = pixels.x | (i & 1) << pixels.level, y = pixels.y | (i >> 1) << pixels.level;
        sample_lens_part(blur, sweep, slice,
                         (Pixels){lens_quarter(pixels.part, pixels.level, x, y), pixels.level + 1, x, y}, real);
    }
}

static void sample_sweep(const Blur *blur, const Lattice *lattice, int offset, int pose)
{
    static const LensPart whole_lens = {{-1, 1}, {-1, 1}};
    Sweep sweep;
    Reach reach;
    vmask real = load_sweep(blur, lattice, offset, pose, &sweep);
    if (!v_any(real & find_reach(blur, &sweep, sweep.time, &whole_lens, &reach)))
        return;
    deposit_load(&blur->deposit, lattice, offset);
    for (const Slice *slice = blur->pattern->slices; slice < blur->pattern->slices + blur->pattern->slice_count;
         slice++)
        if (slice->time[1] >= sweep.time[0] && slice->time[0] < sweep.time[1])
            sample_lens_part(blur, &sweep, slice, (Pixels){0}, real);
    empty_queue(blur);
}

static int floor_divide(int a, int b)
{
    return a / b - (a % b < 0);
}

void SIMD_NAME(sample_blurred_grid)(Worker *worker, Samples *samples, const Grid *grid)
{
    const View *view = samples->view;
    HitQueue queue;
    queue.count = 0;
    Blur blur = {
        .queue = &queue,
        .deposit = deposit_begin(samples, grid),
        .camera = view->camera,
        .pattern = samples->pattern,
        .per_focal_distance = view->lens_radius > 0 ? 1 / view->camera->focal_distance : 0,
        .facing = grid->surface->one_sided ? front_facing_sign(view, grid->surface) : 0,
        .stats = &worker->stats,
    };
    for (int axis = 0; axis < 2; axis++) {
        blur.lens[axis] = view->lens_radius * view->camera->raster_scale[axis];
        blur.first_pixel[axis] =
            floor_divide(samples->strata.min[axis] - view->filter_reach[axis], view->samples[axis]);
        blur.last_pixel[axis] = floor_divide(samples->strata.max[axis] - view->filter_reach[axis], view->samples[axis]);
    }
    int sweeps = MAX(1, grid->surface->primitive->pose_count - 1);
    for (const Lattice *lattice = grid->stacks; lattice < grid->stacks + grid->stack_count; lattice++)
        for (int offset = 0; offset < lattice_span(lattice); offset += LANES)
            for (int pose = 0; pose < sweeps; pose++)
                sample_sweep(&blur, lattice, offset, pose);
}

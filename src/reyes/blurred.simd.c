/*
 * Samples grids that move or are out of focus. Each slice of the pattern covers a short time and a small part of the
 * lens, so a micropolygon's box stays small within it, however large the blur (Fatahalian et al. 2009).
 *
 * Corners are tested in camera space, relative to each sample's own ray, which holds behind the eye too.
 */
#include "reyes/deposit.h"

/* A vector of micropolygons between two poses. x and y are scaled to pixels at a depth of 1. */
typedef struct Sweep {
    Corners start[3], travel[3];
    float time[2];
    float per_time;
} Sweep;

typedef struct Blur {
    Deposit deposit;
    const Camera *camera;
    const Pattern *pattern;
    float lens[2]; /* its radius, in the sweep's units */
    float per_focal_distance;
    float facing;
    int first_pixel[2], last_pixel[2]; /* of those with a stratum in the bucket */
    ReyesStats *stats;
} Blur;

/* For each micropolygon, in pixels. */
typedef struct Reach {
    vint first[2], last[2];
    vfloat hem_share;
} Reach;

SIMD_INLINE vmask load_sweep(const Blur *blur, const Lattice *lattice, int offset, int pose, Sweep *sweep)
{
    const Grid *grid = blur->deposit.grid;
    const Primitive *primitive = grid->surface->primitive;
    int next = MIN(pose + 1, primitive->pose_count - 1);
    sweep->time[0] = next > pose ? primitive->poses[pose].time : 0;
    sweep->time[1] = next > pose ? primitive->poses[next].time : 1;
    sweep->per_time = 1 / (sweep->time[1] - sweep->time[0]);
    vmask real = quads_at(lattice, offset);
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
SIMD_INLINE vmask find_reach(const Blur *blur, const Sweep *sweep, const float time[2], const float *const lens[2],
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
    vfloat size = {0};
    float margin = surface_margin(blur->deposit.grid->surface);
    for (int axis = 0; axis < 2; axis++) {
        Interval seen = raster[axis];
        if (camera->perspective && v_any(crosses_near)) {
            Interval clipped = interval_product(space[axis], over_z.low, over_z.high);
            seen = (Interval){v_select(crosses_near, clipped.low, seen.low),
                              v_select(crosses_near, clipped.high, seen.high)};
        }
        if (blur->lens[axis] != 0) {
            Interval shift = interval_product(defocus, v_splat(lens[axis][0] * blur->lens[axis]),
                                              v_splat(lens[axis][1] * blur->lens[axis]));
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

/* A block of a slice's samples, as rays: a point is on one where its x - origin_x == its z * slope_x, and so for y. */
typedef struct Rays {
    vfloat t;
    vfloat origin[2], slope[2];
} Rays;

SIMD_INLINE Rays load_rays(const Blur *blur, const Slice *slice, int index, const int tile[2], const Sweep *sweep)
{
    Rays rays = {.t = (v_load(slice->times + index) - sweep->time[0]) * sweep->per_time};
    for (int axis = 0; axis < 2; axis++) {
        vfloat raster =
            v_load((axis ? slice->y : slice->x) + index) + ((float)tile[axis] - blur->camera->raster_offset[axis]);
        vfloat lens = v_load((axis ? slice->lens_ys : slice->lens_xs) + index) * blur->lens[axis];
        rays.origin[axis] = blur->camera->perspective ? lens : raster;
        rays.slope[axis] = blur->camera->perspective ? raster - lens * blur->per_focal_distance : v_splat(0);
    }
    return rays;
}

SIMD_INLINE vfloat cross(const vfloat x[4], const vfloat y[4], int from, int to)
{
    return x[from] * y[to] - y[from] * x[to];
}

/* The weights are of the triangle's corners 0, 3 and the other. They come back summing to 1. */
SIMD_INLINE vmask triangle_hits(vfloat weights[3], float facing, float share)
{
    vfloat area = weights[0] + weights[1] + weights[2], per_area = 1 / (area * (1 + 3 * share));
    for (int i = 0; i < 3; i++)
        weights[i] = (weights[i] + area * share) * per_area;
    vfloat least = v_min(weights[0], v_min(weights[1], weights[2]));
    return v_less_equal(v_splat(0), least) & v_less(v_splat(0), facing == 0 ? v_abs(area) : area * facing);
}

SIMD_INLINE Hits test_rays(const Blur *blur, const Sweep *sweep, int lane, Rays rays, float share, vfloat *depth)
{
    vfloat at[3][4];
    for (int i = 0; i < 4; i++) {
        at[2][i] = lane_value(&sweep->start[2].at[i], lane) + rays.t * lane_value(&sweep->travel[2].at[i], lane);
        for (int axis = 0; axis < 2; axis++)
            at[axis][i] = (lane_value(&sweep->start[axis].at[i], lane) - rays.origin[axis]) +
                          rays.t * lane_value(&sweep->travel[axis].at[i], lane) - at[2][i] * rays.slope[axis];
    }
    vfloat diagonal = cross(at[0], at[1], 3, 0);
    vfloat first[3] = {cross(at[0], at[1], 1, 3), cross(at[0], at[1], 0, 1), diagonal};
    vfloat second[3] = {cross(at[0], at[1], 3, 2), cross(at[0], at[1], 2, 0), -diagonal};
    vmask in_first = triangle_hits(first, blur->facing, share);
    Hits hits = {
        .mask = in_first | triangle_hits(second, blur->facing, share),
        .u = v_select(in_first, 1 - first[0], second[1]),
        .v = v_select(in_first, first[1], 1 - second[0]),
    };
    hits.mask &= v_less_equal(v_splat(0), rays.t) & v_less(rays.t, v_splat(1));
    vfloat top = at[2][0] + hits.u * (at[2][1] - at[2][0]), bottom = at[2][2] + hits.u * (at[2][3] - at[2][2]);
    *depth = top + hits.v * (bottom - top);
    return hits;
}

/* A slice's samples are scattered over the bucket's blocks, so its hits are written one by one. */
SIMD_INLINE void scatter_hits(const Blur *blur, DepositPath path, const uint8_t (*strata)[2], int x, int y, int lane,
                              Hits hits, vfloat depth)
{
    Samples *samples = blur->deposit.samples;
    const View *view = samples->view;
    for (unsigned bits = v_bits(hits.mask); bits; bits &= bits - 1) {
        int hit = __builtin_ctz(bits);
        int column = (x + (hit & 3)) * view->samples[0] + strata[hit][0] + view->filter_reach[0];
        int row = (y + (hit >> 2)) * view->samples[1] + strata[hit][1] + view->filter_reach[1];
        if (!bounds_overlap(&samples->strata, &(ScreenBound){{column, row}, {column, row}, 0}))
            continue;
        int index = block_index(samples, column, row);
        Hits one = {v_equal_int(v_lane_index(), v_splat_int(lane_of(column, row))), v_splat(hits.u[hit]),
                    v_splat(hits.v[hit])};
        deposit_hits(&blur->deposit, path, block_at(samples, index), index, lane, one, v_splat(depth[hit]));
        blur->stats->sample_hits++;
    }
}

SIMD_INLINE void sample_slice(const Blur *blur, DepositPath path, const Sweep *sweep, const Slice *slice,
                              const Reach *reach, unsigned live)
{
    int period = blur->pattern->period;
    for (; live; live &= live - 1) {
        int lane = __builtin_ctz(live);
        for (int y = reach->first[1][lane] & -BLOCK_ROWS; y <= reach->last[1][lane]; y += BLOCK_ROWS)
            for (int x = reach->first[0][lane] & -4; x <= reach->last[0][lane]; x += 4) {
                int index = strip_index(x & (period - 1), y & (period - 1), period);
                Rays rays = load_rays(blur, slice, index, (int[2]){x & -period, y & -period}, sweep);
                vfloat depth;
                Hits hits = test_rays(blur, sweep, lane, rays, reach->hem_share[lane], &depth);
                scatter_hits(blur, path, slice->strata + index, x, y, lane, hits, depth);
                blur->stats->sample_tests += LANES;
            }
    }
}

SIMD_INLINE void sample_sweep(const Blur *blur, DepositPath path, const Lattice *lattice, int offset, int pose)
{
    static const float whole_lens[2] = {-1, 1};
    Sweep sweep;
    Reach reach;
    vmask live = load_sweep(blur, lattice, offset, pose, &sweep);
    live &= find_reach(blur, &sweep, sweep.time, (const float *[2]){whole_lens, whole_lens}, &reach);
    if (!v_any(live))
        return;
    deposit_load(&blur->deposit, lattice, offset);
    for (const Slice *slice = blur->pattern->slices; slice < blur->pattern->slices + blur->pattern->slice_count;
         slice++) {
        if (slice->time[1] < sweep.time[0] || slice->time[0] >= sweep.time[1])
            continue;
        vmask in_slice =
            find_reach(blur, &sweep, slice->time, (const float *[2]){slice->lens_x, slice->lens_y}, &reach);
        sample_slice(blur, path, &sweep, slice, &reach, v_bits(live & in_slice));
    }
}

static int floor_divide(int a, int b)
{
    return a / b - (a % b < 0);
}

void SIMD_NAME(sample_blurred_grid)(Worker *worker, Samples *samples, const Grid *grid)
{
    const View *view = samples->view;
    Blur blur = {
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
    for (const Lattice *lattice = grid->lattices; lattice < grid->lattices + grid->lattice_count; lattice++)
        for (int offset = 0; offset < lattice_span(lattice); offset += LANES)
            for (int pose = 0; pose < sweeps; pose++) {
                if (blur.deposit.path == DEPOSIT_COLOR)
                    sample_sweep(&blur, DEPOSIT_COLOR, lattice, offset, pose);
                else
                    sample_sweep(&blur, DEPOSIT_GENERAL, lattice, offset, pose);
            }
}

#include "reyes/probe.h"

#include "reyes/limits.h"
#include "reyes/planes.h"
#include "reyes/points.h"

#include <stdalign.h>

enum { GLANCE_SIDE = 4, PROBE_SIDE = 8, PROBE_POINTS = PROBE_SIDE * PROBE_SIDE };

/* Displacement that is rough at every scale would ask for ever finer dicing. This is how much finer it may get. */
#define MOST_STRETCH 10.0f

/*
 * Outside the view, micropolygons may be as long as their distance from it divided by this. Geometry that is displaced
 * by an unknown amount must be diced wherever it lies, and this keeps that cheap. It also ends splitting at the eye
 * plane, where lengths on the screen are infinite.
 */
#define OFF_SCREEN_RATE 32.0f

/* A line that turns full circle gets this many segments at least. */
#define BEND_RATE 8.0f

/* A glance, from fewer points, is enough for undisplaced lines as short as this. Lengths are often whole, so it is not.
 */
#define SHORT_LINE 8.3f

/*
 * In sides of a micropolygon. Past a streak this long for each of a pixel's samples (at least 4), or a circle of
 * confusion of this radius, micropolygons grow with the blur, which hides them. Otherwise the work would grow with its
 * square, without end.
 */
#define LONGEST_STREAK 64.0f
#define WIDEST_DEFOCUS 256.0f

#define FORESHORTENED 3.0f
#define WINDING 1.4f
#define MOST_NEED 1e7f

typedef float ProbePlane[PROBE_POINTS + WIDEST_LANES];

/* Each segment's figures are stored at its first point. */
typedef struct Probe {
    int sides[2], steps[2], count, stride;
    float *positions, *undisplaced;
    bool leaves_view;
    alignas(VECTOR_ALIGNMENT) ProbePlane need[2], most[2], length[2], flat_length[2], outside[FRUSTUM_PLANES];
    float area;
} Probe;

static void choose_points(FaceForm form, int along_curves, Probe *probe)
{
    probe->sides[0] = form == FACE_BILINEAR || form == FACE_RIBBON ? 2 : along_curves;
    probe->sides[1] = form == FACE_BILINEAR ? 2 : along_curves;
}

static void locate(Worker *worker, const Surface *surface, const Patch *patch, Probe *probe)
{
    probe->count = probe->sides[0] * probe->sides[1];
    probe->steps[0] = 1;
    probe->steps[1] = probe->sides[0] % probe->count;
    PointSet points = point_set_new(worker, probe->count, 1);
    points.runs[0] = (PointRun){patch->face, 0, probe->count};
    float along[2][PROBE_POINTS];
    for (int axis = 0; axis < 2; axis++) {
        double share = 1.0 / MAX(probe->sides[axis] - 1, 1);
        for (int i = 0; i < probe->sides[axis]; i++)
            along[axis][i] = uv_to_float(uv_between(patch->min[axis], patch->max[axis], i, share));
    }
    for (int row = 0, i = 0; row < probe->sides[1]; row++)
        for (int column = 0; column < probe->sides[0]; column++, i++) {
            points.u[i] = along[0][column];
            points.v[i] = along[1][row];
        }
    probe->stride = points.stride;
    probe->positions = worker_planes(worker, 3 * surface->primitive->pose_count, points.stride);
    probe->undisplaced = surface->moves_points ? worker_planes(worker, 3, points.stride) : probe->positions;
    float *undisplaced = surface->moves_points ? probe->undisplaced : NULL;
    SIMD_PICK(points_locate_loose)(worker, surface, &points, probe->positions, undisplaced);
}

/* How far each point stays outside each side of the view, at all times and through all of the lens. */
static void measure_outside(const View *view, int pose_count, Probe *probe)
{
    probe->leaves_view = false;
    for (int i = 0; i < probe->count; i += LANES)
        for (int pose = 0; pose < pose_count; pose++) {
            vvec3 P = v3_load(plane_at(probe->positions, 3 * pose, probe->stride) + i, probe->stride);
            vfloat defocus = {0};
            if (view->lens_radius > 0)
                defocus = view->lens_radius * v_abs(1 - P.z / view->camera->focal_distance);
            vfloat farthest = {0};
            for (int side = 0; side < FRUSTUM_PLANES; side++) {
                const float *plane = view->frustum[side];
                vfloat distance = P.x * plane[0] + P.y * plane[1] + P.z * plane[2] + plane[3];
                if (side < 4)
                    distance -= defocus;
                if (pose)
                    distance = v_min(distance, v_load(probe->outside[side] + i));
                v_store(probe->outside[side] + i, distance);
                farthest = v_max(distance, farthest);
            }
            probe->leaves_view |= v_any(v_less(v_splat(0), farthest) & v_first(probe->count - i));
        }
}

typedef struct Projected {
    vvec3 P;
    vfloat x, y;  /* in sides of a micropolygon */
    vfloat scale; /* the most sides that a unit can span, at this distance and within the view */
} Projected;

SIMD_INLINE Projected project(const View *view, const float *positions, int stride, float per_pixel)
{
    Projected point = {.P = v3_load(positions, stride), .scale = v_splat(view->focal * per_pixel)};
    vfloat factor = v_splat(per_pixel);
    if (view->camera->perspective) {
        factor /= point.P.z;
        point.scale *= view->off_axis / v3_length(point.P);
    }
    point.x = point.P.x * view->camera->raster_scale[0] * factor;
    point.y = point.P.y * view->camera->raster_scale[1] * factor;
    return point;
}

SIMD_INLINE vfloat segment_need(const View *view, Projected a, Projected b, vfloat length)
{
    vfloat need = v_sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    if (view->camera->perspective) {
        /* Even steps along a receding line crowd its far end, and leave long ones at its near end. */
        vfloat near = v_min(a.P.z, b.P.z), far = v_max(a.P.z, b.P.z);
        need *= v_max(0.5f * far / near, v_splat(1));
        need = v_min(v_select(v_less(v_splat(0), near), need, v_splat(INFINITY)), length * v_max(a.scale, b.scale));
    }
    return v_clamp(need, 0, MOST_NEED);
}

SIMD_INLINE void keep_larger(float *to, vfloat value, bool first)
{
    v_store(to, first ? value : v_max(value, v_load(to)));
}

static void measure_segments(const View *view, const Surface *surface, int pose, Probe *probe)
{
    const float *positions = plane_at(probe->positions, 3 * pose, probe->stride);
    float per_pixel = 1 / surface->side;
    vfloat area = {0};
    for (int i = 0; i < probe->count; i += LANES) {
        Projected here = project(view, positions + i, probe->stride, per_pixel), next[2];
        for (int axis = 0; axis < 2; axis++) {
            int j = i + probe->steps[axis];
            next[axis] = project(view, positions + j, probe->stride, per_pixel);
            vfloat length = v3_length(v3_sub(next[axis].P, here.P)), flat_length = length;
            if (surface->moves_points || pose)
                flat_length = v3_length(v3_sub(v3_load(probe->undisplaced + j, probe->stride),
                                               v3_load(probe->undisplaced + i, probe->stride)));
            keep_larger(probe->need[axis] + i, segment_need(view, here, next[axis], length), !pose);
            keep_larger(probe->length[axis] + i, length, !pose);
            keep_larger(probe->most[axis] + i, MOST_STRETCH * flat_length * v_max(here.scale, next[axis].scale), !pose);
            v_store(probe->flat_length[axis] + i, flat_length);
        }
        Projected across = project(view, positions + i + probe->steps[1] + 1, probe->stride, per_pixel);
        vfloat cell = (across.x - here.x) * (next[1].y - next[0].y) - (across.y - here.y) * (next[1].x - next[0].x);
        vmask is_cell = v_less_int((v_lane_index() + i) & (probe->sides[0] - 1), v_splat_int(probe->sides[0] - 1)) &
                        v_first(probe->count - probe->sides[0] - i);
        area += v_select(is_cell, v_abs(cell), v_splat(0));
    }
    probe->area = float_max(pose ? probe->area : 0, 0.5f * v_sum(area));
}

/* The streak in x and y and the signed defocus in z, as shares of their limits. */
SIMD_INLINE vvec3 blur_at(const View *view, const Surface *surface, const Probe *probe, int i)
{
    Projected start = project(view, probe->positions + i, probe->stride, 1 / surface->side), end = start;
    if (surface->primitive->pose_count == 2)
        end = project(view, plane_at(probe->positions, 3, probe->stride) + i, probe->stride, 1 / surface->side);
    vfloat near = v_min(start.P.z, end.P.z), far = v_max(start.P.z, end.P.z);

    /* What comes toward the eye is slowest at its farthest. */
    vfloat pace = v_splat(1 / (LONGEST_STREAK * (float)MAX(view->samples[0] * view->samples[1], 4))), defocus = {0};
    if (view->camera->perspective)
        pace *= v_max(near / far, defocus);
    if (view->lens_radius > 0 && surface->primitive->pose_count == 1)
        defocus = (1 / near - 1 / view->camera->focal_distance) *
                  (view->lens_radius * view->focal / (surface->side * WIDEST_DEFOCUS));
    return (vvec3){(end.x - start.x) * pace, (end.y - start.y) * pace, defocus};
}

static void ease_for_blur(const View *view, const Surface *surface, Probe *probe)
{
    vfloat least = v_splat(INFINITY);
    for (int i = 0; i < probe->count; i += LANES) {
        vvec3 here = blur_at(view, surface, probe, i);
        for (int axis = 0; axis < 2; axis++) {
            /* Nowhere along the segment is the blur less than this. */
            vvec3 next = blur_at(view, surface, probe, i + probe->steps[axis]);
            vfloat excess = v_max(v3_length(here), v3_length(next)) - v3_length(v3_sub(next, here));
            excess = v_clamp(excess, 1, MOST_NEED);
            v_store(probe->need[axis] + i, v_load(probe->need[axis] + i) / excess);
        }
        least = v_min(v_select(v_first(probe->count - i), v_clamp(v3_length(here), 1, MOST_NEED), least), least);
    }
    probe->area /= v_smallest(least) * v_smallest(least);
}

/* How far all of `count` points lie outside one side of the view. Zero if there is no such side. */
static float distance_outside(const Probe *probe, int first, int step, int count)
{
    float farthest = 0;
    for (int side = 0; side < FRUSTUM_PLANES && probe->leaves_view; side++) {
        float least = INFINITY;
        for (int i = 0; i < count && least > 0; i++)
            least = float_min(probe->outside[side][first + i * step], least);
        farthest = float_max(least, farthest);
    }
    return farthest;
}

typedef struct Line {
    float need, most, length, bend;
} Line;

static Vec3 undisplaced_point(const Probe *probe, int i)
{
    const float *P = probe->undisplaced + i;
    return (Vec3){P[0], P[probe->stride], P[probe->stride + probe->stride]};
}

static Line measure_line(const Probe *probe, const Surface *surface, int axis, int first)
{
    int step = probe->steps[axis], segments = probe->sides[axis] - 1, last = first + segments * step;
    Line line = {0};
    float longest = 0, flat_length = 0;
    for (int i = first; i < last; i += step) {
        line.need += probe->need[axis][i];
        line.most += probe->most[axis][i];
        line.length += probe->length[axis][i];
        flat_length += probe->flat_length[axis][i];
        longest = float_max(probe->need[axis][i], longest);
    }
    line.need = float_max(line.need, 0.5f * longest * (float)segments);
    if (surface->moves_points)
        line.need = float_min(line.most, line.need);
    /* A line shorter than its points' rounding, as at a pole, has no shape to keep. */
    if (segments > 1 && line.need > 0.01f) {
        float chord = vec3_length(vec3_sub(undisplaced_point(probe, last), undisplaced_point(probe, first)));
        line.bend = BEND_RATE * sqrtf(float_clamp(1 - chord / flat_length, 0, 1));
    }
    return line;
}

static float off_screen_need(Line line, float outside)
{
    return outside > 0 ? float_min(OFF_SCREEN_RATE * line.length / outside, line.need) : line.need;
}

static void take_probe(Worker *worker, const Surface *surface, const Patch *patch, Probe *probe)
{
    locate(worker, surface, patch, probe);
    int pose_count = surface->primitive->pose_count;
    measure_outside(worker->view, pose_count, probe);
    measure_segments(worker->view, surface, 0, probe);
    if (pose_count > 1)
        measure_segments(worker->view, surface, pose_count - 1, probe);
    if (surface->blurred)
        ease_for_blur(worker->view, surface, probe);
    if (surface->moves_points)
        limits_check_distance(worker, surface, planes_bound(probe->positions, probe->count, probe->stride));
}

float SIMD_NAME(probe_edge)(Worker *worker, const Surface *surface, const Patch *patch, int axis, int side, float need)
{
    Patch edge = *patch;
    edge.min[!axis] = edge.max[!axis] = side ? patch->max[!axis] : patch->min[!axis];
    /* Segments much longer than a micropolygon step over waves, so try more points until they are short. */
    for (int points = PROBE_POINTS / 4; points <= PROBE_POINTS; points *= 2) {
        if (need > (float)points && points < PROBE_POINTS)
            continue;
        Probe probe;
        probe.sides[axis] = points;
        probe.sides[!axis] = 1;
        take_probe(worker, surface, &edge, &probe);
        Line line = measure_line(&probe, surface, axis, 0);
        need = float_max(off_screen_need(line, distance_outside(&probe, 0, 1, points)), need);
        if (need <= (float)points)
            break;
    }
    return need;
}

/* Waves add most to the length of a line that is seen end on, or that is seen to wind already. */
static bool is_rough(const View *view, const Surface *surface, const Probe *probe, Line line, int first, int last)
{
    Projected a = project(view, probe->positions + first, probe->stride, 1 / surface->side);
    Projected b = project(view, probe->positions + last, probe->stride, 1 / surface->side);
    float dx = b.x[0] - a.x[0], dy = b.y[0] - a.y[0];
    float seen_side_on = line.most / (MOST_STRETCH * (view->camera->perspective ? view->off_axis : 1));
    return seen_side_on > PROBE_SIDE &&
           (seen_side_on > FORESHORTENED * line.need || line.need > WINDING * sqrtf(dx * dx + dy * dy));
}

static void measure_patch(Worker *worker, const Surface *surface, const Patch *patch, FaceForm form, int along_curves,
                          Measure *measure)
{
    Probe probe;
    choose_points(form, along_curves, &probe);
    take_probe(worker, surface, patch, &probe);

    *measure = (Measure){.area = probe.area};
    float outside = distance_outside(&probe, 0, 1, probe.count);
    for (int axis = 0; axis < 2; axis++) {
        int lines = probe.sides[!axis];
        for (int i = 0; i < lines; i++) {
            int first = i * probe.steps[!axis];
            Line line = measure_line(&probe, surface, axis, first);
            float need = off_screen_need(line, outside);
            measure->mean[axis] += need / (float)lines;
            measure->longest[axis] = float_max(need, measure->longest[axis]);
            measure->bend[axis] = float_max(line.bend, measure->bend[axis]);
            measure->most[axis] = float_max(line.most, measure->most[axis]);
            if (i == 0 || i == lines - 1) {
                float edge_outside = distance_outside(&probe, first, probe.steps[axis], probe.sides[axis]);
                measure->edges[axis][i > 0] = off_screen_need(line, edge_outside);
                measure->edge_bend[axis][i > 0] = line.bend;
                int last = first + (probe.sides[axis] - 1) * probe.steps[axis];
                measure->rough[axis][i > 0] =
                    surface->moves_points && is_rough(worker->view, surface, &probe, line, first, last);
            }
        }
    }
}

/* Most polygons are small, and need no more than the distances between their corners. False for any other. */
static bool measure_small_polygon(const View *view, const Surface *surface, const Patch *patch, Measure *measure)
{
    const Pose *pose = surface->primitive->poses;
    const vint lane = v_lane_index();
    const vfloat u = v_to_float(v_select_int(v_equal_int(lane & 1, (vint){0}), v_splat_int(patch->min[0]),
                                             v_splat_int(patch->max[0]))) /
                     UV_ONE;
    const vfloat v = v_to_float(v_select_int(v_equal_int(lane & 2, (vint){0}), v_splat_int(patch->min[1]),
                                             v_splat_int(patch->max[1]))) /
                     UV_ONE;
    vfloat planes[3];
    pose->shape->methods->evaluate(pose->shape, pose->placement,
                                   &(FacePoints){patch->face, 4, (const float *)&u, (const float *)&v, LANES},
                                   &(SurfacePlanes){.P = (float *)planes});
    Projected corner = project(view, (const float *)planes, LANES, 1 / surface->side);
    vfloat dx[2] = {v_swap(corner.x, 1) - corner.x, v_swap(corner.x, 2) - corner.x};
    vfloat dy[2] = {v_swap(corner.y, 1) - corner.y, v_swap(corner.y, 2) - corner.y};
    vfloat lengths[2] = {v_sqrt(dx[0] * dx[0] + dy[0] * dy[0]), v_sqrt(dx[1] * dx[1] + dy[1] * dy[1])};
    vmask is_small = v_less(v_max(lengths[0], lengths[1]), v_splat(SHORT_LINE));
    if (view->camera->perspective)
        is_small &= v_less(v_max(v_swap(corner.P.z, 1), v_swap(corner.P.z, 2)), 2 * corner.P.z);
    if ((v_bits(is_small) & 15) != 15)
        return false;

    vfloat corner_areas = dx[0] * dy[1] - dy[0] * dx[1];
    *measure = (Measure){.area = 0.5f * fabsf(corner_areas[0] + corner_areas[3])};
    for (int axis = 0; axis < 2; axis++) {
        measure->mean[axis] = 0.5f * (lengths[axis][0] + lengths[axis][3]);
        measure->longest[axis] = float_max(lengths[axis][0], lengths[axis][3]);
    }
    return true;
}

/* An edge that is short at a glance keeps that measure, whatever the size of the patch beside it. */
static void measure_at_a_glance(Worker *worker, const Surface *surface, const Patch *patch, FaceForm form,
                                Measure *measure)
{
    measure_patch(worker, surface, patch, form, GLANCE_SIDE, measure);
    if (form != FACE_CURVED || float_max(measure->longest[0], measure->longest[1]) <= SHORT_LINE)
        return;
    const Measure glance = *measure;
    measure_patch(worker, surface, patch, form, PROBE_SIDE, measure);
    for (int axis = 0; axis < 2; axis++)
        for (int side = 0; side < 2; side++)
            if (glance.edges[axis][side] <= SHORT_LINE) {
                measure->edges[axis][side] = glance.edges[axis][side];
                measure->edge_bend[axis][side] = glance.edge_bend[axis][side];
            }
}

void SIMD_NAME(probe_patch)(Worker *worker, const Surface *surface, const Patch *patch, Measure *measure)
{
    FaceForm form = surface->moves_points ? FACE_CURVED : surface->primitive->poses[0].shape->form;
    if (form == FACE_BILINEAR && !surface->stitched && surface->primitive->pose_count == 1 &&
        measure_small_polygon(worker->view, surface, patch, measure))
        return;
    if (surface->moves_points || form == FACE_RIBBON)
        measure_patch(worker, surface, patch, form, PROBE_SIDE, measure);
    else
        measure_at_a_glance(worker, surface, patch, form, measure);
}

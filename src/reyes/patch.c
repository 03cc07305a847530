#include "reyes/patch.h"

#include "reyes/limits.h"
#include "reyes/probe.h"

#include <string.h>

enum {
    LONGEST_EDGE = 64, /* segments; a longer edge is halved */
    LONGEST_LATTICE = 128,
    NARROWEST_PATCH = 128 /* in steps of u or v; halving further would run out of them */
};

/*
 * The shading rate is an area. A skewed micropolygon needs longer sides than a square one to have it, and may have
 * sides as long as the square's diagonal.
 */
#define SHORTEST_SHARE ((float)M_SQRT1_2)

/* In pixels. The square of the same area is then no larger than a micropolygon may be. */
#define SMALL_SPECK 1.6f

Patch patch_whole_face(int face)
{
    return (Patch){
        .face = face,
        .max = {UV_ONE, UV_ONE},
        .corners = {{{0, 0}, {UV_ONE, 0}}, {{0, UV_ONE}, {UV_ONE, UV_ONE}}},
    };
}

bool patch_is_plain_speck(const Surface *surface, const Patch *patch)
{
    return surface->primitive->poses[0].shape->form == FACE_SPECK && !surface->moves_points &&
           patch->max[0] - patch->min[0] == UV_ONE && patch->max[1] - patch->min[1] == UV_ONE;
}

UvRect patch_extent(const Patch *patch)
{
    int32_t min[2] = {patch->min[0], patch->min[1]}, max[2] = {patch->max[0], patch->max[1]};
    for (int corner = 0; corner < 4; corner++)
        for (int axis = 0; axis < 2; axis++) {
            min[axis] = MIN(min[axis], patch->corners[corner / 2][corner % 2][axis]);
            max[axis] = MAX(max[axis], patch->corners[corner / 2][corner % 2][axis]);
        }
    return (UvRect){uv_to_float(min[0]), uv_to_float(max[0]), uv_to_float(min[1]), uv_to_float(max[1])};
}

/* The corner at one `end` of the edge that runs along `axis` on `side`. */
#define CORNER(patch, axis, side, end) ((patch)->corners[(axis) ? (end) : (side)][(axis) ? (side) : (end)])

void patch_edge_vertex(const Patch *patch, int axis, int side, int index, int32_t uv[2])
{
    const Edge *edge = &patch->edges[axis][side];
    if (index == edge->first || index == edge->last) {
        memcpy(uv, CORNER(patch, axis, side, index != edge->first), sizeof(int32_t[2]));
        return;
    }
    uv[axis] = uv_between(edge->start, edge->end, index, 1.0 / edge->rate);
    uv[!axis] = side ? patch->max[!axis] : patch->min[!axis];
}

static bool can_halve(const Patch *patch, int axis)
{
    return patch->max[axis] - patch->min[axis] > NARROWEST_PATCH;
}

static int whole_rate(float need)
{
    /* Scenes are full of lengths that are a whole number of pixels. Keep those away from the step. */
    return 1 + (int)float_clamp(need - 0.0137f, 0, 1e6f);
}

static int edge_rate(Worker *worker, const Surface *surface, const Patch *patch, const Measure *measure, int axis,
                     int side)
{
    float need = measure->edges[axis][side], bend = measure->edge_bend[axis][side];
    if (surface->moves_by_slopes && (side ? patch->max[!axis] == UV_ONE : patch->min[!axis] == 0)) {
        /* The next face takes other derivatives, and measures a little otherwise. Few steps make few to differ on. */
        if (need <= 2 * LONGEST_EDGE)
            need = SIMD_PICK(probe_edge)(worker, surface, patch, axis, side, need);
        int rate = whole_rate(float_max(need * SHORTEST_SHARE, bend));
        return rate > 1 ? 1 << g_bit_storage((gulong)rate - 1) : 1;
    }
    /* A winding edge that is coarser than the lattices beside it would stand out of the surface as a fin. */
    if (!measure->rough[axis][side])
        need *= SHORTEST_SHARE;
    else if (need <= LONGEST_EDGE)
        need = SIMD_PICK(probe_edge)(worker, surface, patch, axis, side, need);
    return whole_rate(float_max(need, bend));
}

/* Returns false if an edge along the axis is too long to settle. */
static bool settle_edges(Worker *worker, const Surface *surface, Patch *patch, const Measure *measure, int axis)
{
    bool settled = true;
    for (int side = 0; side < 2; side++) {
        Edge *edge = &patch->edges[axis][side];
        if (edge->rate)
            continue;
        int rate = edge_rate(worker, surface, patch, measure, axis, side);
        if (rate > LONGEST_EDGE && can_halve(patch, axis)) {
            settled = false;
            continue;
        }
        rate = MIN(rate, LONGEST_EDGE);
        *edge = (Edge){patch->min[axis], patch->max[axis], (int16_t)rate, 0, (int16_t)rate};
    }
    return settled;
}

/* The mean area is the shading rate, as far as no side gets too long and each edge vertex has a point to take. */
static void choose_rates(const Patch *patch, const Measure *measure, int rates[2])
{
    float least[2], most[2];
    for (int axis = 0; axis < 2; axis++) {
        least[axis] = float_max(measure->longest[axis] * SHORTEST_SHARE, measure->bend[axis]);
        least[axis] = float_max(least[axis], patch->least_rates[axis]);
        for (int side = 0; side < 2; side++)
            least[axis] =
                float_max(least[axis], (float)(patch->edges[axis][side].last - patch->edges[axis][side].first));
        most[axis] = float_max(measure->mean[axis], least[axis]);
    }
    /* Rounding up costs most on the shorter axis, so the longer one makes up for it. */
    int shorter = most[1] < most[0], longer = !shorter;
    float fill = sqrtf(measure->area / (measure->mean[0] * measure->mean[1]));
    rates[shorter] = whole_rate(float_max(float_min(measure->mean[shorter] * fill, most[shorter]), least[shorter]));
    rates[longer] =
        whole_rate(float_max(float_min(measure->area / (float)rates[shorter], most[longer]), least[longer]));
}

static void halve(const Patch *patch, int axis, Patch halves[2])
{
    int32_t middle = patch->min[axis] + (patch->max[axis] - patch->min[axis]) / 2;
    halves[0] = halves[1] = *patch;
    halves[0].max[axis] = halves[1].min[axis] = middle;
    halves[0].least_rates[axis] = halves[1].least_rates[axis] = patch->least_rates[axis] / 2;
    halves[0].edges[!axis][1] = halves[1].edges[!axis][0] = (Edge){0};

    for (int side = 0; side < 2; side++) {
        const Edge *edge = &patch->edges[axis][side];
        int32_t corner[2];
        corner[axis] = middle;
        corner[!axis] = side ? patch->max[!axis] : patch->min[!axis];
        if (edge->rate) {
            int nearest = (int)((double)(middle - edge->start) * edge->rate / (edge->end - edge->start) + 0.5);
            nearest = CLAMP(nearest, edge->first, edge->last);
            patch_edge_vertex(patch, axis, side, nearest, corner);
            halves[0].edges[axis][side].last = halves[1].edges[axis][side].first = (int16_t)nearest;
        }
        memcpy(CORNER(&halves[0], axis, side, 1), corner, sizeof corner);
        memcpy(CORNER(&halves[1], axis, side, 0), corner, sizeof corner);
    }
}

/* Such a point becomes one square: see grid_stitch. */
static bool is_small_speck(const View *view, const Surface *surface, int face)
{
    const Primitive *primitive = surface->primitive;
    float widest = SMALL_SPECK * float_min(surface->side, 1) / view->focal;
    for (const Pose *pose = primitive->poses; pose < primitive->poses + primitive->pose_count; pose++) {
        Box box = pose->shape->methods->bound(pose->shape, pose->placement, face, (UvRect){0, 1, 0, 1});
        if (!(box.max.x - box.min.x <= widest * (view->camera->perspective ? box.min.z : 1)))
            return false;
    }
    return true;
}

bool patch_plan(Worker *worker, const Surface *surface, const Patch *patch, DicePlan *plan, Patch halves[2])
{
    if (patch_is_plain_speck(surface, patch) && is_small_speck(worker->view, surface, patch->face)) {
        *plan = (DicePlan){.patch = *patch, .rates = {1, 1}};
        return true;
    }
    arena_reset(worker->scratch);
    Measure measure;
    SIMD_PICK(probe_patch)(worker, surface, patch, &measure);

    *plan = (DicePlan){.patch = *patch, .most_rates = {measure.most[0], measure.most[1]}};
    bool settled[2] = {true, true};
    for (int axis = 0; axis < 2 && surface->stitched; axis++)
        settled[axis] = settle_edges(worker, surface, &plan->patch, &measure, axis);
    int *rates = plan->rates;
    choose_rates(&plan->patch, &measure, rates);

    int urge[2];
    for (int axis = 0; axis < 2; axis++) {
        if (!can_halve(patch, axis))
            rates[axis] = MIN(rates[axis], LONGEST_EDGE);
        urge[axis] = !can_halve(patch, axis) ? 0 : settled[axis] ? rates[axis] : MAX(rates[axis], LONGEST_EDGE + 1);
    }
    bool fits = MAX(rates[0], rates[1]) <= LONGEST_LATTICE && plan_point_count(plan) <= GRID_POINTS;
    if ((fits && settled[0] && settled[1]) || !(urge[0] || urge[1])) {
        if (!urge[0] || !urge[1])
            limits_check_finest_patch(worker, surface, patch, rates);
        return true;
    }
    halve(&plan->patch, urge[1] > urge[0], halves);
    return false;
}

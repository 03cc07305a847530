#include "gl/packer.h"

#include <string.h>

/* Planes start on a GPU's cache lines. */
enum { PLANE_ALIGNMENT = 32 };

/* In radians. Interpolating across it is wrong by about its square. */
#define SLIGHT_TWIST 0.003f

/* The trim distance of a surface that has no trim curves. */
#define UNCUT 1e30f

typedef struct Packing {
    Packer *packer;
    Worker *worker;
    Packet *packet;
    const Surface *surface;
    const Pose *poses;
    PointSet points;
} Packing;

void packer_init(Packer *packer, const View *view, Catalogue *catalogue, Diagnostics *diagnostics)
{
    const ShadingWorld *world = view->frame->world;
    *packer = (Packer){
        .worker = {.view = view,
                   .diagnostics = diagnostics,
                   .shading = shading_new(world, diagnostics),
                   .scratch = arena_new()},
        .catalogue = catalogue,
        .unanswered = diagnostics_new_silent(),
        .packet = packet_new(),
        .unopened = g_ptr_array_new(),
        .grids = g_array_new(false, false, sizeof(FoundGrid)),
        .entries = g_array_new(false, false, sizeof(BatchEntry)),
        .stages = g_array_new(false, false, sizeof(PacketStage)),
    };
    packer->shading = shading_new(world, packer->unanswered);
}

void packer_clear(Packer *packer)
{
    shading_free(packer->worker.shading);
    arena_free(packer->worker.scratch);
    shading_free(packer->shading);
    diagnostics_free(packer->unanswered);
    packet_free(&packer->packet);
    g_ptr_array_unref(packer->unopened);
    g_array_unref(packer->grids);
    g_array_unref(packer->entries);
    g_array_unref(packer->stages);
}

static bool corners_suffice(const Surface *surface)
{
    const Primitive *primitive = surface->primitive;
    for (const Pose *pose = primitive->poses; pose < primitive->poses + primitive->pose_count; pose++)
        if (pose->shape->form != FACE_BILINEAR || pose->shape->methods->trim_distance)
            return false;
    return !(surface->shading_uses & GRID_BIT(GRID_DPDTIME));
}

static PointSet make_points(const Packing *packing, const TreeNode *node, const Grid *grid, bool corners)
{
    Arena *scratch = packing->worker->scratch;
    PointSet points = point_set_new(packing->worker, corners ? 4 * node->plan_count : grid->count, node->plan_count);
    points.lattices = ARENA_NEW(scratch, Lattice, node->plan_count);
    points.lattice_count = node->plan_count;
    DicePlan *plans = arena_copy(scratch, node->plans, sizeof(DicePlan) * (size_t)node->plan_count);
    for (int k = 0; k < node->plan_count && corners; k++)
        plans[k].rates[0] = plans[k].rates[1] = 1;
    SIMD_PICK(points_from_plans)(packing->poses[0].shape, plans, &points);
    for (int k = 0; k < node->plan_count; k++) {
        points.lattices[k].u_step = grid->lattices[k].u_step;
        points.lattices[k].v_step = grid->lattices[k].v_step;
    }
    return points;
}

/* On a twisted face the unit normal is not bilinear. */
static bool is_twisted(const Packing *packing, const PointSet *corners, int pose)
{
    ShadingGrid grid = shading_grid_for(packing->worker, packing->surface, pose, corners);
    grid.variables[GRID_P] = worker_planes(packing->worker, 3, corners->stride);
    const float *normals = grid.variables[GRID_NG] = worker_planes(packing->worker, 3, corners->stride);
    SIMD_PICK(points_evaluate)(packing->worker, packing->surface, pose, corners, &grid);
    for (int c = 0; c < 3; c++, normals += corners->stride)
        for (int i = 0; i < corners->count; i++)
            if (fabsf(normals[i] - normals[i & ~3]) > SLIGHT_TWIST)
                return true;
    return false;
}

static void choose_points(Packing *packing, const TreeNode *node, const Grid *grid)
{
    bool corners = corners_suffice(node->surface);
    if (corners)
        packing->points = make_points(packing, node, grid, true);
    for (int pose = 0; pose < node->surface->primitive->pose_count && corners; pose++)
        corners = (pose > 0 && pose_is_rigid(node->surface, pose)) || !is_twisted(packing, &packing->points, pose);
    if (!corners)
        packing->points = make_points(packing, node, grid, false);
    packing->packet->given_count = packing->points.count;
    packing->packet->given_stride = packing->points.stride;
    packing->packet->given_corners = corners;
}

static float *locate_poses(const Packing *packing)
{
    const PointSet *points = &packing->points;
    float *positions = worker_planes(packing->worker, 3 * packing->surface->primitive->pose_count, points->stride);
    SIMD_PICK(points_locate)(packing->worker, packing->surface, points, positions);
    SIMD_PICK(points_follow)(packing->worker, packing->surface, points, positions);
    return positions;
}

/* With `shades`, the surface shader runs too. */
static Shaded *pack_shading(const Packing *packing, int pose, bool shades)
{
    Worker *worker = packing->worker;
    const Surface *surface = packing->surface;
    const PointSet *points = &packing->points;
    const MaterialTraits *traits = material_traits(packing->poses[pose].material);
    GridVariableSet uses = traits->displace_uses | (shades ? traits->surface_uses | surface->shading_uses : 0);

    ShadingGrid *grid = ARENA_NEW(worker->scratch, ShadingGrid, 1);
    *grid = shading_grid_for(worker, surface, pose, points);
    for (GridVariable variable = GRID_P; variable <= GRID_DPDV; variable++)
        if (variable == GRID_P || uses & GRID_BIT(variable))
            grid->variables[variable] = worker_planes(worker, 3, points->stride);
    SIMD_PICK(points_evaluate)(worker, surface, pose, points, grid);
    SIMD_PICK(points_attach)(worker, surface, pose, points, uses, grid);
    if (surface->shading_uses & GRID_BIT(GRID_DPDTIME) && pose == 0)
        SIMD_PICK(poses_velocity)
    (worker->view, surface, locate_poses(packing), points->stride, grid->variables[GRID_DPDTIME]);
    for (GridVariable variable = GRID_DPDTIME; variable < GRID_VARIABLE_COUNT; variable++)
        if (!(uses & GRID_BIT(variable)))
            grid->variables[variable] = NULL;

    Packer *packer = packing->packer;
    Shaded *shaded =
        shaded_begin(packing->packet, packer->catalogue, packer->shading, packing->poses[pose].material, grid);
    shaded_displace(shaded);
    if (shades)
        shaded_shade(shaded);
    return shaded;
}

static ValueSource trim_source(const Packing *packing)
{
    if (!packing->poses[0].shape->methods->trim_distance)
        return source_of_value(UNCUT);
    float *distances = worker_planes(packing->worker, 1, packing->points.stride);
    points_trim(packing->poses[0].shape, &packing->points, distances);
    return source_of_plane(packet_fill_planes(packing->packet, distances, 1));
}

static int pack_channels(const Packing *packing, Shaded *shaded)
{
    const View *view = packing->worker->view;
    const Frame *frame = view->frame;
    const Surface *surface = packing->surface;
    int count = 4 * (extra_vectors(view) + 2), opacity = count - 4;
    ValueSource *sources = ARENA_NEW(packing->worker->scratch, ValueSource, count);
    for (int k = 0; k < count; k++)
        sources[k] = source_of_value(0);
    sources[3] = trim_source(packing);
    bool shows = !surface->primitive->attributes->matte;
    for (int c = 0; c < 3; c++) {
        if (frame->wants_color && shows)
            sources[c] = source_of_plane(shaded_plane(shaded, GRID_CI) + c);
        sources[opacity + c] = source_of_plane(shaded_plane(shaded, GRID_OI) + c);
    }
    for (int k = 0, at = 4; k < frame->extra_channel_count && shows; k++)
        for (int c = 0; c < frame->extra_channels[k].width; c++)
            sources[at++] = shaded_output(shaded, frame->extra_channels[k].name, c);
    return packet_append(packing->packet, sources, 2 * count);
}

/* As points_follow does it. */
static int pack_poses(const Packing *packing, int first_points)
{
    const Surface *surface = packing->surface;
    const Pose *poses = packing->poses;
    Packet *packet = packing->packet;
    int count = surface->primitive->pose_count, address = packet_reserve(packet, POSE_WORDS * count);
    const float *located = NULL;
    for (int k = 0; k < count; k++) {
        Matrix carry = surface_carry(surface, k);
        int points = first_points;
        if (k > 0 && pose_is_evaluated_in_place(surface, k)) {
            located = located ? located : locate_poses(packing);
            points = packet_fill_planes(packet, located + (size_t)k * 3 * (size_t)packing->points.stride, 3);
            carry = matrix_identity();
        } else if (!pose_is_rigid(surface, k)) {
            Shaded *shaded = pack_shading(packing, k, material_traits(poses[k].material)->surface_moves);
            points = shaded_plane(shaded, GRID_P);
        }
        Word *words = &packet->words[address + POSE_WORDS * k];
        words[0].f = poses[k].time;
        words[1].i = points;
        for (int row = 0; row < 4; row++)
            memcpy(&words[2 + 3 * row], carry.m[row], sizeof(float[3]));
    }
    return address;
}

static void pack_snaps(const Packing *packing, const TreeNode *node, Grid *grid)
{
    Worker *worker = packing->worker;
    Packet *packet = packing->packet;
    int planes = 3 * packing->surface->primitive->pose_count, border = 0;
    for (int k = 0; k < grid->lattice_count; k++)
        border += 2 * (grid->lattices[k].columns + grid->lattices[k].rows);
    Unshaded unshaded = {.snaps = arena_alloc_vectors(worker->scratch, sizeof(Snap) * (size_t)border)};
    /* Only the smallest points are moved from where they are, and not to vertices of their own. */
    bool has_specks = packing->poses[0].shape->form == FACE_SPECK && !packing->surface->moves_points;
    float *positions = has_specks ? locate_poses(packing) : worker_planes(worker, planes, grid->stride);
    grid->unshaded = &unshaded;
    grid_stitch(worker, grid, node->plans, positions);
    grid->unshaded = NULL;

    packet->head.snap_count = unshaded.snap_count;
    packet->head.snaps = packet_reserve(packet, (SNAP_WORDS + planes) * unshaded.snap_count);
    Word *words = &packet->words[packet->head.snaps];
    for (const Snap *snap = unshaded.snaps; snap < unshaded.snaps + unshaded.snap_count; snap++) {
        G_STATIC_ASSERT(sizeof(Snap) == sizeof(Word[SNAP_WORDS]));
        memcpy(words, snap, sizeof *snap);
        words += SNAP_WORDS;
        for (long plane = 0; plane < planes; plane++)
            words++->f = positions[plane * grid->stride + snap->point];
    }
}

static void pack_cuts(const ClippingPlanes *planes, Packet *packet)
{
    packet->head.cuts = packet->size;
    packet->head.cut_count = planes->count;
    for (int k = 0; k < planes->count; k++) {
        Vec3 normal = planes->each[k].normal;
        packet_append(packet, (float[]){normal.x, normal.y, normal.z, vec3_dot(normal, planes->each[k].point)}, 4);
    }
}

static Head head_of(const View *view, const TreeNode *node, const Grid *grid)
{
    const Surface *surface = node->surface;
    const Attributes *attributes = surface->primitive->attributes;
    return (Head){
        .count = grid->count,
        .stride = (grid->count + PLANE_ALIGNMENT) & -PLANE_ALIGNMENT,
        .lattice_count = grid->lattice_count,
        .pose_count = surface->primitive->pose_count,
        .rank = hit_rank(surface),
        .tie_break = (int)(node->tie_break >> 1),
        .flags = (surface->blurred ? IS_BLURRED : 0) | (attributes->smooth_shading ? 0 : IS_FLAT) |
                 (surface->primitive->poses[0].shape->methods->trim_distance || view->camera->planes.count ? IS_TRIMMED
                                                                                                           : 0) |
                 (surface->opaque ? 0 : MAY_BE_CLEAR) | (needs_all_hits(view, surface) ? IS_LAYERED : 0),
        .hem = surface->hem,
        .margin = surface_margin(surface),
        .facing = surface->one_sided ? front_facing_sign(view, surface) : 0,
        .coarsest = node_coarsest_area(node),
        .presence_low = attributes->presence_low,
        .presence_high = attributes->presence_high,
    };
}

void packer_pack(Packer *packer, const TreeNode *node)
{
    const Surface *surface = node->surface;
    Packet *packet = &packer->packet;
    Packing packing = {packer, &packer->worker, packet, surface, surface->primitive->poses, {0}};
    arena_reset(packer->worker.scratch);
    packet_reset(packet);

    Grid grid = {.surface = surface,
                 .lattices = ARENA_NEW(packer->worker.scratch, Lattice, node->plan_count),
                 .lattice_count = node->plan_count};
    for (int k = 0; k < node->plan_count; grid.count += plan_point_count(&node->plans[k++]))
        grid.lattices[k] = plan_lattice(packing.poses[0].shape, &node->plans[k], grid.count);
    grid.stride = plane_stride(grid.count);
    choose_points(&packing, node, &grid);

    G_STATIC_ASSERT(sizeof(Lattice) == sizeof(Word[LATTICE_WORDS]));
    Head *head = &packet->head;
    *head = head_of(packer->worker.view, node, &grid);
    head->lattices = packet_append(packet, grid.lattices, LATTICE_WORDS * grid.lattice_count);
    Shaded *shaded = pack_shading(&packing, 0, surface->shading_uses || surface->traits->surface_moves);
    head->channels = pack_channels(&packing, shaded);
    head->poses = pack_poses(&packing, shaded_plane(shaded, GRID_P));
    if (surface->stitched)
        pack_snaps(&packing, node, &grid);
    pack_cuts(&packer->worker.view->camera->planes, packet);
    head->fill_count = (int)packet->fills->len;
    head->fills = packet_append(packet, packet->fills->data, FILL_WORDS * head->fill_count);
}

/* Ear clipping. Each hole is first joined to the outline by a bridge that is walked there and back. */
#include "geometry/triangulate.h"

typedef struct RingNode {
    double x, y;
    int corner;
    struct RingNode *previous, *next;
    bool clipped;
} RingNode;

/* Two coordinate axes, in the order in which the outline runs anticlockwise. */
typedef struct AxisPair {
    int x, y;
} AxisPair;

static AxisPair view_of(const Loops *loops)
{
    Vec3 origin = loops->points[loops->indices[0]], area = {0};
    for (int i = 2; i < loops->sizes[0]; i++)
        area = vec3_add(area, vec3_cross(vec3_sub(loops->points[loops->indices[i - 1]], origin),
                                         vec3_sub(loops->points[loops->indices[i]], origin)));
    const float areas[] = {area.x, area.y, area.z};
    int axis = fabsf(area.x) > fabsf(area.y) ? 0 : 1;
    axis = fabsf(areas[axis]) > fabsf(area.z) ? axis : 2;
    return areas[axis] > 0 ? (AxisPair){(axis + 1) % 3, (axis + 2) % 3} : (AxisPair){(axis + 2) % 3, (axis + 1) % 3};
}

static RingNode node_at(const Loops *loops, AxisPair view, int corner)
{
    Vec3 point = loops->points[loops->indices[corner]];
    const float coordinates[] = {point.x, point.y, point.z};
    return (RingNode){.x = coordinates[view.x], .y = coordinates[view.y], .corner = corner};
}

/* Positive if the way from a through b to c turns left. */
static double turn(const RingNode *a, const RingNode *b, const RingNode *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const RingNode *node)
{
    g_assert(node->previous && node->next);
    return turn(node->previous, node, node->next);
}

static bool coincide(const RingNode *a, const RingNode *b)
{
    return a->x == b->x && a->y == b->y;
}

static bool triangle_holds(const RingNode *a, const RingNode *b, const RingNode *c, const RingNode *point)
{
    return turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
}

bool loop_is_convex(const Loops *loops)
{
    AxisPair view = view_of(loops);
    int size = loops->sizes[0];
    RingNode before = node_at(loops, view, size - 2), here = node_at(loops, view, size - 1);
    for (int i = 0; i < size; i++) {
        RingNode after = node_at(loops, view, i);
        if (turn(&before, &here, &after) <= 0)
            return false;
        before = here;
        here = after;
    }
    return true;
}

static void join(RingNode *from, RingNode *to)
{
    from->next = to;
    to->previous = from;
}

/* Links the nodes into a ring that has the polygon's inside on its left, and returns its rightmost node. */
static RingNode *link_ring(RingNode *nodes, int size, bool is_hole)
{
    double area = 0;
    RingNode *rightmost = nodes;
    for (int i = 1; i < size; i++) {
        area += turn(&nodes[0], &nodes[i - 1], &nodes[i]);
        rightmost = nodes[i].x > rightmost->x ? &nodes[i] : rightmost;
    }
    bool reversed = is_hole && area > 0;
    for (int i = 0; i < size; i++)
        join(&nodes[i], &nodes[(reversed ? i + size - 1 : i + 1) % size]);
    return rightmost;
}

/* Whether a line from the node toward the target starts inside the polygon. */
static bool opens_toward(const RingNode *node, const RingNode *target)
{
    bool left_of_incoming = turn(node->previous, node, target) >= 0;
    bool left_of_outgoing = turn(node, node->next, target) >= 0;
    return turn_at(node) > 0 ? left_of_incoming && left_of_outgoing : left_of_incoming || left_of_outgoing;
}

/* Looks right from a hole's node to the nearest edge, and returns that edge's right end. NULL if there is none. */
static RingNode *end_of_edge_in_sight(RingNode *ring, const RingNode *from, RingNode *hit)
{
    RingNode *end = NULL, *node = ring;
    *hit = (RingNode){.x = INFINITY, .y = from->y};
    do {
        RingNode *next = node->next;
        g_assert(next);
        if (node->y <= from->y && from->y <= next->y && node->y < next->y) {
            double x = node->x + (from->y - node->y) * (next->x - node->x) / (next->y - node->y);
            if (x >= from->x && x < hit->x) {
                hit->x = x;
                end = node->y == from->y ? node : next->y == from->y || next->x > node->x ? next : node;
            }
        }
        node = next;
    } while (node != ring);
    return end;
}

/* That end may be hidden. Of the nodes in the way, the one nearest to the line of sight is not. */
static RingNode *node_in_sight(RingNode *ring, const RingNode *from)
{
    RingNode hit, *end = end_of_edge_in_sight(ring, from, &hit);
    if (!end)
        return NULL;
    RingNode *best = end, *node = ring;
    double best_slope = INFINITY;
    do {
        bool in_the_way =
            node->x >= from->x && node->x <= end->x &&
            (end->y < from->y ? triangle_holds(from, end, &hit, node) : triangle_holds(from, &hit, end, node));
        if (in_the_way && opens_toward(node, from)) {
            double slope = coincide(node, from) ? 0 : fabs(node->y - from->y) / (node->x - from->x);
            if (slope < best_slope || (slope == best_slope && node->x < best->x)) {
                best = node;
                best_slope = slope;
            }
        }
        node = node->next;
    } while (node != ring);
    return best;
}

/* Uses two spare nodes. A hole that lies outside the outline is left out. */
static void bridge_hole(RingNode *ring, RingNode *hole, RingNode spare[2])
{
    RingNode *shore = node_in_sight(ring, hole);
    if (!shore)
        return;
    spare[0] = *hole;
    spare[1] = *shore;
    join(hole->previous, &spare[0]);
    join(&spare[0], &spare[1]);
    join(&spare[1], shore->next);
    join(shore, hole);
}

static int rightmost_first(gconstpointer a, gconstpointer b)
{
    const RingNode *first = *(RingNode *const *)a, *second = *(RingNode *const *)b;
    return (first->x < second->x) - (first->x > second->x);
}

/* Only a node that does not turn left can be the first to reach into an ear. Drops those that no longer can. */
static bool is_ear(const RingNode *tip, GPtrArray *obstacles)
{
    const RingNode *a = tip->previous, *c = tip->next;
    if (turn_at(tip) <= 0)
        return coincide(a, tip);
    double left = MIN(tip->x, MIN(a->x, c->x)), right = MAX(tip->x, MAX(a->x, c->x));
    for (guint i = obstacles->len; i-- > 0;) {
        const RingNode *node = obstacles->pdata[i];
        if (node->x < left || node->x > right)
            continue;
        if (node->clipped || turn_at(node) > 0)
            g_ptr_array_remove_index_fast(obstacles, i);
        else if (!coincide(node, a) && !coincide(node, tip) && !coincide(node, c) && triangle_holds(a, tip, c, node))
            return false;
    }
    return true;
}

static void note_obstacle(RingNode *node, GPtrArray *obstacles)
{
    if (turn_at(node) <= 0)
        g_ptr_array_add(obstacles, node);
}

static void clip_ears(RingNode *tip, GArray *triangles)
{
    g_autoptr(GPtrArray) obstacles = g_ptr_array_new();
    int remaining = 0;
    for (RingNode *node = tip; remaining == 0 || node != tip; node = node->next, remaining++)
        note_obstacle(node, obstacles);

    /* An outline that crosses itself runs out of ears. After one fruitless lap, any corner has to do. */
    for (int misses = 0, patience = remaining; remaining >= 3; tip = tip->next) {
        if (!is_ear(tip, obstacles)) {
            if (misses++ < MIN(remaining, patience))
                continue;
            patience /= 2;
        }
        RingNode *before = tip->previous, *after = tip->next;
        if (!coincide(before, tip) && !coincide(tip, after) && !coincide(after, before)) {
            PolygonTriangle triangle = {{before->corner, tip->corner, after->corner}};
            g_array_append_val(triangles, triangle);
        }
        bool was_obstacle[] = {turn_at(before) <= 0, turn_at(after) <= 0};
        tip->clipped = true;
        join(before, after);
        if (!was_obstacle[0])
            note_obstacle(before, obstacles);
        if (!was_obstacle[1])
            note_obstacle(after, obstacles);
        tip = after; /* passing over a node keeps the triangles from fanning out of one vertex */
        misses = 0;
        remaining--;
    }
}

GArray *triangulate(const Loops *loops)
{
    AxisPair view = view_of(loops);
    g_autofree RingNode *nodes = g_new0(RingNode, loops->corner_count + 2 * loops->count);
    for (int corner = 0; corner < loops->corner_count; corner++)
        nodes[corner] = node_at(loops, view, corner);

    RingNode *ring = link_ring(nodes, loops->sizes[0], false);
    g_autoptr(GPtrArray) holes = g_ptr_array_new();
    for (int loop = 1, first = loops->sizes[0]; loop < loops->count; first += loops->sizes[loop++])
        if (loops->sizes[loop] >= 3)
            g_ptr_array_add(holes, link_ring(nodes + first, loops->sizes[loop], true));
    g_ptr_array_sort(holes, rightmost_first);
    for (size_t i = 0; i < holes->len; i++)
        bridge_hole(ring, holes->pdata[i], nodes + loops->corner_count + 2 * i);

    GArray *triangles = g_array_new(FALSE, FALSE, sizeof(PolygonTriangle));
    clip_ears(ring, triangles);
    return triangles;
}

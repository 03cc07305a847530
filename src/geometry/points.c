#include "geometry/points.h"

#include "geometry/input.h"

/* Fewer points than this stay in a processor's cache, in any order. */
enum { LARGE_CLOUD = 4096, AXIS_BITS = 10, CELLS = 1 << AXIS_BITS };

/* Moves bit i to bit 3i. */
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ffU;
    bits = (bits | bits << 8) & 0x0300f00fU;
    bits = (bits | bits << 4) & 0x030c30c3U;
    return (bits | bits << 2) & 0x09249249U;
}

typedef struct Ranked {
    uint32_t cell, index;
} Ranked;

/* Along Morton's curve through the bound, by a radix sort. */
static Ranked *rank_by_place(const Vec3 *centres, int count, Box bound)
{
    Vec3 size = vec3_sub(bound.max, bound.min);
    float scale = (CELLS - 1) / float_max(float_max(size.x, size.y), size.z);
    Ranked *from = g_new(Ranked, count);
    g_autofree Ranked *spare = g_new(Ranked, count);
    int starts[3][CELLS + 1] = {0};
    for (int i = 0; i < count; i++) {
        Vec3 at = vec3_scale(vec3_sub(centres[i], bound.min), scale);
        const float along[3] = {at.x, at.y, at.z};
        from[i] = (Ranked){.index = (uint32_t)i};
        for (int axis = 0; axis < 3; axis++)
            from[i].cell |= spread_bits((uint32_t)float_clamp(along[axis], 0, CELLS - 1)) << axis;
        for (int digit = 0; digit < 3; digit++)
            starts[digit][(from[i].cell >> digit * AXIS_BITS) % CELLS + 1]++;
    }
    for (int digit = 0; digit < 3; digit++) {
        for (int cell = 1; cell < CELLS; cell++)
            starts[digit][cell] += starts[digit][cell - 1];
        for (int i = 0; i < count; i++)
            spare[starts[digit][(from[i].cell >> digit * AXIS_BITS) % CELLS]++] = from[i];
        Ranked *sorted = spare;
        spare = from;
        from = sorted;
    }
    return from;
}

/* The elements are the shape's own copy, which nothing else has seen yet. */
static void reorder(const float *elements, size_t width, const Ranked *order, int count)
{
    g_autofree float *before = g_memdup2(elements, sizeof(float) * width * (size_t)count);
    float *to = (float *)elements;
    for (int i = 0; i < count; i++)
        for (size_t c = 0; c < width; c++)
            *to++ = before[order[i].index * width + c];
}

/* A simulation lists its particles in no order. Neighbours are drawn together, so they should lie together. */
static void sort_by_place(const Points *points)
{
    const Shape *shape = &points->shape;
    g_autofree Ranked *order = rank_by_place(points->centres, shape->face_count, shape->bound);
    reorder((const float *)points->centres, 3, order, shape->face_count);
    for (int i = 0; i < shape->variable_count; i++) {
        const NamedValue *each = &shape->variables[i];
        if (each->storage > STORAGE_UNIFORM)
            reorder(each->floats, (size_t)named_value_width(each), order, shape->face_count);
    }
}

const Shape *points_new(const ShapeInput *input)
{
    const char *request = "Points";
    Positions positions;
    if (!input_find_positions(input, request, false, &positions))
        return NULL;
    Points points = {.shape = {.methods = SIMD_PICK(points_methods),
                               .form = FACE_SPECK,
                               .face_count = positions.count,
                               .faces_camera = true}};

    /* Poses must agree on which point is which, so those stay as they came. */
    bool sorts = positions.count >= LARGE_CLOUD && !input->moves;
    ShapeInput own = *input;
    own.cache = sorts ? NULL : input->cache;
    points.centres = input_keep_points(&own, request, positions, &points.shape.bound);
    if (!points.centres ||
        !input_keep_variables(&own, request, element_counts(1, positions.count, positions.count), &points.shape))
        return NULL;
    if (sorts)
        sort_by_place(&points);
    points.width = shape_find_width(&points.shape);
    float largest = 0;
    for (int i = 0; i < positions.count; i++)
        largest = float_max(largest, points_radius(&points, i));
    points.shape.bound = box_grow(points.shape.bound, largest);
    return arena_copy(input->arena, &points, sizeof points);
}

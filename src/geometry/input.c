#include "geometry/input.h"

#include "geometry/cache.h"

#include <inttypes.h>
#include <string.h>

ShapeCache *shape_cache_new(Arena *arena)
{
    return ARENA_NEW(arena, ShapeCache, 1);
}

/* Exporters repeat the same indices and texture coordinates on thousands of small meshes in a row. */
const void *input_share(const ShapeInput *input, const void *data, size_t size)
{
    uint64_t middle;
    if (!input->cache || size < 2 * sizeof middle)
        return arena_copy(input->arena, data, size);
    memcpy(&middle, (const char *)data + size / 2, sizeof middle);
    uint64_t hash = (middle + size) * 0x9E3779B97F4A7C15U;
    RecentCopy *recent = &input->cache->recent[(hash >> 56) % RECENT_COPIES];
    if (recent->size != size || memcmp(recent->data, data, size) != 0)
        *recent = (RecentCopy){arena_copy(input->arena, data, size), size};
    return recent->data;
}

bool input_check_finite(const ShapeInput *input, const char *request, const char *what, FloatList list)
{
    for (int i = 0; i < list.count; i++)
        if (!isfinite(list.items[i]))
            return REFUSE(input, "%s: number %d of %s is not finite", request, i + 1, what);
    return true;
}

/* Floats in each position, or 0 for any other variable. */
static int position_width(const char *name)
{
    if (name[0] != 'P')
        return 0;
    return !name[1] ? 3 : g_str_equal(name, "Pw") ? 4 : g_str_equal(name, "Pz") ? 1 : 0;
}

static const char *position_name(int width)
{
    return width == 3 ? "\"P\"" : width == 4 ? "\"Pw\"" : "\"Pz\"";
}

bool input_find_positions(const ShapeInput *input, const char *request, bool allow_heights, Positions *positions)
{
    for (int i = 0; i < input->value_count; i++) {
        const NamedValue *value = &input->values[i];
        int width = position_width(value->name);
        if (width == 0 || (width == 1 && !allow_heights) || value->type == VALUE_STRING)
            continue;
        if (value->count % width != 0)
            return REFUSE(input, "%s: %s has %d numbers, which is not a multiple of %d", request, position_name(width),
                          value->count, width);
        *positions = (Positions){value->floats, width, value->count / width};
        return input_check_finite(input, request, position_name(width), (FloatList){value->floats, value->count});
    }
    return REFUSE(input, "%s needs positions: %s", request,
                  allow_heights ? "\"P\", \"Pw\" or \"Pz\"" : "\"P\" or \"Pw\"");
}

bool input_check_position_count(const ShapeInput *input, const char *request, Positions positions, int64_t count)
{
    return positions.count == count || REFUSE(input, "%s: %s has %d points, but needs %" PRId64, request,
                                              position_name(positions.width), positions.count, count);
}

const Vec3 *input_keep_points(const ShapeInput *input, const char *request, Positions positions, Box *bound)
{
    Vec3 *points = ARENA_NEW_RAW(input->arena, Vec3, positions.count);
    Box box = box_empty();
    for (int i = 0; i < positions.count; i++) {
        const float *given = positions.floats + (size_t)i * positions.width;
        points[i] = (Vec3){given[0], given[1], given[2]};
        if (positions.width == 4) {
            points[i] = vec3_scale(points[i], 1 / given[3]);
            if (!isfinite(points[i].x + points[i].y + points[i].z)) {
                (void)REFUSE(input, "%s: point %d of \"Pw\" has weight %g, which puts it at infinity", request, i,
                             given[3]);
                return NULL;
            }
        }
        box = box_include(box, points[i]);
    }
    *bound = box;
    return points;
}

Positions input_keep_positions(const ShapeInput *input, Positions positions)
{
    positions.floats = arena_copy(input->arena, positions.floats, sizeof(float) * positions.width * positions.count);
    return positions;
}

static bool check_length(const ShapeInput *input, const char *request, ElementCounts counts, NamedValue *value)
{
    const int64_t elements[] = {
        1, counts.uniform, counts.varying, counts.vertex, counts.facevarying, counts.facevertex};
    int64_t width = named_value_width(value), needed = elements[value->storage];
    bool by_vertex = value->storage == STORAGE_VARYING || value->storage == STORAGE_VERTEX;
    if (value->count == needed * width || (by_vertex && value->count == (needed + counts.spare_vertices) * width))
        return true;
    if (counts.vertex_for_varying && value->storage == STORAGE_VARYING && value->count == counts.vertex * width) {
        report_warning(input->diagnostics, input->where,
                       "%s: varying \"%s\" has a value for each vertex, so it is taken as a vertex variable", request,
                       value->name);
        value->storage = STORAGE_VERTEX;
        return true;
    }
    return REFUSE(input, "%s: \"%s\" has %d %s, but needs %" PRId64 " (%" PRId64 " %s, of %" PRId64 " each)", request,
                  value->name, value->count, value->type == VALUE_STRING ? "strings" : "numbers", needed * width,
                  needed, storage_class_names[value->storage], width);
}

/* Field by field into zeroed memory, so that equal lists have equal bytes. */
static bool keep_variable(const ShapeInput *input, const char *request, ElementCounts counts, const NamedValue *given,
                          NamedValue *kept)
{
    kept->name = given->name;
    kept->type = given->type;
    kept->storage = given->storage;
    kept->array_length = given->array_length;
    kept->count = given->count;
    if (!check_length(input, request, counts, kept))
        return false;
    if (given->type == VALUE_STRING) {
        kept->strings = input_share(input, given->strings, sizeof(char *) * given->count);
        return given->storage <= STORAGE_UNIFORM ||
               REFUSE(input, "%s: the string \"%s\" must be constant or uniform", request, given->name);
    }
    kept->floats = input_share(input, given->floats, sizeof(float) * given->count);
    return input_check_finite(input, request, given->name, (FloatList){given->floats, given->count});
}

bool input_keep_variables(const ShapeInput *input, const char *request, ElementCounts counts, Shape *shape)
{
    g_autofree NamedValue *kept = g_new0(NamedValue, input->value_count);
    int count = 0;
    for (int i = 0; i < input->value_count; i++)
        if (!position_width(input->values[i].name) &&
            !keep_variable(input, request, counts, &input->values[i], &kept[count++]))
            return false;
    shape->variables = count ? input_share(input, kept, sizeof *kept * count) : NULL;
    shape->variable_count = count;
    return true;
}

bool input_sum_sizes(const ShapeInput *input, const char *request, const char *what, IntList sizes, int least, int *sum)
{
    int64_t total = 0;
    for (int i = 0; i < sizes.count; i++) {
        if (sizes.items[i] < least)
            return REFUSE(input, "%s: %s %d is %d, but must be at least %d", request, what, i, sizes.items[i], least);
        total += sizes.items[i];
    }
    *sum = (int)total;
    return total <= INT32_MAX ||
           REFUSE(input, "%s: the counts add up to %" PRId64 ", which is too many", request, total);
}

bool input_check_mesh(const ShapeInput *input, const char *request, IntList sizes, IntList indices, Positions positions,
                      ElementCounts *counts)
{
    int corner_count, used = 0;
    if (!input_sum_sizes(input, request, "the vertex count of loop", sizes, 1, &corner_count))
        return false;
    if (corner_count != indices.count)
        return REFUSE(input, "%s: the vertex counts add up to %d, but there are %d indices", request, corner_count,
                      indices.count);
    for (int i = 0; i < indices.count; i++) {
        if (indices.items[i] < 0 || indices.items[i] >= positions.count)
            return REFUSE(input, "%s: vertex index %d is out of range: %s has %d points", request, indices.items[i],
                          position_name(positions.width), positions.count);
        used = MAX(used, indices.items[i] + 1);
    }
    *counts = (ElementCounts){.uniform = sizes.count,
                              .varying = used,
                              .vertex = used,
                              .facevarying = corner_count,
                              .facevertex = corner_count,
                              .spare_vertices = positions.count - used};
    return true;
}

const NamedValue *shape_find_variable(const Shape *shape, const char *name, int width)
{
    for (int i = 0; i < shape->variable_count; i++) {
        const NamedValue *variable = &shape->variables[i];
        if (g_str_equal(variable->name, name) && variable->type != VALUE_STRING && named_value_width(variable) == width)
            return variable;
    }
    return NULL;
}

Box shape_bound_faces(const Shape *shape)
{
    Placement in_place = {.to_camera = matrix_identity(), .from_camera = matrix_identity()};
    Box box = box_empty();
    for (int face = 0; face < shape->face_count; face++)
        box = box_union(box, shape->methods->bound(shape, &in_place, face, (UvRect){0, 1, 0, 1}));
    return box;
}

const NamedValue *shape_find_width(const Shape *shape)
{
    const NamedValue *width = shape_find_variable(shape, "width", 1);
    return width ? width : shape_find_variable(shape, "constantwidth", 1);
}

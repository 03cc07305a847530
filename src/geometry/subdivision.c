#include "geometry/subdivision.h"

#include "base/words.h"
#include "geometry/input.h"

static const char request[] = "SubdivisionMesh";

typedef struct Tag {
    const char *name;
    IntList integers;
    FloatList floats;
} Tag;

typedef struct TagReader {
    const ShapeInput *input;
    CageDescription *cage;
    GArray *sharp_edges, *holes;
    bool smooth_facevarying;
} TagReader;

static bool check_indices(const ShapeInput *input, Tag tag, const char *what, int count)
{
    for (int i = 0; i < tag.integers.count; i++)
        if (tag.integers.items[i] < 0 || tag.integers.items[i] >= count)
            return REFUSE(input, "%s: a \"%s\" tag names %s %d, but the mesh has %d", request, tag.name, what,
                          tag.integers.items[i], count);
    return true;
}

/* `span` is 1 for a chain of edges and 0 for corners. One sharpness serves all, or there is one for each. */
static bool read_sharp_tag(TagReader *reader, Tag tag, int span)
{
    int count = tag.integers.count - span;
    if (count < span)
        return REFUSE(reader->input, "%s: a \"%s\" tag needs at least 2 vertices", request, tag.name);
    if (tag.floats.count != 1 && tag.floats.count != count)
        return REFUSE(reader->input, "%s: a \"%s\" tag has %d sharpness values, but needs 1 or %d", request, tag.name,
                      tag.floats.count, count);
    for (int i = 0; i < count; i++) {
        SharpEdge edge = {tag.integers.items[i], tag.integers.items[i + span],
                          float_clamp(tag.floats.items[tag.floats.count > 1 ? i : 0], 0, INFINITELY_SHARP)};
        if (span == 0 || edge.start != edge.end)
            g_array_append_val(reader->sharp_edges, edge);
    }
    return check_indices(reader->input, tag, "vertex", reader->cage->vertex_count);
}

static bool read_tag(TagReader *reader, Tag tag)
{
    if (g_str_equal(tag.name, "crease"))
        return read_sharp_tag(reader, tag, 1);
    if (g_str_equal(tag.name, "corner"))
        return read_sharp_tag(reader, tag, 0);
    if (g_str_equal(tag.name, "hole")) {
        g_array_append_vals(reader->holes, tag.integers.items, tag.integers.count);
        return check_indices(reader->input, tag, "face", reader->cage->sizes.count);
    }
    if (g_str_equal(tag.name, "interpolateboundary")) {
        int rule = tag.integers.count > 0 ? tag.integers.items[0] : BOUNDARY_SHARP_CORNERS;
        reader->cage->boundary = (BoundaryRule)rule;
        return (rule >= BOUNDARY_LEFT_OUT && rule <= BOUNDARY_ROUND_CORNERS) ||
               REFUSE(reader->input, "%s: \"interpolateboundary\" is %d, but must be 0, 1 or 2", request, rule);
    }
    if (g_str_equal(tag.name, "facevaryinginterpolateboundary")) {
        reader->smooth_facevarying = tag.integers.count == 0 || tag.integers.items[0] != 0;
        return true;
    }
    static const char *const known[] = {"crease", "corner", "hole", "interpolateboundary"};
    const char *meant = nearest_word(tag.name, known, G_N_ELEMENTS(known));
    if (meant)
        return REFUSE(reader->input, "%s: unknown tag \"%s\"; did you mean \"%s\"?", request, tag.name, meant);
    report_warning(reader->input->diagnostics, reader->input->where, "%s: the tag \"%s\" is ignored", request,
                   tag.name);
    return true;
}

static bool read_tags(TagReader *reader, const SubdivisionTags *tags)
{
    ptrdiff_t counts_each = tags->argument_counts.count == 3 * tags->count ? 3 : 2;
    if (tags->argument_counts.count != counts_each * tags->count)
        return REFUSE(reader->input, "%s: %d tags need %d argument counts, but there are %d", request, tags->count,
                      2 * tags->count, tags->argument_counts.count);
    int integers = 0, floats = 0;
    for (int i = 0; i < tags->count; i++) {
        const int *counts = tags->argument_counts.items + counts_each * i;
        if (counts[0] < 0 || counts[0] > tags->integers.count - integers || counts[1] < 0 ||
            counts[1] > tags->floats.count - floats)
            return REFUSE(reader->input, "%s: the \"%s\" tag takes %d integers and %d floats, but %d and %d are left",
                          request, tags->names[i], counts[0], counts[1], tags->integers.count - integers,
                          tags->floats.count - floats);
        Tag tag = {tags->names[i],
                   {counts[0] ? tags->integers.items + integers : NULL, counts[0]},
                   {counts[1] ? tags->floats.items + floats : NULL, counts[1]}};
        if (!read_tag(reader, tag))
            return false;
        integers += counts[0];
        floats += counts[1];
    }
    if (integers != tags->integers.count || floats != tags->floats.count)
        return REFUSE(reader->input, "%s: the tags take %d integers and %d floats, but there are %d and %d", request,
                      integers, floats, tags->integers.count, tags->floats.count);
    return input_check_finite(reader->input, request, "the tags' floats", tags->floats);
}

static bool check_faces(const ShapeInput *input, const CageDescription *cage)
{
    for (int face = 0; face < cage->sizes.count; face++) {
        int size = cage->sizes.items[face];
        if (cage->loop && size != 3)
            return REFUSE(input, "%s: face %d has %d vertices, but the \"loop\" scheme takes only triangles", request,
                          face, size);
        if (size < 3 || size > MOST_VALENCE)
            return REFUSE(input, "%s: face %d has %d vertices, but must have from 3 to %d", request, face, size,
                          MOST_VALENCE);
    }
    return true;
}

static bool read_cages(const ShapeInput *input, CageDescription description, const SubdivisionTags *tags,
                       Subdivision *mesh)
{
    g_autoptr(GArray) sharp_edges = g_array_new(FALSE, FALSE, sizeof(SharpEdge));
    g_autoptr(GArray) holes = g_array_new(FALSE, FALSE, sizeof(int));
    TagReader reader = {.input = input, .cage = &description, .sharp_edges = sharp_edges, .holes = holes};
    if (!check_faces(input, &description) || (tags && !read_tags(&reader, tags)))
        return false;
    description.holes = (IntList){(const int *)holes->data, (int)holes->len};
    description.sharp_edges = (const SharpEdge *)sharp_edges->data;
    description.sharp_edge_count = (int)sharp_edges->len;
    mesh->cage = cage_new(input, &description);
    if (!mesh->cage)
        return false;

    const Cage **seamed = ARENA_NEW(input->arena, const Cage *, mesh->shape.variable_count);
    for (int i = 0; i < mesh->shape.variable_count; i++) {
        const NamedValue *variable = &mesh->shape.variables[i];
        if (follows_face_corners(variable) && (variable->storage == STORAGE_FACEVERTEX || reader.smooth_facevarying))
            seamed[i] = cage_cut_along_seams(input, mesh->cage, description.boundary, description.sizes, variable);
    }
    mesh->seamed = seamed;
    return true;
}

const Shape *subdivision_new(const ShapeInput *input, const char *scheme, IntList sizes, IntList indices,
                             const SubdivisionTags *tags)
{
    bool loop = g_str_equal(scheme, "loop");
    if (!loop && !g_str_equal(scheme, "catmull-clark")) {
        (void)REFUSE(input, "%s: the scheme is \"%s\", but must be \"catmull-clark\" or \"loop\"", request, scheme);
        return NULL;
    }
    Positions positions;
    ElementCounts counts;
    if (!input_find_positions(input, request, false, &positions) ||
        !input_check_mesh(input, request, sizes, indices, positions, &counts))
        return NULL;

    Subdivision mesh = {.shape = {.methods = SIMD_PICK(subdivision_methods), .form = FACE_CURVED}};
    mesh.points = input_keep_points(input, request, positions, &mesh.shape.bound);
    if (!mesh.points || !input_keep_variables(input, request, counts, &mesh.shape))
        return NULL;
    CageDescription description = {.loop = loop, .vertex_count = positions.count, .sizes = sizes, .indices = indices};
    if (!read_cages(input, description, tags, &mesh))
        return NULL;
    mesh.shape.face_count = mesh.cage->shown_count;
    return arena_copy(input->arena, &mesh, sizeof mesh);
}

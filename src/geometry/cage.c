#include "geometry/cage.h"

#include "geometry/cache.h"
#include "geometry/input.h"

#include <string.h>

static void free_library(gpointer data)
{
    CageLibrary *library = data;
    g_hash_table_unref(library->cages);
    g_hash_table_unref(library->surfaces);
    arena_free(library->arena);
    g_mutex_clear(&library->lock);
}

static CageLibrary *library_of(const ShapeInput *input)
{
    if (input->cache && input->cache->cages)
        return input->cache->cages;
    CageLibrary *library = ARENA_NEW(input->arena, CageLibrary, 1);
    library->cages = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    library->surfaces = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    library->arena = arena_new();
    g_mutex_init(&library->lock);
    arena_defer(input->arena, free_library, library);
    if (input->cache)
        input->cache->cages = library;
    return library;
}

static GBytes *key_of(const CageDescription *given)
{
    const int counts[] = {given->loop, (int)given->boundary, given->vertex_count, given->sizes.count,
                          given->holes.count};
    const IntList lists[] = {{counts, G_N_ELEMENTS(counts)}, given->sizes, given->indices, given->holes};
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i].count > 0)
            g_string_append_len(key, (const char *)lists[i].items, (gssize)sizeof(int) * lists[i].count);
    if (given->sharp_edge_count > 0)
        g_string_append_len(key, (const char *)given->sharp_edges, (gssize)sizeof(SharpEdge) * given->sharp_edge_count);
    return g_string_free_to_bytes(key);
}

static int vertex_after(const Cage *cage, int corner)
{
    return cage->indices[cage_next_corner(cage, corner)];
}

static int vertex_before(const Cage *cage, int corner)
{
    return cage->indices[cage_previous_corner(cage, corner)];
}

static void list_faces(Arena *arena, const CageDescription *given, Cage *cage)
{
    int *starts = ARENA_NEW(arena, int, given->sizes.count + 1), *faces = ARENA_NEW(arena, int, given->indices.count);
    for (int face = 0; face < given->sizes.count; face++) {
        starts[face + 1] = starts[face] + given->sizes.items[face];
        for (int corner = starts[face]; corner < starts[face + 1]; corner++)
            faces[corner] = face;
        cage->quartered = cage->quartered || (!given->loop && given->sizes.items[face] != 4);
    }
    cage->face_starts = starts;
    cage->face_of_corner = faces;
    cage->indices = arena_copy(arena, given->indices.items, sizeof(int) * given->indices.count);
}

/* Puts faces that share an edge next to each other, so that equal surroundings are described equally. */
static void order_fan(const Cage *cage, int *fan, int count)
{
    for (int placed = 1; placed < count; placed++) {
        int wanted = vertex_before(cage, fan[placed - 1]), found = placed;
        while (found < count && vertex_after(cage, fan[found]) != wanted)
            found++;
        if (found == count)
            continue;
        int corner = fan[found];
        fan[found] = fan[placed];
        fan[placed] = corner;
    }
}

static bool list_fans(const ShapeInput *input, Cage *cage)
{
    int corner_count = cage->face_starts[cage->face_count];
    int *starts = ARENA_NEW(input->arena, int, cage->vertex_count + 1),
        *fans = ARENA_NEW(input->arena, int, corner_count);
    for (int corner = 0; corner < corner_count; corner++)
        if (++starts[cage->indices[corner]] > MOST_VALENCE)
            return REFUSE(input, "SubdivisionMesh: vertex %d is in more than %d faces, which is the limit",
                          cage->indices[corner], MOST_VALENCE);
    for (int vertex = 0; vertex < cage->vertex_count; vertex++)
        starts[vertex + 1] += starts[vertex];
    for (int corner = corner_count - 1; corner >= 0; corner--)
        fans[--starts[cage->indices[corner]]] = corner;
    for (int vertex = 0; vertex < cage->vertex_count; vertex++)
        order_fan(cage, fans + starts[vertex], starts[vertex + 1] - starts[vertex]);
    cage->fan_starts = starts;
    cage->fans = fans;
    return true;
}

/* Returns how many faces run along the edge in that direction. */
static int sharpen_edge(const Cage *cage, int start, int end, float sharpness, float *edges)
{
    int count = 0;
    for (int i = cage->fan_starts[start]; i < cage->fan_starts[start + 1]; i++)
        if (vertex_after(cage, cage->fans[i]) == end) {
            edges[cage->fans[i]] = sharpness;
            count++;
        }
    return count;
}

static void sharpen(const ShapeInput *input, const CageDescription *given, Cage *cage)
{
    float *edges = ARENA_NEW(input->arena, float, given->indices.count);
    float *vertices = ARENA_NEW(input->arena, float, cage->vertex_count);
    for (int i = 0; i < given->sharp_edge_count; i++) {
        SharpEdge edge = given->sharp_edges[i];
        if (edge.start == edge.end)
            vertices[edge.start] = edge.sharpness;
        else if (sharpen_edge(cage, edge.start, edge.end, edge.sharpness, edges) +
                     sharpen_edge(cage, edge.end, edge.start, edge.sharpness, edges) ==
                 0)
            report_warning(input->diagnostics, input->where,
                           "SubdivisionMesh: a crease joins vertices that no edge does, and is left out there");
    }
    cage->edge_sharpness = edges;
    cage->vertex_sharpness = vertices;
}

/* Whether the edge that leaves the corner has no other face, and no crease to say how the surface ends there. */
static bool edge_is_loose(const Cage *cage, int corner)
{
    int start = cage->indices[corner], end = vertex_after(cage, corner);
    for (int i = cage->fan_starts[start]; i < cage->fan_starts[start + 1]; i++)
        if (cage->fans[i] != corner &&
            (vertex_before(cage, cage->fans[i]) == end || vertex_after(cage, cage->fans[i]) == end))
            return false;
    return !cage->edge_sharpness || cage->edge_sharpness[corner] < INFINITELY_SHARP;
}

static void hide_boundary_faces(const Cage *cage, bool *hidden)
{
    int corner_count = cage->face_starts[cage->face_count];
    g_autofree bool *loose = g_new0(bool, cage->vertex_count);
    for (int corner = 0; corner < corner_count; corner++)
        if (edge_is_loose(cage, corner))
            loose[cage->indices[corner]] = loose[vertex_after(cage, corner)] = true;
    for (int corner = 0; corner < corner_count; corner++)
        if (loose[cage->indices[corner]])
            hidden[cage->face_of_corner[corner]] = true;
}

static void list_shown(Arena *arena, const CageDescription *given, Cage *cage)
{
    g_autofree bool *hidden = g_new0(bool, cage->face_count);
    for (int i = 0; i < given->holes.count; i++)
        hidden[given->holes.items[i]] = true;
    if (given->boundary == BOUNDARY_LEFT_OUT)
        hide_boundary_faces(cage, hidden);
    int *shown = ARENA_NEW(arena, int, cage->quartered ? given->indices.count : cage->face_count);
    for (int face = 0; face < cage->face_count; face++)
        for (int i = 0; !hidden[face] && i < (cage->quartered ? cage_face_size(cage, face) : 1); i++)
            shown[cage->shown_count++] = cage->face_starts[face] + i;
    cage->shown = shown;
}

const Cage *cage_new(const ShapeInput *input, const CageDescription *description)
{
    CageLibrary *library = library_of(input);
    g_autoptr(GBytes) key = key_of(description);
    Cage *cage = g_hash_table_lookup(library->cages, key);
    if (cage)
        return cage;

    cage = ARENA_NEW(input->arena, Cage, 1);
    *cage = (Cage){.loop = description->loop,
                   .sharp_corners = description->boundary == BOUNDARY_SHARP_CORNERS,
                   .face_count = description->sizes.count,
                   .vertex_count = description->vertex_count,
                   .limits = arena_alloc(input->arena, sizeof *cage->limits * description->indices.count),
                   .library = library};
    list_faces(input->arena, description, cage);
    if (!list_fans(input, cage))
        return NULL;
    if (description->sharp_edge_count > 0)
        sharpen(input, description, cage);
    list_shown(input->arena, description, cage);
    g_hash_table_insert(library->cages, g_steal_pointer(&key), cage);
    return cage;
}

/* The first corner at the same vertex with the same value. */
static int first_equal_corner(const Cage *cage, const NamedValue *variable, int corner)
{
    size_t width = named_value_width(variable);
    const int *fan = cage->fans + cage->fan_starts[cage->indices[corner]];
    while (memcmp(variable->floats + *fan * width, variable->floats + corner * width, sizeof(float) * width) != 0)
        fan++;
    return *fan;
}

const Cage *cage_cut_along_seams(const ShapeInput *input, const Cage *cage, BoundaryRule boundary, IntList sizes,
                                 const NamedValue *variable)
{
    int corner_count = cage->face_starts[cage->face_count];
    g_autofree int *indices = g_new0(int, corner_count);
    for (int corner = 0; corner < corner_count; corner++)
        indices[corner] = first_equal_corner(cage, variable, corner);

    g_autoptr(GArray) sharp = g_array_new(FALSE, FALSE, sizeof(SharpEdge));
    for (int corner = 0; cage->edge_sharpness && corner < corner_count; corner++) {
        SharpEdge edge = {indices[corner], indices[cage_next_corner(cage, corner)], cage->edge_sharpness[corner]};
        SharpEdge vertex = {edge.start, edge.start, cage->vertex_sharpness[cage->indices[corner]]};
        if (edge.sharpness > 0)
            g_array_append_val(sharp, edge);
        if (vertex.sharpness > 0)
            g_array_append_val(sharp, vertex);
    }
    return cage_new(input, &(CageDescription){.loop = cage->loop,
                                              .boundary = MAX(boundary, BOUNDARY_SHARP_CORNERS),
                                              .vertex_count = corner_count,
                                              .sizes = sizes,
                                              .indices = {indices, corner_count},
                                              .sharp_edges = (const SharpEdge *)sharp->data,
                                              .sharp_edge_count = (int)sharp->len});
}

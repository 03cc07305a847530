/* Cuts the faces around one face out of a cage, numbered so that equal surroundings come out as equal bytes. */
#include "geometry/cage.h"

#include <stdatomic.h>
#include <string.h>

/* Numbers things in the order in which they are first met. Lists are short, except around rare poles. */
typedef struct Renumbering {
    int *items, count;
} Renumbering;

static int number_of(Renumbering *numbering, int item)
{
    int number = 0;
    numbering->items[numbering->count] = item;
    while (numbering->items[number] != item)
        number++;
    numbering->count += number == numbering->count;
    return number;
}

typedef struct Cutting {
    const Cage *cage;
    Renumbering faces, vertices;
    int own_vertex_count; /* those of the first face, which are numbered first */
    int *sizes, *indices, *crease_ends, *corners;
    float *crease_sharpness, *corner_sharpness;
    int index_count, crease_count, corner_count;
} Cutting;

static int valence_at(const Cage *cage, int corner)
{
    return cage->fan_starts[cage->indices[corner] + 1] - cage->fan_starts[cage->indices[corner]];
}

/* At least as many as there are in all the faces that touch the face. */
static size_t count_corners_around(const Cage *cage, int face)
{
    size_t count = 0;
    for (int corner = cage->face_starts[face]; corner < cage->face_starts[face + 1]; corner++) {
        const int *fan = cage->fans + cage->fan_starts[cage->indices[corner]];
        for (int i = 0; i < valence_at(cage, corner); i++)
            count += cage->face_of_corner[fan[i]] == face ? 1 : cage_face_size(cage, cage->face_of_corner[fan[i]]);
    }
    return count;
}

/* Creases that do not touch the first face have no effect on it. */
static void add_creases(Cutting *cutting, int corner, const int *indices, int size)
{
    for (int i = 0; i < size; i++, corner = cage_next_corner(cutting->cage, corner)) {
        int start = indices[i], end = indices[(i + 1) % size];
        if (cutting->cage->edge_sharpness[corner] == 0 || MIN(start, end) >= cutting->own_vertex_count)
            continue;
        int *ends = cutting->crease_ends + 2 * (ptrdiff_t)cutting->crease_count;
        ends[0] = start;
        ends[1] = end;
        cutting->crease_sharpness[cutting->crease_count++] = cutting->cage->edge_sharpness[corner];
    }
}

static void add_face(Cutting *cutting, int corner)
{
    const Cage *cage = cutting->cage;
    int face = cage->face_of_corner[corner], size = cage_face_size(cage, face), known = cutting->faces.count;
    if (number_of(&cutting->faces, face) < known)
        return;
    int *indices = cutting->indices + cutting->index_count;
    for (int i = 0; i < size; i++, corner = cage_next_corner(cage, corner))
        indices[i] = number_of(&cutting->vertices, cage->indices[corner]);
    cutting->sizes[known] = size;
    cutting->index_count += size;
    if (known == 0)
        cutting->own_vertex_count = cutting->vertices.count;
    if (cage->edge_sharpness)
        add_creases(cutting, corner, indices, size);
}

static void cut_around(Cutting *cutting, int corner)
{
    const Cage *cage = cutting->cage;
    add_face(cutting, corner);
    for (int side = 0; side < cutting->sizes[0]; side++, corner = cage_next_corner(cage, corner)) {
        const int *fan = cage->fans + cage->fan_starts[cage->indices[corner]];
        int valence = valence_at(cage, corner), own = 0;
        while (fan[own] != corner)
            own++;
        for (int i = 1; i < valence; i++)
            add_face(cutting, fan[(own + i) % valence]);
    }
    for (int i = 0; cage->vertex_sharpness && i < cutting->own_vertex_count; i++) {
        cutting->corners[cutting->corner_count] = i;
        cutting->corner_sharpness[cutting->corner_count] = cage->vertex_sharpness[cutting->vertices.items[i]];
        cutting->corner_count += cutting->corner_sharpness[cutting->corner_count] > 0;
    }
}

static GBytes *key_of(const Cutting *cutting)
{
    const int counts[] = {cutting->cage->loop, cutting->cage->sharp_corners, cutting->faces.count,
                          cutting->crease_count};
    const struct {
        const void *data;
        int words;
    } parts[] = {{counts, G_N_ELEMENTS(counts)},
                 {cutting->sizes, cutting->faces.count},
                 {cutting->indices, cutting->index_count},
                 {cutting->crease_ends, 2 * cutting->crease_count},
                 {cutting->crease_sharpness, cutting->crease_count},
                 {cutting->corners, cutting->corner_count},
                 {cutting->corner_sharpness, cutting->corner_count}};
    GString *key = g_string_sized_new(256);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_len(key, parts[i].data, (gssize)sizeof(int) * parts[i].words);
    return g_string_free_to_bytes(key);
}

static LimitSurface *refine(const Cutting *cutting)
{
    return limit_surface_new(&(Neighbourhood){.loop = cutting->cage->loop,
                                              .sharp_corners = cutting->cage->sharp_corners,
                                              .vertex_count = cutting->vertices.count,
                                              .face_count = cutting->faces.count,
                                              .crease_count = cutting->crease_count,
                                              .corner_count = cutting->corner_count,
                                              .sizes = cutting->sizes,
                                              .indices = cutting->indices,
                                              .crease_ends = cutting->crease_ends,
                                              .corners = cutting->corners,
                                              .crease_sharpness = cutting->crease_sharpness,
                                              .corner_sharpness = cutting->corner_sharpness});
}

typedef struct SharedSurface {
    GMutex lock;
    LimitSurface *surface;
} SharedSurface;

static void free_shared_surface(gpointer data)
{
    SharedSurface *shared = data;
    limit_surface_free(shared->surface);
    g_mutex_clear(&shared->lock);
}

/* Refinement is slow, so only the threads that need the same surface wait for it. */
static const FaceLimit *keep_limit(const Cutting *cutting)
{
    CageLibrary *library = cutting->cage->library;
    g_autoptr(GBytes) key = key_of(cutting);
    size_t size = sizeof(int) * cutting->vertices.count;

    g_mutex_lock(&library->lock);
    SharedSurface *shared = g_hash_table_lookup(library->surfaces, key);
    if (!shared) {
        shared = ARENA_NEW(library->arena, SharedSurface, 1);
        g_mutex_init(&shared->lock);
        arena_defer(library->arena, free_shared_surface, shared);
        g_hash_table_insert(library->surfaces, g_bytes_ref(key), shared);
    }
    FaceLimit *limit = arena_alloc(library->arena, sizeof *limit + size);
    g_mutex_unlock(&library->lock);

    g_mutex_lock(&shared->lock);
    if (!shared->surface)
        shared->surface = refine(cutting);
    limit->surface = shared->surface;
    g_mutex_unlock(&shared->lock);
    memcpy(limit->vertices, cutting->vertices.items, size);
    return limit;
}

const FaceLimit *cage_limit(const Cage *cage, int corner)
{
    const FaceLimit *limit = atomic_load_explicit(&cage->limits[corner], memory_order_acquire);
    if (limit)
        return limit;

    size_t room = count_corners_around(cage, cage->face_of_corner[corner]) + 1;
    g_autofree int *integers = g_new(int, 7 * room);
    g_autofree float *floats = g_new(float, 2 * room);
    Cutting cutting = {.cage = cage,
                       .faces = {.items = integers},
                       .vertices = {.items = integers + room},
                       .sizes = integers + 2 * room,
                       .indices = integers + 3 * room,
                       .corners = integers + 4 * room,
                       .crease_ends = integers + 5 * room,
                       .crease_sharpness = floats,
                       .corner_sharpness = floats + room};
    cut_around(&cutting, corner);
    limit = keep_limit(&cutting);
    atomic_store_explicit(&cage->limits[corner], limit, memory_order_release);
    return limit;
}

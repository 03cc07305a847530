#include "base/arena.h"

#include "base/isa.h"

#include <stdalign.h>
#include <string.h>

enum { FIRST_CHUNK = 4 << 10, LARGEST_CHUNK = 256 << 10 };

typedef struct Chunk {
    struct Chunk *older;
    size_t size, used;
    alignas(VECTOR_ALIGNMENT) char bytes[];
} Chunk;

typedef struct Deferred {
    struct Deferred *older;
    GDestroyNotify destroy;
    void *data;
} Deferred;

struct Arena {
    Chunk *chunk;
    Deferred *deferred;
};

static Chunk *chunk_new(size_t size, Chunk *older)
{
    Chunk *chunk = g_aligned_alloc(1, sizeof(Chunk) + size, VECTOR_ALIGNMENT);
    *chunk = (Chunk){.older = older, .size = size};
    return chunk;
}

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->chunk = chunk_new(FIRST_CHUNK, NULL);
    return arena;
}

void arena_reset(Arena *arena)
{
    for (; arena->deferred; arena->deferred = arena->deferred->older)
        arena->deferred->destroy(arena->deferred->data);
    while (arena->chunk->older) {
        Chunk *old = arena->chunk->older;
        arena->chunk->older = old->older;
        g_aligned_free(old);
    }
    arena->chunk->used = 0;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    arena_reset(arena);
    g_aligned_free(arena->chunk);
    g_free(arena);
}

static void *take(Arena *arena, size_t size, size_t alignment)
{
    size_t start = (arena->chunk->used + alignment - 1) & ~(alignment - 1);
    if (start + size > arena->chunk->size) {
        size_t grown = MIN(2 * arena->chunk->size, LARGEST_CHUNK);
        arena->chunk = chunk_new(MAX(size, grown), arena->chunk);
        start = 0;
    }
    arena->chunk->used = start + size;
    return arena->chunk->bytes + start;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(take(arena, size, alignof(max_align_t)), 0, size);
}

void *arena_alloc_vectors(Arena *arena, size_t size)
{
    return take(arena, size, VECTOR_ALIGNMENT);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = take(arena, size, alignof(max_align_t));
    return size ? memcpy(copy, data, size) : copy;
}

void arena_defer(Arena *arena, GDestroyNotify destroy, void *data)
{
    Deferred *deferred = ARENA_NEW(arena, Deferred, 1);
    *deferred = (Deferred){arena->deferred, destroy, data};
    arena->deferred = deferred;
}

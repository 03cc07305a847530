/* Memory that is freed all at once. An arena belongs to one thread at a time. */
#pragma once

#include <glib.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

/* Frees the contents, and keeps the newest chunk for what comes next. */
void arena_reset(Arena *arena);

/* Zeroed, and aligned for any scalar. */
void *arena_alloc(Arena *arena, size_t size);

/* Not zeroed, and aligned for the widest vector. */
void *arena_alloc_vectors(Arena *arena, size_t size);

/* The same, for `count` of a type. */
#define ARENA_NEW_RAW(arena, type, count) ((type *)arena_alloc_vectors(arena, sizeof(type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *data, size_t size);

/* Calls `destroy(data)` when the contents are freed, the last added first. */
void arena_defer(Arena *arena, GDestroyNotify destroy, void *data);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* What every stage of one compilation shares. The first mistake ends it, so all its memory belongs to the arena. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"

#include <setjmp.h>
#include <stdbool.h>

typedef enum Language {
    LANGUAGE_SL,
    LANGUAGE_C,
    LANGUAGE_LIBRARY, /* shader C with overloading and a few more keywords */
} Language;

/* Far above real shaders, and low enough to be refused at once. */
enum {
    MAX_SOURCE_BYTES = 1 << 24,
    MAX_TOKENS = 1 << 21,
    MAX_INCLUDE_DEPTH = 64,
    MAX_NESTING = 1000,
    MAX_SCALARS_IN_TYPE = 1 << 16,
    MAX_TYPE_DEPTH = 32,
    MAX_OPERATIONS = 1 << 21,
};

typedef struct Compilation {
    Arena *arena;
    Diagnostics *diagnostics;
    jmp_buf escape;
} Compilation;

/* Reports an error, and jumps to `escape`. */
_Noreturn void compilation_fail(Compilation *compilation, Location where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* These last as long as the compilation. */
GArray *compilation_array(Compilation *compilation, size_t element_size);
GHashTable *compilation_table(Compilation *compilation, GHashFunc hash, GEqualFunc equal);
GString *compilation_string(Compilation *compilation);
const char *compilation_printf(Compilation *compilation, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes memory that needs g_free. */
void *compilation_keep(Compilation *compilation, void *memory);

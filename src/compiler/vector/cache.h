/*
 * Machine code for shaders, kept as shared libraries and named by all that went into them. A file appears under its
 * name only when it is whole, so any number of threads, processes and machines may share the folder.
 */
#pragma once

#include "base/isa.h"
#include "compiler/vector/code.h"

#define CACHE_SYMBOL "compiled_shader"

typedef struct CacheKey {
    const char *folder; /* of the cache */
    const char *path;   /* of the shader's source, or a bundled shader's name */
    const char *text;   /* the source */
    size_t text_size;
    const char *const *include_folders; /* ends with NULL, or is NULL */
    const char *variant;                /* whatever else changes the code */
    Isa isa;
} CacheKey;

/* Under XDG_CACHE_HOME. */
char *cache_default_folder(void);

/* NULL unless it is there and its includes are as they were. `files` gains their interned paths. Runs no program. */
const CompiledShader *cache_find(const CacheKey *key, GPtrArray *files);

/* Where the code belongs, given the files that it was just read from, the source first. Notes them for cache_find. */
char *cache_reserve(const CacheKey *key, const char *const *files);

/*
 * Runs the C compiler: $RIBTIDE_CC, or else cc. If the cache cannot be written, the code is made in a temporary folder
 * instead. With a NULL `loaded`, it only fills the cache, so it can serve an instruction set that is not this
 * machine's.
 */
bool cache_build(const char *library, const VectorCode *code, Isa isa, const CompiledShader **loaded, GError **error);

/* Finds shaders by name, compiles each once, and keeps them across frames. Any thread may call. */
#pragma once

#include "compiler/ir.h"

typedef struct ShaderLibrary ShaderLibrary;
typedef struct Shader Shader; /* owned by its library */

typedef struct ShaderParameter {
    const char *name; /* interned */
    ValueType type;
    int array_length; /* 1 unless it is an array */
    bool varying, output;
} ShaderParameter;

typedef struct ShaderLibraryOptions {
    const char *cache_folder;       /* NULL for the user's own, under XDG_CACHE_HOME */
    bool every_isa;                 /* fills the cache for other machines too */
    bool always_parse;              /* even what is cached, so that its warnings show */
    const char *const *definitions; /* "NAME" or "NAME=VALUE", for the preprocessor; ends with NULL, or is NULL */
} ShaderLibraryOptions;

ShaderLibrary *shader_library_new(void);
ShaderLibrary *shader_library_new_with(const ShaderLibraryOptions *options);
void shader_library_free(ShaderLibrary *library);

/*
 * Looks in each of `folders` (NULL-terminated: the search path, the scene's folder, the current folder), then in the
 * bundle, taking NAME.c before NAME.sl. `name` may be a path. Gives NULL, after reporting why, if the shader is missing
 * or has a mistake. Machine code is made in the background. Asking again costs one table look-up.
 */
const Shader *shader_library_find(ShaderLibrary *library, const char *name, const char *const *folders,
                                  Diagnostics *diagnostics, Location where);

/* Waits for the machine code of all shaders found so far. False, after reporting why, if some could not be made. */
bool shader_library_wait(ShaderLibrary *library, Diagnostics *diagnostics);

const char *shader_name(const Shader *shader); /* as its source declares it; interned */
ShaderKind shader_kind(const Shader *shader);
const ShaderParameter *shader_parameters(const Shader *shader, int *count);

/* NULL if it has none of that (interned) name. */
const ShaderParameter *shader_find_parameter(const Shader *shader, const char *name);

/* The files that the shader was read from, NULL-terminated. A bundled shader has none. */
const char *const *shader_files(const Shader *shader);

/* A cached or bundled shader is parsed when this is first asked for. NULL if an include has changed since. */
const IrShader *shader_ir(const Shader *shader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShaderLibrary, shader_library_free)

/* From a shader's source to the IR, within the process. Any thread may call these. */
#pragma once

#include "compiler/ir.h"

typedef struct CompileOptions {
    const char *const *include_folders; /* searched after the including file's own; ends with NULL, or is NULL */
    const char *const *definitions;     /* "NAME" or "NAME=VALUE"; likewise */
} CompileOptions;

/*
 * A path that ends in ".sl" is RenderMan Shading Language, and any other is shader C. Gives NULL after reporting the
 * mistakes. Constants are folded, repeated work is shared, and what plainly has no effect is gone.
 *
 * `text` stands for what the file holds. If it is NULL, the file is read.
 */
IrShader *compile_text(const char *path, const char *text, const CompileOptions *options, Diagnostics *diagnostics);

/* The sources of the bundled shaders are part of the program. Gives NULL if none has this name, such as "plastic". */
const char *bundled_shader_text(const char *name);
IrShader *compile_bundled(const char *name, Diagnostics *diagnostics);

/* Sorted. Free it with g_strfreev. */
char **bundled_shader_names(void);

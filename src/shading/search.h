/* From the name that a scene gives a shader to its source. */
#pragma once

#include "shading/shader.h"

/* The path of the file, or with `is_bundled` the name in the bundle. NULL if there is neither. Free it with g_free. */
char *shader_search(const char *name, const char *const *folders, bool *is_bundled);

/* Says where the search looked, and suggests the nearest name. */
void shader_report_missing(const char *name, const char *const *folders, Diagnostics *diagnostics, Location where);

#include "compiler/front/embedded.h"

#include "base/embedded.h"
#include "compiler/compiler.h"

#include <string.h>

extern const EmbeddedFile shader_sources[]; /* sorted by name */

const char *embedded_source(const char *name)
{
    return embedded_text(shader_sources, name);
}

static bool is_shader(const char *name)
{
    return g_str_has_suffix(name, ".c") && !strchr(name, '/');
}

const char *bundled_shader_text(const char *name)
{
    g_autofree char *file_name = g_strconcat(name, ".c", NULL);
    return is_shader(file_name) ? embedded_source(file_name) : NULL;
}

char **bundled_shader_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const EmbeddedFile *file = shader_sources; file->name; file++)
        if (is_shader(file->name))
            g_ptr_array_add(names, g_strndup(file->name, strlen(file->name) - strlen(".c")));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

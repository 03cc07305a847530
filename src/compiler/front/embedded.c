#include "compiler/front/embedded.h"

#include "compiler/compiler.h"

#include <string.h>

static const char *name_of(const EmbeddedFile *file)
{
    return file->path + strlen(EMBEDDED_FOLDER);
}

const EmbeddedFile *embedded_file_find(const char *name)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strcmp(name_of(file), name) == 0)
            return file;
    return NULL;
}

static bool is_shader(const EmbeddedFile *file)
{
    return g_str_has_suffix(file->path, ".c") && !strchr(name_of(file), '/');
}

const char *bundled_shader_text(const char *name)
{
    g_autofree char *file_name = g_strconcat(name, ".c", NULL);
    const EmbeddedFile *file = embedded_file_find(file_name);
    return file && is_shader(file) ? file->text : NULL;
}

char **bundled_shader_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (is_shader(file))
            g_ptr_array_add(names, g_strndup(name_of(file), strlen(name_of(file)) - strlen(".c")));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

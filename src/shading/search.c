#include "shading/search.h"

#include "base/path.h"
#include "base/snapshot.h"
#include "base/words.h"
#include "compiler/compiler.h"

#include <string.h>

static const char *const source_suffixes[] = {".c", ".sl", ".SL", NULL};

/* What other renderers compile a shader to. A scene that names one means the source beside it. */
static const char *const compiled_suffixes[] = {".slo", ".sdr", ".slx", ".sdl", ".slb", ".slc", NULL};

/* Without the suffix, or NULL if it has none of them. */
static char *stem_of(const char *name, const char *const *suffixes)
{
    for (; *suffixes; suffixes++)
        if (g_str_has_suffix(name, *suffixes))
            return g_strndup(name, strlen(name) - strlen(*suffixes));
    return NULL;
}

/* Beside a shader there often lies a C file of the same name: a program that writes the scene, or a plug-in. */
static bool is_for_another_renderer(const char *path)
{
    g_autofree char *text = NULL;
    return g_str_has_suffix(path, ".c") && g_file_get_contents(snapshot_path(path), &text, NULL, NULL) &&
           g_regex_match_simple("^\\s*#\\s*include\\s*[<\"](ri|shadeop)\\.h", text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static char *search_folder(const char *folder, const char *name, const char *const *suffixes)
{
    for (; *suffixes; suffixes++) {
        g_autofree char *file = g_strconcat(name, *suffixes, NULL);
        g_autofree char *path = g_build_filename(strcmp(folder, ".") == 0 ? "" : folder, file, NULL);
        if (g_file_test(snapshot_path(path), G_FILE_TEST_IS_REGULAR) && !(**suffixes && is_for_another_renderer(path)))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *search_folders(const char *name, const char *const *folders, const char *const *suffixes)
{
    if (g_path_is_absolute(name))
        return search_folder("", name, suffixes);
    char *path = NULL;
    for (; !path && folders && *folders; folders++)
        path = search_folder(*folders, name, suffixes);
    return path;
}

char *shader_search(const char *name, const char *const *folders, bool *is_bundled)
{
    *is_bundled = false;
    g_autofree char *slashed = path_with_slashes(name);
    g_autofree char *source_stem = stem_of(slashed, source_suffixes);
    if (source_stem)
        return search_folders(slashed, folders, (const char *const[]){"", NULL});

    g_autofree char *compiled_stem = stem_of(slashed, compiled_suffixes);
    const char *stem = compiled_stem ? compiled_stem : slashed;
    char *path = search_folders(stem, folders, source_suffixes);

    /* Exporters write whole paths that held on their own machine. */
    if (!path && strchr(stem, '/') && (stem[0] == '/' || stem[1] == ':')) {
        stem = strrchr(stem, '/') + 1;
        path = search_folders(stem, folders, source_suffixes);
    }
    *is_bundled = !path && bundled_shader_text(stem);
    return *is_bundled ? g_strdup(stem) : path;
}

static void list_folder(const char *path, GPtrArray *names)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        char *stem = stem_of(file, source_suffixes);
        if (stem)
            g_ptr_array_add(names, stem);
    }
}

void shader_report_missing(const char *name, const char *const *folders, Diagnostics *diagnostics, Location where)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) places = g_string_new("");
    for (; folders && *folders; folders++) {
        list_folder(*folders, names);
        g_string_append_printf(places, "%s%s", *folders, folders[1] ? ", " : " or ");
    }
    g_autofree char **bundled = bundled_shader_names();
    for (char **each = bundled; *each; each++)
        g_ptr_array_add(names, *each);

    const char *hint = nearest_word_hint(name, (const char *const *)names->pdata, (int)names->len);
    report_error(diagnostics, where, "cannot find the shader \"%s\" as a .c or .sl file in %sthe bundled shaders%s",
                 name, places->str, hint);
}

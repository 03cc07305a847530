#include "base/path.h"

#include "base/intern.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only the system knows where "link/.." is, and the current folder may well be named through a link. */
const char *path_absolute(const char *path)
{
    const char *last_step_up = g_strrstr(path, "../");
    g_autofree char *start = last_step_up ? g_strndup(path, last_step_up + 2 - path) : NULL;
    g_autofree char *real_start = start ? realpath(start, NULL) : NULL;
    g_autofree char *whole = real_start ? g_build_filename(real_start, last_step_up + 2, NULL) : g_strdup(path);
    g_autofree char *absolute = g_canonicalize_filename(whole, NULL);
    return intern(absolute);
}

const char *path_folder(const char *path)
{
    return intern_and_free(g_path_get_dirname(path));
}

const char *path_file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return intern(name);
}

bool path_has_drive(const char *path)
{
    return g_ascii_isalpha(path[0]) && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
}

bool path_is_from_windows(const char *path)
{
    return path_has_drive(path) || strchr(path, '\\');
}

char *path_with_slashes(const char *path)
{
    return g_strdelimit(g_strdup(path), "\\", '/');
}

const char *path_for_writing(const char *path)
{
    g_autofree char *plain = path_with_slashes(path);
    return path_has_drive(path) ? path_file_name(plain) : intern(plain);
}

const char *path_own_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_numbered(const char *pattern, int number)
{
    const char *last = strrchr(path_own_name(pattern), '#');
    if (!last)
        return g_strdup(pattern);
    const char *first = last;
    while (first > pattern && first[-1] == '#')
        first--;
    return g_strdup_printf("%.*s%0*d%s", (int)(first - pattern), pattern, (int)(last - first) + 1, number, last + 1);
}

char *path_with_infix(const char *path, const char *infix)
{
    const char *dot = strrchr(path_own_name(path), '.'), *extension = dot ? dot : path + strlen(path);
    return g_strdup_printf("%.*s.%s%s", (int)(extension - path), path, infix, extension);
}

static void drop_ending(char *name, const char *ending)
{
    char *dot = strrchr(name, '.');
    if (dot && g_ascii_strcasecmp(dot, ending) == 0)
        *dot = '\0';
}

const char *path_scene_stem(const char *path)
{
    char *stem = g_strdup(path_own_name(path));
    drop_ending(stem, ".gz");
    drop_ending(stem, ".rib");
    drop_ending(stem, ".key");
    return intern_and_free(stem);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *walk G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

#include "base/search_path.h"

#include "base/intern.h"
#include "base/snapshot.h"

#include <string.h>
#include <sys/stat.h>

static void add_folder(GPtrArray *folders, const char *folder)
{
    const char *interned = intern(folder);
    if (!g_ptr_array_find(folders, interned, NULL))
        g_ptr_array_add(folders, (char *)interned);
}

static void add_folders(GPtrArray *folders, const char *const *more)
{
    for (; more && *more; more++)
        add_folder(folders, *more);
}

static const char *const *keep_folders(GPtrArray *folders, Arena *arena)
{
    g_ptr_array_add(folders, NULL);
    return arena_copy(arena, folders->pdata, folders->len * sizeof(char *));
}

const char *const *search_path_join(const char *const *first, const char *const *then, Arena *arena)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    add_folders(folders, first);
    add_folders(folders, then);
    return keep_folders(folders, arena);
}

static gboolean append_variable(const GMatchInfo *match, GString *result, void *data G_GNUC_UNUSED)
{
    g_autofree char *name = g_match_info_fetch(match, 1), *whole = g_match_info_fetch(match, 0);
    const char *value = g_getenv(name);
    g_string_append(result, value ? value : whole);
    return FALSE;
}

static char *expand_variables(const char *text)
{
    g_autoptr(GRegex) variable = g_regex_new("(?|\\$(\\w+)|\\$\\{(\\w+)\\}|%(\\w+)%)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(variable, text, -1, 0, 0, append_variable, NULL, NULL);
}

static void add_entry(GPtrArray *folders, const char *entry, const char *const *homes)
{
    g_autofree char *folder = path_with_slashes(entry);
    add_folder(folders, folder);
    for (; *homes && !g_path_is_absolute(folder) && !path_has_drive(folder); homes++) {
        g_autofree char *within = g_build_filename(*homes, folder, NULL);
        add_folder(folders, within);
    }
}

const char *const *search_path_parse(const char *text, const char *const *previous, const char *const *homes,
                                     Arena *arena)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree char *expanded = expand_variables(text);
    for (const char *rest = expanded; *rest;) {
        size_t drive = path_has_drive(rest) ? 2 : 0, length = drive + strcspn(rest + drive, ":;");
        g_autofree char *entry = g_strndup(rest, length);
        if (g_str_equal(entry, "&"))
            add_folders(folders, previous);
        else if (length && !g_str_equal(entry, "@")) /* The standard places are always searched. */
            add_entry(folders, entry, homes);
        if (drive && rest[2] == '/') { /* "a:/b" may as well be two folders of this machine. */
            add_entry(folders, (char[]){rest[0], 0}, homes);
            add_entry(folders, entry + drive, homes);
        }
        rest += length + (rest[length] != 0);
    }
    return keep_folders(folders, arena);
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(snapshot_path(path), &status) == 0 && !S_ISDIR(status.st_mode);
}

static const char *find_as_named(const char *const *folders, const char *name)
{
    if (g_path_is_absolute(name))
        return is_file(name) ? intern(name) : NULL;
    for (; folders && *folders; folders++) {
        g_autofree char *path = g_str_equal(*folders, ".") ? g_strdup(name) : g_build_filename(*folders, name, NULL);
        if (is_file(path))
            return intern(path);
    }
    return NULL;
}

const char *search_path_find(const char *const *folders, const char *name)
{
    const char *found = find_as_named(folders, name);
    if (found || !path_is_from_windows(name))
        return found;
    g_autofree char *plain = path_with_slashes(name);
    found = find_as_named(folders, plain);
    for (const char *slash = strchr(plain, '/'); slash && !found; slash = strchr(slash + 1, '/'))
        found = find_as_named(folders, slash + 1);
    return found;
}

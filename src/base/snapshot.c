#include "base/snapshot.h"

#include "base/intern.h"
#include "base/path.h"

#include <gio/gio.h>
#include <sys/stat.h>

char *snapshot_files(const char *folder)
{
    return g_build_filename(folder, "files", NULL);
}

/* Where the folder keeps its copy of a file. */
static const char *path_within(const char *folder, const char *path)
{
    g_autofree char *files = snapshot_files(folder);
    g_autofree char *within = g_build_filename(files, path_absolute(path), NULL);
    return intern(within);
}

/* This file dates the snapshot by the file server's clock, which need not agree with any node's. */
static char *stamp_path(const char *folder)
{
    return g_build_filename(folder, "taken", NULL);
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static bool is_unchanged(const char *folder, const char *path)
{
    g_autofree char *stamp = stamp_path(folder);
    struct stat taken, file, link;
    return stat(stamp, &taken) == 0 && stat(path, &file) == 0 && lstat(path, &link) == 0 &&
           !is_later(file.st_ctim, taken.st_mtim) && !is_later(link.st_ctim, taken.st_mtim);
}

const char *snapshot_path(const char *path)
{
    const char *passes = g_getenv(PASSES_VARIABLE), *folder = g_getenv(SNAPSHOT_VARIABLE);
    if (passes && g_file_test(path_within(passes, path), G_FILE_TEST_IS_REGULAR))
        return path_within(passes, path);
    if (!folder)
        return path;
    const char *copy = path_within(folder, path);
    return !g_file_test(copy, G_FILE_TEST_EXISTS) && is_unchanged(folder, path) ? path : copy;
}

const char *snapshot_pass_path(const char *path)
{
    const char *passes = g_getenv(PASSES_VARIABLE);
    return passes ? path_within(passes, path) : path;
}

bool snapshot_begin(const char *folder, GError **error)
{
    g_autofree char *stamp = stamp_path(folder);
    g_mkdir_with_parents(folder, 0777);
    return g_file_set_contents(stamp, "", 0, error);
}

bool snapshot_add(const char *folder, const char *path, GError **error)
{
    const char *copy = path_within(folder, path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(copy, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *parent = g_path_get_dirname(copy);
    g_mkdir_with_parents(parent, 0777);
    g_autoptr(GFile) from = g_file_new_for_path(path), to = g_file_new_for_path(copy);
    return g_file_copy(from, to, G_FILE_COPY_NONE, NULL, NULL, NULL, error);
}

#include "cli/passes.h"

#include "base/path.h"
#include "base/pending_file.h"
#include "base/snapshot.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "ribtide-passes-"

struct PrivatePasses {
    char *folder;
    int lock;
};

/* The lock ends with its process, however that ends. -1 if another holds it, or if the folder is not this user's. */
static int lock_folder(const char *folder)
{
    struct stat status;
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_uid == getuid() && flock(fd, LOCK_EX | LOCK_NB) == 0))
        return fd;
    close(fd);
    return -1;
}

/* A folder with nothing in it may be too new to be locked. */
static void sweep(void)
{
    g_autoptr(GDir) listing = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(g_get_tmp_dir(), name, NULL), *files = snapshot_files(folder);
        int lock = g_str_has_prefix(name, PREFIX) && g_access(files, F_OK) == 0 ? lock_folder(folder) : -1;
        if (lock >= 0) {
            remove_tree(folder);
            close(lock);
        }
    }
}

PrivatePasses *private_passes_begin(Diagnostics *diagnostics)
{
    if (g_getenv(PASSES_VARIABLE))
        return NULL;
    sweep();
    g_autoptr(GError) error = NULL;
    char *folder = g_dir_make_tmp(PREFIX "XXXXXX", &error);
    if (!folder) {
        report_error(diagnostics, NOWHERE, "the passes need a temporary folder: %s", error->message);
        return NULL;
    }
    g_setenv(PASSES_VARIABLE, folder, TRUE);
    return g_memdup2(&(PrivatePasses){folder, lock_folder(folder)}, sizeof(PrivatePasses));
}

/* `path` is the real name of a pass, or of a folder above some. */
static bool publish(const char *files, const char *path, GError **error)
{
    g_autofree char *own = g_build_filename(files, path, NULL);
    if (g_file_test(own, G_FILE_TEST_IS_REGULAR)) {
        g_autoptr(GMappedFile) pass = g_mapped_file_new(own, FALSE, error);
        return pass &&
               pending_file_write(path, g_mapped_file_get_contents(pass), g_mapped_file_get_length(pass), error);
    }
    g_autoptr(GDir) listing = g_dir_open(own, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!publish(files, inner, error))
            return false;
    }
    return true;
}

bool private_passes_end(PrivatePasses *passes, Diagnostics *diagnostics)
{
    g_autofree char *files = snapshot_files(passes->folder);
    g_autoptr(GError) error = NULL;
    if (!publish(files, "/", &error))
        report_error(diagnostics, NOWHERE, "%s", error->message);
    private_passes_discard(passes);
    return !error;
}

void private_passes_discard(PrivatePasses *passes)
{
    g_unsetenv(PASSES_VARIABLE);
    remove_tree(passes->folder);
    close(passes->lock);
    g_free(passes->folder);
    g_free(passes);
}

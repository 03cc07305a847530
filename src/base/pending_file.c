#include "base/pending_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define PREFIX ".ribtide-"
#define SUFFIX ".part"

/* Not every shared file system shows one machine's locks to the others, so their files must also have lain idle. */
enum { FOREIGN_PATIENCE_SECONDS = 3600 };

static bool fail_with_errno(GError **error)
{
    return fail_because(error, "%s", g_strerror(errno));
}

/*
 * A writer holds a lock, which the system drops however it ends. The lock is on a byte that no file reaches, because
 * some file servers would otherwise keep out a library that opens the file again by name.
 */
static bool take_lock(int fd)
{
    struct flock far_byte = {.l_type = F_WRLCK, .l_start = (off_t)1 << 62, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &far_byte) == 0;
}

static char *prefix_of_this_host(void)
{
    return g_strdup_printf(PREFIX "%08x-", g_str_hash(g_get_host_name()));
}

/* A sweep may take a new file in the instant before it is locked. */
static int create_locked(const char *folder, char **path)
{
    g_autofree char *prefix = prefix_of_this_host();
    for (;;) {
        g_free(*path);
        *path = g_strconcat(folder, "/", prefix, "XXXXXX" SUFFIX, NULL);
        int fd = g_mkstemp_full(*path, O_RDWR | O_CLOEXEC, 0666);
        if (fd < 0 || (take_lock(fd) ? g_access(*path, F_OK) == 0 : errno != EAGAIN))
            return fd;
        close(fd);
    }
}

void pending_file_sweep(const char *folder)
{
    g_autofree char *own_prefix = prefix_of_this_host();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, PREFIX) || !g_str_has_suffix(name, SUFFIX))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
        if (fd < 0)
            continue;
        struct stat status;
        bool is_stale = fstat(fd, &status) == 0 && time(NULL) - status.st_mtime > FOREIGN_PATIENCE_SECONDS;
        if ((is_stale || g_str_has_prefix(name, own_prefix)) && take_lock(fd))
            g_unlink(path);
        close(fd);
    }
}

PendingFile *pending_file_new(const char *path, GError **error)
{
    /* Renaming would replace a device, or fail on a folder only after the work is done. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail_because(error, "that name belongs to a folder or a device");
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *hidden_path = NULL;
    int fd = g_mkdir_with_parents(folder, 0777) == 0 ? create_locked(folder, &hidden_path) : -1;
    if (fd < 0) {
        fail_with_errno(error);
        return NULL;
    }
    PendingFile file = {g_steal_pointer(&hidden_path), fd};
    return g_memdup2(&file, sizeof file);
}

bool write_all_at(int fd, const void *data, size_t size, off_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(fd, (const char *)data + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(written, 0);
    }
    return true;
}

bool pending_file_append(PendingFile *file, const void *data, size_t size, GError **error)
{
    return write_all_at(file->fd, data, size, lseek(file->fd, 0, SEEK_END)) || fail_with_errno(error);
}

bool pending_file_publish(PendingFile *file, const char *path, GError **error)
{
    /* A network file system reports a full disk as late as a close. Closing a copy keeps the lock until the rename. */
    if (close(fcntl(file->fd, F_DUPFD_CLOEXEC, 0)) != 0 || g_rename(file->hidden_path, path) != 0)
        return fail_with_errno(error);
    g_clear_pointer(&file->hidden_path, g_free);
    return true;
}

void pending_file_free(PendingFile *file)
{
    if (!file)
        return;
    if (file->fd >= 0)
        close(file->fd);
    if (file->hidden_path)
        g_unlink(file->hidden_path);
    g_free(file->hidden_path);
    g_free(file);
}

bool pending_file_write(const char *path, const void *data, size_t size, GError **error)
{
    g_autoptr(PendingFile) file = pending_file_new(path, error);
    if (file && pending_file_append(file, data, size, error) && pending_file_publish(file, path, error))
        return true;
    g_prefix_error(error, "cannot write \"%s\": ", path);
    return false;
}

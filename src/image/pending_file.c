#include "image/pending_file.h"

#include "image/image.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static bool fail_with_errno(GError **error)
{
    return image_fail(error, "%s", g_strerror(errno));
}

PendingFile *pending_file_new(const char *path, GError **error)
{
    /* Renaming would replace a device, or fail on a folder only after the work is done. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        image_fail(error, "that name belongs to a folder or a device");
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *hidden_path = g_build_filename(folder, ".ribtide-XXXXXX.part", NULL);
    int fd = g_mkdir_with_parents(folder, 0777) == 0 ? g_mkstemp_full(hidden_path, O_RDWR | O_CLOEXEC, 0666) : -1;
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
    /* A network file system reports a full disk as late as this. */
    if (close(g_steal_fd(&file->fd)) != 0 || g_rename(file->hidden_path, path) != 0)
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

#include "base/error.h"
#include "image/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Image *read_by_content(const char *path, int fd, GError **error)
{
    struct stat status;
    char magic[4];
    if (fd < 0 || fstat(fd, &status) != 0)
        fail_because(error, "%s", g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        fail_because(error, "it is a folder or a device");
    else if (pread(fd, magic, sizeof magic, 0) != sizeof magic)
        fail_because(error, "the file is empty or cut short");
    else if (memcmp(magic, "II", 2) == 0 || memcmp(magic, "MM", 2) == 0)
        return tiff_read(fd, error);
    else if (memcmp(magic, "v/1\x01", 4) == 0)
        return exr_read(path, error);
    else if (memcmp(magic, "Aqsi", 4) == 0)
        return zfile_read(fd, error);
    else if (memcmp(magic, "\xCE\xFA", 2) == 0 || memcmp(magic, "\xFA\xCE", 2) == 0)
        fail_because(error, "it is in Pixar's private texture format; use the picture that it was made from");
    else
        return stb_read(fd, error);
    return NULL;
}

Image *image_read(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a named pipe would wait for a writer */
    Image *image = read_by_content(path, fd, error);
    if (fd >= 0)
        close(fd);
    if (!image)
        g_prefix_error(error, "cannot read \"%s\": ", path);
    return image;
}

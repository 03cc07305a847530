#include "rib/input.h"

#include "base/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK = 1 << 16, LARGEST_UTF16_FILE = 1 << 30 };

struct Input {
    gzFile file; /* zlib passes a plain file through as it is */
    struct stat status;
    const char *failure;

    const char *memory; /* comes before what the file still holds */
    size_t memory_left;
    char mark[2];
    char *converted;
};

static size_t read_file(Input *input, void *bytes, size_t size)
{
    size_t got = gzfread(bytes, 1, size, input->file);
    int code = Z_OK;
    gzerror(input->file, &code);
    if (got < size && code != Z_OK)
        input->failure = code == Z_ERRNO       ? g_strerror(errno)
                         : code == Z_BUF_ERROR ? "the gzipped file is cut short"
                                               : "the gzipped file is damaged";
    return got;
}

static void convert_utf16(Input *input)
{
    g_autoptr(GByteArray) whole = g_byte_array_new();
    guint8 block[BLOCK];
    for (size_t got; whole->len < LARGEST_UTF16_FILE && (got = input_read(input, block, sizeof block));)
        g_byte_array_append(whole, block, (guint)got);
    gsize size = 0;
    if (whole->len < LARGEST_UTF16_FILE)
        input->converted = g_convert((char *)whole->data, whole->len, "UTF-8", "UTF-16", NULL, &size, NULL);
    input->memory = input->converted;
    input->memory_left = input->converted ? size : 0;
    if (!input->converted)
        input->failure = "it starts as UTF-16 text, but is damaged or over 1 GiB";
}

Input *input_open(const char *path)
{
    int descriptor =
        g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(snapshot_path(path), O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat status = {0};
    if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
        close(descriptor);
        errno = EISDIR;
        return NULL;
    }

    Input *input = g_new(Input, 1);
    *input = (Input){.file = gzdopen(descriptor, "rb"), .status = status, .memory = input->mark};
    gzbuffer(input->file, BLOCK / 4);
    input->memory_left = read_file(input, input->mark, sizeof input->mark);
    if (memcmp(input->mark, "\xFF\xFE", 2) == 0 || memcmp(input->mark, "\xFE\xFF", 2) == 0)
        convert_utf16(input);
    return input;
}

Input *input_from_memory(const void *bytes, size_t size)
{
    Input *input = g_new(Input, 1);
    *input = (Input){.memory = bytes, .memory_left = size};
    return input;
}

void input_free(Input *input)
{
    if (input->file)
        gzclose(input->file);
    g_free(input->converted);
    g_free(input);
}

size_t input_read(Input *input, void *bytes, size_t size)
{
    size_t got = MIN(size, input->memory_left);
    if (got) {
        memcpy(bytes, input->memory, got);
        input->memory += got;
        input->memory_left -= got;
    }
    if (got < size && input->file && !input->failure)
        got += read_file(input, (char *)bytes + got, size - got);
    return got;
}

const char *input_failure(const Input *input)
{
    return input->failure;
}

bool input_is_same_file(const Input *a, const Input *b)
{
    return a->file && b->file && a->status.st_dev == b->status.st_dev && a->status.st_ino == b->status.st_ino;
}

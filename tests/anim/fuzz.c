/* A libFuzzer target: reads the input as RIB and as a .key file, and writes what comes of it. */
#include "anim/animation.h"
#include "rib/reader.h"
#include "rib/writer.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static void ignore(Severity severity G_GNUC_UNUSED, const char *message G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void write_out(const Request *request, void *data G_GNUC_UNUSED)
{
    g_free(rib_request_text(request));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(ignore, NULL);
    g_autoptr(RibReader) reader = rib_reader_new(&(RibReaderOptions){diagnostics, .keep_comments = true});
    rib_read_memory(reader, "fuzz.rib", bytes, size, write_out, NULL);

    int file = memfd_create("fuzz.key", 0);
    g_assert_cmpint(write(file, bytes, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Animation) animation = animation_read((const char *[]){path, NULL}, diagnostics);
    close(file);
    if (animation) {
        int last = animation_timing(animation)->frame_count;
        for (int half = 0; half <= 2; half++) {
            g_autoptr(Numbering) numbering = animation_begin_frame(animation, 1 + (last - 1) * half / 2);
            animation_play(animation, numbering, write_out, NULL);
        }
    }
    return 0;
}

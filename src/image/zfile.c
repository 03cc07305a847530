/* Aqsis's depth files: "Aqsis ZFile", its version as text, a header, and floats. Other renderers write TIFF. */
#include "base/error.h"
#include "image/formats.h"

#include <string.h>

typedef struct ZfileHeader {
    uint32_t width, height;
    Matrix world_to_camera, world_to_screen;
} ZfileHeader;

enum { SHORTEST_PREFIX = sizeof "Aqsis ZFile1.0.0" - 1, LONGEST_PREFIX = SHORTEST_PREFIX + 8 };

Image *zfile_read(int fd, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (!file)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);

    /* Nothing ends the version, so the header lies where it accounts for the file's size. */
    ZfileHeader header;
    for (size_t start = SHORTEST_PREFIX; start <= LONGEST_PREFIX && start + sizeof header <= size; start++) {
        memcpy(&header, bytes + start, sizeof header);
        size_t rest = size - start - sizeof header;
        if (rest % sizeof(float) != 0 || rest / sizeof(float) != (uint64_t)header.width * header.height)
            continue;
        ImageSpec spec = {
            .width = (int)header.width, .height = (int)header.height, .channels = 1, .type = SAMPLE_FLOAT};
        spec.map = (MapTags){
            .has_camera = true, .world_to_camera = header.world_to_camera, .world_to_screen = header.world_to_screen};
        Image *image = image_new(&spec, error);
        if (image)
            memcpy(image->samples, bytes + size - rest, rest);
        return image;
    }
    fail_because(error, "the depth file is damaged or cut short");
    return NULL;
}

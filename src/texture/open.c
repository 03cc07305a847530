/* A file to texels: a tiled map is read as it is needed, and any other image is made into one first. */
#include "base/error.h"
#include "texture/texels.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static bool spill_to_file(Texels *texels, const Pyramid *pyramid, GError **error)
{
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("ribtide-XXXXXX.tex", &path, error);
    if (fd < 0)
        return false;
    g_unlink(path);
    if (map_file_write(fd, pyramid, 1, error))
        texels->file = map_file_new(fd, &texels->cache->readers, &(ImageSpec){0});
    else
        close(fd);
    if (!texels->file && !*error)
        fail_because(error, "it cannot be read back");
    g_prefix_error(error, "its tiled copy in %s failed: ", g_get_tmp_dir());
    return texels->file != NULL;
}

/* Texels are decoded before they are averaged, and into 16 bits or more, so that dark tones keep their steps. */
static Image *decode_srgb(const Image *encoded, GError **error)
{
    ImageSpec spec = encoded->spec;
    spec.type = MAX(spec.type, SAMPLE_UINT16);
    Image *image = image_new(&spec, error);
    float of_byte[UINT8_MAX + 1];
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        of_byte[byte] = srgb_to_linear((float)byte / UINT8_MAX);
    g_autofree float *row = g_new(float, (size_t)spec.width *spec.channels);
    for (int y = 0; image && y < spec.height; y++) {
        image_get_row(encoded, y, row);
        for (int c = 0; c < spec.channels - spec.has_alpha; c++)
            for (int i = c; i < spec.width * spec.channels; i += spec.channels)
                row[i] =
                    encoded->spec.type == SAMPLE_UINT8 ? of_byte[image_row(encoded, y)[i]] : srgb_to_linear(row[i]);
        image_set_row(image, y, row);
    }
    return image;
}

/* Takes `image`. */
static bool open_image(Texels *texels, Image *image, TexelEncoding encoding, GError **error)
{
    if (encoding == TEXELS_FROM_SRGB) {
        g_autoptr(Image) encoded = image;
        image = decode_srgb(encoded, error);
    }
    g_auto(Pyramid) pyramid = {0};
    if (!image || !pyramid_build(&pyramid, image, &(MakeOptions){.threads = 1}, error))
        return false;
    texels->spec = image->spec;
    return texels_reserve(texels, error) &&
           (texels_keep_whole(texels, &pyramid) || spill_to_file(texels, &pyramid, error));
}

bool texels_open(Texels *texels, TileCache *cache, const char *path, TexelEncoding encoding, GError **error)
{
    *texels = (Texels){.cache = cache};
    int fd = encoding == TEXELS_AS_STORED ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    texels->file = fd >= 0 ? map_file_new(fd, &texels->cache->readers, &texels->spec) : NULL;
    Image *image = texels->file ? NULL : image_read(path, error);
    if (!texels->file && !image)
        return false;
    if (image ? open_image(texels, image, encoding, error) : texels_reserve(texels, error))
        return true;
    g_prefix_error(error, "cannot use \"%s\": ", path);
    return false;
}

/* Reads PNG, JPEG, Radiance HDR and the other formats that stb_image knows, and writes JPEG. */
#include "base/error.h"
#include "image/formats.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>
#include <unistd.h>

typedef struct StbInput {
    int fd;
    off_t offset, size;
    bool overran; /* stb_image takes missing bytes for zeros, and would return half a picture */
    bool is_hdr;  /* whose decoder takes zeros for runs of no length, without end */
} StbInput;

static int source_read(void *data, char *bytes, int size)
{
    StbInput *source = data;
    ssize_t count = pread(source->fd, bytes, (size_t)size, source->offset);
    if (count <= 0) {
        source->overran |= size > 0;
        memset(bytes, 1, (size_t)size);
        return source->is_hdr ? size : 0;
    }
    source->offset += count;
    return (int)count;
}

static void source_skip(void *data, int count)
{
    ((StbInput *)data)->offset += count;
}

static int source_is_at_end(void *data)
{
    const StbInput *source = data;
    return source->offset >= source->size;
}

static StbInput *rewound(StbInput *source)
{
    source->offset = 0;
    source->overran = false;
    return source;
}

static const stbi_io_callbacks callbacks = {source_read, source_skip, source_is_at_end};

static void *decode(StbInput *source, ImageSpec *spec)
{
    if (stbi_is_hdr_from_callbacks(&callbacks, rewound(source))) {
        spec->type = SAMPLE_FLOAT;
        source->is_hdr = true;
        return stbi_loadf_from_callbacks(&callbacks, rewound(source), &spec->width, &spec->height, &spec->channels, 0);
    }
    if (stbi_is_16_bit_from_callbacks(&callbacks, rewound(source))) {
        spec->type = SAMPLE_UINT16;
        return stbi_load_16_from_callbacks(&callbacks, rewound(source), &spec->width, &spec->height, &spec->channels,
                                           0);
    }
    return stbi_load_from_callbacks(&callbacks, rewound(source), &spec->width, &spec->height, &spec->channels, 0);
}

/* stb_image skips them, and would decode a spoiled file to a wrong picture. */
static bool check_checksums(int fd, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (file &&
        png_has_wrong_checksum((const uint8_t *)g_mapped_file_get_contents(file), g_mapped_file_get_length(file)))
        return fail_because(error, "the image is damaged (a checksum is wrong)");
    return file != NULL;
}

Image *stb_read(int fd, GError **error)
{
    StbInput source = {.fd = fd, .size = lseek(fd, 0, SEEK_END)};
    Image image = {0};
    if (!stbi_info_from_callbacks(&callbacks, &source, &image.spec.width, &image.spec.height, &image.spec.channels)) {
        fail_because(error, "it is not a sound TIFF, PNG, JPEG, HDR or OpenEXR image");
        return NULL;
    }
    image.spec.height = ABS(image.spec.height); /* a BMP stored from the top down */
    if (!image_spec_check(&image.spec, error) || !check_checksums(fd, error))
        return NULL;

    image.samples = decode(&source, &image.spec);
    if (source.overran || !image.samples) {
        stbi_image_free(image.samples);
        fail_because(error, "the image is damaged (%s)", source.overran ? "cut short" : stbi_failure_reason());
        return NULL;
    }
    image.spec.has_alpha = image.spec.alpha_is_straight = image.spec.channels % 2 == 0;
    return g_memdup2(&image, sizeof image);
}

enum { JPEG_QUALITY = 95, JPEG_LONGEST_SIDE = 65535, JPEG_MOST_BYTES = 1 << 30 };

static bool jpeg_begin(Encoding *encoding, G_GNUC_UNUSED const WriteOptions *options, GError **error)
{
    const ImageSpec *spec = &encoding->spec;
    if (spec->type != SAMPLE_UINT8 || spec->channels > 4)
        return fail_because(error, "JPEG holds only grey or colour, in 8 bits; use TIFF or OpenEXR");
    if (MAX(spec->width, spec->height) > JPEG_LONGEST_SIDE || image_row_size(spec) * spec->height > JPEG_MOST_BYTES)
        return fail_because(error, "the picture is too large for JPEG; use TIFF or OpenEXR");
    encoding->state = g_byte_array_new();
    return true;
}

static GBytes *jpeg_pack(const Encoding *encoding, int strip, const uint8_t *samples, G_GNUC_UNUSED GError **error)
{
    return g_bytes_new(samples, strip_size(&encoding->spec, strip));
}

static void collect(void *array, void *bytes, int size)
{
    g_byte_array_append(array, bytes, (guint)size);
}

static bool jpeg_append(Encoding *encoding, G_GNUC_UNUSED int strip, GBytes *packed, G_GNUC_UNUSED GError **error)
{
    g_byte_array_append(encoding->state, g_bytes_get_data(packed, NULL), (guint)g_bytes_get_size(packed));
    return true;
}

static bool jpeg_end(Encoding *encoding, GError **error)
{
    const ImageSpec *spec = &encoding->spec;
    const GByteArray *samples = encoding->state;
    g_autoptr(GByteArray) file = g_byte_array_new();
    if (!stbi_write_jpg_to_func(collect, file, spec->width, spec->height, spec->channels, samples->data, JPEG_QUALITY))
        return fail_because(error, "the JPEG encoder failed");
    return pending_file_append(encoding->file, file->data, file->len, error);
}

const Encoder jpeg_encoder = {jpeg_begin, jpeg_pack, jpeg_append, jpeg_end, (GDestroyNotify)g_byte_array_unref};

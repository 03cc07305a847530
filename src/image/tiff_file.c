#include "image/tiff_file.h"

#include "base/error.h"
#include "base/pending_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    TiffFile *file = handle;
    ssize_t count = pread(file->fd, bytes, (size_t)size, file->offset);
    file->offset += MAX(count, 0);
    return count;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    TiffFile *file = handle;
    if (!write_all_at(file->fd, bytes, (size_t)size, file->offset)) {
        g_strlcpy(file->cause, g_strerror(errno), sizeof file->cause);
        return -1;
    }
    file->offset += size;
    return size;
}

static toff_t file_size(thandle_t handle)
{
    struct stat status;
    return fstat(((TiffFile *)handle)->fd, &status) == 0 ? (toff_t)status.st_size : 0;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    TiffFile *file = handle;
    offset += whence == SEEK_END ? file_size(file) : whence == SEEK_CUR ? (toff_t)file->offset : 0;
    file->offset = (off_t)offset;
    return offset;
}

static int leave_open(G_GNUC_UNUSED thandle_t handle)
{
    return 0;
}

/* With no file to keep it in, the message is dropped. */
G_GNUC_PRINTF(4, 0)
static int keep_message(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module, const char *format,
                        va_list arguments)
{
    TiffFile *file = data;
    if (file && !file->cause[0])
        g_vsnprintf(file->cause, sizeof file->cause, format, arguments);
    return 1;
}

TiffFile *tiff_file_new(int fd, const char *mode, GError **error)
{
    TiffFile *file = g_new0(TiffFile, 1);
    file->fd = fd;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_message, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_message, NULL);
    file->tiff = TIFFClientOpenExt("TIFF", mode, file, read_bytes, write_bytes, seek, leave_open, file_size, NULL, NULL,
                                   options);
    TIFFOpenOptionsFree(options);
    if (!file->tiff) {
        tiff_file_fail(file, error);
        g_clear_pointer(&file, g_free);
    }
    return file;
}

void tiff_file_free(TiffFile *file)
{
    if (file)
        TIFFClose(file->tiff);
    g_free(file);
}

bool tiff_file_fail(TiffFile *file, GError **error)
{
    if (file->tiff && TIFFGetMode(file->tiff) != O_RDONLY)
        return fail_because(error, "%s", file->cause);
    return fail_because(error, "the TIFF is damaged or cut short (%s)",
                        file->cause[0] ? file->cause : "data is missing");
}

static const struct {
    const char *pixar, *pixie;
} kind_names[] = {
    [MAP_PLAIN] = {"Plain Texture", "Pixie Texture"},
    [MAP_LATLONG] = {"LatLong Environment", "Pixie Environment (cylinder)"},
    [MAP_CUBE] = {"CubeFace Environment", "Pixie Environment (cubic)"},
    [MAP_SHADOW] = {"Shadow", "Pixie shadow"},
};

static bool get_matrix(TIFF *tiff, uint32_t tag, Matrix *matrix)
{
    const float *values = NULL;
    if (!TIFFGetField(tiff, tag, &values))
        return false;
    memcpy(matrix->m, values, sizeof matrix->m);
    return true;
}

static bool tag_starts_with(TIFF *tiff, uint32_t tag, const char *prefix)
{
    const char *text = NULL;
    return TIFFGetField(tiff, tag, &text) && g_str_has_prefix(text, prefix);
}

static bool get_camera(TIFF *tiff, MapTags *map)
{
    if (!get_matrix(tiff, TIFFTAG_PIXAR_MATRIX_WORLDTOCAMERA, &map->world_to_camera) ||
        !get_matrix(tiff, TIFFTAG_PIXAR_MATRIX_WORLDTOSCREEN, &map->world_to_screen))
        return false;
    /* Pixie's screen runs from 0 to 1, and from the top down. */
    static const Matrix from_pixie = {{{2, 0, 0, 0}, {0, -2, 0, 0}, {0, 0, 1, 0}, {-1, 1, 0, 1}}};
    if (tag_starts_with(tiff, TIFFTAG_SOFTWARE, "Pixie") || tag_starts_with(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT, "Pixie"))
        map->world_to_screen = matrix_multiply(&map->world_to_screen, &from_pixie);
    return true;
}

static MapTags get_map_tags(TIFF *tiff)
{
    MapTags map = {0};
    const char *text = NULL;
    if (TIFFGetField(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT, &text))
        for (MapKind kind = 0; kind < G_N_ELEMENTS(kind_names); kind++)
            if (g_str_equal(text, kind_names[kind].pixar) || g_str_equal(text, kind_names[kind].pixie))
                map.kind = kind;
    if (TIFFGetField(tiff, TIFFTAG_PIXAR_WRAPMODES, &text) && text[0]) {
        g_auto(GStrv) modes = g_strsplit_set(text, ", ", 2);
        map.wrap[0] = wrap_mode_from_name(modes[0]);
        map.wrap[1] = modes[1] ? wrap_mode_from_name(g_strstrip(modes[1])) : map.wrap[0];
    }
    if (!TIFFGetField(tiff, TIFFTAG_PIXAR_FOVCOT, &map.face_cotangent) || !(map.face_cotangent > 0))
        map.face_cotangent = 1;
    return map;
}

bool tiff_is_pixie_cube(TIFF *tiff)
{
    return tag_starts_with(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT, kind_names[MAP_CUBE].pixie);
}

/* Positions are in the units of the resolution. */
static int get_position(TIFF *tiff, uint32_t tag, float resolution)
{
    float position = 0;
    TIFFGetField(tiff, tag, &position);
    return (int)roundf(float_clamp(position * resolution, 0, IMAGE_LONGEST_SIDE));
}

void tiff_get_tags(TIFF *tiff, ImageSpec *spec)
{
    float x_resolution = 1, y_resolution = 1;
    if (TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x_resolution) &&
        TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y_resolution) && x_resolution > 0)
        spec->pixel_aspect = y_resolution / x_resolution;
    uint32_t width = 0, height = 0;
    if (TIFFGetField(tiff, TIFFTAG_PIXAR_IMAGEFULLWIDTH, &width) &&
        TIFFGetField(tiff, TIFFTAG_PIXAR_IMAGEFULLLENGTH, &height) && MIN(width, height) > 0 &&
        MAX(width, height) <= IMAGE_LONGEST_SIDE && ((int)width != spec->width || (int)height != spec->height)) {
        spec->whole_width = (int)width;
        spec->whole_height = (int)height;
        spec->x_origin = get_position(tiff, TIFFTAG_XPOSITION, x_resolution);
        spec->y_origin = get_position(tiff, TIFFTAG_YPOSITION, y_resolution);
    }
    spec->map = get_map_tags(tiff);
    spec->map.has_camera = spec->channels == 1 && spec->type == SAMPLE_FLOAT && get_camera(tiff, &spec->map);
}

static void set_map_tags(TIFF *tiff, const MapTags *map)
{
    if (map->kind != MAP_PLAIN || map->wrap[0] != WRAP_UNSTATED)
        TIFFSetField(tiff, TIFFTAG_PIXAR_TEXTUREFORMAT, kind_names[map->kind].pixar);
    if (map->wrap[0] != WRAP_UNSTATED) {
        g_autofree char *modes = g_strjoin(",", wrap_mode_name(map->wrap[0]), wrap_mode_name(map->wrap[1]), NULL);
        TIFFSetField(tiff, TIFFTAG_PIXAR_WRAPMODES, modes);
    }
    if (map->kind == MAP_CUBE)
        TIFFSetField(tiff, TIFFTAG_PIXAR_FOVCOT, (double)map->face_cotangent);
    if (map->has_camera) {
        TIFFSetField(tiff, TIFFTAG_PIXAR_MATRIX_WORLDTOCAMERA, map->world_to_camera.m);
        TIFFSetField(tiff, TIFFTAG_PIXAR_MATRIX_WORLDTOSCREEN, map->world_to_screen.m);
    }
}

void tiff_set_tags(TIFF *tiff, const ImageSpec *spec)
{
    double aspect = spec->pixel_aspect > 0 ? spec->pixel_aspect : 1;
    TIFFSetField(tiff, TIFFTAG_SOFTWARE, "Ribtide");
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, aspect);
    if (spec->whole_width > 0) {
        TIFFSetField(tiff, TIFFTAG_PIXAR_IMAGEFULLWIDTH, spec->whole_width);
        TIFFSetField(tiff, TIFFTAG_PIXAR_IMAGEFULLLENGTH, spec->whole_height);
        TIFFSetField(tiff, TIFFTAG_XPOSITION, (double)spec->x_origin);
        TIFFSetField(tiff, TIFFTAG_YPOSITION, spec->y_origin / aspect);
    }
    set_map_tags(tiff, &spec->map);
}

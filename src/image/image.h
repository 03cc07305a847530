/* Whole images in memory, and reading them from files. */
#pragma once

#include "base/matrix.h"

#include <glib.h>
#include <stdint.h>

enum { IMAGE_LONGEST_SIDE = 65536, IMAGE_MOST_PIXELS = 1 << 30, IMAGE_MOST_CHANNELS = 64 };

/* Integer samples stand for 0 to 1. */
typedef enum SampleType { SAMPLE_UINT8, SAMPLE_UINT16, SAMPLE_FLOAT } SampleType;

typedef enum MapKind { MAP_PLAIN, MAP_LATLONG, MAP_CUBE, MAP_SHADOW } MapKind;
typedef enum WrapMode { WRAP_UNSTATED, WRAP_PERIODIC, WRAP_CLAMP, WRAP_BLACK } WrapMode;

/* What Pixar's TIFF tags say. */
typedef struct MapTags {
    MapKind kind;
    WrapMode wrap[2];
    float face_cotangent; /* of half a cube face's field of view */
    bool has_camera;      /* only depths, as one channel of floats, have one */
    Matrix world_to_camera, world_to_screen;
} MapTags;

typedef struct ImageSpec {
    int width, height, channels;
    SampleType type;
    bool has_alpha;                /* in the last channel */
    bool alpha_is_straight;        /* the colours have not been multiplied by it */
    bool has_inner_alpha;          /* in the fourth channel, with more after it; for writing only */
    int x_origin, y_origin;        /* where a crop lies in the whole picture */
    int whole_width, whole_height; /* 0 unless it is a crop */
    float pixel_aspect;            /* 0 if unstated */
    MapTags map;
} ImageSpec;

/* Rows from the top down, with no padding, and channels interleaved. */
typedef struct Image {
    ImageSpec spec;
    void *samples;
} Image;

static inline size_t sample_size(SampleType type)
{
    return (size_t)1 << type;
}

static inline size_t image_pixel_size(const ImageSpec *spec)
{
    return (size_t)spec->channels * sample_size(spec->type);
}

static inline size_t image_row_size(const ImageSpec *spec)
{
    return (size_t)spec->width * image_pixel_size(spec);
}

static inline uint8_t *image_row(const Image *image, int y)
{
    return (uint8_t *)image->samples + (size_t)y * image_row_size(&image->spec);
}

bool image_spec_check(const ImageSpec *spec, GError **error);

/* Black. Fails if the size is past the limits or the memory is not there. */
Image *image_new(const ImageSpec *spec, GError **error);
void image_free(Image *image);

/* Copies a rectangle between images with the same channels and type. */
void image_copy(Image *to, int to_x, int to_y, const Image *from, int from_x, int from_y, int width, int height);

/* Lays the faces +x, -x, +y, -y, +z and -z out as a cube map has them: a column for each axis, positive on top. */
enum { CUBE_FACES = 6, CUBE_COLUMNS = 3, CUBE_ROWS = 2 };
Image *image_join_cube(Image *const faces[CUBE_FACES], GError **error);

/* TIFF, PNG, JPEG, Radiance HDR, OpenEXR or a depth file, told by content. The error names the file and the cause. */
Image *image_read(const char *path, GError **error);

/* A row as width * channels floats. Setting rounds and clamps for integer types. */
void image_get_row(const Image *image, int y, float *values);
void image_set_row(Image *image, int y, const float *values);

/* Opaque, for a screen. Alpha is multiplied in, so leaving it out lays the picture over black. */
Image *image_to_rgb8(const Image *image, GError **error);

static inline float srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

/* "periodic", "clamp" or "black". Any other name gives WRAP_UNSTATED. */
WrapMode wrap_mode_from_name(const char *name);
const char *wrap_mode_name(WrapMode mode);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* Filtered look-ups in texture, environment and shadow maps. Any thread may call anything here. */
#pragma once

#include "base/diagnostics.h"
#include "image/image.h"

#include <stdint.h>

typedef struct TextureStore TextureStore; /* lives across frames, and holds the texels under one limit */
typedef struct TextureSet TextureSet;     /* the files that one frame uses, as they were when it first asked */
typedef struct Texture Texture;

/* `limit` is in bytes; 0 takes the default. Free the sets first. */
TextureStore *texture_store_new(size_t limit);
void texture_store_set_limit(TextureStore *store, size_t limit);
void texture_store_free(TextureStore *store);

typedef struct TextureStats {
    int64_t files_opened, tiles_loaded, tiles_dropped;
    size_t bytes, peak_bytes, limit;
} TextureStats;

TextureStats texture_store_stats(TextureStore *store);

/* A file that turns out to be damaged during a look-up is reported to `diagnostics` by texture_set_check. */
TextureSet *texture_set_new(TextureStore *store);
void texture_set_free(TextureSet *set);

/* Call it after rendering. False if some look-up met a damaged tile, which makes the picture wrong. */
bool texture_set_check(TextureSet *set, Diagnostics *diagnostics, Location where);

/* Visits the path of each file that was asked for, whether or not it could be read. */
void texture_set_list(TextureSet *set, void (*visit)(const char *path, void *data), void *data);

typedef enum TexelEncoding { TEXELS_AS_STORED, TEXELS_FROM_SRGB } TexelEncoding;

/*
 * Opens a .tex file, a depth file or a plain image. The texture lasts as long as the set. It takes a lock, so keep
 * the result. The error names the file and the cause.
 */
Texture *texture_open(TextureSet *set, const char *path, TexelEncoding encoding, GError **error);

/* For textureinfo: size, channels, and in `map` the kind, wrap modes and a shadow map's matrices. */
const ImageSpec *texture_spec(const Texture *texture);

/* Bounds what a look-up can give, apart from its fill and a black border. For floats the first call reads all. */
void texture_value_range(Texture *texture, float *low, float *high);

/* For renderers that keep their own copy. Level n has max(1, size >> n) texels each way, in each cube face. */
int texture_level_count(const Texture *texture);
Image *texture_read_level(Texture *texture, int level);
bool texture_is_damaged(Texture *texture);      /* as far as it has been read */
char *texture_identity(const Texture *texture); /* changes whenever the texels may have; free it with g_free */

/*
 * The points of one look-up. Each pointer is a plane, readable and for results writable up to padded_count(count).
 * Past `count` they may hold anything. The footprint is the parallelogram that `across` and `down` span, centred on
 * `at`. Textures use two components (s and t); environments and shadows use three.
 */
typedef struct LookupPoints {
    int count;
    const float *at[3];
    const float *across[3], *down[3]; /* NULL means zero */
    const float *blur[2];             /* NULL takes the options' */
} LookupPoints;

typedef struct LookupOptions {
    int first_channel, channel_count; /* 1 to 4 channels */
    float fill;                       /* for channels that the file lacks; a grey file gives grey colours */
    float width[2];                   /* scales the footprint in s and t: normally 1 */
    float blur[2];                    /* widens it, as a fraction of the map */
    WrapMode wrap[2];                 /* WRAP_UNSTATED takes the file's, and a plain image repeats */
    int samples;                      /* shadows: 0 takes the default */
    float bias;                       /* shadows: in world units; negative takes one to suit the map's texels */
} LookupOptions;

#define LOOKUP_DEFAULTS ((LookupOptions){.channel_count = 1, .width = {1, 1}, .bias = -1})

/* Channel c goes to result + c * stride. */
void texture_lookup(Texture *texture, const LookupPoints *points, const LookupOptions *options, float *result,
                    int stride);

/* Directions need not be unit vectors. A map that is not a cube is read as latitude and longitude about z. */
void texture_environment(Texture *texture, const LookupPoints *directions, const LookupOptions *options, float *result,
                         int stride);

/* The fraction in shadow, in one plane. The caller checks that texture_spec(texture)->map.has_camera. */
void texture_shadow(Texture *texture, const LookupPoints *points, const Matrix *points_to_world,
                    const LookupOptions *options, float *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextureStore, texture_store_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextureSet, texture_set_free)

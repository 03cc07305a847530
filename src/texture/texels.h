/*
 * A texture's texels, laid out so that look-ups take no lock and follow no pointer.
 *
 * Every tile of every level has a fixed place in one range of addresses, which takes memory only where a tile is
 * loaded. Elsewhere it reads as zero. Texels are stored XORed with a rare pattern, so a look-up that reads a word
 * other than zero has the true texel, even while another thread is loading or dropping that tile. On zero it calls
 * texels_word.
 */
#pragma once

#include "texture/map_file.h"
#include "texture/texture.h"

/* As a float it is a NaN, which no texel is. */
#define TEXEL_PATTERN 0x7fd3a5c1U

/* Holds the tiles of many textures under one limit, and drops the oldest first. */
typedef struct TileCache {
    GMutex lock;
    GCond tile_loaded;
    GQueue tiles;
    size_t kept_bytes; /* of textures that have no file to load tiles from again */
    TextureStats stats;
    ReaderPool readers;
} TileCache;

typedef struct Texels {
    ImageSpec spec;
    int level_count;
    int32_t level_starts[MOST_LEVELS + 1]; /* the index of each level's first texel, and then the total */

    /* A word holds four 8-bit channels, two of 16 bits or one float. Each word of a texel is in a plane of its own. */
    uint32_t *words;
    int plane_count;

    TileCache *cache;
    MapFile *file;        /* NULL if all tiles are kept */
    uint8_t *tile_states; /* under the cache's lock, as is `damage` */
    GError *damage;       /* why a tile could not be read; it is black instead */
} Texels;

static inline uint32_t *texels_plane(const Texels *texels, int plane)
{
    return texels->words + (size_t)plane * (size_t)texels->level_starts[texels->level_count];
}

static inline int channels_per_word(SampleType type)
{
    return (int)sizeof(uint32_t) >> type;
}

/* The error names the file and the cause. Clear `texels` even if this fails. */
bool texels_open(Texels *texels, TileCache *cache, const char *path, TexelEncoding encoding, GError **error);
void texels_clear(Texels *texels);

/* Sets the addresses aside, once `spec` is known. */
bool texels_reserve(Texels *texels, GError **error);

/* Stores every tile for good. False if that would give such textures more than half of the cache. */
bool texels_keep_whole(Texels *texels, const Pyramid *pyramid);

/* The true word, after loading its tile if need be. */
uint32_t texels_word(Texels *texels, int plane, int32_t index);

Image *texels_read_level(Texels *texels, int level);
void texels_find_range(Texels *texels, float *low, float *high);

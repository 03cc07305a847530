/* A tiled TIFF that holds every level of a map, and is read a tile at a time. Errors give the cause alone. */
#pragma once

#include "texture/pyramid.h"

enum { TILE_SHIFT = 6, TILE_SIZE = 1 << TILE_SHIFT, TILE_TEXELS = TILE_SIZE * TILE_SIZE };

typedef struct MapFile MapFile;

/* A libtiff handle serves one thread and one level, and is too slow to open and too large to keep for every level. */
typedef struct ReaderPool {
    GMutex lock;
    GQueue idle; /* the newest first */
} ReaderPool;

/* Takes `fd`. NULL if the file is not such a map, though it may still be an image that can be read whole. */
MapFile *map_file_new(int fd, ReaderPool *pool, ImageSpec *spec);
void map_file_free(MapFile *file);

/* Fills `region` with the texels from (x, y) on. Several threads may read at once. */
bool map_file_read(MapFile *file, int level, int x, int y, Image *region, GError **error);

bool map_file_write(int fd, const Pyramid *pyramid, int threads, GError **error);

#include "texture/map_file.h"

#include "image/tiff_file.h"

#include <unistd.h>

/* A larger tile would be decoded over and over, once for each of the cache's that it covers. */
enum { LARGEST_FILE_TILE = 2 * TILE_SIZE };

typedef struct FileLevel {
    toff_t directory;
    int tile_size[2];
} FileLevel;

enum { MOST_IDLE_READERS = 128 };

typedef struct IdleReader {
    const FileLevel *level;
    TiffFile *reader;
} IdleReader;

struct MapFile {
    int fd; /* stays open, so that a file that is replaced meanwhile does not mix with this one */
    ReaderPool *pool;
    FileLevel levels[MOST_LEVELS];
};

static bool find_levels(MapFile *file, TiffFile *reader, ImageSpec *top)
{
    for (int index = 0; index == 0 || index < pyramid_height(top); index++) {
        FileLevel *level = &file->levels[index];
        ImageSpec spec;
        if ((index > 0 && !TIFFReadDirectory(reader->tiff)) || !tiff_has_plain_tiles(reader, &spec, level->tile_size))
            return false;
        if (index == 0)
            *top = spec;
        if (spec.width != level_size(top, 0, index) || spec.height != level_size(top, 1, index) ||
            spec.channels != top->channels || spec.type != top->type ||
            MAX(level->tile_size[0], level->tile_size[1]) > LARGEST_FILE_TILE)
            return false;
        level->directory = TIFFCurrentDirOffset(reader->tiff);
    }
    return true;
}

MapFile *map_file_new(int fd, ReaderPool *pool, ImageSpec *spec)
{
    MapFile *file = g_new0(MapFile, 1);
    file->fd = fd;
    file->pool = pool;
    g_autoptr(TiffFile) reader = tiff_file_new(fd, "rO", NULL);
    if (!reader || !find_levels(file, reader, spec))
        g_clear_pointer(&file, map_file_free);
    return file;
}

static TiffFile *take_idle_reader(ReaderPool *pool, const FileLevel *level)
{
    g_mutex_lock(&pool->lock);
    GList *link = pool->idle.head;
    while (link && ((IdleReader *)link->data)->level != level)
        link = link->next;
    g_autofree IdleReader *idle = link ? link->data : NULL;
    if (link)
        g_queue_delete_link(&pool->idle, link);
    g_mutex_unlock(&pool->lock);
    return idle ? idle->reader : NULL;
}

static void leave_reader(ReaderPool *pool, const FileLevel *level, TiffFile *reader)
{
    g_mutex_lock(&pool->lock);
    g_queue_push_head(&pool->idle, g_memdup2(&(IdleReader){level, reader}, sizeof(IdleReader)));
    g_autofree IdleReader *oldest = pool->idle.length > MOST_IDLE_READERS ? g_queue_pop_tail(&pool->idle) : NULL;
    g_mutex_unlock(&pool->lock);
    if (oldest)
        tiff_file_free(oldest->reader);
}

void map_file_free(MapFile *file)
{
    for (const FileLevel *level = file->levels; level < file->levels + MOST_LEVELS; level++)
        for (TiffFile *reader = take_idle_reader(file->pool, level); reader;
             reader = take_idle_reader(file->pool, level))
            tiff_file_free(reader);
    close(file->fd);
    g_free(file);
}

static TiffFile *take_reader(MapFile *file, const FileLevel *level, GError **error)
{
    TiffFile *reader = take_idle_reader(file->pool, level);
    if (reader)
        return reader;
    reader = tiff_file_new(file->fd, "rO", error); /* O loads the table of tiles as it is needed */
    if (reader && !TIFFSetSubDirectory(reader->tiff, level->directory)) {
        tiff_file_fail(reader, error);
        g_clear_pointer(&reader, tiff_file_free);
    }
    return reader;
}

static bool read_tiles(TIFF *tiff, const FileLevel *level, int x, int y, Image *region)
{
    int x_end = x + region->spec.width, y_end = y + region->spec.height;
    Image tile = {region->spec, NULL};
    int width = tile.spec.width = level->tile_size[0], height = tile.spec.height = level->tile_size[1];
    tmsize_t size = (tmsize_t)image_row_size(&tile.spec) * height;
    g_autofree void *samples = tile.samples = g_malloc((size_t)size);
    for (int top = y - y % height; top < y_end; top += height) {
        for (int left = x - x % width; left < x_end; left += width) {
            if (TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, 0), samples, size) != size)
                return false;
            int from_x = MAX(left, x), from_y = MAX(top, y);
            image_copy(region, from_x - x, from_y - y, &tile, from_x - left, from_y - top,
                       MIN(left + width, x_end) - from_x, MIN(top + height, y_end) - from_y);
        }
    }
    return true;
}

bool map_file_read(MapFile *file, int level, int x, int y, Image *region, GError **error)
{
    FileLevel *stored = &file->levels[level];
    g_autoptr(TiffFile) reader = take_reader(file, stored, error);
    if (!reader)
        return false;
    if (!read_tiles(reader->tiff, stored, x, y, region))
        return tiff_file_fail(reader, error);
    leave_reader(file->pool, stored, g_steal_pointer(&reader));
    return true;
}

bool map_file_write(int fd, const Pyramid *pyramid, int threads, GError **error)
{
    return tiff_write_map(fd, pyramid->levels, pyramid->count, TILE_SIZE, threads, error);
}

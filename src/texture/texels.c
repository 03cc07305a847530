#include "texture/texels.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef enum TileState { TILE_ABSENT, TILE_LOADING, TILE_PRESENT } TileState;

enum { TILE_PLANE_BYTES = TILE_TEXELS * sizeof(uint32_t) };

typedef struct Tile {
    Texels *texels;
    int index;
} Tile;

static int tiles_along(const ImageSpec *spec, int axis, int level)
{
    return (level_size(spec, axis, level) + TILE_SIZE - 1) / TILE_SIZE;
}

static int tile_count(const Texels *texels)
{
    return texels->level_starts[texels->level_count] / TILE_TEXELS;
}

static size_t tile_bytes(const Texels *texels)
{
    return (size_t)texels->plane_count * TILE_PLANE_BYTES;
}

static size_t total_bytes(const Texels *texels)
{
    return tile_bytes(texels) * tile_count(texels);
}

static uint32_t *tile_words(const Tile *tile, int plane)
{
    return texels_plane(tile->texels, plane) + (size_t)tile->index * TILE_TEXELS;
}

bool texels_reserve(Texels *texels, GError **error)
{
    const ImageSpec *spec = &texels->spec;
    texels->plane_count = (spec->channels + channels_per_word(spec->type) - 1) / channels_per_word(spec->type);
    texels->level_count = pyramid_height(spec);
    for (int level = 0; level < texels->level_count; level++)
        texels->level_starts[level + 1] =
            texels->level_starts[level] + tiles_along(spec, 0, level) * tiles_along(spec, 1, level) * TILE_TEXELS;

    void *words =
        mmap(NULL, total_bytes(texels), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (words == MAP_FAILED)
        return fail_because(error, "no room for %zu MiB of addresses (%s)", total_bytes(texels) >> 20,
                            g_strerror(errno));
    madvise(words, total_bytes(texels), MADV_NOHUGEPAGE); /* one tile must not bring in megabytes */
    texels->words = words;
    texels->tile_states = g_malloc0((size_t)tile_count(texels));
    return true;
}

static uint32_t pack_word(const uint8_t *samples, SampleType type, int channels)
{
    uint32_t word = 0;
    if (type == SAMPLE_FLOAT)
        memcpy(&word, &(float){finite_texel(*(const float *)samples)}, sizeof word);
    else if (type == SAMPLE_UINT16)
        for (int c = 0; c < channels; c++)
            word |= (uint32_t)((const uint16_t *)samples)[c] << 16 * c;
    else
        for (int c = 0; c < channels; c++)
            word |= (uint32_t)samples[c] << 8 * c;
    return word;
}

/* Look-ups may be reading it. */
#define STORE_WORD(to, word) __atomic_store_n(to, (word) ^ TEXEL_PATTERN, __ATOMIC_RELAXED)

static void store_row(const ImageSpec *spec, const uint8_t *samples, int channels, int width, uint32_t *words)
{
    size_t step = image_pixel_size(spec);
    SampleType type = spec->type;
    if (type == SAMPLE_UINT8 && channels == 3)
        for (int x = 0; x < width; x++, samples += step)
            STORE_WORD(&words[x], samples[0] | samples[1] << 8 | samples[2] << 16);
    else
        for (int x = 0; x < width; x++, samples += step)
            STORE_WORD(&words[x], pack_word(samples, type, channels));
}

/* Fills the tile from the part of `image` that starts at (x, y). */
static void store_tile(const Tile *tile, const Image *image, int x, int y)
{
    const ImageSpec *spec = &image->spec;
    int per_word = channels_per_word(spec->type);
    int width = MIN(TILE_SIZE, spec->width - x), height = MIN(TILE_SIZE, spec->height - y);
    for (int plane = 0; plane < tile->texels->plane_count; plane++) {
        uint32_t *words = tile_words(tile, plane);
        size_t indent = x * image_pixel_size(spec) + plane * sizeof *words;
        madvise(words, (size_t)height * TILE_SIZE * sizeof *words, MADV_POPULATE_WRITE); /* cheaper than faults */
        for (int row = 0; row < height; row++, words += TILE_SIZE)
            store_row(spec, image_row(image, y + row) + indent, MIN(per_word, spec->channels - plane * per_word), width,
                      words);
    }
}

static void load_tile(const Tile *tile, GError **error)
{
    const Texels *texels = tile->texels;
    int level = 0;
    while (tile->index >= texels->level_starts[level + 1] / TILE_TEXELS)
        level++;
    int place = tile->index - texels->level_starts[level] / TILE_TEXELS, columns = tiles_along(&texels->spec, 0, level);
    int x = place % columns * TILE_SIZE, y = place / columns * TILE_SIZE;

    Image region = {texels->spec, NULL};
    region.spec.width = MIN(TILE_SIZE, level_size(&texels->spec, 0, level) - x);
    region.spec.height = MIN(TILE_SIZE, level_size(&texels->spec, 1, level) - y);
    g_autofree void *samples = region.samples = g_malloc0_n(region.spec.height, image_row_size(&region.spec));
    map_file_read(texels->file, level, x, y, &region, error);
    store_tile(tile, &(Image){region.spec, samples}, 0, 0);
}

static void count_bytes(TileCache *cache, size_t bytes)
{
    cache->stats.bytes += bytes;
    cache->stats.peak_bytes = MAX(cache->stats.peak_bytes, cache->stats.bytes);
}

static void make_room(TileCache *cache, size_t bytes)
{
    if (sysconf(_SC_PAGESIZE) > TILE_PLANE_BYTES) /* dropping one tile would drop its neighbours */
        return;
    while (cache->stats.bytes + bytes > cache->stats.limit && cache->tiles.length > 0) {
        g_autofree Tile *oldest = g_queue_pop_head(&cache->tiles);
        for (int plane = 0; plane < oldest->texels->plane_count; plane++)
            madvise(tile_words(oldest, plane), TILE_PLANE_BYTES, MADV_DONTNEED);
        oldest->texels->tile_states[oldest->index] = TILE_ABSENT;
        cache->stats.bytes -= tile_bytes(oldest->texels);
        cache->stats.tiles_dropped++;
    }
}

/* Lets go of the cache's lock while it reads. */
static void bring_in(Tile tile)
{
    Texels *texels = tile.texels;
    TileCache *cache = texels->cache;
    texels->tile_states[tile.index] = TILE_LOADING;
    make_room(cache, tile_bytes(texels));
    count_bytes(cache, tile_bytes(texels));
    g_mutex_unlock(&cache->lock);

    g_autoptr(GError) error = NULL;
    load_tile(&tile, &error);

    g_mutex_lock(&cache->lock);
    if (!texels->damage)
        texels->damage = g_steal_pointer(&error);
    texels->tile_states[tile.index] = TILE_PRESENT;
    g_queue_push_tail(&cache->tiles, g_memdup2(&tile, sizeof tile));
    cache->stats.tiles_loaded++;
    g_cond_broadcast(&cache->tile_loaded);
}

static uint32_t fault(Texels *texels, int plane, int32_t index)
{
    TileCache *cache = texels->cache;
    Tile tile = {texels, index / TILE_TEXELS};
    g_mutex_lock(&cache->lock);
    while (texels->tile_states[tile.index] == TILE_LOADING)
        g_cond_wait(&cache->tile_loaded, &cache->lock);
    if (texels->tile_states[tile.index] == TILE_ABSENT)
        bring_in(tile);
    uint32_t word = texels_plane(texels, plane)[index];
    g_mutex_unlock(&cache->lock);
    return word;
}

uint32_t texels_word(Texels *texels, int plane, int32_t index)
{
    uint32_t stored = __atomic_load_n(texels_plane(texels, plane) + index, __ATOMIC_RELAXED);
    return (stored ? stored : fault(texels, plane, index)) ^ TEXEL_PATTERN;
}

bool texels_keep_whole(Texels *texels, const Pyramid *pyramid)
{
    TileCache *cache = texels->cache;
    g_mutex_lock(&cache->lock);
    bool fits = cache->kept_bytes + total_bytes(texels) <= cache->stats.limit / 2;
    if (fits) {
        make_room(cache, total_bytes(texels));
        count_bytes(cache, total_bytes(texels));
        cache->kept_bytes += total_bytes(texels);
    }
    g_mutex_unlock(&cache->lock);
    if (!fits)
        return false;

    Tile tile = {texels, 0};
    for (Image *const *level = pyramid->levels; level < pyramid->levels + pyramid->count; level++)
        for (int y = 0; y < (*level)->spec.height; y += TILE_SIZE)
            for (int x = 0; x < (*level)->spec.width; x += TILE_SIZE, tile.index++)
                store_tile(&tile, *level, x, y);
    memset(texels->tile_states, TILE_PRESENT, (size_t)tile_count(texels));
    return true;
}

static void leave_cache(Texels *texels)
{
    TileCache *cache = texels->cache;
    g_mutex_lock(&cache->lock);
    if (!texels->file && texels->tile_states[0] == TILE_PRESENT) {
        cache->kept_bytes -= total_bytes(texels);
        cache->stats.bytes -= total_bytes(texels);
    }
    for (GList *link = cache->tiles.head, *next = NULL; link; link = next) {
        next = link->next;
        if (((Tile *)link->data)->texels == texels) {
            cache->stats.bytes -= tile_bytes(texels);
            g_free(link->data);
            g_queue_delete_link(&cache->tiles, link);
        }
    }
    g_mutex_unlock(&cache->lock);
}

void texels_clear(Texels *texels)
{
    if (texels->words) {
        leave_cache(texels);
        munmap(texels->words, total_bytes(texels));
    }
    g_clear_pointer(&texels->file, map_file_free);
    g_clear_error(&texels->damage);
    g_free(texels->tile_states);
}

static void read_row(Texels *texels, int level, int y, void *row)
{
    const ImageSpec *spec = &texels->spec;
    int per_word = channels_per_word(spec->type), width = level_size(spec, 0, level);
    int32_t start = texels->level_starts[level] + y / TILE_SIZE * tiles_along(spec, 0, level) * TILE_TEXELS +
                    y % TILE_SIZE * TILE_SIZE;
    for (int x = 0, i = 0; x < width; x++) {
        int32_t index = start + x / TILE_SIZE * TILE_TEXELS + x % TILE_SIZE;
        for (int c = 0; c < spec->channels; c++, i++) {
            uint32_t word = texels_word(texels, c / per_word, index);
            if (spec->type == SAMPLE_FLOAT)
                memcpy((float *)row + i, &word, sizeof word);
            else if (spec->type == SAMPLE_UINT16)
                ((uint16_t *)row)[i] = (uint16_t)(word >> 16 * (c % per_word));
            else
                ((uint8_t *)row)[i] = (uint8_t)(word >> 8 * (c % per_word));
        }
    }
}

Image *texels_read_level(Texels *texels, int level)
{
    ImageSpec spec = texels->spec;
    spec.width = level_size(&texels->spec, 0, level);
    spec.height = level_size(&texels->spec, 1, level);
    Image *image = image_new(&spec, NULL);
    for (int y = 0; image && y < spec.height; y++)
        read_row(texels, level, y, image_row(image, y));
    return image;
}

void texels_find_range(Texels *texels, float *low, float *high)
{
    const ImageSpec *spec = &texels->spec;
    bool is_float = spec->type == SAMPLE_FLOAT;
    *low = is_float ? INFINITY : 0;
    *high = is_float ? -INFINITY : 1;
    g_autofree float *row = g_malloc0(image_row_size(spec));
    for (int level = 0; is_float && level < texels->level_count; level++) {
        for (int y = 0; y < level_size(spec, 1, level); y++) {
            read_row(texels, level, y, row);
            for (int i = level_size(spec, 0, level) * spec->channels - 1; i >= 0; i--) {
                *low = float_min(*low, row[i]);
                *high = float_max(*high, row[i]);
            }
        }
    }
}

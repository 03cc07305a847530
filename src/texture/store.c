/* Which textures are open, for whom, and whether their files have changed since. */
#include "texture/lookup.h"

#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_LIMIT = 512 << 20 };

/* A texture is closed once this many sets have ended without it, so that maps made for one frame do not pile up. */
enum { IDLE_SETS = 16 };

typedef struct Stamp {
    int64_t device, inode, size, seconds, nanoseconds;
} Stamp;

struct Texture {
    char *key; /* the encoding in one character, and then the path */
    Stamp stamp;
    int64_t last_use; /* the store's `sets_ended` then */

    GMutex opening;
    bool tried;
    GError *failure;
    Texels texels;

    gsize range_known;
    float low, high;
};

struct TextureStore {
    GMutex lock;        /* of the tables here and in the sets */
    GHashTable *newest; /* key to Texture */
    int64_t sets_ended;
    TileCache cache;
};

struct TextureSet {
    TextureStore *store;
    GHashTable *textures; /* key to Texture */
};

static void texture_clear(void *data)
{
    Texture *texture = data;
    texels_clear(&texture->texels);
    g_clear_error(&texture->failure);
    g_mutex_clear(&texture->opening);
    g_free(texture->key);
}

static void texture_release(void *texture)
{
    g_atomic_rc_box_release_full(texture, texture_clear);
}

static GHashTable *texture_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, texture_release);
}

TextureStore *texture_store_new(size_t limit)
{
    TextureStore *store = g_new0(TextureStore, 1);
    g_mutex_init(&store->lock);
    g_mutex_init(&store->cache.lock);
    g_mutex_init(&store->cache.readers.lock);
    g_cond_init(&store->cache.tile_loaded);
    store->newest = texture_table_new();
    texture_store_set_limit(store, limit);
    return store;
}

void texture_store_set_limit(TextureStore *store, size_t limit)
{
    g_mutex_lock(&store->cache.lock);
    store->cache.stats.limit = limit ? limit : DEFAULT_LIMIT;
    g_mutex_unlock(&store->cache.lock);
}

void texture_store_free(TextureStore *store)
{
    if (!store)
        return;
    g_queue_clear_full(&store->cache.tiles, g_free); /* or each texture would search it for its own */
    g_hash_table_unref(store->newest);
    g_mutex_clear(&store->cache.readers.lock);
    g_cond_clear(&store->cache.tile_loaded);
    g_mutex_clear(&store->cache.lock);
    g_mutex_clear(&store->lock);
    g_free(store);
}

TextureStats texture_store_stats(TextureStore *store)
{
    g_mutex_lock(&store->cache.lock);
    TextureStats stats = store->cache.stats;
    g_mutex_unlock(&store->cache.lock);
    return stats;
}

TextureSet *texture_set_new(TextureStore *store)
{
    return g_memdup2(&(TextureSet){store, texture_table_new()}, sizeof(TextureSet));
}

static gboolean is_idle(void *key, void *value, void *data)
{
    const TextureSet *ending = data;
    Texture *texture = value;
    if (g_hash_table_contains(ending->textures, key))
        texture->last_use = ending->store->sets_ended;
    return texture->last_use + IDLE_SETS <= ending->store->sets_ended;
}

void texture_set_free(TextureSet *set)
{
    if (!set)
        return;
    if (g_hash_table_size(set->textures) > 0) {
        g_mutex_lock(&set->store->lock);
        set->store->sets_ended++;
        g_hash_table_foreach_remove(set->store->newest, is_idle, set);
        g_mutex_unlock(&set->store->lock);
    }
    g_hash_table_unref(set->textures);
    g_free(set);
}

bool texture_set_check(TextureSet *set, Diagnostics *diagnostics, Location where)
{
    bool sound = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, set->textures);
    g_mutex_lock(&set->store->cache.lock);
    for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
        const Texture *texture = value;
        if (texture->texels.damage) {
            report_error(diagnostics, where, "cannot read \"%s\": %s", texture->key + 1,
                         texture->texels.damage->message);
            sound = false;
        }
    }
    g_mutex_unlock(&set->store->cache.lock);
    return sound;
}

void texture_set_list(TextureSet *set, void (*visit)(const char *path, void *data), void *data)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, set->textures);
    for (void *key = NULL; g_hash_table_iter_next(&each, &key, NULL);)
        visit((const char *)key + 1, data);
}

static Stamp stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return (Stamp){0};
    return (Stamp){(int64_t)file.st_dev, (int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

static Texture *newest_texture(TextureStore *store, const char *key)
{
    Stamp stamp = stamp_of(key + 1);
    Texture *texture = g_hash_table_lookup(store->newest, key);
    if (!texture || memcmp(&texture->stamp, &stamp, sizeof stamp) != 0) {
        texture = g_atomic_rc_box_new0(Texture);
        texture->key = g_strdup(key);
        texture->stamp = stamp;
        g_mutex_init(&texture->opening);
        g_hash_table_replace(store->newest, texture->key, texture);
    }
    texture->last_use = store->sets_ended;
    return texture;
}

Texture *texture_open(TextureSet *set, const char *path, TexelEncoding encoding, GError **error)
{
    TextureStore *store = set->store;
    g_autofree char *key = g_strdup_printf("%d%s", encoding, path);
    g_mutex_lock(&store->lock);
    Texture *texture = g_hash_table_lookup(set->textures, key);
    if (!texture) {
        texture = g_atomic_rc_box_acquire(newest_texture(store, key));
        g_hash_table_insert(set->textures, texture->key, texture);
    }
    g_mutex_unlock(&store->lock);

    /* Different files open at the same time. */
    g_mutex_lock(&texture->opening);
    if (!texture->tried && texels_open(&texture->texels, &store->cache, path, encoding, &texture->failure)) {
        g_mutex_lock(&store->cache.lock);
        store->cache.stats.files_opened++;
        g_mutex_unlock(&store->cache.lock);
    }
    texture->tried = true;
    g_mutex_unlock(&texture->opening);

    if (!texture->failure)
        return texture;
    g_propagate_error(error, g_error_copy(texture->failure));
    return NULL;
}

const ImageSpec *texture_spec(const Texture *texture)
{
    return &texture->texels.spec;
}

void texture_value_range(Texture *texture, float *low, float *high)
{
    if (g_once_init_enter(&texture->range_known)) {
        texels_find_range(&texture->texels, &texture->low, &texture->high);
        g_once_init_leave(&texture->range_known, true);
    }
    *low = texture->low;
    *high = texture->high;
}

int texture_level_count(const Texture *texture)
{
    return texture->texels.level_count;
}

Image *texture_read_level(Texture *texture, int level)
{
    return texels_read_level(&texture->texels, level);
}

bool texture_is_damaged(Texture *texture)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&texture->texels.cache->lock);
    return texture->texels.damage != NULL;
}

char *texture_identity(const Texture *texture)
{
    g_autofree char *stamp = g_base64_encode((const guchar *)&texture->stamp, sizeof texture->stamp);
    return g_strconcat(stamp, texture->key, NULL);
}

void texture_lookup(Texture *texture, const LookupPoints *points, const LookupOptions *options, float *result,
                    int stride)
{
    SIMD_PICK(lookup_texture)(&texture->texels, points, options, result, stride);
}

void texture_environment(Texture *texture, const LookupPoints *directions, const LookupOptions *options, float *result,
                         int stride)
{
    SIMD_PICK(lookup_environment)(&texture->texels, directions, options, result, stride);
}

void texture_shadow(Texture *texture, const LookupPoints *points, const Matrix *points_to_world,
                    const LookupOptions *options, float *result)
{
    SIMD_PICK(lookup_shadow)(&texture->texels, points, points_to_world, options, result);
}

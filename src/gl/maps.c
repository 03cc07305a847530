#include "gl/maps.h"

#include "texture/pyramid.h"

typedef struct Copy {
    Texture *texture;
    uint32_t place;
    uint32_t level_starts[MOST_LEVELS];
} Copy;

struct Maps {
    Device *device;
    GMutex lock;
    GHashTable *places; /* a texture's identity -> its place */
    GArray *waiting;    /* Copy */
    size_t words, uploaded_words, inherited_words;
};

Maps *maps_new(Device *device)
{
    Maps *maps = g_new0(Maps, 1);
    maps->device = device;
    maps->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    maps->waiting = g_array_new(false, false, sizeof(Copy));
    g_mutex_init(&maps->lock);
    return maps;
}

void maps_free(Maps *maps)
{
    g_hash_table_unref(maps->places);
    g_array_unref(maps->waiting);
    g_mutex_clear(&maps->lock);
    g_free(maps);
}

static size_t texel_size(const ImageSpec *spec)
{
    return spec->type == SAMPLE_UINT8 ? MAX(image_pixel_size(spec), sizeof(uint32_t)) : image_pixel_size(spec);
}

int maps_place(Maps *maps, Texture *texture)
{
    g_autofree char *identity = texture_identity(texture);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&maps->lock);
    void *known = NULL;
    if (g_hash_table_lookup_extended(maps->places, identity, NULL, &known))
        return GPOINTER_TO_INT(known);

    const ImageSpec *spec = texture_spec(texture);
    Copy copy = {texture, (uint32_t)maps->words, {0}};
    size_t words = MOST_LEVELS;
    for (int level = 0; level < texture_level_count(texture); level++) {
        copy.level_starts[level] = (uint32_t)words;
        size_t bytes = texel_size(spec) * (size_t)level_size(spec, 0, level) * (size_t)level_size(spec, 1, level);
        words += (bytes + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    }
    if ((maps->words + words) * sizeof(uint32_t) > maps->device->budget.texels)
        return -1;
    maps->words += words;
    g_array_append_val(maps->waiting, copy);
    g_hash_table_insert(maps->places, g_steal_pointer(&identity), GINT_TO_POINTER(copy.place));
    return (int)copy.place;
}

static bool upload(Device *device, const Copy *copy)
{
    device_write(device, TEXELS, sizeof(uint32_t) * copy->place, sizeof copy->level_starts, copy->level_starts);
    for (int level = 0; level < texture_level_count(copy->texture); level++) {
        g_autoptr(Image) image = texture_read_level(copy->texture, level);
        if (!image)
            return false;
        size_t count = (size_t)image->spec.width * (size_t)image->spec.height;
        size_t given = image_pixel_size(&image->spec), size = texel_size(&image->spec);
        g_autofree uint8_t *padded = size > given ? g_malloc0_n(count, size) : NULL;
        for (size_t k = 0; padded && k < count; k++)
            for (size_t c = 0; c < given; c++)
                padded[k * size + c] = ((const uint8_t *)image->samples)[k * given + c];
        device_write(device, TEXELS, sizeof(uint32_t) * (copy->place + copy->level_starts[level]), count * size,
                     padded ? padded : image->samples);
    }
    return !texture_is_damaged(copy->texture);
}

bool maps_upload(Maps *maps)
{
    device_reserve(maps->device, TEXELS, sizeof(uint32_t) * maps->words, sizeof(uint32_t) * maps->uploaded_words);
    for (guint k = 0; k < maps->waiting->len; k++)
        if (!upload(maps->device, &g_array_index(maps->waiting, Copy, k)))
            return false;
    g_array_set_size(maps->waiting, 0);
    maps->uploaded_words = maps->words;
    return true;
}

void maps_begin_frame(Maps *maps)
{
    if (maps->waiting->len)
        maps_forget(maps); /* the last frame stopped early, and its textures are gone */
    maps->inherited_words = maps->words;
}

bool maps_forget(Maps *maps)
{
    bool had_inherited = maps->inherited_words > 0;
    g_hash_table_remove_all(maps->places);
    g_array_set_size(maps->waiting, 0);
    maps->words = maps->uploaded_words = maps->inherited_words = 0;
    return had_inherited;
}

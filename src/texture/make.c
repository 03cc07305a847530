#include "texture/make.h"

#include "base/error.h"
#include "base/pending_file.h"
#include "texture/map_file.h"

/* Takes `image`. */
static bool write_map(Image *image, MapTags tags, const char *path, const MakeOptions *options, GError **error)
{
    image->spec.map = tags;
    if (tags.kind != MAP_SHADOW) /* which needs to know where a crop lay */
        image->spec.whole_width = image->spec.whole_height = 0;
    g_auto(Pyramid) pyramid = {0};
    g_autoptr(PendingFile) file = pyramid_build(&pyramid, image, options, error) ? pending_file_new(path, error) : NULL;
    if (file && map_file_write(file->fd, &pyramid, options->threads, error) && pending_file_publish(file, path, error))
        return true;
    g_prefix_error(error, "cannot write \"%s\": ", path);
    return false;
}

bool make_texture(const char *picture, const char *map, const MakeOptions *options, GError **error)
{
    MapTags tags = {.kind = MAP_PLAIN};
    for (int axis = 0; axis < 2; axis++)
        tags.wrap[axis] = options->wrap[axis] == WRAP_UNSTATED ? WRAP_PERIODIC : options->wrap[axis];
    Image *image = image_read(picture, error);
    return image && write_map(image, tags, map, options, error);
}

bool make_latlong_environment(const char *picture, const char *map, const MakeOptions *options, GError **error)
{
    Image *image = image_read(picture, error);
    return image && write_map(image, (MapTags){MAP_LATLONG, .wrap = {WRAP_PERIODIC, WRAP_CLAMP}}, map, options, error);
}

static Image *read_cube(const char *const faces[CUBE_FACES], GError **error)
{
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    for (int face = 0; face < CUBE_FACES; face++) {
        Image *image = image_read(faces[face], error);
        if (!image)
            return NULL;
        g_ptr_array_add(images, image);
    }
    return image_join_cube((Image *const *)images->pdata, error);
}

bool make_cube_environment(const char *const faces[6], const char *map, float degrees, const MakeOptions *options,
                           GError **error)
{
    if (!(degrees > 0 && degrees < 180))
        return fail_because(error, "a cube face's field of view must lie between 0 and 180 degrees, and is usually 90");
    MapTags tags = {MAP_CUBE, {WRAP_CLAMP, WRAP_CLAMP}, .face_cotangent = (float)(1 / tan(degrees * M_PI / 360))};
    Image *image = read_cube(faces, error);
    return image && write_map(image, tags, map, options, error);
}

bool make_shadow(const char *depth_file, const char *map, const MakeOptions *options, GError **error)
{
    g_autoptr(Image) image = image_read(depth_file, error);
    if (!image)
        return false;
    MapTags tags = image->spec.map;
    if (!tags.has_camera)
        return fail_because(error, "\"%s\" is not a depth file; render one with Display \"NAME\" \"zfile\" \"z\"",
                            depth_file);
    tags.kind = MAP_SHADOW;
    tags.wrap[0] = tags.wrap[1] = WRAP_CLAMP;
    return write_map(g_steal_pointer(&image), tags, map, options, error);
}

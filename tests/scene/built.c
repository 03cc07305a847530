#include "built.h"

#include <string.h>

static void keep_message(Severity severity G_GNUC_UNUSED, const char *message, void *messages)
{
    g_string_append_printf(messages, "%s\n", message);
}

static void keep_frame(const SceneStep *step G_GNUC_UNUSED, Frame *frame, void *frames)
{
    g_ptr_array_add(frames, frame);
}

Built *build(const char *text, const SceneOptions *options)
{
    Built *built = g_new0(Built, 1);
    *built = (Built){.frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free),
                     .messages = g_string_new(NULL),
                     .shaders = shader_library_new(),
                     .textures = texture_store_new(0)};
    SceneOptions own = options ? *options : (SceneOptions){0};
    own.shaders = built->shaders;
    own.textures = built->textures;
    own.listener = (SceneListener){.end_world = keep_frame, .data = built->frames};

    g_autoptr(Diagnostics) diagnostics = diagnostics_new(keep_message, built->messages);
    g_autoptr(Scene) scene = scene_new(&own, diagnostics);
    scene_read_memory(scene, "s.rib", text, strlen(text));
    scene_finish(scene);
    built->errors = diagnostics_error_count(diagnostics);
    return built;
}

void built_free(Built *built)
{
    g_ptr_array_unref(built->frames);
    g_string_free(built->messages, TRUE);
    shader_library_free(built->shaders);
    texture_store_free(built->textures);
    g_free(built);
}

const Frame *built_frame(const Built *built, int index)
{
    g_assert_cmpstr(built->messages->str, ==, "");
    g_assert_cmpint(index, <, built->frames->len);
    g_assert_nonnull(built->frames->pdata[index]);
    return built->frames->pdata[index];
}

Vec3 pose_point(const Pose *pose, Vec3 point)
{
    return matrix_transform_point(&pose->placement->to_camera, point);
}

void assert_near(Vec3 point, Vec3 expected)
{
    if (!(vec3_length(vec3_sub(point, expected)) <= 1e-4F * (1 + vec3_length(expected))))
        g_error("got (%g, %g, %g), not (%g, %g, %g)", point.x, point.y, point.z, expected.x, expected.y, expected.z);
}

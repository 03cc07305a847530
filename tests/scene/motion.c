/* Motion blocks, resampled to poses over the shutter. */
#include "built.h"

static const Primitive *first_primitive(const Built *built)
{
    return built_frame(built, 0)->primitives;
}

static void test_keys_within_the_shutter(void)
{
    g_autoptr(Built) built = build("Shutter 1 5 WorldBegin MotionBegin [0 2 3] Translate 0 0 0 Translate 4 0 0 "
                                   "Translate 4 6 0 MotionEnd" BALL "WorldEnd",
                                   NULL);
    const Primitive *primitive = first_primitive(built);
    const float times[] = {0, 0.25F, 0.5F, 1};
    const Vec3 places[] = {{2, 0, 0}, {4, 0, 0}, {4, 6, 0}, {4, 6, 0}};
    g_assert_cmpint(primitive->pose_count, ==, 4);
    for (int i = 0; i < 4; i++) {
        g_assert_cmpfloat(primitive->poses[i].time, ==, times[i]);
        assert_near(pose_point(&primitive->poses[i], (Vec3){0}), places[i]);
    }
}

static void test_standing_still(void)
{
    static const char *const scenes[] = {
        "Shutter 0.5 0.5 WorldBegin MotionBegin [0 1] Translate 0 0 0 Translate 4 0 0 MotionEnd" BALL "WorldEnd",
        "Shutter 0 1 WorldBegin MotionBegin [0 1] Translate 2 0 0 Translate 2 0 0 MotionEnd" BALL "WorldEnd",
        "Shutter 2 3 WorldBegin MotionBegin [0 1] Translate 0 0 0 Translate 2 0 0 MotionEnd" BALL "WorldEnd",
        "Shutter 0 1 WorldBegin Translate 2 0 0 MotionBegin [0 1]" BALL BALL "MotionEnd WorldEnd",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_autoptr(Built) built = build(scenes[i], NULL);
        g_assert_cmpint(first_primitive(built)->pose_count, ==, 1);
        assert_near(pose_point(first_primitive(built)->poses, (Vec3){0}), (Vec3){2, 0, 0});
    }
}

static void test_turns_follow_their_arc(void)
{
    static const struct {
        const char *keys;
        float degrees;
    } cases[] = {
        {"Rotate 0 0 0 1 Rotate 360 0 0 1", 360},
        {"Rotate 0 0 0 1 Rotate -720 0 0 2", -720},
        {"Rotate 0 1 0 0 Rotate 100 0 0 1", 100},
        {"ConcatTransform [1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1] ConcatTransform [0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1]", -90},
        {"Transform [1 0 0 0 0 1 0 0 0 0 -3 0 0 0 0 1] Transform [0 1 0 0 -1 0 0 0 0 0 -5 0 0 0 0 1]", 90},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("Shutter 0 1 WorldBegin MotionBegin [0 1] ", cases[i].keys, " MotionEnd" BALL "WorldEnd", NULL);
        g_autoptr(Built) built = build(text, NULL);
        const Primitive *primitive = first_primitive(built);
        g_assert_cmpint(primitive->pose_count, >, MIN(fabsf(cases[i].degrees) / 8, MOST_POSES - 1));
        for (const Pose *pose = primitive->poses; pose < primitive->poses + primitive->pose_count; pose++) {
            float angle = pose->time * cases[i].degrees * (float)G_PI / 180;
            assert_near(pose_point(pose, (Vec3){1, 0, 0}), (Vec3){cosf(angle), sinf(angle), 0});
        }
    }
}

/* The eye stays at (0, 0, -10) as it pans by a quarter turn, and the shutter is given afterwards. */
static void test_panning_camera(void)
{
    g_autoptr(Built) built = build("MotionBegin [0 1] Transform [1 0 0 0 0 1 0 0 0 0 1 0 0 0 10 1] "
                                   "Transform [0 0 -1 0 0 1 0 0 1 0 0 0 10 0 0 1] MotionEnd "
                                   "Shutter 0 1 WorldBegin Identity" BALL "WorldEnd",
                                   NULL);
    const Primitive *primitive = first_primitive(built);
    g_assert_cmpint(primitive->pose_count, >, 8);
    for (int i = 0; i < primitive->pose_count; i++)
        assert_near(pose_point(&primitive->poses[i], (Vec3){0, 0, -10}), (Vec3){0});
}

static void test_zoom(void)
{
    g_autoptr(Built) built =
        build("Format 100 100 1 MotionBegin [0 1] Projection \"perspective\" \"fov\" 90 "
              "Projection \"perspective\" \"fov\" 36.869898 MotionEnd Shutter 0.5 1 WorldBegin" BALL "WorldEnd",
              NULL);
    /* The focal length runs from 1 to 3, so from 2 to 3 within the shutter. */
    g_assert_cmpfloat_with_epsilon(built_frame(built, 0)->camera.raster_scale[0], 100, 1e-3);
    assert_near(pose_point(&first_primitive(built)->poses[0], (Vec3){2, 4, 5}), (Vec3){2, 4, 5});
    assert_near(pose_point(&first_primitive(built)->poses[1], (Vec3){2, 4, 5}), (Vec3){3, 6, 5});
}

static void test_shapes_blend(void)
{
    g_autoptr(Built) built = build("Shutter 0.25 0.5 WorldBegin MotionBegin [0 1] Polygon \"P\" [0 0 0 1 0 0 0 1 0] "
                                   "Polygon \"P\" [0 0 8 1 0 8 0 1 8] MotionEnd WorldEnd",
                                   NULL);
    const Primitive *primitive = first_primitive(built);
    g_assert_cmpint(primitive->pose_count, ==, 2);
    g_assert_cmpfloat_with_epsilon(primitive->poses[0].shape->bound.max.z, 2, 1e-3);
    g_assert_cmpfloat_with_epsilon(primitive->poses[1].shape->bound.max.z, 4, 1e-3);
}

static void test_shapes_keep_their_faces(void)
{
    g_autoptr(Built) built = build("Shutter 0 1 WorldBegin MotionBegin [0 0.5 1] Sphere 1 -1 1 0 Sphere 1 0 0.1 20 "
                                   "Sphere 1 -1 1 360 MotionEnd WorldEnd",
                                   NULL);
    const Primitive *primitive = first_primitive(built);
    g_assert_cmpint(primitive->pose_count, ==, 3);
    g_assert_cmpint(primitive->poses[0].shape->face_count, ==, primitive->poses[2].shape->face_count);
    g_assert_cmpint(primitive->poses[1].shape->face_count, ==, primitive->poses[2].shape->face_count);
}

static void test_growing_from_nothing(void)
{
    g_autoptr(Built) built =
        build("Shutter 0 1 WorldBegin MotionBegin [0 1] Scale 0 0 0 Scale 1 1 1 MotionEnd" BALL "WorldEnd", NULL);
    g_assert_cmpfloat(pose_point(first_primitive(built)->poses, (Vec3){1, 0, 0}).x, <, 0.01);
}

static void test_displacement_parameters(void)
{
    g_autoptr(Built) built = build("Shutter 0.5 1 WorldBegin MotionBegin [0 1] Displacement \"bumpy\" \"Km\" 2 "
                                   "Displacement \"bumpy\" \"Km\" 4 MotionEnd" BALL "WorldEnd",
                                   NULL);
    const Primitive *primitive = first_primitive(built);
    g_assert_cmpint(primitive->pose_count, ==, 2);
    for (int i = 0; i < 2; i++) {
        BoundShader bound = material_shader(primitive->poses[i].material, SHADER_DISPLACEMENT);
        int count = 0;
        long index = shader_find_parameter(bound.shader, intern("Km")) - shader_parameters(bound.shader, &count);
        g_assert_cmpfloat(shader_instance_value(bound.instance, (int)index, 0).f, ==, 3 + i);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/motion/keys-within-the-shutter", test_keys_within_the_shutter);
    g_test_add_func("/motion/standing-still", test_standing_still);
    g_test_add_func("/motion/turns-follow-their-arc", test_turns_follow_their_arc);
    g_test_add_func("/motion/panning-camera", test_panning_camera);
    g_test_add_func("/motion/zoom", test_zoom);
    g_test_add_func("/motion/shapes-blend", test_shapes_blend);
    g_test_add_func("/motion/shapes-keep-their-faces", test_shapes_keep_their_faces);
    g_test_add_func("/motion/growing-from-nothing", test_growing_from_nothing);
    g_test_add_func("/motion/displacement-parameters", test_displacement_parameters);
    return g_test_run();
}

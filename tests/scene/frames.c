/* The graphics state, checked against the RenderMan Interface 3.2 and against values worked out by hand. */
#include "../support/scratch.h"
#include "built.h"
#include "scene/display.h"
#include "scene/filters.h"

static Vec3 to_raster(const Camera *camera, Vec3 point)
{
    float depth = camera->perspective ? point.z : 1;
    return (Vec3){camera->raster_scale[0] * point.x / depth + camera->raster_offset[0],
                  camera->raster_scale[1] * point.y / depth + camera->raster_offset[1], 0};
}

static void test_defaults(void)
{
    g_autoptr(Built) built = build("WorldBegin" BALL "WorldEnd", NULL);
    const Frame *frame = built_frame(built, 0);
    g_assert_true(frame->camera.width == 640 && frame->camera.height == 480 && !frame->camera.perspective);
    assert_near(to_raster(&frame->camera, (Vec3){-4 / 3.0F, 1, 7}), (Vec3){0, 0, 0});
    assert_near(to_raster(&frame->camera, (Vec3){4 / 3.0F, -1, 7}), (Vec3){640, 480, 0});
    g_assert_true(frame->sampling.x_samples == 2 && frame->sampling.filter == filter_gaussian);
    g_assert_true(frame->displays[0].quantization.one == 255 && frame->displays[0].quantization.dither == 0.5F);
    const Attributes *attributes = frame->primitives[0].attributes;
    g_assert_true(attributes->two_sided && !attributes->smooth_shading && attributes->shading_rate == 1);
}

static void test_cameras(void)
{
    static const struct {
        const char *requests;
        Vec3 point, raster;
    } cases[] = {
        {"Format 100 200 1 Projection \"perspective\"", {3, 6, 3}, {100, 0, 0}},
        {"Format 200 100 1 Projection \"perspective\" \"fov\" 60", {0, -1, 1.7320508F}, {100, 100, 0}},
        {"Format 200 100 1 Perspective 60", {0, -1, 1.7320508F}, {100, 100, 0}},
        {"Format 100 100 2", {2, 1, 1}, {100, 0, 0}},
        {"Format 100 100 -1", {1, 1, 1}, {100, 0, 0}},
        {"Format 100 100 1 FrameAspectRatio 2", {2, -1, 1}, {100, 50, 0}},
        {"Format 100 100 1 ScreenWindow 0 4 -1 1", {1, 0.5F, 1}, {25, 25, 0}},
        {"Format 100 100 1 ScreenWindow 1 -1 -1 1", {1, 1, 1}, {0, 0, 0}},
        {"Format 100 100 1 Translate 0.5 0 0 Scale 2 2 1 Projection \"perspective\"", {1, 1, 4}, {100, 25, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i].requests, " WorldBegin WorldEnd", NULL);
        g_autoptr(Built) built = build(text, NULL);
        assert_near(to_raster(&built_frame(built, 0)->camera, cases[i].point), cases[i].raster);
    }
}

static void test_crops_tile_the_picture(void)
{
    for (int tenth = 0; tenth < 10; tenth++) {
        g_autofree char *text =
            g_strdup_printf("Format 1000 10 1 CropWindow %de-1 %de-1 0.25 1 WorldBegin WorldEnd", tenth, tenth + 1);
        g_autoptr(Built) built = build(text, NULL);
        PixelRect crop = built_frame(built, 0)->crop;
        g_assert_true(crop.x_min == 100 * tenth && crop.x_end == 100 * tenth + 100);
        g_assert_true(crop.y_min == 3 && crop.y_end == 10);
    }
}

static void test_new_size_keeps_circles_round(void)
{
    g_autoptr(Built) built = build("Format 100 100 1 ScreenWindow -2 2 -2 2 WorldBegin WorldEnd",
                                   &(SceneOptions){.overrides = {.width = 80, .height = 40}});
    assert_near(to_raster(&built_frame(built, 0)->camera, (Vec3){2, 2, 1}), (Vec3){60, 0, 0});
}

static void test_filters(void)
{
    static const struct {
        const char *name;
        float x, y, width, ratio_to_centre;
    } cases[] = {
        {"box", 0.9F, -0.9F, 2, 1},
        {"triangle", 0.5F, 0.25F, 2, 0.5F},
        {"gaussian", 1, 0, 2, 0.135335F},
        {"catmull-rom", 0.3F, 0.4F, 4, 0.5625F},
        {"catmull-rom", 1.5F, 0, 4, -0.0625F},
        {"sinc", 1, 0, 4, 0},
        {"sinc", 0.5F, 0, 4, 0.624387F},
        {"mitchell", 1, 0, 4, 0.0625F},
        {"lanczos", 0.5F, 0, 4, 0.573159F},
        {"disk", 0.8F, 0.8F, 2, 0},
        {"bessel", 1.21967F, 0, 4, 0},
        {"blackman-harris", 1, 0, 4, 0.21747F},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        FilterFunction *filter = filter_named(cases[i].name, NULL, NOWHERE);
        float width = cases[i].width, ratio = filter(cases[i].x, cases[i].y, width, width) / filter(0, 0, width, width);
        g_assert_cmpfloat_with_epsilon(ratio, cases[i].ratio_to_centre, 1e-5);
    }
}

static void test_transforms(void)
{
    static const struct {
        const char *requests;
        Vec3 expected; /* of the point (0, 1, 0) */
    } cases[] = {
        {"Translate 1 0 0 Rotate 90 0 0 1 Scale 2 2 2", {-1, 0, 5}},
        {"Translate 1 0 0 Identity", {0, 1, 5}},
        {"Scale 9 9 9 Transform [2 0 0 0 0 2 0 0 0 0 2 0 6 0 0 2]", {3, 1, 5}},
        {"Skew 45 0 1 0 1 0 0", {1, 1, 5}},
        {"TransformBegin Translate 0 2 0 CoordinateSystem \"up\" TransformEnd CoordSysTransform \"up\"", {0, 3, 5}},
        {"CoordSysTransform \"camera\"", {0, 1, 0}},
        {"ObjectBegin 1 Identity Scale 2 2 2" BALL "ObjectEnd Translate 1 0 0 ObjectInstance 1", {1, 2, 5}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("Translate 0 0 5 WorldBegin ", cases[i].requests, BALL "WorldEnd", NULL);
        g_autoptr(Built) built = build(text, NULL);
        assert_near(pose_point(built_frame(built, 0)->primitives[0].poses, (Vec3){0, 1, 0}), cases[i].expected);
    }
}

static void test_orientation(void)
{
    static const struct {
        const char *requests;
        bool flipped;
    } cases[] = {
        {"", false},
        {"Scale 1 1 -1", true},
        {"ReverseOrientation", true},
        {"Orientation \"inside\" Scale -1 1 1", false},
        {"Orientation \"rh\"", true},
        {"Scale -1 1 1 Orientation \"rh\"", true},
        {"Scale -1 1 1 Orientation \"lh\"", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("WorldBegin ", cases[i].requests, BALL "WorldEnd", NULL);
        g_autoptr(Built) built = build(text, NULL);
        g_assert_cmpint(built_frame(built, 0)->primitives[0].flip_normals, ==, cases[i].flipped);
    }
}

static void test_blocks_restore(void)
{
    g_autoptr(Built) built =
        build("FrameBegin 7 Format 8 8 1 Opacity 0 0 0 WorldBegin WorldEnd FrameEnd WorldBegin "
              "AttributeBegin Color 1 0 0 AttributeEnd" BALL "TransformBegin Color 0 1 0 TransformEnd" BALL "WorldEnd",
              NULL);
    g_assert_cmpint(built_frame(built, 0)->number, ==, 7);
    const Frame *frame = built_frame(built, 1);
    g_assert_cmpint(frame->camera.width, ==, 640);
    g_assert_true(frame->primitives[0].attributes->color[1] == 1 && frame->primitives[0].attributes->opacity[0] == 1);
    g_assert_true(frame->primitives[1].attributes->color[0] == 0);
}

static void test_sharing(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *files[] = {scratch_write(scratch, "ball.rib", BALL), NULL};
    g_autoptr(Built) built = build("ObjectBegin \"a\"" BALL "ObjectEnd WorldBegin ObjectInstance \"a\" AttributeBegin "
                                   "Translate 1 0 0 ObjectInstance \"a\" AttributeEnd ReadArchive \"ball.rib\" "
                                   "ReadArchive \"ball.rib\" ReadArchive \"ball.rib\" WorldEnd",
                                   &(SceneOptions){.files = files});
    const Primitive *each = built_frame(built, 0)->primitives;
    g_assert_cmpint(built_frame(built, 0)->primitive_count, ==, 5);
    g_assert_true(each[0].poses->shape == each[1].poses->shape && each[3].poses->shape == each[4].poses->shape);
    g_assert_true(each[0].poses->material == each[4].poses->material && each[0].attributes == each[4].attributes);
    g_assert_true(each[2].poses->placement == each[4].poses->placement);
}

/* The bound covers 10 by 10 pixels, a quarter of the way through the change from coarse to fine. */
static void test_detail(void)
{
    g_autoptr(Built) built = build("Format 100 100 1 WorldBegin Detail [0 0.2 0 0.2 1 2] DetailRange [0 0 80 160]" BALL
                                   "DetailRange [80 160 1e38 1e38]" BALL "DetailRange [0 0 10 20]" BALL "WorldEnd",
                                   NULL);
    const Frame *frame = built_frame(built, 0);
    g_assert_cmpint(frame->primitive_count, ==, 2);
    const Attributes *coarse = frame->primitives[0].attributes, *fine = frame->primitives[1].attributes;
    g_assert_cmpfloat_with_epsilon(coarse->presence_high, 0.75, 1e-4);
    g_assert_true(coarse->presence_low == 0 && coarse->presence_high == fine->presence_low && fine->presence_high == 1);
}

static void test_delayed_archives(void)
{
    static const struct {
        const char *requests;
        int count;
    } cases[] = {
        {"Translate 0 0 5", 1},
        {"Translate 50 0 5", 0},
        {"Translate 0 0 -5", 0},
        {"Translate 0 0 0", 1},
        {"Translate 50 0 5 Displacement \"bumpy\"", 1},
        {"MotionBegin [0 1] Translate 50 0 5 Translate -50 0 5 MotionEnd", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(
            "Projection \"perspective\" Shutter 0 1 ArchiveBegin \"a\"" BALL "ArchiveEnd WorldBegin ",
            cases[i].requests, " Procedural \"DelayedReadArchive\" [\"a\"] [-1 1 -1 1 -1 1] WorldEnd", NULL);
        g_autoptr(Built) built = build(text, NULL);
        g_assert_cmpint(built_frame(built, 0)->primitive_count, ==, cases[i].count);
    }
}

static void test_search_paths(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "parts/b.rib", BALL "ReadArchive \"c.rib\"");
    scratch_write(scratch, "parts/c.rib", BALL);
    scratch_write(scratch, "more/d.rib", BALL);
    const char *files[] = {scratch_path(scratch, "s.rib"), NULL};
    g_setenv("RIBTIDE_TEST_FOLDER", "more", TRUE);
    g_autoptr(Built) built =
        build("Option \"searchpath\" \"archive\" \"${RIBTIDE_TEST_FOLDER}:@\" "
              "Option \"searchpath\" \"archive\" \"C:/none;&\" "
              "WorldBegin ReadArchive \"D:\\\\job\\\\parts\\\\b.rib\" ReadArchive \"d.rib\" WorldEnd",
              &(SceneOptions){.files = files});
    g_assert_cmpint(built_frame(built, 0)->primitive_count, ==, 3);
}

static void test_solids(void)
{
    g_autoptr(Built) built = build("WorldBegin SolidBegin \"difference\" SolidBegin \"primitive\"" BALL
                                   "SolidEnd SolidBegin \"primitive\"" BALL "SolidEnd SolidEnd" BALL "WorldEnd",
                                   NULL);
    const Primitive *each = built_frame(built, 0)->primitives;
    const Solid *first = each[0].attributes->solid, *second = each[1].attributes->solid;
    g_assert_true(first->parent->operation == SOLID_DIFFERENCE && first->parent->first_child == first);
    g_assert_true(first->next_sibling == second && !second->next_sibling && !each[2].attributes->solid);
}

static void test_displays(void)
{
    g_autoptr(Built) built = build("Quantize \"rgba\" 65535 0 65535 0 Display \"a.png\" \"framebuffer\" \"rgb\" "
                                   "Display \"+a.png\" \"file\" \"rgba\" Display \"+a.z\" \"zfile\" \"z\" "
                                   "Display \"+n.###.exr\" \"file\" \"N,float heat\" WorldBegin WorldEnd",
                                   NULL);
    const Frame *frame = built_frame(built, 0);
    const Display *each = frame->displays;
    g_assert_true(frame->display_count == 3 && frame->wants_color && frame->wants_depth);
    g_assert_true(each[0].format == DISPLAY_PNG && each[0].wants_window && each[0].channel_count == 4);
    g_assert_true(each[0].quantization.one == 65535 && each[0].channels[2].exposed && !each[0].channels[3].exposed);
    g_assert_true(each[1].format == DISPLAY_DEPTH && each[1].quantization.one == 0);
    g_assert_cmpstr(each[2].path, ==, "n.001.exr");
    g_assert_true(frame->extra_channel_count == 2 && each[2].channels[3].source == CHANNEL_FIRST_EXTRA + 3);
}

static void test_conditions(void)
{
    static const struct {
        const char *condition;
        bool holds;
    } cases[] = {
        {"$user:pass == 'shadow'", true}, {"$user:pass != 'shadow' || $Frame > 3", false},
        {"$user:pass =~ 'sh*'", true},    {"defined(user:pass) && !defined(user:other)", true},
        {"1 + 2 * 3 == 7", true},         {"(8 - 2 - 1) / $Frame >= 2", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(
            "FrameBegin 3 Option \"user\" \"string pass\" \"shadow\" WorldBegin IfBegin \"", cases[i].condition,
            "\"" BALL "ElseIf \"0\" IfBegin \"1\"" BALL "IfEnd Else" BALL BALL "IfEnd WorldEnd FrameEnd", NULL);
        g_autoptr(Built) built = build(text, NULL);
        g_assert_cmpint(built_frame(built, 0)->primitive_count, ==, cases[i].holds ? 1 : 2);
    }
}

static void test_programs(void)
{
    const char *text =
        "WorldBegin Procedural \"RunProgram\" [\"sed -e 's/^[^ ]* //'\" \"" BALL "\"] [-1 1 -1 1 1 2] WorldEnd";
    g_autoptr(Built) built = build(text, &(SceneOptions){.allow_programs = true});
    g_assert_cmpint(built_frame(built, 0)->primitive_count, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scene/defaults", test_defaults);
    g_test_add_func("/scene/cameras", test_cameras);
    g_test_add_func("/scene/crops-tile-the-picture", test_crops_tile_the_picture);
    g_test_add_func("/scene/new-size-keeps-circles-round", test_new_size_keeps_circles_round);
    g_test_add_func("/scene/filters", test_filters);
    g_test_add_func("/scene/transforms", test_transforms);
    g_test_add_func("/scene/orientation", test_orientation);
    g_test_add_func("/scene/blocks-restore", test_blocks_restore);
    g_test_add_func("/scene/sharing", test_sharing);
    g_test_add_func("/scene/detail", test_detail);
    g_test_add_func("/scene/delayed-archives", test_delayed_archives);
    g_test_add_func("/scene/search-paths", test_search_paths);
    g_test_add_func("/scene/solids", test_solids);
    g_test_add_func("/scene/displays", test_displays);
    g_test_add_func("/scene/conditions", test_conditions);
    g_test_add_func("/scene/programs", test_programs);
    return g_test_run();
}

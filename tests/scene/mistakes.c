/* A mistake gives its place and cause and fails its own frame. What has one clear meaning gives one warning. */
#include "../support/scratch.h"
#include "built.h"

#include <string.h>

#define WORLD(requests) "WorldBegin\n" requests "\nWorldEnd\n"
#define BEFORE_WORLD(requests) "\n" requests "\nWorldBegin WorldEnd\n"

typedef struct Case {
    const char *text;
    const char *place; /* line:column */
    const char *cause;
} Case;

static void assert_first_message(const Built *built, const Case *expected, const char *severity)
{
    g_autofree char *start = g_strdup_printf("s.rib:%s: %s: ", expected->place, severity);
    if (!g_str_has_prefix(built->messages->str, start) || !strstr(built->messages->str, expected->cause))
        g_error("%s\ngave: %s\nand not: %s...%s", expected->text, built->messages->str, start, expected->cause);
}

static void assert_no_frame(const Built *built)
{
    g_assert_cmpint(built->errors, >, 0);
    for (guint i = 0; i < built->frames->len; i++)
        g_assert_null(built->frames->pdata[i]);
}

static void test_errors(void)
{
    static const Case cases[] = {
        {BEFORE_WORLD("Format 100000 100000 1"), "2:1", "limits"},
        {BEFORE_WORLD("Format 0 10 1"), "2:1", "limits"},
        {BEFORE_WORLD("PixelSamples 1000 1000"), "2:1", "from 1 to 64"},
        {BEFORE_WORLD("PixelFilter \"gausian\" 2 2"), "2:13", "did you mean \"gaussian\""},
        {BEFORE_WORLD("PixelFilter \"box\" 1e6 2"), "2:1", "at most 32"},
        {BEFORE_WORLD("Projection \"perspective\" \"fov\" 180"), "2:1", "field of view"},
        {BEFORE_WORLD("Clipping 10 1"), "2:1", "beyond"},
        {BEFORE_WORLD("ScreenWindow 1 1 0 1"), "2:1", "no area"},
        {BEFORE_WORLD("CropWindow 0.5 0.25 0 1"), "2:1", "below its max"},
        {BEFORE_WORLD("Exposure 1 0"), "2:1", "gamma"},
        {BEFORE_WORLD("Shutter 1 0"), "2:1", "closes before"},
        {BEFORE_WORLD("DepthOfField 0 1 1"), "2:1", "f-stop"},
        {BEFORE_WORLD("Display \"a\" \"file\" \"rbg\""), "2:20", "cannot show \"rbg\""},
        {BEFORE_WORLD("Scale 1 0 1"), "2:1", "singular"},
        {BEFORE_WORLD("Sphere 1 -1 1 360"), "2:1", "between WorldBegin and WorldEnd"},
        {BEFORE_WORLD("MakeTexture \"a\" \"b\" \"wrap\" \"clamp\" \"box\" 1 1"), "2:21", "wrap mode"},
        {BEFORE_WORLD("Format 20000 20000 1 PixelSamples 64 64"), "3:1", "limit of 68719476736 samples"},
        {BEFORE_WORLD("PixelFilter \"box\" 32 2 PixelSamples 64 2"), "3:1", "512 samples across"},
        {BEFORE_WORLD("Projection \"perspective\" DepthOfField 0.001 50 10"), "3:1", "scene's units"},
        {BEFORE_WORLD("Translate 3e38 0 0 Translate 3e38 0 0 Translate 3e38 0 0"), "3:1", "too large"},
        {"Shutter 0 1 " WORLD("MotionBegin [0 1] Rotate 0 0 1 0 Rotate 3600 0 1 0 MotionEnd\n" BALL), "3:2",
         "10 times"},
        {WORLD("Format 10 10 1"), "2:1", "before WorldBegin"},
        {WORLD("ShadingRate 0"), "2:1", "ShadingRate must be"},
        {WORLD("Sides 3"), "2:1", "1 or 2"},
        {WORLD("Scale 0 1 1\n" BALL), "2:1", "singular"},
        {WORLD("Scale 1e30 1e30 1e30 Scale 1e30 1e30 1e30\n" BALL), "3:2", "too large"},
        {WORLD("Rotate 30 0 0 0"), "2:1", "axis"},
        {WORLD("Surface \"absent\""), "2:9", "absent"},
        {WORLD("Surface \"pointlight\""), "2:9", "needs a surface shader"},
        {WORLD("Illuminate 4 1"), "2:12", "handle \"4\""},
        {WORLD("ObjectInstance 4"), "2:16", "handle \"4\""},
        {WORLD("CoordSysTransform \"nowhere\""), "2:19", "nowhere"},
        {WORLD("ReadArchive \"absent.rib\""), "2:13", "absent.rib"},
        {WORLD("Patch \"bilinaer\" \"P\" [0 0 0 1 0 0 0 1 0 1 1 0]"), "2:7", "did you mean \"bilinear\""},
        {WORLD("Procedural \"RunProgram\" [\"true\" \"\"] [0 1 0 1 0 1]"), "2:1", "--allow-programs"},
        {WORLD("AttributeEnd"), "2:1", "no AttributeBegin"},
        {WORLD("AttributeBegin TransformBegin\nAttributeEnd TransformEnd"), "3:1", "TransformBegin at s.rib:2"},
        {WORLD("SolidBegin \"union\"\n" BALL "SolidEnd"), "3:2", "\"primitive\""},
        {WORLD("SolidBegin \"primitive\""), "2:1", "no SolidEnd"},
        {WORLD("ObjectBegin 1"), "2:1", "no ObjectEnd"},
        {WORLD("MotionBegin [0 1] Translate 0 0 0"), "2:1", "no MotionEnd"},
        {WORLD("MotionBegin [0 1] Translate 0 0 0 MotionEnd"), "2:1", "holds 1 request"},
        {WORLD("MotionBegin [1 0] Translate 0 0 0 Translate 0 0 1 MotionEnd"), "2:13", "rising order"},
        {WORLD("MotionBegin [0 1] Translate 0 0 0\nScale 1 1 1 MotionEnd"), "3:1", "one kind"},
        {WORLD("MotionBegin [0 1] Points \"P\" [0 0 0]\nPoints \"P\" [0 0 0 1 1 1] MotionEnd"), "3:1", "\"P\""},
        {WORLD("IfBegin \"1 +\" IfEnd"), "2:9", "condition"},
        {WORLD("ArchiveBegin \"a\"\nReadArchive \"a\" ReadArchive \"a\" ArchiveEnd ReadArchive \"a\""), "3:13",
         "itself"},
        {WORLD("ObjectBegin 1\nObjectInstance 1 ObjectEnd ObjectInstance 1"), "3:1", "itself"},
        {"WorldBegin\nArchiveBegin \"a\"\nWorldEnd ArchiveEnd ReadArchive \"a\" WorldEnd", "3:1", "would end"},
        {"\nWorldBegin AttributeBegin" BALL, "2:1", "cut short"},
        {"\nFrameBegin 1 Format 8 8 1", "2:1", "cut short"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Built) built = build(cases[i].text, NULL);
        assert_first_message(built, &cases[i], "error");
        assert_no_frame(built);
    }
}

static void test_warnings(void)
{
    static const Case cases[] = {
        {WORLD("AttributeBegin" BALL), "2:1", "no AttributeEnd"},
        {WORLD("Surface \"matte\" \"Kdd\" 1" BALL), "2:1", "Kd"},
        {WORLD("Attribute \"trace\" \"float bias\" 1 Attribute \"trace\" \"float bias\" 2" BALL), "2:1", "ignored"},
        {WORLD("PixelSamples 3 3" BALL), "2:1", "before WorldBegin"},
        {WORLD("AreaLightSource \"pointlight\" \"lamp\"" BALL), "2:1", "plain LightSource"},
        {"Option \"statistics\" \"int endofframe\" 1 " WORLD(BALL), "1:1", "ignored"},
        {"Hider \"raytrace\" " WORLD(BALL), "1:1", "hidden"},
        {"FrameBegin 1 " WORLD(BALL), "1:1", "no FrameEnd"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Built) built = build(cases[i].text, NULL);
        assert_first_message(built, &cases[i], "warning");
        g_assert_cmpstr(strchr(built->messages->str, '\n'), ==, "\n");
        g_assert_cmpint(((const Frame *)built->frames->pdata[0])->primitive_count, ==, 1);
    }
}

static void test_other_frames_go_on(void)
{
    g_autoptr(Built) built = build("WorldBegin Sides 3 WorldEnd WorldBegin WorldEnd "
                                   "FrameBegin 3 Sides 3 WorldBegin WorldEnd FrameEnd "
                                   "FrameBegin 4 WorldBegin AttributeBegin FrameBegin 5 WorldBegin WorldEnd FrameEnd "
                                   "Sides 3 FrameBegin 6 WorldBegin WorldEnd FrameEnd",
                                   NULL);
    const bool sound[] = {false, true, false, false, true, false};
    g_assert_cmpint(built->frames->len, ==, G_N_ELEMENTS(sound));
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++)
        g_assert_cmpint(built->frames->pdata[i] != NULL, ==, sound[i]);
}

static void test_explosions_are_refused(void)
{
    g_autoptr(GString) text = g_string_new("ObjectBegin 0" BALL "ObjectEnd\n");
    for (int i = 1; i <= 50; i++)
        g_string_append_printf(text, "ObjectBegin %d ObjectInstance %d ObjectInstance %d ObjectEnd ", i, i - 1, i - 1);
    g_string_append(text, "WorldBegin\nObjectInstance 50 WorldEnd");
    g_autoptr(Built) built = build(text->str, NULL);
    assert_first_message(built, &(Case){"2^50 spheres", "3:1", "may expand to only"}, "error");
    assert_no_frame(built);
}

static void test_archives_that_loop(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "b.rib", "ReadArchive \"a.rib\" ReadArchive \"a.rib\"");
    const char *files[] = {scratch_write(scratch, "a.rib", "ReadArchive \"b.rib\" ReadArchive \"b.rib\""), NULL};
    g_autoptr(Built) built = build(WORLD("ReadArchive \"a.rib\""), &(SceneOptions){.files = files});
    g_assert_nonnull(strstr(built->messages->str, "b.rib:1:13: error"));
    assert_no_frame(built);
}

/* Any order of requests ends in frames or in messages. The sanitizers make this one count. */
static void test_shuffled_requests(void)
{
    static const char *const requests[] = {"FrameBegin 1",
                                           "FrameEnd",
                                           "WorldBegin",
                                           "WorldBegin",
                                           "WorldEnd",
                                           "AttributeBegin",
                                           "AttributeEnd",
                                           "TransformBegin",
                                           "TransformEnd",
                                           "SolidBegin \"primitive\"",
                                           "SolidBegin \"union\"",
                                           "SolidEnd",
                                           "ObjectBegin 1",
                                           "ObjectEnd",
                                           "ObjectInstance 1",
                                           "ArchiveBegin \"a\"",
                                           "ArchiveEnd",
                                           "ReadArchive \"a\"",
                                           "Procedural \"DelayedReadArchive\" [\"a\"] [-1 1 -1 1 -1 1]",
                                           "MotionBegin [0 1]",
                                           "MotionEnd",
                                           "IfBegin \"1\"",
                                           "Else",
                                           "IfEnd",
                                           "MotionBegin [0 1] Rotate 0 0 0 1 Rotate 20 0 0 1 MotionEnd",
                                           "Shutter 0 1",
                                           "Identity",
                                           "Scale 0 1 1",
                                           "CoordinateSystem \"c\"",
                                           "CoordSysTransform \"c\"",
                                           "LightSource \"pointlight\" 1",
                                           "Illuminate 1 1",
                                           "Surface \"matte\"",
                                           "Displacement \"bumpy\"",
                                           "Imager \"background\"",
                                           "Attribute \"user\" \"float a\" 1",
                                           "Quantize \"rgba\" 0 0 0 0",
                                           "Basis \"power\" 4 \"hermite\" 2",
                                           BALL,
                                           BALL};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < 60; i++)
            g_string_append_printf(text, "%s\n", requests[g_rand_int_range(random, 0, G_N_ELEMENTS(requests))]);
        g_autoptr(Built) built = build(text->str, &(SceneOptions){.keep_going = round % 2});
        g_assert_true(built->errors > 0 || !g_ptr_array_find(built->frames, NULL, NULL));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mistakes/errors", test_errors);
    g_test_add_func("/mistakes/warnings", test_warnings);
    g_test_add_func("/mistakes/other-frames-go-on", test_other_frames_go_on);
    g_test_add_func("/mistakes/explosions-are-refused", test_explosions_are_refused);
    g_test_add_func("/mistakes/archives-that-loop", test_archives_that_loop);
    g_test_add_func("/mistakes/shuffled-requests", test_shuffled_requests);
    return g_test_run();
}

/* What .key files expand to. The expected numbers are worked out by hand from docs/animation.md. */
#include "../support/scratch.h"

#include <string.h>

#define KEY(number, scene) " KeyFrameBegin " #number "\n" scene "\nKeyFrameEnd\n"
#define THREE_KEYS KEY(1, "Perspective 0") KEY(2, "Perspective 360") KEY(3, "Perspective 0")
#define TWEEN(from, to, frames) " Tween \"from\" " #from " \"to\" " #to " \"frames\" " #frames " "

static Run expand(Scratch *scratch, const char *text)
{
    scratch_write(scratch, "shot.key", text);
    return RIBTIDE(scratch, "cat", "shot.key");
}

/* Checks what follows `start` on each line that begins with it. `expected` has commas between the lines. */
static void assert_lines(const char *text, const char *start, const char *expected)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Run run = expand(scratch, text);
    assert_succeeded(run);
    g_auto(GStrv) lines = g_strsplit(run.output, "\n", 0);
    g_autoptr(GString) found = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(g_strchug(*line), start))
            g_string_append_printf(found, "%s%s", found->len ? ", " : "", g_strchug(*line + strlen(start)));
    g_assert_cmpstr(found->str, ==, expected);
}

static void assert_values(const char *text, const char *expected)
{
    assert_lines(text, "Perspective", expected);
}

static void test_tweens(void)
{
    assert_values(TWEEN(1, 2, 5) THREE_KEYS, "0, 90, 180, 270, 360");
    assert_values(TWEEN(1, 2, 3) TWEEN(2, 3, 3) THREE_KEYS, "0, 180, 360, 240, 120, 0");
    assert_values(TWEEN(2, 1, 3) TWEEN(1, 2, 2) THREE_KEYS, "360, 180, 0, 180, 360");
    assert_values(TWEEN(1, 2, 3) TWEEN(1, 2, 3) THREE_KEYS, "0, 180, 360, 0, 180, 360");
    assert_values(THREE_KEYS TWEEN(1, 2, 2) TWEEN(2, 2, 2), "0, 360, 360, 360");
    assert_values(TWEEN(1, 2, 5) "Tween \"output\" 4" THREE_KEYS, "270");
    assert_lines(TWEEN(1, 2, 2) TWEEN(2, 3, 1) "Tween \"output\" \"all\"" THREE_KEYS, "FrameBegin", "1, 2, 3");
    assert_lines(TWEEN(1, 2, 4) KEY(1, "Format 10 10 1") KEY(2, "Format 12 10 1"), "Format",
                 "10 10 1, 11 10 1, 11 10 1, 12 10 1");
}

static void test_eases(void)
{
    assert_values(TWEEN(1, 2, 5) "\"smooth\"" THREE_KEYS, "0, 56.25, 180, 303.75, 360");
    assert_values(TWEEN(1, 2, 5) "\"easein\" 0.5" THREE_KEYS, "0, 30, 120, 240, 360");
    assert_values(TWEEN(1, 2, 5) "\"easeout\" 0.5" THREE_KEYS, "0, 120, 240, 330, 360");
    assert_values(TWEEN(1, 2, 5) "\"easein\" 0.5 \"easeout\" 0.5" THREE_KEYS, "0, 45, 180, 315, 360");
}

static void test_curves(void)
{
    assert_values("Perspective 7", "7");
    assert_values("Frames 5 Perspective {2: 10, 4: 20}", "10, 10, 15, 20, 20");
    assert_values("Perspective {1:0,3:4,easein 5:8,easeout 7:12}", "0, 2, 4, 5, 8, 11, 12");
    assert_values("Perspective {smooth 1: 0, 5: 32,}", "0, 5, 16, 27, 32");
    assert_values("Perspective {step 1: 1, 3: 2, 4: 3}", "1, 1, 2, 3");
    assert_values("Frames 4 Perspective {2: 1, 3: 1.5, ...}", "0.5, 1, 1.5, 2");
    assert_values("Frames 6 Perspective {2: 0, 4: 4, 6: 0, loop}", "2, 0, 2, 4, 2, 0");

    /* Between its inner keys, a spline through points of a parabola is that parabola. */
    assert_values("Tween \"output\" 4 Perspective {spline 1: 1, 2: 4, 6: 36, 9: 81}", "16");
    assert_lines("Color {1: 1 0 0, 3: [0 0 1]}", "Color", "[1 0 0], [0.5 0 0.5], [0 0 1]");
}

static void test_names(void)
{
    assert_lines("Define \"top\" 4 Define \"y\" {1: 0, 3: $top} Define \"at\" [1 $y 2] Translate $at", "Translate",
                 "1 0 2, 1 2 2, 1 4 2");
    assert_lines("Define \"k\" {1: 0, 2: 1} Surface \"s\" \"a\" $k \"color b\" [1 $k $k]", "Surface \"s\"",
                 "\"a\" [0] \"color b\" [1 0 0], \"a\" [1] \"color b\" [1 1 1]");
}

static void test_blur(void)
{
    assert_lines("Frames 2 Identity", "Shutter", "1 1, 2 2");
    assert_lines("Frames 2 Shutter -0.25 0.25", "Shutter", "0.75 1.25, 1.75 2.25");
    assert_lines("Frames 2 MotionBegin [0 1]", "MotionBegin", "[1 2], [2 3]");

    /* The last frame of a shot blurs like the others, and never towards the next shot. */
    assert_values("Perspective {1: 0, 2: 8} Shutter 0 0.5", "0, 4, 8, 12");
    assert_values("Shutter 0 0.5" TWEEN(1, 2, 2) TWEEN(1, 2, 2) THREE_KEYS, "0, 180, 360, 540, 0, 180, 360, 540");
    assert_values("Shutter 0 0.5" TWEEN(1, 2, 2) TWEEN(2, 3, 1) THREE_KEYS, "0, 180, 360, 180, 0, -180");
    assert_values("Shutter 0 1 Frames 2 Perspective {1: 0, 3: 360, loop}", "0, 180, 180, 360");
    assert_values("Shutter -0.5 1 Perspective {step 1: 1, 2: 2, 3: 3}", "1, 2, 3");

    static const char *const one_frame = "Tween \"output\" 1 Shutter 0 1 ";
    g_autofree char *turn = g_strconcat(one_frame, "Rotate {1: 0, 4: 90} 0 1 0", NULL);
    assert_lines(turn, "MotionBegin", "[1 1.25 1.5 1.75 2]");
    g_autofree char *shaders =
        g_strconcat(one_frame, "Define \"k\" {1: 0, 2: 4} Displacement \"d\" \"k\" $k Surface \"s\" \"k\" $k", NULL);
    assert_lines(shaders, "Displacement \"d\" \"k\"", "[0], [1], [2], [3], [4]");
    assert_lines(shaders, "Surface \"s\" \"k\"", "[0]");
}

static void test_file_names(void)
{
    static const char *const cases[][2] = {
        {"sea", "sea.0012.tif"},
        {"sea.tif", "sea.0012.tif"},
        {"v1.2/sea.png", "v1.2/sea.0012.png"},
        {"../take.2", "../take.2.0012.tif"},
        {"sea_###.exr", "sea_012.exr"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("Frames 20 Tween \"output\" 12 Display \"%s\" \"file\" \"rgb\"", cases[i][0]);
        g_autofree char *expected = g_strdup_printf("\"%s\" \"file\" \"rgb\"", cases[i][1]);
        assert_lines(text, "Display", expected);
    }
    assert_lines("Display \"take#2_##.tif\" \"file\" \"rgb\"", "Display", "\"take#2_01.tif\" \"file\" \"rgb\"");
    assert_lines("Display \"sea\" \"jpg\" \"rgb\"", "Display", "\"sea.0001.jpg\" \"jpg\" \"rgb\"");
    assert_lines("WorldBegin WorldEnd", "Display", "\"shot.0001.tif\" \"file\" \"rgba\"");
}

static void test_passes(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Run run =
        expand(scratch, "Frames 9 FrameRate 30 Tween \"output\" 7\n"
                        "Display \"sea\" \"file\" \"rgb\" MakeTexture \"a.png\" \"a.tex\" \"c\" \"c\" \"box\" 1 1\n"
                        "FrameBegin Display \"./sun.z\" \"zfile\" \"z\" WorldBegin WorldEnd FrameEnd\n"
                        "MakeShadow \"sun.z\" \"sun.tex\"\n"
                        "FrameBegin WorldBegin\n"
                        "LightSource \"l\" 1 \"a\" [\"sun.tex\" \"a.tex\" \"sea\"] WorldEnd FrameEnd");
    assert_succeeded(run);
    g_assert_cmpstr(run.output, ==,
                    "FrameBegin 7\n"
                    "    Option \"user\" \"float frame\" [7] \"float fps\" [30]\n"
                    "    Shutter 7 7\n"
                    "    Display \"sea.0007.tif\" \"file\" \"rgb\"\n"
                    "    MakeTexture \"a.png\" \"a.tex\" \"c\" \"c\" \"box\" 1 1\n"
                    "    Display \"./sun.0007.z\" \"zfile\" \"z\"\n"
                    "    WorldBegin\n"
                    "    WorldEnd\n"
                    "FrameEnd\n"
                    "FrameBegin 7\n"
                    "    Option \"user\" \"float frame\" [7] \"float fps\" [30]\n"
                    "    Shutter 7 7\n"
                    "    Display \"sea.0007.tif\" \"file\" \"rgb\"\n"
                    "    MakeShadow \"sun.0007.z\" \"sun.0007.tex\"\n"
                    "    WorldBegin\n"
                    "        LightSource \"l\" 1 \"a\" [\"sun.0007.tex\" \"a.tex\" \"sea\"]\n"
                    "    WorldEnd\n"
                    "FrameEnd\n");
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {TWEEN(1, 2, 9) KEY(1, "Surface \"matte\"") KEY(2, "Surface \"metal\""),
         "differ here:\n  shot.key:2: Surface \"matte\"\n  shot.key:5: Surface \"metal\""},
        {TWEEN(1, 2, 9) KEY(1, "Sides 1") KEY(2, "Sides 1 Identity"),
         "shot.key:3: KeyFrameEnd\n  shot.key:5: Identity"},
        {TWEEN(1, 2, 9) KEY(1, "GeneralPolygon [3]") KEY(2, "GeneralPolygon [4]"), "differ here"},
        {TWEEN(1, 4, 9) THREE_KEYS, "shot.key:1:17: error: there is no KeyFrameBegin 4"},
        {TWEEN(1, 2, 0) THREE_KEYS, "at least 1 frame"},
        {TWEEN(1, 2, 9000000) THREE_KEYS, "at most 100000"},
        {TWEEN(1, 2, 9) "\"smoth\"" THREE_KEYS, "did you mean \"smooth\"?"},
        {TWEEN(1, 2, 9) "\"easein\" 0.7 \"easeout\" 0.7" THREE_KEYS, "more than 1"},
        {TWEEN(1, 2, 9) "Tween \"output\" 10" THREE_KEYS, "there is no frame 10"},
        {"Tween \"from\" 1 \"to\" 2" THREE_KEYS, "Tween needs"},
        {THREE_KEYS, "nothing joins the keys"},
        {KEY(1, "") KEY(1, ""), "already a key 1"},
        {"KeyFrameBegin 1", "has no KeyFrameEnd"},
        {"Sides {2: 1, 1: 2}", "shot.key:1:14: error: the frames of a curve must rise"},
        {"Color {1: 0 0 0, 2: 1}", "this key has 1 numbers, but the curve's first has 3"},
        {"Sides {1: 1 2: 2}", "expected"},
        {"Sides {1: 0,5, 2: 2}", "'0,5' has a comma"},
        {"Sides {bouncy 1: 1}", "use linear, smooth"},
        {"Sides {1: 1\nIdentity", "this '{' is not closed"},
        {"Define \"roll\" 1 Sides $rol", "did you mean $roll?"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Run run = expand(scratch, cases[i][0]);
        assert_failed_with(run, 1, cases[i][1]);
        g_assert_cmpstr(run.output, ==, "");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/anim/tweens", test_tweens);
    g_test_add_func("/anim/eases", test_eases);
    g_test_add_func("/anim/curves", test_curves);
    g_test_add_func("/anim/names", test_names);
    g_test_add_func("/anim/blur", test_blur);
    g_test_add_func("/anim/file-names", test_file_names);
    g_test_add_func("/anim/passes", test_passes);
    g_test_add_func("/anim/mistakes", test_mistakes);
    return g_test_run();
}

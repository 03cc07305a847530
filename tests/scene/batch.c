/* `ribtide render` as a user or a farm manager calls it. */
#include "../support/picture.h"
#include "batch/inventory.h"

#include <gio/gio.h>
#include <signal.h>
#include <string.h>

#define WALL " Patch \"bilinear\" \"P\" [-9 9 1  9 9 1  -9 -9 1  9 -9 1] "
#define SMALL "Format 8 6 1 Quantize \"rgba\" 0 0 0 0 Surface \"constant\"\n"

/* Frame n is a wall whose red is n / 10. */
static void write_frames(Scratch *scratch, int first, int last)
{
    g_autoptr(GString) text = g_string_new(SMALL);
    for (int n = first; n <= last; n++)
        g_string_append_printf(text,
                               "FrameBegin %d Display \"f%d.tif\" \"file\" \"rgb\" WorldBegin Color %de-1 0 0" WALL
                               "WorldEnd FrameEnd\n",
                               n, n, ABS(n));
    scratch_write(scratch, "s.rib", text->str);
}

static void assert_red(Scratch *scratch, const char *name, double red)
{
    g_assert_cmpfloat_with_epsilon(picture_mean(picture_read(scratch, name), 0), red, 1e-3);
}

static void test_frame_lists(void)
{
    g_autoptr(FrameList) list = frame_list_parse("1-11x5, 20,-9--7,40-30x4", NULL);
    g_autoptr(GString) chosen = g_string_new(NULL);
    for (int n = -50; n < 50; n++)
        if (frame_list_contains(list, n))
            g_string_append_printf(chosen, "%d ", n);
    g_assert_cmpstr(chosen->str, ==, "-9 -8 -7 1 6 11 20 32 36 40 ");
    static const char *const wrong[] = {"", "1,", "1-", "1:10", "1-10x0", "1-10x-1", "a", "1.5", "99999999999"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_null(frame_list_parse(wrong[i], NULL));
}

static void test_wrong_calls(void)
{
    static const char *const calls[][3] = {
        {"--frames", "1:10", "1-100x5"},       {"--frames", "9", "no frame 9"},
        {"--size", "64", "WIDTHxHEIGHT"},      {"--crop", "0,64,0,48", "fractions"},
        {"--samples", "0", "from 1 to 64"},    {"--shading-rate", "0", "a number"},
        {"--threads", "many", "whole number"}, {"--set", "Km=1", "SHADER.PARAMETER"},
        {"--set", "mate.Kd=1", "constant"},    {"--use", "mate=plastic", "constant"},
        {"--progress", "loud", "alfred"},      {"--device", "abacus", "cpu or gl"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    write_frames(scratch, 1, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_failed_with(RIBTIDE(scratch, "render", "s.rib", calls[i][0], calls[i][1]), 2, calls[i][2]);
    g_assert_false(scratch_has(scratch, "f1.tif"));
    assert_failed_with(RIBTIDE(scratch, "rendr", "s.rib"), 2, "ribtide render");
    assert_failed_with(RIBTIDE(scratch, "absent.rib"), 1, "absent.rib");
}

static void test_choosing_and_naming_frames(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_frames(scratch, -2, 9);
    assert_succeeded(RIBTIDE(scratch, "s.rib", "--frames=-2,3-7x4", "-o", "new folder/a.###.tif"));
    assert_red(scratch, "new folder/a.-02.tif", 0.2);
    assert_red(scratch, "new folder/a.007.tif", 0.7);
    g_assert_false(scratch_has(scratch, "new folder/a.004.tif") || scratch_has(scratch, "f3.tif"));

    assert_succeeded(RIBTIDE(scratch, "s.rib", "-f", "4", "-o", "one.tif"));
    assert_red(scratch, "one.tif", 0.4);
    assert_succeeded(RIBTIDE(scratch, "s.rib", "-t", "4", "-o", "all.tif"));
    assert_red(scratch, "all.0009.tif", 0.9);
}

static void test_standard_input(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *text = SMALL "WorldBegin Color 0.5 0 0" WALL "WorldEnd";
    assert_succeeded(scratch_run(scratch, text, (const char *[]){"render", NULL}));
    assert_red(scratch, "ribtide.tif", 0.5);
    assert_succeeded(scratch_run(scratch, text, (const char *[]){"render", "--size", "5x3", "-o", "a.tif", NULL}));
    g_assert_cmpint(picture_read(scratch, "a.tif").width, ==, 5);
    assert_succeeded(scratch_run(scratch, "", (const char *[]){"render", NULL}));
}

static void test_skip_existing(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_frames(scratch, 1, 2);
    scratch_write(scratch, "f1.tif", "old");
    assert_succeeded(RIBTIDE(scratch, "s.rib", "--skip-existing"));
    g_assert_cmpstr(scratch_read(scratch, "f1.tif"), ==, "old");
    assert_red(scratch, "f2.tif", 0.2);
}

/* Each picture shows the map that was made, under one name, from the pass just before it. */
static void write_passes(Scratch *scratch, int count, int broken_pass)
{
    g_autoptr(GString) text = g_string_new(SMALL);
    for (int n = 1; n <= count; n++)
        g_string_append_printf(
            text,
            "FrameBegin %d Display \"pass.tif\" \"file\" \"rgb\" WorldBegin Sides %d Color %de-1 0 0" WALL
            "WorldEnd FrameEnd MakeTexture \"pass.tif\" \"pass.tex\" \"clamp\" \"clamp\" \"box\" 1 1\n"
            "FrameBegin %d Display \"f%d.tif\" \"file\" \"rgb\" WorldBegin LightSource \"ambientlight\" 1 "
            "Surface \"paintedplastic\" \"texturename\" \"pass.tex\"" WALL "WorldEnd FrameEnd\n",
            100 + n, n == broken_pass ? 3 : 2, n, n, n);
    scratch_write(scratch, "s.rib", text->str);
}

static void test_passes_come_first(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_passes(scratch, 9, 0);
    assert_succeeded(RIBTIDE(scratch, "s.rib", "-t", "4"));
    for (int n = 1; n <= 9; n++) {
        g_autofree char *name = g_strdup_printf("f%d.tif", n);
        assert_red(scratch, name, n / 10.0);
    }
}

static void test_flags_leave_passes_alone(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_passes(scratch, 3, 0);
    Run run =
        RIBTIDE(scratch, "s.rib", "-f", "2", "--size", "4x4", "--crop", "0,0.5,0,1", "-o", "a.tif", "--stats=json");
    assert_succeeded(run);
    assert_red(scratch, "a.tif", 0.2);
    g_assert_cmpint(picture_read(scratch, "a.tif").width, ==, 2);
    g_assert_cmpint(picture_read(scratch, "pass.tif").width, ==, 8);
    g_assert_true(
        g_regex_match_simple("^{\"frame\": 102,.*}\n{\"frame\": 2,.*\"device\": \"cpu\".*}\n$", run.output, 0, 0));
}

static void test_failed_pass_fails_its_reader(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_passes(scratch, 3, 2);
    assert_failed_with(RIBTIDE(scratch, "s.rib"), 1, "could not be made");
    g_assert_false(scratch_has(scratch, "f2.tif"));
    assert_red(scratch, "f3.tif", 0.3);
    assert_succeeded(RIBTIDE(scratch, "s.rib", "-f", "1,3"));
}

static void test_keep_going(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "s.rib", SMALL "WorldBegin Surface \"absent\"" WALL "WorldEnd");
    assert_failed_with(RIBTIDE(scratch, "s.rib"), 1, "s.rib:2:20: error");
    g_assert_false(scratch_has(scratch, "s.failed.tif"));
    assert_failed_with(RIBTIDE(scratch, "s.rib", "--keep-going"), 1, "s.rib:2:20: error");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture_read(scratch, "s.failed.tif"), 3), 1, 1e-3);
    g_assert_false(scratch_has(scratch, "s.tif"));
}

static void test_set_and_use(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "s.rib",
                  SMALL "LightSource \"ambientlight\" \"fill\" \"intensity\" 0.8 WorldBegin" WALL "WorldEnd");
    assert_succeeded(RIBTIDE(scratch, "s.rib", "--use", "constant=matte", "--set", "matte.Ka=0.5", "--set",
                             "ambientlight.lightcolor=0.5,1,1"));
    assert_red(scratch, "s.tif", 0.8 * 0.5 * 0.5);
    assert_failed_with(RIBTIDE(scratch, "s.rib", "--set", "ambientlight.intensty=1"), 2, "did you mean \"intensity\"");
    assert_failed_with(RIBTIDE(scratch, "s.rib", "--set", "ambientlight.intensity=0,5"), 2, "takes 1 number");

    scratch_write(scratch, "lost.rib", "WorldBegin ReadArchive \"absent.rib\" WorldEnd");
    assert_failed_with(RIBTIDE(scratch, "lost.rib", "--set", "matte.Kd=1"), 1, "lost.rib:1:24: error");

    scratch_write(scratch, "bad.sl", "surface bad() {\nCi = nothing; }");
    assert_failed_with(RIBTIDE(scratch, "s.rib", "--use", "constant=./bad.sl"), 1, "bad.sl:2:6: error");
}

static void test_lights_switch(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture =
        RENDER(scratch, "Format 4 4 1 WorldBegin LightSource \"ambientlight\" 1 \"intensity\" 0.1 "
                        "AttributeBegin LightSource \"ambientlight\" \"b\" \"intensity\" 0.2 "
                        "LightSource \"ambientlight\" \"c\" \"intensity\" 0.4 AttributeEnd "
                        "Illuminate 1 0 Illuminate \"b\" 1 Illuminate \"b\" 1 Surface \"matte\"" WALL "WorldEnd");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 0), 0.2, 1e-4);
}

static void test_progress(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_frames(scratch, 1, 2);
    g_assert_cmpstr(RIBTIDE(scratch, "s.rib", "--progress", "alfred").output, ==,
                    "ALF_PROGRESS 50%\nALF_PROGRESS 100%\n");
    g_assert_nonnull(strstr(RIBTIDE(scratch, "s.rib", "--progress", "openjd").output, "\nopenjd_progress: 100\n"));
    g_assert_nonnull(strstr(RIBTIDE(scratch, "s.rib", "--progress", "lines").errors, "frame 2: wrote f2.tif"));
    g_assert_nonnull(strstr(RIBTIDE(scratch, "render", "--stats", "s.rib").output, "micropolygons"));
    g_assert_cmpstr(RIBTIDE(scratch, "s.rib").errors, ==, "");
}

static void test_stop(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "s.rib", "Format 8000 8000 1 PixelSamples 16 16 WorldBegin" WALL "WorldEnd");
    g_autofree char *program = g_test_build_filename(G_TEST_BUILT, "..", "..", "ribtide", NULL);
    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    g_autoptr(GSubprocess) render =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, absolute,
                         scratch_path(scratch, "s.rib"), "-t", "1", "--progress", "alfred", "-o",
                         scratch_path(scratch, "out/a.tif"), NULL);
    char first = 0;
    g_assert_cmpint(g_input_stream_read(g_subprocess_get_stdout_pipe(render), &first, 1, NULL, NULL), ==, 1);
    g_subprocess_send_signal(render, SIGTERM);
    g_assert_true(g_subprocess_wait(render, NULL, NULL));
    g_assert_cmpint(g_subprocess_get_term_sig(render), ==, SIGTERM);
    g_autoptr(GDir) folder = g_dir_open(scratch_path(scratch, "out"), 0, NULL);
    g_assert_null(g_dir_read_name(folder));
}

static void test_inventory(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *expected[] = {
        scratch_write(scratch, "s.rib", "FrameBegin 4 WorldBegin ReadArchive \"part.rib\" WorldEnd FrameEnd"),
        scratch_write(scratch, "part.rib", "Surface \"paintedplastic\" \"texturename\" \"wood.png\""),
        scratch_write(scratch, "wood.png", ""), NULL};
    g_autoptr(ShaderLibrary) shaders = shader_library_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(Inventory) inventory =
        inventory_take(&(BatchOptions){.files = (const char *[]){expected[0], NULL}, .shaders = shaders}, diagnostics);
    g_ptr_array_add(inventory->files, NULL);
    g_assert_cmpstrv((const char **)inventory->files->pdata, expected);
    g_assert_true(inventory->shaders->len == 1 && inventory->pictures->len == 1);
    g_assert_cmpstr(g_array_index(inventory->shaders, ShaderUse, 0).name, ==, "paintedplastic");
    g_assert_cmpint(g_array_index(inventory->pictures, PlannedPicture, 0).number, ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/batch/frame-lists", test_frame_lists);
    g_test_add_func("/batch/wrong-calls", test_wrong_calls);
    g_test_add_func("/batch/choosing-and-naming-frames", test_choosing_and_naming_frames);
    g_test_add_func("/batch/standard-input", test_standard_input);
    g_test_add_func("/batch/skip-existing", test_skip_existing);
    g_test_add_func("/batch/passes-come-first", test_passes_come_first);
    g_test_add_func("/batch/flags-leave-passes-alone", test_flags_leave_passes_alone);
    g_test_add_func("/batch/failed-pass-fails-its-reader", test_failed_pass_fails_its_reader);
    g_test_add_func("/batch/keep-going", test_keep_going);
    g_test_add_func("/batch/set-and-use", test_set_and_use);
    g_test_add_func("/batch/lights-switch", test_lights_switch);
    g_test_add_func("/batch/progress", test_progress);
    g_test_add_func("/batch/stop", test_stop);
    g_test_add_func("/batch/inventory", test_inventory);
    return g_test_run();
}

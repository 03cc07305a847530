/* Finding shaders, and the cache. A compiler that always fails shows whether one was run. */
#include "shading/library.h"
#include "../support/picture.h"
#include "base/isa.h"

#include <glib/gstdio.h>

static const char shader_with_include[] = "#include \"gain.h\"\nsurface a(float k = 1) { Ci = GAIN * k; }\n";

/* As a new process would. `folder` is searched for includes too. */
static bool loads(Scratch *scratch, const char *name, const char *folder, bool with_compiler)
{
    if (!with_compiler)
        g_setenv("RIBTIDE_CC", "false", true);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new_silent();
    g_autoptr(ShaderLibrary) library =
        shader_library_new_with(&(ShaderLibraryOptions){.cache_folder = scratch_path(scratch, "cache")});
    const char *folders[] = {scratch_path(scratch, folder), scratch_path(scratch, "."), NULL};
    bool loaded =
        shader_library_find(library, name, folders, diagnostics, NOWHERE) && shader_library_wait(library, diagnostics);
    g_unsetenv("RIBTIDE_CC");
    return loaded;
}

static void test_cache_follows_content(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "one/a.sl", shader_with_include);
    scratch_write(scratch, "one/gain.h", "#define GAIN 1\n");
    g_assert_false(loads(scratch, "a", "one", false));
    g_assert_true(loads(scratch, "a", "one", true));
    g_assert_true(loads(scratch, "a", "one", false));

    scratch_write(scratch, "two/a.sl", shader_with_include);
    scratch_write(scratch, "two/gain.h", "#define GAIN 1\n");
    g_assert_true(loads(scratch, "a", "two", false));
    scratch_write(scratch, "two/gain.h", "#define GAIN 2\n");
    g_assert_false(loads(scratch, "a", "two", false));
}

static void test_cache_follows_include_folders(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "shaders/a.sl", shader_with_include);
    scratch_write(scratch, "one/gain.h", "#define GAIN 1\n");
    scratch_write(scratch, "two/gain.h", "#define GAIN 2\n");
    g_assert_true(loads(scratch, "shaders/a", "one", true));
    g_assert_true(loads(scratch, "shaders/a", "one", false));
    g_assert_false(loads(scratch, "shaders/a", "two", false));

    scratch_write(scratch, "shaders/gain.h", "#define GAIN 3\n");
    g_assert_false(loads(scratch, "shaders/a", "one", false));
}

static void test_bundle_needs_no_compiler(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_assert_true(loads(scratch, "plastic", ".", false));
    g_assert_true(loads(scratch, "C:\\shaders\\matte.slo", ".", false));
    g_assert_false(scratch_has(scratch, "cache"));
}

static void test_unwritable_cache(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "cache", "a file is in the way");
    scratch_write(scratch, "a.sl", "surface a() { Ci = u; }");
    g_assert_true(loads(scratch, "a", ".", true));
}

static gpointer compile_for_every_isa(gpointer folder)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(ShaderLibrary) library =
        shader_library_new_with(&(ShaderLibraryOptions){.cache_folder = folder, .every_isa = true});
    g_assert_nonnull(shader_library_find(library, "../a", (const char *[]){folder, NULL}, diagnostics, NOWHERE));
    g_assert_true(shader_library_wait(library, diagnostics));
    return NULL;
}

static void test_racing_to_fill_the_cache(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.sl", "surface a() { Ci = u; }");
    char *folder = (char *)scratch_path(scratch, "cache");
    g_mkdir(folder, 0777);
    GThread *racers[3];
    for (size_t k = 0; k < G_N_ELEMENTS(racers); k++)
        racers[k] = g_thread_new("racer", compile_for_every_isa, folder);
    for (size_t k = 0; k < G_N_ELEMENTS(racers); k++)
        g_thread_join(racers[k]);

    int libraries = 0;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_assert_true(g_str_has_suffix(name, ".so") || g_str_has_suffix(name, ".includes"));
        libraries += g_str_has_suffix(name, ".so");
    }
#ifdef __x86_64__
    g_assert_cmpint(libraries, ==, ISA_COUNT);
#endif
    g_assert_true(loads(scratch, "a", ".", false));
}

static void test_command_lists_parameters(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "include/name.h", "#define NAME glaze\n");
    scratch_write(scratch, "matte.sl",
                  "#include \"name.h\"\nsurface NAME(float k[COUNT] = {1, 2}; output varying color c = 0) {}");
    Run run = RIBTIDE(scratch, "shader", "-Iinclude", "-D", "COUNT=2", "matte", "plastic");
    assert_succeeded(run);
    g_assert_true(g_pattern_match_simple(
        "surface glaze (matte.sl)\n    float k[2] = *\n    output varying color c = *\nsurface plastic (bundled)\n*Ks*",
        run.output));

    scratch_write(scratch, "matte.c", "#include <ribtide/shader.h>\nsurface first(void) {}\n");
    g_assert_cmpstr(RIBTIDE(scratch, "shader", "matte").output, ==, "surface first (matte.c)\n");
}

static void test_command_reports_mistakes(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "bad.sl", "surface bad() {\n  Ci = missing;\n}");
    scratch_write(scratch, "good.sl", "surface good() {}");
    assert_failed_with(RIBTIDE(scratch, "shader", "bad.sl"), 1, "bad.sl:2:8: error");
    assert_failed_with(RIBTIDE(scratch, "shader", "plastik"), 1, "did you mean \"plastic\"?");
    assert_failed_with(RIBTIDE(scratch, "shader"), 2, "name a shader");
    scratch_setenv(scratch, "RIBTIDE_CC", "./no-such-compiler");
    assert_failed_with(RIBTIDE(scratch, "shader", "good"), 1, "a C compiler is needed");
}

/* The card is 1 above the floor, and its shadow is drawn unless the bias is more than that. */
static float shadow_with(const char *option, const char *arguments)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *shader = g_strdup_printf("surface dark() { Ci = shadow(\"card.z\", P%s); }", arguments);
    scratch_write(scratch, "dark.sl", shader);
    scratch_write(scratch, "card.rib",
                  "Display \"card.z\" \"zfile\" \"z\" Format 8 8 1\n"
                  "WorldBegin Disk 2 9 360 WorldEnd\n");
    assert_succeeded(RIBTIDE(scratch, "card.rib"));
    g_autofree char *scene =
        g_strdup_printf("Format 8 8 1 %s WorldBegin Surface \"dark\" Disk 3 9 360 WorldEnd\n", option);
    Picture picture = RENDER(scratch, scene, "--threads", "1");
    return picture_pixel(picture, 4, 4)[0];
}

static void test_scene_gives_shadow_bias(void)
{
    g_assert_cmpfloat_with_epsilon(shadow_with("", ""), 1, 0.01);
    g_assert_cmpfloat_with_epsilon(shadow_with("Option \"shadow\" \"bias\" 2", ""), 0, 0.01);
    g_assert_cmpfloat_with_epsilon(shadow_with("Option \"shadow\" \"bias0\" 0.5 \"bias1\" 3", ""), 0, 0.01);
    g_assert_cmpfloat_with_epsilon(shadow_with("Option \"shadow\" \"bias\" 2", ", \"bias\", 0.1"), 1, 0.01);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cache/content", test_cache_follows_content);
    g_test_add_func("/cache/include-folders", test_cache_follows_include_folders);
    g_test_add_func("/cache/bundle", test_bundle_needs_no_compiler);
    g_test_add_func("/cache/unwritable", test_unwritable_cache);
    g_test_add_func("/cache/race", test_racing_to_fill_the_cache);
    g_test_add_func("/command/parameters", test_command_lists_parameters);
    g_test_add_func("/command/mistakes", test_command_reports_mistakes);
    g_test_add_func("/command/shadow-bias", test_scene_gives_shadow_bias);
    return g_test_run();
}

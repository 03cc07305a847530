/* The bundled shaders are sound for Ribtide, and for an ordinary C compiler with <ribtide/shader.h>. */
#include "../support/scratch.h"
#include "compiler/compiler.h"

static void assert_valid_c(Scratch *scratch, const char *path)
{
    const char *arguments[] = {
        "cc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-I", scratch_source_path(scratch, "src/shaders"), path,
        NULL};
    g_autofree char *errors = NULL;
    int status = 0;
    g_assert_true(
        g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &errors, &status, NULL));
    g_assert_cmpstr(errors, ==, "");
    g_assert_cmpint(status, ==, 0);
}

static void test_bundled(const void *name)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(IrShader) shader = compile_bundled(name, diagnostics);
    g_assert_nonnull(shader);
    g_assert_cmpstr(shader->name, ==, name);
    g_assert_null(shader->files[0]);

    g_autofree char *file = g_strdup_printf("src/shaders/%s.c", (const char *)name);
    assert_valid_c(scratch, scratch_source_path(scratch, file));
}

static void test_header_declares_the_built_ins(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    const char *path = scratch_source_path(scratch, "tests/shaders/sampler/everything.c");
    g_autoptr(IrShader) shader = compile_text(path, NULL, NULL, diagnostics);
    g_assert_nonnull(shader);
    assert_valid_c(scratch, path);
}

static void test_folder_is_valid_c(const void *folder)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GDir) files = g_dir_open(scratch_source_path(scratch, folder), 0, NULL);
    g_assert_nonnull(files);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".c"))
            assert_valid_c(scratch, scratch_source_path(scratch, path));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_auto(GStrv) names = bundled_shader_names();
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat("/bundle/", *name, NULL);
        g_test_add_data_func(path, *name, test_bundled);
    }
    g_test_add_func("/header/declares-the-built-ins", test_header_declares_the_built_ins);
    g_test_add_data_func("/gallery/scenes", "scenes/shaders", test_folder_is_valid_c);
    g_test_add_data_func("/gallery/afloat", "scenes/shaders/afloat", test_folder_is_valid_c);
    g_test_add_data_func("/gallery/textures", "textures", test_folder_is_valid_c);
    return g_test_run();
}

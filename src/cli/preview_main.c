/* The program behind `ribtide preview`, and behind the window of a "framebuffer" display. */
#include "base/process.h"
#include "cli/command.h"
#include "cli/passes.h"
#include "cli/render_flags.h"
#include "preview/feed.h"
#include "preview/gtk/windows.h"

#include <stdio.h>

static int fail(const char *cause)
{
    fprintf(stderr, "ribtide preview: %s\n", cause);
    return EXIT_FAILURE;
}

/* A software driver runs on the same cores as the CPU renderer, and is slower. */
static int open_window(BatchOptions *options, bool names_device)
{
    g_autoptr(GError) gl_error = NULL;
    g_autoptr(GlRenderer) gl = options->gl = gl_renderer_new(&gl_error);
    if (options->uses_gl && !gl)
        return fail(gl_error->message);
    bool has_gpu = gl && !gl_renderer_is_software(gl);
    if (!names_device)
        options->uses_gl = has_gpu;
    if (!windows_start(has_gpu))
        return fail("there is no screen to open a window on; check DISPLAY or WAYLAND_DISPLAY");
    windows_run_preview(options, gl ? gl_renderer_name(gl) : gl_error->message);
    return EXIT_SUCCESS;
}

/* A preview writes its shadow maps and textures where they replace nothing of the user's. */
static int preview(BatchOptions *options, bool names_device)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    PrivatePasses *passes = private_passes_begin(diagnostics);
    int status = diagnostics_error_count(diagnostics) ? EXIT_FAILURE : open_window(options, names_device);
    g_clear_pointer(&passes, private_passes_discard);
    return status;
}

int main(int argc, char **argv)
{
    process_prepare();
    if (argc == 2 && g_str_equal(argv[1], FEED_FLAG))
        return windows_run_framebuffer() ? EXIT_SUCCESS : EXIT_FAILURE;

    g_autoptr(RenderFlags) flags = render_flags_new();
    if (!command_parse(&preview_command, (const GOptionEntry[]){{0}}, render_flags_group(flags), argc, argv))
        return EXIT_USAGE;
    BatchOptions options = render_flags_options(flags);
    if (options.skip_existing || options.keep_going)
        return command_misuse(&preview_command, "--skip-existing and --keep-going are for 'ribtide render'");
    for (const char *const *file = options.files; *file; file++) {
        if (g_str_equal(*file, "-"))
            return command_misuse(&preview_command, "name a .rib or .key file");
        if (!g_file_test(*file, G_FILE_TEST_IS_REGULAR)) {
            fprintf(stderr, "%s: error: there is no such file\n", *file);
            return EXIT_FAILURE;
        }
    }
    return preview(&options, render_flags_name_device(flags));
}

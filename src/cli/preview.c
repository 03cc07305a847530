/* The window is a program of its own, so that this one needs no GUI library. See preview_main.c. */
#include "cli/command.h"
#include "cli/render_flags.h"
#include "preview/feed.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* Still answers --help. */
static int run_without_window(int argc, char **argv)
{
    g_autoptr(RenderFlags) flags = render_flags_new();
    if (!command_parse(&preview_command, (const GOptionEntry[]){{0}}, render_flags_group(flags), argc, argv))
        return EXIT_USAGE;
    fputs("ribtide preview: the program " WINDOW_PROGRAM " is not beside ribtide; './bootstrap build' makes it, as "
          "does 'make' where GTK 4 is installed\n",
          stderr);
    return EXIT_FAILURE;
}

static int run(int argc, char **argv)
{
    g_autofree char *program = window_program_path();
    if (!program)
        return run_without_window(argc, argv);
    argv[0] = program;
    execv(program, argv);
    fprintf(stderr, "ribtide preview: cannot run %s: %s\n", program, g_strerror(errno));
    return EXIT_FAILURE;
}

const Command preview_command = {
    .name = "preview",
    .arguments = "FILE...",
    .summary = "Play a scene in a window, with sliders, and follow your edits",
    .examples = "  ribtide preview scenes/morph.key\n"
                "  ribtide preview scenes/ocean.key --frames 40-90 --set wave.Km=0.4\n"
                "  ribtide preview scenes/ocean.rib --size 1280x720 --device gl\n",
    .run = run,
};

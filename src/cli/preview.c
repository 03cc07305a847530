/* The window is a program of its own, so that this one needs no GUI library. See preview_main.c. */
#include "cli/command.h"
#include "preview/feed.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static int run(int argc G_GNUC_UNUSED, char **argv)
{
    g_autofree char *program = argv[0] = window_program_path();
    if (!program) {
        fputs("ribtide preview: the program " WINDOW_PROGRAM " is not beside ribtide; it is built if GTK 4 is "
              "installed (libgtk-4-dev on Debian)\n",
              stderr);
        return EXIT_FAILURE;
    }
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

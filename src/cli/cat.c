#include "anim/animation.h"
#include "cli/command.h"
#include "rib/reader.h"
#include "rib/writer.h"

#include <errno.h>

static void tidy_scene(const char *const *files, RibWriter *writer, Diagnostics *diagnostics)
{
    g_autoptr(RibReader) reader = rib_reader_new(&(RibReaderOptions){diagnostics, .keep_comments = true});
    for (; *files; files++)
        rib_read_file(reader, *files, NOWHERE, rib_write, writer);
}

static void expand_animation(const char *const *files, RibWriter *writer, Diagnostics *diagnostics)
{
    g_autoptr(Animation) animation = animation_read(files, diagnostics);
    if (!animation)
        return;
    const Timing *timing = animation_timing(animation);
    for (int frame = timing->first_output; frame <= timing->last_output; frame++) {
        g_autoptr(Numbering) numbering = animation_begin_frame(animation, frame);
        animation_play(animation, numbering, rib_write, writer);
    }
}

static int run(int argc, char **argv)
{
    g_auto(GStrv) files = NULL;
    const GOptionEntry flags[] = {{G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, &files}, {0}};
    if (!command_parse(&cat_command, flags, NULL, argc, argv))
        return EXIT_USAGE;
    if (!files)
        files = g_strdupv((char *[]){"-", NULL});

    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(RibWriter) writer = rib_writer_new(stdout);
    if (animation_is_among((const char *const *)files))
        expand_animation((const char *const *)files, writer, diagnostics);
    else
        tidy_scene((const char *const *)files, writer, diagnostics);
    if (fflush(stdout) != 0 || ferror(stdout))
        report_error(diagnostics, NOWHERE, "cannot write the output: %s", g_strerror(errno));
    return diagnostics_error_count(diagnostics) ? EXIT_FAILURE : EXIT_SUCCESS;
}

const Command cat_command = {
    .name = "cat",
    .arguments = "[FILE...]",
    .summary = "Write scenes as tidy RIB, with .key files expanded to frames",
    .examples = "  ribtide cat binary.rib.gz > readable.rib\n"
                "  ribtide cat scenes/ocean.key > frames.rib\n",
    .run = run,
};

#include "cli/command.h"
#include "rib/reader.h"
#include "rib/writer.h"

#include <errno.h>

static int run(int argc, char **argv)
{
    g_auto(GStrv) files = NULL;
    const GOptionEntry flags[] = {{G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, &files}, {0}};
    if (!command_parse(&cat_command, flags, NULL, argc, argv))
        return EXIT_USAGE;
    if (!files)
        files = g_strdupv((char *[]){"-", NULL});

    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(RibReader) reader = rib_reader_new(&(RibReaderOptions){diagnostics, .keep_comments = true});
    g_autoptr(RibWriter) writer = rib_writer_new(stdout);
    for (char **file = files; *file; file++)
        rib_read_file(reader, *file, NOWHERE, rib_write, writer);
    if (fflush(stdout) != 0 || ferror(stdout))
        report_error(diagnostics, NOWHERE, "cannot write the output: %s", g_strerror(errno));
    return diagnostics_error_count(diagnostics) ? EXIT_FAILURE : EXIT_SUCCESS;
}

const Command cat_command = {
    .name = "cat",
    .arguments = "[FILE...]",
    .summary = "Write scenes as tidy RIB",
    .examples = "  ribtide cat binary.rib.gz > readable.rib\n",
    .run = run,
};

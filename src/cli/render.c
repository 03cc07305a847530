#include "cli/command.h"

static int run(int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED)
{
    return command_misuse(&render_command, "rendering is not built yet");
}

const Command render_command = {
    .name = "render",
    .arguments = "[FILE...]",
    .summary = "Render .rib or .key files, or standard input",
    .examples = "  ribtide render scenes/ocean.rib\n",
    .run = run,
};

#include "cli/command.h"

#include <stdio.h>

bool command_parse(const Command *command, const GOptionEntry *flags, GOptionGroup *shared, int argc, char **argv)
{
    g_autofree char *program = g_strconcat("ribtide ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);

    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    if (shared)
        g_option_context_set_main_group(context, shared);
    g_option_context_add_main_entries(context, flags, NULL);

    g_autoptr(GError) error = NULL;
    if (g_option_context_parse(context, &argc, &argv, &error))
        return true;
    command_misuse(command, "%s", error->message);
    return false;
}

char **command_strip_flags(const GOptionEntry *flags, char *const *argv)
{
    char **rest = g_strdupv((char **)argv);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, flags, NULL);
    g_option_context_parse_strv(context, &rest, NULL);
    return rest;
}

int command_misuse(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "ribtide %s: %s\nTry 'ribtide %s --help'.\n", command->name, cause, command->name);
    return EXIT_USAGE;
}

static void print_to_standard_error(const char *text)
{
    fputs(text, stderr);
}

void command_reserve_output(void)
{
    g_set_print_handler(print_to_standard_error);
}

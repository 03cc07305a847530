#include "config.h"

#include "base/diagnostics.h"
#include "base/process.h"
#include "base/words.h"
#include "cli/command.h"

#include <stdio.h>
#include <unistd.h>

static const Command *const commands[] = {
    &render_command,  &preview_command, &cat_command,     &shader_command,
    &compare_command, &diff_command,    &texture_command, &farm_command,
};

static void print_usage(FILE *to)
{
    fputs("Usage: ribtide COMMAND [ARGUMENT...]\n"
          "       ribtide FILE...             the same as 'ribtide render FILE...'\n\nCommands:\n",
          to);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(to, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  ribtide scenes/ocean.rib -o sea.png\n"
          "  ribtide render --help       a command's flags, with examples\n"
          "  ribtide --version\n",
          to);
}

/* A bare word that names no file is more likely a misspelt command than a missing scene. */
static const char *intended_command(const char *word)
{
    if (word[0] == '-' || strpbrk(word, "./") || g_file_test(word, G_FILE_TEST_EXISTS))
        return NULL;
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    return nearest_word(word, names, G_N_ELEMENTS(commands));
}

/* GLib would end with a trap, which looks like a crash. Files under their final names are whole in any case. */
static void handle_fatal_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (!strstr(message, "failed to allocate") && !strstr(message, "creating thread")) {
        g_log_default_handler(domain, level, message, data);
        return;
    }
    fputs("ribtide: error: out of memory; fewer threads or a smaller \"bucketsize\" need less\n", stderr);
    _exit(EXIT_FAILURE);
}

static const Command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(name, commands[i]->name))
            return commands[i];
    return NULL;
}

int main(int argc, char **argv)
{
    process_prepare();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_fatal_error, NULL);

    const char *first = argc > 1 ? argv[1] : "";
    const Command *command = find_command(first);
    if (command)
        return command->run(argc - 1, argv + 1);

    if (g_str_equal(first, "help") && argc > 2 && (command = find_command(argv[2]))) {
        memmove(argv + 1, argv + 2, (argc - 2) * sizeof *argv);
        argv[argc - 1] = "--help";
        return command->run(argc - 1, argv + 1);
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, first)) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (g_str_equal(first, "--version")) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    if (argc == 1 && isatty(STDIN_FILENO)) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (g_str_has_suffix(first, ".c") || g_str_has_suffix(first, ".sl")) {
        fprintf(stderr, "ribtide: %s is a shader; name it in a scene to use it, or check it with 'ribtide shader'\n",
                first);
        return EXIT_USAGE;
    }
    const char *intended = intended_command(first);
    if (intended) {
        fprintf(stderr, "ribtide: there is no command or file '%s'; did you mean 'ribtide %s'?\n", first, intended);
        return EXIT_USAGE;
    }
    return render_command.run(argc, argv);
}

/*
 * A command is one file in this folder. It defines a Command, which is declared here and listed in main.c:
 *
 *     static int run(int argc, char **argv)
 *     {
 *         g_auto(GStrv) files = NULL;
 *         const GOptionEntry flags[] = {..., {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, &files}, {0}};
 *         if (!command_parse(&cat_command, flags, NULL, argc, argv))
 *             return EXIT_USAGE;
 *         ...
 *     }
 *     const Command cat_command = {.name = "cat", .arguments = "FILE...", .summary = ..., .examples = ..., .run = run};
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 }; /* beside EXIT_SUCCESS and EXIT_FAILURE */

typedef struct Command {
    const char *name;
    const char *arguments;
    const char *summary;               /* one line */
    const char *examples;              /* indented lines, for --help */
    int (*run)(int argc, char **argv); /* argv[0] is the command's name; returns the exit status */
} Command;

extern const Command render_command;
extern const Command preview_command;
extern const Command cat_command;
extern const Command shader_command;
extern const Command compare_command;
extern const Command diff_command;
extern const Command texture_command;
extern const Command farm_command;

/* Reads the flags, and those of `shared` (which it frees) unless that is NULL. Answers --help, reports a wrong call. */
bool command_parse(const Command *command, const GOptionEntry *flags, GOptionGroup *shared, int argc, char **argv);

/* Reads only these flags, and gives the command's name and the other arguments. Free them with g_strfreev. */
char **command_strip_flags(const GOptionEntry *flags, char *const *argv);

/* Reports a wrong call and returns EXIT_USAGE. */
int command_misuse(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A program will read standard output, so what shaders print goes to standard error instead. */
void command_reserve_output(void);

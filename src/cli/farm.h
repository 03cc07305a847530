/* The verbs of `ribtide farm`. Each Command's name is "farm VERB". */
#pragma once

#include "cli/command.h"
#include "farm/job.h"

extern const Command farm_submit_command;

/* What a job's script runs on a node. */
extern const Command farm_work_command, farm_close_command;

/* Takes what follows `--` off the end of the arguments. NULL after reporting a wrong call. */
char **farm_take_sbatch_flags(const Command *command, int *argc, char **argv);

/* scenes/ocean.key gives ocean.farm. Free it with g_free. */
char *farm_folder_for_scene(const char *scene);

/* Starts a round, says so, and returns the exit status. */
int farm_start(Job *job);

/* Prints the error, and returns EXIT_FAILURE. */
int farm_report(const GError *error);

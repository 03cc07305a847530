/*
 * A job runs in rounds. Each is an array of tasks and a closing job that depends on it. The closing job starts another
 * round for whatever was lost, while retries are left, and otherwise does the assembly.
 *
 * A task's index only picks a line of the round's list, so frame numbers never meet Slurm's limits.
 */
#pragma once

#include "farm/job.h"

typedef struct Round {
    int units, tasks;
    int slurm_job; /* the array, or the closing job if there is nothing but the assembly; 0 if nothing was left */
} Round;

/* Submits all that is not done, failed units too. */
bool round_start(Job *job, Round *round, GError **error);

/* The units of one task, as an array of int. */
GArray *round_task_units(const Job *job, int round, int task, GError **error);

typedef bool Assembler(const Job *job, GError **error);

/* The work of the closing job. */
bool round_close(Job *job, int retries, Assembler *assemble, GError **error);

/* Waits for the tasks to leave the queue. */
bool job_cancel(const Job *job, GError **error);
bool job_is_cancelled(const Job *job);

/* Slurm's programs, run with no shell. A job's entries in the queue are known by their working folder, its own. */
#pragma once

#include "farm/job.h"

typedef struct QueueEntry {
    int id;
    int array; /* the id of its whole array, or else its own */
    bool is_running;
    const char *reason; /* why it waits, in Slurm's words */
} QueueEntry;

/* False for a flag that would undo what `slurm_submit` asks of sbatch. */
bool slurm_check_flags(char *const *sbatch_flags, GError **error);

/* The most tasks that an array may have, or 0 after an error. */
int slurm_array_limit(GError **error);

typedef struct Submission {
    int tasks;        /* 0 for a plain job */
    int after;        /* a Slurm job that must end first, in any way; 0 for none */
    const char *verb; /* the job's script runs `ribtide farm VERB FOLDER NUMBER` */
    int number;
} Submission;

/* Returns Slurm's id, or 0 after an error. It sets the job's cluster. */
int slurm_submit(Job *job, const Submission *submission, GError **error);

/* An array of QueueEntry. Tasks that still wait share one. */
GArray *slurm_queue(const Job *job, GError **error);
bool slurm_cancel(const Job *job, int id, GError **error);

/* Within a Slurm job: its id, its index in its array, and the processors that it was given. Otherwise 0. */
int slurm_own_id(void);
int slurm_own_index(void);
int slurm_own_processors(void);

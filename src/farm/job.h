/*
 * A farm job is a folder that every node can reach. It holds a record of what was asked, a snapshot of the scene, and a
 * small file for each unit of work that says how it is going. No process of Ribtide's watches over it.
 */
#pragma once

#include "base/intern.h"

#include <glib.h>
#include <stdbool.h>

typedef struct JobPicture {
    int number;
    const char *path; /* absolute and interned */
} JobPicture;

/* Its strings are interned, and its paths absolute. */
typedef struct Job {
    const char *folder;
    const char *home; /* the current folder when it was submitted */
    const char *user;
    const char *cluster; /* NULL for the local one */
    char **arguments;    /* for `render` or `compare` */
    char **sbatch_flags;

    GArray *pictures;   /* of JobPicture */
    int crops;          /* of each picture; 0 if they are drawn whole */
    char **variants;    /* the labels of a comparison, which has no pictures of its own */
    char **axes;        /* its values of --vary */
    const char *output; /* the report's folder, the pictures' pattern, or NULL for the scene's own names */
    const char *result; /* the movie or the report's page, or NULL */
    bool drops_frames;  /* once they are in the movie */
    double frame_rate;

    int chunk;   /* units in a task; 0 chooses */
    int at_once; /* the most tasks to run together; 0 for no limit */
    int retries;
} Job;

Job *job_new(void);
void job_free(Job *job);

bool job_write(const Job *job, GError **error);
Job *job_read(const char *folder, GError **error);

/* Whether the folder holds a record, of any version. */
bool job_is_in(const char *folder);

/* The interned path of something in the job's folder. */
const char *job_path(const Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes a file in the job's folder, which appears whole or not at all. */
bool job_put(const Job *job, const char *name, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

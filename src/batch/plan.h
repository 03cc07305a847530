/* Which steps of a reel to run. Only a look ahead can tell a picture from a pass that some later step reads. */
#pragma once

#include "batch/source.h"

typedef struct PlannedStep {
    int number;
    Location where;
    bool is_map, depth_only;
    bool is_pass; /* a map, or a world that is rendered for the sake of later steps */
    bool chosen;  /* the options ask for it by number, or for everything */
    bool exists;  /* a chosen picture that --skip-existing passes over */
    bool runs;

    const char **writes; /* absolute, with any new name for the output */
    GArray *needs;       /* the steps whose files it names */
    int readers;
    int replaced_at; /* the step by which all its files have been written over, or G_MAXINT */
    int files_left;
} PlannedStep;

typedef struct Plan {
    PlannedStep *steps;
    int count;
    const char *output; /* the pattern to give the scene, or NULL; interned */
} Plan;

/* Says nothing of mistakes, which are met again when the reel is run. */
Plan *plan_new(const Source *source, int reel, const BatchOptions *options);
void plan_free(Plan *plan);

/* Leaves only this picture to run, with the passes that it needs. */
void plan_choose_only(Plan *plan, int step);

/* False, after reporting why, if the chosen frames or the output's name do not fit the scene. */
bool plan_check(const Plan *plan, const Source *source, const BatchOptions *options, Diagnostics *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* A job's units of work, counted from 0: its frames, or their crops, or a comparison's variants. */
#pragma once

#include "farm/job.h"

/* The step after all the others, which joins the crops, or makes the movie or the report. */
enum { UNIT_ASSEMBLY = -1 };

typedef enum UnitPhase { UNIT_WAITING, UNIT_BEGUN, UNIT_DONE, UNIT_FAILED } UnitPhase;

typedef struct UnitState {
    UnitPhase phase;
    int slurm_job;       /* that began it, and may have been lost since */
    double seconds;      /* that it took; 0 if it was there already */
    const char *message; /* of a failure; interned */
} UnitState;

int unit_count(const Job *job);
bool job_is_comparison(const Job *job);
bool job_has_assembly(const Job *job);

/* "frame", "crop" or "variant". */
const char *unit_noun(const Job *job);

/* Not for a comparison. A crop counts from 1, and is 0 for a whole frame. */
const JobPicture *unit_picture(const Job *job, int unit);
int unit_crop(const Job *job, int unit);
const char *job_crop_folder(const Job *job);

/* A unit whose file has gone is waiting again. A file that is merely there, from some earlier render, is not done. */
UnitState unit_state(const Job *job, int unit);
bool unit_set_state(const Job *job, int unit, const UnitState *state, GError **error);

/* Makes it wait again. */
void unit_reset(const Job *job, int unit);

static inline bool unit_phase_is_final(UnitPhase phase)
{
    return phase == UNIT_DONE || phase == UNIT_FAILED;
}

/* How a job is going, in words. */
#pragma once

#include "farm/job.h"

typedef enum JobCondition { JOB_ACTIVE, JOB_FINISHED, JOB_FAILED, JOB_CANCELLED, JOB_STALLED } JobCondition;

/* `queue` is from slurm_queue. Free the text with g_free. */
char *job_status(const Job *job, const GArray *queue, JobCondition *condition);

/* Fills a job's folder with all that its tasks read: the scene's files, machine code for its shaders, and Ribtide. */
#pragma once

#include "batch/inventory.h"
#include "farm/job.h"

/*
 * Copies what these batches read into the job's snapshot, then builds each of their frames from the copies and compiles
 * the shaders for every instruction set. It lists the first batch's pictures in the job, unless that is a comparison,
 * and marks as done those that `skip_existing` keeps. A comparison has a batch for each variant, and needs one sound.
 */
BatchResult job_pack_scene(Job *job, const BatchOptions *batches, int count, Diagnostics *diagnostics);

/* Adds this program, so that an upgrade cannot change a shot half way, and the script that runs it from `final_folder`.
 */
bool job_pack_program(const Job *job, const char *final_folder, GError **error);

/* From now on, this process and those that it starts read the job's snapshot and shaders. Call it before any thread. */
void job_enter_snapshot(const Job *job);

/* Shows how a batch is going, to a person or to a farm manager. Any thread may call. */
#pragma once

#include "batch/batch.h"

typedef enum ProgressStyle {
    PROGRESS_NONE,
    PROGRESS_BAR,    /* on standard error, drawn over itself */
    PROGRESS_LINES,  /* on standard error, for logs */
    PROGRESS_ALFRED, /* "ALF_PROGRESS 42%" on standard output, for Tractor */
    PROGRESS_OPENJD, /* "openjd_progress: 42" on standard output, for Open Job Description */
} ProgressStyle;

typedef struct Progress Progress;

/* --progress. Without a name, the style is a bar on a terminal, and otherwise nothing. */
GOptionEntry progress_flag(char **name);
bool progress_choose_style(const char *name, ProgressStyle *style, GError **error);

Progress *progress_new(ProgressStyle style);
void progress_free(Progress *progress);

void progress_update(Progress *progress, const BatchProgress *update);
void progress_end_frame(Progress *progress, const FrameReport *report);

/* Takes the bar away, before other output. */
void progress_clear(Progress *progress);

/* Keeps messages and the bar apart. Its data is the Progress. */
DiagnosticSink progress_print_message;

/* The path as a person would type it from the current folder. */
const char *progress_short_path(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

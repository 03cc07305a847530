/* The flags that say what to render and how, for `render` and the commands that take its flags. */
#pragma once

#include "batch/batch.h"

typedef struct RenderFlags RenderFlags;

RenderFlags *render_flags_new(void);
void render_flags_free(RenderFlags *flags);

/* For command_parse. It leaves out --output, --progress and --stats, whose meaning is each command's own. */
GOptionGroup *render_flags_group(RenderFlags *flags);

bool render_flags_name_device(const RenderFlags *flags);

/* What the flags and the files after them say. It lasts as long as `flags`. With no file, it reads standard input. */
BatchOptions render_flags_options(const RenderFlags *flags);

/* Whether `output` could be the name of a picture, as opposed to a folder. */
bool output_names_file(const char *output);

int exit_status_of(BatchResult result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RenderFlags, render_flags_free)

/* What rendering one variant gave. It is kept beside the pictures, so that another process can assemble the report. */
#pragma once

#include "batch/batch.h"

typedef struct Result {
    char *command;  /* the `ribtide render` call that makes the same pictures */
    char *error;    /* NULL if all went well */
    GArray *frames; /* the numbers of those with a picture, in rising order */
    double frame_rate;

    /* For all frames, with their passes. */
    double seconds, shader_seconds; /* OpenGL does not time shaders, and gives NaN */
    int64_t micropolygons;
} Result;

Result *result_new(const char *command);
void result_free(Result *result);

/* Renders into the folder of variant `number`, and writes the result there. NULL if it was stopped or cannot write. */
Result *result_render(const char *folder, int number, const char *command, const BatchOptions *options,
                      Diagnostics *diagnostics);

/* NULL if that variant has not been rendered. */
Result *result_read(const char *folder, int number);

/* Removes the files of an earlier run, and no others. False if there were none. */
bool result_remove(const char *folder, int number);

/* The file that holds a frame as rendered, or NULL if there is none. */
char *result_picture(const char *folder, int number, int frame);

/* The copy that a browser can show. */
char *result_preview(const char *folder, int number, int frame);

/* For sorting and searching `frames`. */
int frame_number_compare(const void *a, const void *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

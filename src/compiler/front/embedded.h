/* The sources in src/shaders, which are built into the program. */
#pragma once

#define EMBEDDED_FOLDER "<ribtide>/"

typedef struct EmbeddedFile {
    const char *path; /* starts with EMBEDDED_FOLDER */
    const char *text;
} EmbeddedFile;

/* Sorted, and ending with a NULL path. */
extern const EmbeddedFile embedded_files[];

/* `name` is relative to src/shaders. NULL if there is none. */
const EmbeddedFile *embedded_file_find(const char *name);

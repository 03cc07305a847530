/*
 * Runs the program as a user would, in a folder that lasts as long as one test. What cannot be done fails the test.
 *
 *     g_autoptr(Scratch) scratch = scratch_new();
 *     scratch_write(scratch, "scene.rib", "Spere 1 -1 1 360\n");
 *     Run run = RIBTIDE(scratch, "render", "scene.rib");
 *     assert_failed_with(run, 1, "scene.rib:1:1: error");
 *
 * A test program that uses this sets its LDADD to $(with_support).
 */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct Scratch Scratch;

/* The folder holds its own shader cache. With RIBTIDE_KEEP_SCRATCH set, it is named and left for a look. */
Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);

/* All that these functions give lasts as long as the scratch. */
Arena *scratch_arena(Scratch *scratch);
const char *scratch_path(Scratch *scratch, const char *name);
const char *scratch_source_path(Scratch *scratch, const char *name_in_source_tree);

/* These make missing folders, and give the file's path. */
const char *scratch_write(Scratch *scratch, const char *name, const char *text);
const char *scratch_write_bytes(Scratch *scratch, const char *name, const void *bytes, size_t size);

const char *scratch_read(Scratch *scratch, const char *name);
bool scratch_has(Scratch *scratch, const char *name);

/* For later runs. NULL unsets it. */
void scratch_setenv(Scratch *scratch, const char *variable, const char *value);

typedef struct Run {
    int status; /* 128 plus the signal, if one ended it */
    const char *output, *errors;
} Run;

/* `arguments` follow the program's name and end with NULL. `input` is standard input, or NULL for none. */
Run scratch_run(Scratch *scratch, const char *input, const char *const *arguments);
#define RIBTIDE(scratch, ...) scratch_run(scratch, NULL, (const char *const[]){__VA_ARGS__, NULL})

void assert_succeeded(Run run);
void assert_failed_with(Run run, int status, const char *part_of_message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

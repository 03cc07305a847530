/* Renders a scene's variants into a folder, and assembles the report. The two steps may run in different processes. */
#pragma once

#include "compare/variants.h"

typedef struct Comparison {
    const Variants *variants;
    const char *folder;
    BatchOptions options;     /* what all variants share; `skip_existing` passes over whole variants */
    const char *const *words; /* the same, as the arguments of `ribtide render`; NULL-terminated */
} Comparison;

/*
 * Renders the variants from `first` to `last`, one at a time so that their times can be compared. One that fails does
 * not stop the rest. BATCH_STOPPED means a signal, or a reported fault that none could get past, such as a full disk.
 */
BatchResult comparison_render(const Comparison *comparison, int first, int last, Diagnostics *diagnostics);

/* The shell command that renders one variant. Free it with g_free. */
char *comparison_command(const Comparison *comparison, const Variant *variant);

/* The arguments that all variants share, quoted for the shell. */
char *comparison_arguments(const Comparison *comparison);

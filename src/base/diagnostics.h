/* Errors and warnings for the user, as "file:line:column: error: cause". Any thread may report. */
#pragma once

#include "base/intern.h"

#include <glib.h>

typedef struct Location {
    const char *file; /* interned; NULL for no place */
    int line, column; /* from 1; 0 for the file as a whole */
} Location;

#define NOWHERE ((Location){0})

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostics Diagnostics;

/* Receives each distinct message once, without a line end, and never from two threads at once. */
typedef void DiagnosticSink(Severity severity, const char *message, void *data);

/* A NULL sink prints to standard error. */
Diagnostics *diagnostics_new(DiagnosticSink *sink, void *data);

/* Counts errors, and shows nothing. */
Diagnostics *diagnostics_new_silent(void);

/* Reports through `parent` but keeps its own count, so that one frame can fail while others go on. */
Diagnostics *diagnostics_new_child(Diagnostics *parent);
void diagnostics_free(Diagnostics *diagnostics);

/* Repeats count, although they are shown once. */
int diagnostics_error_count(const Diagnostics *diagnostics);

void diagnostics_report(Diagnostics *diagnostics, Severity severity, Location where, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Passes on a message that another sink was given. */
void diagnostics_forward(Diagnostics *diagnostics, Severity severity, const char *message);

#define report_error(diagnostics, ...) diagnostics_report(diagnostics, SEVERITY_ERROR, __VA_ARGS__)
#define report_note(diagnostics, ...) diagnostics_report(diagnostics, SEVERITY_NOTE, __VA_ARGS__)

/* A warning is shown at the first place that earns it, and not again for the same words elsewhere. */
#define report_warning(diagnostics, ...) diagnostics_report(diagnostics, SEVERITY_WARNING, __VA_ARGS__)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnostics, diagnostics_free)

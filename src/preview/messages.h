/* Keeps a scene's errors and warnings for the window, and prints them too. */
#pragma once

#include "base/diagnostics.h"

typedef struct Messages Messages;

Messages *messages_new(void);
void messages_free(Messages *messages);

Diagnostics *messages_diagnostics(Messages *messages);

/* The first few of that severity, as valid UTF-8, with errors over the lines that they blame. NULL if there is none. */
char *messages_text(const Messages *messages, Severity severity);

/* Visits the files that errors blame. */
void messages_list_files(const Messages *messages, void (*visit)(const char *path, void *data), void *data);

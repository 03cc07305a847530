/* Tells when files have been saved, in the main loop. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Watch Watch;

/* One save, or several at once, give one call. */
Watch *watch_new(void (*changed)(void *data), void *data);
void watch_free(Watch *watch);

/* The path is absolute and interned. The file need not exist. */
void watch_add(Watch *watch, const char *path);

/* While something is missing, a new file beside any watched one counts too. */
void watch_expect_new_files(Watch *watch, bool expects);

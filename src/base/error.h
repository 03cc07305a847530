/* Failures that the caller reports, since only it knows the place in the scene. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets `error` and returns false. */
bool fail_because(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#include "base/path.h"

#include "base/intern.h"

#include <glib.h>
#include <stdlib.h>

/* Only the system knows where "link/.." is, and the current folder may well be named through a link. */
const char *path_absolute(const char *path)
{
    const char *last_step_up = g_strrstr(path, "../");
    g_autofree char *start = last_step_up ? g_strndup(path, last_step_up + 2 - path) : NULL;
    g_autofree char *real_start = start ? realpath(start, NULL) : NULL;
    g_autofree char *whole = real_start ? g_build_filename(real_start, last_step_up + 2, NULL) : g_strdup(path);
    g_autofree char *absolute = g_canonicalize_filename(whole, NULL);
    return intern(absolute);
}

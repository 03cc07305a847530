#pragma once

#include <glib.h>

/* `began` is from g_get_monotonic_time. */
static inline double seconds_since(gint64 began)
{
    return (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
}

/* The page's files and the sheet's font, which resources.xml builds into the program. Nothing is read until asked. */
#pragma once

#include <gio/gio.h>

GResource *compare_get_resource(void);

/* Ends with a zero byte, and lasts as long as the program. */
static inline const char *resource_contents(const char *name)
{
    g_autofree char *path = g_strconcat("/compare/", name, NULL);
    g_autoptr(GBytes) bytes = g_resource_lookup_data(compare_get_resource(), path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    return g_bytes_get_data(bytes, NULL);
}

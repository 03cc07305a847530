#include "base/error.h"

#include <gio/gio.h>

bool fail_because(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_IO_ERROR, G_IO_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

/* Stands in for the renderer in a build without OpenGL. */
#include "gl/gl.h"

#include <gio/gio.h>

GlRenderer *gl_renderer_new(GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                "Ribtide was built without OpenGL; run './bootstrap build', or install the EGL and OpenGL headers "
                "and configure it again");
    return NULL;
}

void gl_renderer_free(G_GNUC_UNUSED GlRenderer *renderer)
{
}

const char *gl_renderer_name(G_GNUC_UNUSED const GlRenderer *renderer)
{
    g_assert_not_reached();
}

bool gl_renderer_is_software(G_GNUC_UNUSED const GlRenderer *renderer)
{
    g_assert_not_reached();
}

GlOutcome gl_render(G_GNUC_UNUSED GlRenderer *renderer, G_GNUC_UNUSED const Frame *frame,
                    G_GNUC_UNUSED const ReyesOptions *options, G_GNUC_UNUSED GlQuality quality,
                    G_GNUC_UNUSED Diagnostics *diagnostics)
{
    g_assert_not_reached();
}

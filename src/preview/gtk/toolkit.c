#include "preview/gtk/toolkit.h"

#include "preview/gtk/view.h"
#include "preview/gtk/windows.h"

#include <glib-unix.h>

#define RESOURCES "/org/ribtide/preview/"

enum { FURNITURE_WIDTH = 380, FURNITURE_HEIGHT = 160 };

bool windows_start(bool has_gpu)
{
    /* Through a software driver, GTK's own drawing would take the cores that the picture needs. */
    if (!has_gpu)
        g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_setenv("GTK_THEME", "Default:dark", FALSE);
    if (!g_getenv("DBUS_SESSION_BUS_ADDRESS")) { /* GTK would warn that it cannot reach these services. */
        g_setenv("GTK_A11Y", "none", FALSE);
        g_setenv("GSETTINGS_BACKEND", "memory", FALSE);
    }
    g_set_prgname("ribtide");
    gtk_disable_setlocale();
    if (!gtk_init_check())
        return false;

    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, RESOURCES "style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    g_type_ensure(ribtide_view_get_type());
    return true;
}

GtkBuilder *toolkit_build(const char *name)
{
    g_autofree char *path = g_strconcat(RESOURCES, name, NULL);
    return gtk_builder_new_from_resource(path);
}

void toolkit_fit_screen(int *width, int *height)
{
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    if (!monitor)
        return;
    GdkRectangle screen;
    gdk_monitor_get_geometry(monitor, &screen);
    double scale =
        MIN((double)(screen.width - FURNITURE_WIDTH) / *width, (double)(screen.height - FURNITURE_HEIGHT) / *height);
    if (scale < 1) {
        *width = MAX(1, (int)(*width * scale));
        *height = MAX(1, (int)(*height * scale));
    }
}

static gboolean quit(void *loop)
{
    g_main_loop_quit(loop);
    return TRUE;
}

void toolkit_run(GtkWindow *window)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(quit), loop);
    const guint handlers[] = {g_unix_signal_add(SIGINT, quit, loop), g_unix_signal_add(SIGTERM, quit, loop),
                              g_unix_signal_add(SIGHUP, quit, loop)};
    gtk_window_present(window);
    g_main_loop_run(loop);

    for (size_t i = 0; i < G_N_ELEMENTS(handlers); i++)
        g_source_remove(handlers[i]);
    gtk_widget_hide(GTK_WIDGET(window));
    gdk_display_flush(gdk_display_get_default());
}

void label_printf(GtkWidget *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    if (!g_str_equal(text, gtk_label_get_text(GTK_LABEL(label))))
        gtk_label_set_text(GTK_LABEL(label), text);
}

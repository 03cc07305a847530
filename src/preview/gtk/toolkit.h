/* What both windows need from GTK. */
#pragma once

#include <gtk/gtk.h>

/* `name` is a .ui file in this folder. */
GtkBuilder *toolkit_build(const char *name);

#define WIDGET(builder, id) GTK_WIDGET(gtk_builder_get_object(builder, id))

/* A view of this size, or the largest of its shape that leaves the window room on the screen. */
void toolkit_fit_screen(int *width, int *height);

/* Returns when the window is asked to close. Its widgets are still there. */
void toolkit_run(GtkWindow *window);

/* Leaves the label alone, and so the window's layout, if it says that already. */
void label_printf(GtkWidget *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

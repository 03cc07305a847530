/* A colour button whose editor acts while the user drags, where GTK's own waits for a dialog to be closed. */
#pragma once

#include <gtk/gtk.h>

typedef void ColorChosen(const GdkRGBA *color, void *data);

GtkWidget *color_button_new(ColorChosen *chosen, void *data);
void color_button_show(GtkWidget *button, const GdkRGBA *color);

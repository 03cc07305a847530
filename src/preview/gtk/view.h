/* A widget that shows screen pixels as large as they fit. It emits "resized", with no arguments. */
#pragma once

#include <gtk/gtk.h>

G_DECLARE_FINAL_TYPE(RibtideView, ribtide_view, RIBTIDE, VIEW, GtkWidget)

/* The size that it asks for. */
void view_prefer(RibtideView *view, int width, int height);

void view_show(RibtideView *view, GBytes *pixels, int width, int height, float pixel_aspect);

/* Where the picture lies, in the widget's own units. */
graphene_rect_t view_picture_bounds(RibtideView *view);

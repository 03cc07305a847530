/* The mouse in the view. */
#include "preview/gtk/preview.h"

static const float zoom_per_notch = 1.12F, zoom_per_drag = 8;

static void move_camera(Preview *preview)
{
    preview->wish.shot.has_camera = true;
    preview->wish.shot.world_to_camera = preview->orbit.world_to_camera;
    preview_ask(preview);
}

static void drag_began(Preview *preview)
{
    preview->dragged = GRAPHENE_POINT_INIT(0, 0);
    gtk_widget_grab_focus(GTK_WIDGET(preview->view));
}

static void dragged(GtkGestureSingle *gesture, double x, double y, Preview *preview)
{
    graphene_size_t size = view_picture_bounds(preview->view).size;
    float right = ((float)x - preview->dragged.x) / size.width, down = ((float)y - preview->dragged.y) / size.height;
    preview->dragged = GRAPHENE_POINT_INIT((float)x, (float)y);
    if (!preview->shown || (right == 0 && down == 0))
        return;

    guint button = gtk_gesture_single_get_current_button(gesture);
    GdkModifierType keys = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    if (button == GDK_BUTTON_SECONDARY || keys & GDK_CONTROL_MASK)
        orbit_zoom(&preview->orbit, powf(zoom_per_drag, right - down));
    else if (button == GDK_BUTTON_MIDDLE || keys & GDK_SHIFT_MASK)
        orbit_pan(&preview->orbit, right, down);
    else
        orbit_turn(&preview->orbit, right, down);
    move_camera(preview);
}

static gboolean scrolled(GtkEventControllerScroll *wheel, double x G_GNUC_UNUSED, double y, Preview *preview)
{
    enum { TOUCHPAD_PIXELS_PER_NOTCH = 25 };
    if (!preview->shown)
        return FALSE;
    if (gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_SURFACE)
        y /= TOUCHPAD_PIXELS_PER_NOTCH;
    orbit_zoom(&preview->orbit, powf(zoom_per_notch, (float)-y));
    move_camera(preview);
    return TRUE;
}

void navigation_connect(Preview *preview)
{
    GObject *drag = gtk_builder_get_object(preview->builder, "drag");
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(drag_began), preview);
    g_signal_connect(drag, "drag-update", G_CALLBACK(dragged), preview);
    g_signal_connect(gtk_builder_get_object(preview->builder, "wheel"), "scroll", G_CALLBACK(scrolled), preview);
}

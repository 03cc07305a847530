/* GtkPicture would lay the window out again for each frame, and would blur one that lies between pixels. */
#include "preview/gtk/view.h"

#include "preview/screen.h"

enum { SMALLEST_SIDE = 64 };

struct _RibtideView { // NOLINT(bugprone-reserved-identifier): GObject asks for this name.
    GtkWidget parent;
    int preferred[2]; /* by GtkOrientation */
    GdkTexture *texture;
    float aspect;
};

G_DEFINE_FINAL_TYPE(RibtideView, ribtide_view, GTK_TYPE_WIDGET)

void view_prefer(RibtideView *view, int width, int height)
{
    view->preferred[GTK_ORIENTATION_HORIZONTAL] = width;
    view->preferred[GTK_ORIENTATION_VERTICAL] = height;
    gtk_widget_queue_resize(GTK_WIDGET(view));
}

void view_show(RibtideView *view, GBytes *pixels, int width, int height, float pixel_aspect)
{
    g_clear_object(&view->texture);
    view->texture = gdk_memory_texture_new(width, height, GDK_MEMORY_B8G8R8A8_PREMULTIPLIED, pixels,
                                           (size_t)width * SCREEN_PIXEL_SIZE);
    view->aspect = (float)width * pixel_aspect / (float)height;
    gtk_widget_queue_draw(GTK_WIDGET(view));
}

graphene_rect_t view_picture_bounds(RibtideView *view)
{
    float room[] = {(float)gtk_widget_get_width(GTK_WIDGET(view)), (float)gtk_widget_get_height(GTK_WIDGET(view))};
    float width = fminf(room[0], roundf(room[1] * view->aspect)),
          height = fminf(room[1], roundf(room[0] / view->aspect));
    return GRAPHENE_RECT_INIT(floorf((room[0] - width) / 2), floorf((room[1] - height) / 2), width, height);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *into)
{
    RibtideView *view = RIBTIDE_VIEW(widget);
    graphene_rect_t bounds = view_picture_bounds(view);
    if (view->texture)
        gtk_snapshot_append_texture(into, view->texture, &bounds);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int other_side G_GNUC_UNUSED, int *least,
                    int *preferred, int *least_baseline G_GNUC_UNUSED, int *preferred_baseline G_GNUC_UNUSED)
{
    *least = SMALLEST_SIDE;
    *preferred = MAX(RIBTIDE_VIEW(widget)->preferred[orientation], SMALLEST_SIDE);
}

static void allocate(GtkWidget *widget, int width G_GNUC_UNUSED, int height G_GNUC_UNUSED, int baseline G_GNUC_UNUSED)
{
    g_signal_emit_by_name(widget, "resized");
}

static void finalize(GObject *object)
{
    g_clear_object(&RIBTIDE_VIEW(object)->texture);
    G_OBJECT_CLASS(ribtide_view_parent_class)->finalize(object);
}

static void ribtide_view_class_init(RibtideViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GTK_WIDGET_CLASS(klass)->snapshot = snapshot;
    GTK_WIDGET_CLASS(klass)->measure = measure;
    GTK_WIDGET_CLASS(klass)->size_allocate = allocate;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "view");
    g_signal_new("resized", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ribtide_view_init(RibtideView *view)
{
    view->aspect = 1;
}

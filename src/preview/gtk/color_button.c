#include "preview/gtk/color_button.h"

enum { SWATCH_WIDTH = 34 };

typedef struct ColorButton {
    GdkRGBA color;
    ColorChosen *chosen;
    void *data;
} ColorButton;

static void draw_swatch(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *canvas, int width G_GNUC_UNUSED,
                        int height G_GNUC_UNUSED, void *button)
{
    gdk_cairo_set_source_rgba(canvas, &((ColorButton *)button)->color);
    cairo_paint(canvas);
}

static void edited(GtkColorChooser *editor, GParamSpec *property G_GNUC_UNUSED, ColorButton *button)
{
    GdkRGBA color;
    gtk_color_chooser_get_rgba(editor, &color);
    button->chosen(&color, button->data);
}

/* An editor is large, so it is made only when it is wanted. */
static void make_editor(GtkMenuButton *widget, void *data)
{
    ColorButton *button = data;
    GtkWidget *editor = g_object_new(GTK_TYPE_COLOR_CHOOSER_WIDGET, "use-alpha", FALSE, "show-editor", TRUE, "rgba",
                                     &button->color, NULL);
    g_signal_connect(editor, "notify::rgba", G_CALLBACK(edited), button);
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", editor, "has-arrow", FALSE, NULL);
    gtk_menu_button_set_popover(widget, popover);
}

GtkWidget *color_button_new(ColorChosen *chosen, void *data)
{
    ColorButton *button = g_memdup2(&(ColorButton){.chosen = chosen, .data = data}, sizeof *button);
    GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_WIDTH, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, button, NULL);
    GtkWidget *widget = g_object_new(GTK_TYPE_MENU_BUTTON, "child", swatch, NULL);
    gtk_widget_set_focusable(gtk_widget_get_first_child(widget), FALSE); /* The space bar is for playing. */
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(widget), make_editor, button, NULL);
    g_object_set_data_full(G_OBJECT(widget), "color-button", button, g_free);
    return widget;
}

void color_button_show(GtkWidget *button, const GdkRGBA *color)
{
    ((ColorButton *)g_object_get_data(G_OBJECT(button), "color-button"))->color = *color;
    gtk_widget_queue_draw(gtk_menu_button_get_child(GTK_MENU_BUTTON(button)));
}

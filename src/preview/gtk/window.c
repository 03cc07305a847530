/* The preview window: wishes go to the engine, and what comes back is shown. */
#include "base/path.h"
#include "preview/gtk/preview.h"
#include "preview/gtk/windows.h"

enum { VIEW_WIDTH = 960, VIEW_HEIGHT = 540 };
enum { TOAST_MILLISECONDS = 2500, WARNING_MILLISECONDS = 8000, BUSY_MILLISECONDS = 400 };

static const double longest_break = 0.2; /* seconds, beyond the time from one frame to the next */

typedef struct Delivery {
    Preview *preview;
    Showing *showing;
} Delivery;

static void show_status(Preview *preview, const char *activity)
{
    const Showing *shown = preview->shown;
    Quality quality = shown->quality;
    g_autofree char *detail = quality.samples ? g_strdup_printf("draft: %d×%d samples, shading rate ×%g",
                                                                quality.samples, quality.samples, quality.coarseness)
                                              : g_strdup("final quality");
    g_autofree char *speed = preview->pictures_per_second >= 1 && !preview->is_settled
                                 ? g_strdup_printf("%.0f fps", preview->pictures_per_second)
                                 : g_strdup_printf("%.0f ms", 1000 * shown->seconds);
    label_printf(WIDGET(preview->builder, "status"), "%s  ·  %s  ·  %d×%d  ·  %s%s", shown->by_gl ? "OpenGL" : "CPU",
                 speed, shown->width, shown->height, detail, activity);
}

static gboolean show_busy(void *data)
{
    Preview *preview = data;
    preview->busy_timer = 0;
    if (preview->shown && !preview->is_settled && !preview->wish.is_playing)
        show_status(preview, "  ·  drawing…");
    return G_SOURCE_REMOVE;
}

static void expect_picture(Preview *preview)
{
    g_clear_handle_id(&preview->busy_timer, g_source_remove);
    preview->busy_timer = g_timeout_add(BUSY_MILLISECONDS, show_busy, preview);
}

void preview_ask(Preview *preview)
{
    preview->wish.serial++;
    preview->wish.shot.edits = panel_edits(preview->panel);
    preview->is_settled = false;
    expect_picture(preview);
    if (preview->wish.shot.width > 0)
        engine_wish(preview->engine, &preview->wish);
}

static gboolean fade(void *data)
{
    Notice *notice = data;
    notice->timer = 0;
    gtk_widget_hide(notice->label);
    return G_SOURCE_REMOVE;
}

static void give_notice(Notice *notice, const char *text, guint milliseconds)
{
    label_printf(notice->label, "%s", text);
    gtk_widget_set_visible(notice->label, *text != 0);
    g_clear_handle_id(&notice->timer, g_source_remove);
    notice->timer = g_timeout_add(milliseconds, fade, notice);
}

void preview_toast(Preview *preview, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    give_notice(&preview->toast, text, TOAST_MILLISECONDS);
}

/* The rate is known after a second of drawing without a break. */
static void count_picture(Preview *preview, const Showing *showing)
{
    gint64 now = g_get_monotonic_time();
    double idle_seconds = (double)(now - preview->last_picture) / G_USEC_PER_SEC - showing->seconds;
    double seconds = (double)(now - preview->counting_since) / G_USEC_PER_SEC;
    bool restarts = idle_seconds > longest_break + 1 / showing->frame_rate;
    preview->last_picture = now;
    preview->pictures_counted++;
    if (!restarts && seconds < 1)
        return;
    preview->pictures_per_second = restarts ? 0 : preview->pictures_counted / seconds;
    preview->counting_since = now;
    preview->pictures_counted = 0;
}

/* Many exported scenes earn a warning that will never be mended, and it must not cover their picture for good. */
static void show_messages(Preview *preview, const Showing *showing)
{
    const char *warnings = showing->warnings ? showing->warnings : "";
    if (!g_str_equal(warnings, gtk_label_get_text(GTK_LABEL(preview->warnings.label))))
        give_notice(&preview->warnings, warnings, WARNING_MILLISECONDS);
    gtk_widget_set_visible(WIDGET(preview->builder, "errors"), showing->errors != NULL);
    if (showing->errors)
        label_printf(WIDGET(preview->builder, "errors"), "%s", showing->errors);
}

static void show_picture(Preview *preview, Showing *showing)
{
    g_autoptr(Showing) last = preview->shown;
    preview->shown = showing;
    preview->is_settled =
        showing->serial == preview->wish.serial && !showing->quality.samples && !preview->wish.is_playing;
    if (!preview->wish.shot.has_camera)
        preview->orbit = showing->orbit;
    view_show(preview->view, showing->pixels, showing->width, showing->height, 1);
    count_picture(preview, showing);
    label_printf(WIDGET(preview->builder, "frame"), "%d", showing->number);
    bool after_saving = last && last->revision != showing->revision && last->index == showing->index;
    panel_show(preview->panel, showing->controls, showing->gamma, after_saving);
    actions_follow_showing(preview);
}

static gboolean receive(void *data)
{
    g_autofree Delivery *delivery = data;
    Preview *preview = delivery->preview;
    Showing *showing = delivery->showing;
    for (guint i = 0; i < showing->new_files->len; i++)
        watch_add(preview->watch, showing->new_files->pdata[i]);
    watch_expect_new_files(preview->watch, !showing->pixels);
    show_messages(preview, showing);
    if (showing->pixels) {
        show_picture(preview, showing);
    } else {
        preview->is_settled = preview->shown; /* The last good picture can still be saved. */
        showing_free(showing);
    }
    if (preview->shown)
        show_status(preview, "");
    else
        label_printf(WIDGET(preview->builder, "status"), "The picture will appear when the mistake is mended");
    expect_picture(preview);
    return G_SOURCE_REMOVE;
}

static void deliver(Showing *showing, void *preview)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, receive, g_memdup2(&(Delivery){preview, showing}, sizeof(Delivery)), NULL);
}

static void view_resized(Preview *preview)
{
    GtkWidget *view = GTK_WIDGET(preview->view);
    int scale = gtk_widget_get_scale_factor(view);
    int width = gtk_widget_get_width(view) * scale, height = gtk_widget_get_height(view) * scale;
    if (width == preview->wish.shot.width && height == preview->wish.shot.height)
        return;
    preview->wish.shot.width = width;
    preview->wish.shot.height = height;
    preview_ask(preview);
}

static void files_changed(void *data)
{
    Preview *preview = data;
    preview->wish.revision++;
    preview_ask(preview);
}

static void values_edited(void *preview)
{
    actions_follow_edits(preview);
    preview_ask(preview);
}

static void choose_size(Preview *preview)
{
    const Overrides *overrides = &preview->options->overrides;
    int width = overrides->width ? overrides->width : VIEW_WIDTH,
        height = overrides->width ? overrides->height : VIEW_HEIGHT;
    toolkit_fit_screen(&width, &height);
    view_prefer(preview->view, width, height);
    g_signal_connect_swapped(preview->view, "resized", G_CALLBACK(view_resized), preview);
}

void windows_run_preview(const BatchOptions *options, const char *about_gl)
{
    g_autoptr(GtkBuilder) builder = toolkit_build("window.ui");
    Preview preview = {.options = options,
                       .wish.uses_gl = options->uses_gl,
                       .builder = builder,
                       .toast.label = WIDGET(builder, "toast"),
                       .warnings.label = WIDGET(builder, "warnings"),
                       .view = RIBTIDE_VIEW(WIDGET(builder, "view")),
                       .timeline = GTK_ADJUSTMENT(gtk_builder_get_object(builder, "timeline"))};
    preview.panel = panel_new(GTK_BOX(WIDGET(builder, "panel")), values_edited, &preview);
    preview.watch = watch_new(files_changed, &preview);
    for (const char *const *file = options->files; *file; file++)
        watch_add(preview.watch, path_absolute(*file));
    preview.engine = engine_new(options, deliver, &preview);
    choose_size(&preview);
    actions_connect(&preview);
    navigation_connect(&preview);

    GtkWindow *window = GTK_WINDOW(WIDGET(builder, "window"));
    g_autofree char *title = g_filename_display_basename(options->files[0]);
    gtk_window_set_title(window, title);
    gtk_widget_set_tooltip_text(WIDGET(builder, "devices"), about_gl);
    toolkit_run(window);

    engine_free(preview.engine);
    watch_free(preview.watch);
    panel_free(preview.panel);
    g_clear_pointer(&preview.shown, showing_free);
    g_object_unref(preview.actions);
}

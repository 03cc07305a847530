/* What the buttons and keys do, and the clock that plays the scene. */
#include "base/path.h"
#include "preview/gtk/preview.h"
#include "preview/screen.h"

#include <string.h>

static GSimpleAction *action_named(Preview *preview, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(preview->actions), name));
}

static void change_state(Preview *preview, const char *name, GVariant *state)
{
    g_action_change_state(G_ACTION(action_named(preview, name)), state);
}

static bool is_on(Preview *preview, const char *name)
{
    g_autoptr(GVariant) state = g_action_get_state(G_ACTION(action_named(preview, name)));
    return g_variant_get_boolean(state);
}

static int picture_count(const Preview *preview)
{
    return preview->shown ? preview->shown->picture_count : 1;
}

/* Time */

static void timeline_moved(Preview *preview)
{
    int index = (int)lround(gtk_adjustment_get_value(preview->timeline));
    if (index == preview->wish.shot.index)
        return;
    if (index != (int)preview->playhead)
        preview->playhead = index;
    preview->wish.shot.index = index;
    preview_ask(preview);
}

/* The scene keeps to its own speed, so frames that cannot be drawn in time are left out. */
static gboolean tick(GtkWidget *widget G_GNUC_UNUSED, GdkFrameClock *clock, void *data)
{
    Preview *preview = data;
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    if (preview->last_tick)
        preview->playhead += (double)(now - preview->last_tick) / G_USEC_PER_SEC * preview->shown->frame_rate;
    preview->last_tick = now;

    bool ends = preview->playhead >= picture_count(preview) && !is_on(preview, "loop");
    preview->playhead = ends ? picture_count(preview) - 1 : fmod(preview->playhead, picture_count(preview));
    gtk_adjustment_set_value(preview->timeline, floor(preview->playhead));
    if (ends)
        change_state(preview, "play", g_variant_new_boolean(FALSE));
    return G_SOURCE_CONTINUE;
}

static void set_playing(GSimpleAction *action, GVariant *state, void *data)
{
    Preview *preview = data;
    bool plays = g_variant_get_boolean(state);
    if (plays == preview->wish.is_playing)
        return;
    g_simple_action_set_state(action, state);
    gtk_button_set_icon_name(GTK_BUTTON(WIDGET(preview->builder, "play")),
                             plays ? "media-playback-pause-symbolic" : "media-playback-start-symbolic");
    preview->wish.is_playing = plays;
    preview->last_tick = 0;
    if (plays) {
        preview->playhead = (preview->wish.shot.index + 1) % picture_count(preview);
        preview->ticker = gtk_widget_add_tick_callback(GTK_WIDGET(preview->view), tick, preview, NULL);
    } else {
        gtk_widget_remove_tick_callback(GTK_WIDGET(preview->view), preview->ticker);
        preview_ask(preview);
    }
}

static void pause_playing(Preview *preview)
{
    change_state(preview, "play", g_variant_new_boolean(FALSE));
}

static void step(GSimpleAction *action G_GNUC_UNUSED, GVariant *frames, void *data)
{
    Preview *preview = data;
    pause_playing(preview);
    gtk_adjustment_set_value(preview->timeline, preview->wish.shot.index + g_variant_get_int32(frames));
}

/* Drawing */

/* Only OpenGL draws the wireframe, whichever device is chosen for the picture. */
static void set_drawing(GSimpleAction *action, GVariant *state, void *data)
{
    Preview *preview = data;
    g_simple_action_set_state(action, state);
    g_autoptr(GVariant) device = g_action_get_state(G_ACTION(action_named(preview, "device")));
    preview->wish.wireframe = is_on(preview, "wireframe");
    preview->wish.uses_gl = preview->wish.wireframe || g_str_equal(g_variant_get_string(device, NULL), "gl");
    preview_ask(preview);
}

static void set_device(GSimpleAction *action, GVariant *state, void *preview)
{
    g_simple_action_set_state(action_named(preview, "wireframe"), g_variant_new_boolean(FALSE));
    set_drawing(action, state, preview);
}

static void reset_camera(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, void *data)
{
    Preview *preview = data;
    preview->wish.shot.has_camera = false;
    preview_ask(preview);
}

static void revert(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, void *preview)
{
    panel_revert(((Preview *)preview)->panel);
}

/* Taking things away */

static void copy(Preview *preview, const char *what, char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(preview->view)), valid);
    preview_toast(preview, "Copied %s", what);
    g_free(text);
}

static void copy_camera(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, void *preview)
{
    copy(preview, "the camera; paste it just before WorldBegin", orbit_as_rib(&((Preview *)preview)->orbit));
}

static void copy_rib(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, void *preview)
{
    const Panel *panel = ((Preview *)preview)->panel;
    copy(preview, "the changed shaders as RIB", edits_as_rib(panel_edits(panel), panel_controls(panel)));
}

static void copy_flags(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, void *preview)
{
    copy(preview, "the changes as --set flags", edits_as_flags(panel_edits(((Preview *)preview)->panel)));
}

static void save_if_settled(Preview *preview)
{
    if (!preview->wants_saving || !preview->is_settled)
        return;
    preview->wants_saving = false;
    const Showing *shown = preview->shown;
    g_autoptr(GString) stem = g_string_new(path_scene_stem(preview->options->files[0]));
    if (shown->picture_count > 1)
        g_string_append_printf(stem, ".%04d", shown->number);
    g_autoptr(GError) error = NULL;
    g_autofree char *name =
        screen_save(g_bytes_get_data(shown->pixels, NULL), shown->width, shown->height, stem->str, &error);
    preview_toast(preview, "%s %s", name ? "Saved" : "Not saved:", name ? name : error->message);
}

static void save(GSimpleAction *action G_GNUC_UNUSED, GVariant *none G_GNUC_UNUSED, void *data)
{
    Preview *preview = data;
    pause_playing(preview);
    preview->wants_saving = true;
    preview_toast(preview, "Saving when the picture is finished…");
    save_if_settled(preview);
}

static void enable(Preview *preview, const char *const *names, bool enabled)
{
    for (; *names; names++)
        g_simple_action_set_enabled(action_named(preview, *names), enabled);
}

void actions_follow_edits(Preview *preview)
{
    enable(preview, (const char *[]){"copy-rib", "copy-flags", "revert", NULL}, panel_edits(preview->panel)->len > 0);
}

void actions_follow_showing(Preview *preview)
{
    enable(preview, (const char *[]){"save", "copy-camera", NULL}, preview->shown);
    enable(preview, (const char *[]){"play", "step", "loop", NULL}, picture_count(preview) > 1);
    if (picture_count(preview) == 1)
        pause_playing(preview);
    gtk_widget_set_sensitive(WIDGET(preview->builder, "scrubber"), picture_count(preview) > 1);
    gtk_adjustment_set_upper(preview->timeline, picture_count(preview) - 1);
    if (preview->wish.shot.index >= picture_count(preview))
        gtk_adjustment_set_value(preview->timeline, picture_count(preview) - 1);
    save_if_settled(preview);
}

void actions_connect(Preview *preview)
{
    const GActionEntry entries[] = {
        {.name = "play", .state = "false", .change_state = set_playing},
        {.name = "loop", .state = "true"},
        {.name = "step", .activate = step, .parameter_type = "i"},
        {.name = "device",
         .parameter_type = "s",
         .state = preview->wish.uses_gl ? "'gl'" : "'cpu'",
         .change_state = set_device},
        {.name = "wireframe", .state = "false", .change_state = set_drawing},
        {.name = "reset-camera", .activate = reset_camera},
        {.name = "copy-camera", .activate = copy_camera},
        {.name = "copy-rib", .activate = copy_rib},
        {.name = "copy-flags", .activate = copy_flags},
        {.name = "revert", .activate = revert},
        {.name = "save", .activate = save},
    };
    preview->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(preview->actions), entries, G_N_ELEMENTS(entries), preview);
    gtk_widget_insert_action_group(WIDGET(preview->builder, "window"), "preview", G_ACTION_GROUP(preview->actions));
    g_signal_connect_swapped(preview->timeline, "value-changed", G_CALLBACK(timeline_moved), preview);
    enable(preview, (const char *[]){"device", "wireframe", NULL}, preview->options->gl);
    actions_follow_edits(preview);
    actions_follow_showing(preview);
}

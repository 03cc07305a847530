/* Editors often save by renaming a new file over the old, so it is the folders that are watched. */
#include "preview/watch.h"

#include "base/path.h"

#include <gio/gio.h>
#include <stdlib.h>

enum { SETTLING_MILLISECONDS = 40 };

struct Watch {
    void (*changed)(void *data);
    void *data;
    GHashTable *files, *monitors; /* by path, and by folder */
    bool expects_new_files;
    guint timer;
};

Watch *watch_new(void (*changed)(void *data), void *data)
{
    Watch watch = {.changed = changed,
                   .data = data,
                   .files = g_hash_table_new(g_str_hash, g_str_equal),
                   .monitors = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref)};
    return g_memdup2(&watch, sizeof watch);
}

void watch_free(Watch *watch)
{
    g_clear_handle_id(&watch->timer, g_source_remove);
    g_hash_table_unref(watch->monitors);
    g_hash_table_unref(watch->files);
    g_free(watch);
}

static gboolean announce(void *data)
{
    Watch *watch = data;
    watch->timer = 0;
    watch->changed(watch->data);
    return G_SOURCE_REMOVE;
}

/* Every write, creation and rename ends with the hint, so a file is not read while it is half written. */
static void notice(Watch *watch, GFile *file, GFile *other G_GNUC_UNUSED, GFileMonitorEvent event)
{
    g_autofree char *name = g_file_get_basename(file);
    bool is_watched = g_hash_table_contains(watch->files, g_file_peek_path(file));
    bool may_be_wanted = watch->expects_new_files && name[0] != '.' && event == G_FILE_MONITOR_EVENT_CREATED;
    if (may_be_wanted)
        watch_add(watch, path_absolute(g_file_peek_path(file)));
    if (!is_watched || (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT && event != G_FILE_MONITOR_EVENT_DELETED))
        return;
    g_clear_handle_id(&watch->timer, g_source_remove);
    watch->timer = g_timeout_add(SETTLING_MILLISECONDS, announce, watch);
}

static void watch_folder(Watch *watch, const char *path)
{
    if (g_hash_table_contains(watch->monitors, path))
        return;
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
    if (!monitor)
        return;
    g_signal_connect_swapped(monitor, "changed", G_CALLBACK(notice), watch);
    g_hash_table_insert(watch->monitors, (char *)path, monitor);
}

void watch_add(Watch *watch, const char *path)
{
    if (!g_hash_table_add(watch->files, (char *)path))
        return;
    watch_folder(watch, path_folder(path));
    g_autofree char *target = realpath(path, NULL);
    if (target && g_hash_table_add(watch->files, (char *)path_absolute(target)))
        watch_folder(watch, path_folder(target));
}

void watch_expect_new_files(Watch *watch, bool expects)
{
    watch->expects_new_files = expects;
}

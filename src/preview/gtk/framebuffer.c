/* The window of a "framebuffer" display. A thread takes the tiles as they come, so that the render never waits. */
#include "preview/feed.h"
#include "preview/gtk/toolkit.h"
#include "preview/gtk/view.h"
#include "preview/gtk/windows.h"
#include "preview/screen.h"

#include <stdio.h>

enum { REFRESH_MILLISECONDS = 60, LONGEST_SIDE = 4096 };

typedef struct Framebuffer {
    GMutex lock;
    FeedTile last;
    int stride; /* a huge picture is kept at one pixel in so many */
    int width, height;
    uint8_t *pixels;
    int64_t pixels_done;
    bool has_news, has_ended;

    GtkWindow *window;
    RibtideView *view;
} Framebuffer;

static void start_picture(Framebuffer *self, const FeedTile *tile)
{
    self->stride = 1 + (MAX(tile->width, tile->height) - 1) / LONGEST_SIDE;
    int width = 1 + (tile->width - 1) / self->stride, height = 1 + (tile->height - 1) / self->stride;
    /* A picture of the same size is painted over the last, without a flash. */
    if (!self->pixels || width != self->width || height != self->height) {
        g_free(self->pixels);
        self->pixels = g_malloc0((size_t)width * height * SCREEN_PIXEL_SIZE);
    }
    self->width = width;
    self->height = height;
    self->pixels_done = 0;
}

static bool read_tile(Framebuffer *self)
{
    FeedTile tile;
    if (fread(&tile, sizeof tile, 1, stdin) != 1)
        return false;
    size_t count = (size_t)(tile.rect.x_end - tile.rect.x_min) * (tile.rect.y_end - tile.rect.y_min);
    g_autofree uint32_t *pixels = g_new(uint32_t, count);
    if (fread(pixels, sizeof *pixels, count, stdin) != count)
        return false;

    g_mutex_lock(&self->lock);
    if (tile.starts_picture || !self->pixels)
        start_picture(self, &tile);
    const uint32_t *from = pixels;
    for (int y = tile.rect.y_min; y < tile.rect.y_end; y++)
        for (int x = tile.rect.x_min; x < tile.rect.x_end; x++)
            ((uint32_t *)self->pixels)[y / self->stride * self->width + x / self->stride] = *from++;
    self->pixels_done += (int64_t)count;
    self->last = tile;
    self->has_news = true;
    g_mutex_unlock(&self->lock);
    return true;
}

static void *read_tiles(void *data)
{
    Framebuffer *self = data;
    while (read_tile(self))
        ;
    g_mutex_lock(&self->lock);
    self->has_news = self->has_ended = true;
    g_mutex_unlock(&self->lock);
    return NULL;
}

static gboolean refresh(void *data)
{
    Framebuffer *self = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    if (!self->has_news)
        return G_SOURCE_CONTINUE;
    self->has_news = false;
    g_autoptr(GBytes) pixels = g_bytes_new(self->pixels, (size_t)self->width * self->height * SCREEN_PIXEL_SIZE);
    view_show(self->view, pixels, self->width, self->height, self->last.pixel_aspect);

    int percent = (int)(100 * self->pixels_done / ((int64_t)self->last.width * self->last.height));
    g_autofree char *name = g_filename_display_basename(self->last.name);
    g_autofree char *title = percent == 100
                                 ? g_strdup_printf("%s (finished)", name)
                                 : g_strdup_printf("%s (%s%d%%)", name, self->has_ended ? "stopped at " : "", percent);
    gtk_window_set_title(self->window, title);
    return !self->has_ended;
}

bool windows_run_framebuffer(void)
{
    static Framebuffer self; /* The reader may still be at work as the program ends. */
    if (!read_tile(&self))
        return false;
    int width = (int)((float)self.width * self.last.pixel_aspect), height = self.height;
    g_thread_unref(g_thread_new("tiles", read_tiles, &self));
    if (!windows_start(false))
        return false;

    g_autoptr(GtkBuilder) builder = toolkit_build("framebuffer.ui");
    self.window = GTK_WINDOW(WIDGET(builder, "window"));
    self.view = RIBTIDE_VIEW(WIDGET(builder, "view"));
    toolkit_fit_screen(&width, &height);
    view_prefer(self.view, width, height);
    if (refresh(&self))
        g_timeout_add(REFRESH_MILLISECONDS, refresh, &self);
    toolkit_run(self.window);
    return true;
}

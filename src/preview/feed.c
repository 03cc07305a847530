#include "preview/feed.h"

#include "preview/screen.h"
#include "scene/display.h"

#include <gio/gio.h>
#include <sys/socket.h>
#include <unistd.h>

/* A window that has been suspended must not hold the render up for longer. */
enum { PATIENCE_SECONDS = 10 };

struct Feed {
    char *program; /* until it has been started */
    int socket;    /* negative unless a window listens */
    const char *path;
    int64_t pixels_left; /* of the picture at `path` */
};

char *window_program_path(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = self ? g_path_get_dirname(self) : NULL;
    g_autofree char *path = g_build_filename(folder ? folder : "", WINDOW_PROGRAM, NULL);
    return g_find_program_in_path(path);
}

static bool is_set(const char *variable)
{
    return g_getenv(variable) && *g_getenv(variable);
}

Feed *feed_new(void)
{
    char *program = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") ? window_program_path() : NULL;
    return program ? g_memdup2(&(Feed){.program = program, .socket = -1}, sizeof(Feed)) : NULL;
}

static void hang_up(Feed *feed)
{
    if (feed->socket >= 0)
        close(feed->socket);
    feed->socket = -1;
}

void feed_free(Feed *feed)
{
    hang_up(feed);
    g_free(feed->program);
    g_free(feed);
}

/* A socket, unlike a pipe, can be written without the risk of SIGPIPE. */
static void open_window(Feed *feed)
{
    g_autofree char *program = g_steal_pointer(&feed->program);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    feed->socket = ends[0];
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = PATIENCE_SECONDS}, sizeof(struct timeval));

    /* If the window kept our output open, whatever reads that would wait until it was closed. */
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_stdin_fd(launcher, ends[1]);
    g_autoptr(GSubprocess) window = g_subprocess_launcher_spawn(launcher, NULL, program, FEED_FLAG, NULL);
    if (!window)
        hang_up(feed);
}

void feed_send(Feed *feed, const Frame *frame, const Display *display, const PixelTile *tile)
{
    if (feed->program)
        open_window(feed);
    if (feed->socket < 0)
        return;

    PixelRect crop = frame->crop, rect = tile->rect;
    int width = rect.x_end - rect.x_min, height = rect.y_end - rect.y_min;
    size_t size = sizeof(FeedTile) + (size_t)width * height * SCREEN_PIXEL_SIZE;
    g_autofree FeedTile *message = g_malloc0(size);
    *message = (FeedTile){
        .starts_picture = feed->path != display->path || feed->pixels_left <= 0,
        .width = crop.x_end - crop.x_min,
        .height = crop.y_end - crop.y_min,
        .pixel_aspect = frame->camera.pixel_aspect,
        .rect = {rect.x_min - crop.x_min, rect.y_min - crop.y_min, rect.x_end - crop.x_min, rect.y_end - crop.y_min}};
    g_strlcpy(message->name, display->path, sizeof message->name);
    screen_develop(display, tile, (uint8_t *)(message + 1), (size_t)width * SCREEN_PIXEL_SIZE);

    if (message->starts_picture)
        feed->pixels_left = (int64_t)message->width * message->height;
    feed->pixels_left -= width * height;
    feed->path = display->path;
    if (send(feed->socket, message, size, MSG_NOSIGNAL) != (ssize_t)size)
        hang_up(feed);
}

#include "desk.h"

#include <gio/gio.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum { PATIENCE_SECONDS = 60, GLANCE_MICROSECONDS = 50000, TOLERANCE = 2 };

/* Among the big-endian words that begin an XWD file, which Xvfb keeps as its screen. */
enum { HEADER_SIZE = 0, WIDTH = 4, HEIGHT = 5, ROW_SIZE = 12, COLOR_COUNT = 19, COLOR_SIZE = 12 };

struct Desk {
    Scratch *scratch;
    GSubprocessLauncher *launcher;
    GSubprocess *server, *program;
    GMappedFile *screen;
};

/* A failed assertion leaves no process behind. */
static void end_with_test(void *data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *start(Desk *desk, GSubprocessFlags flags, const char *const *command)
{
    g_autoptr(GError) error = NULL;
    g_subprocess_launcher_set_flags(desk->launcher, flags);
    GSubprocess *process = g_subprocess_launcher_spawnv(desk->launcher, command, &error);
    g_assert_no_error(error);
    return process;
}

static const char *output_of(Desk *desk, const char *const *command)
{
    g_autoptr(GSubprocess) process =
        start(desk, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, command);
    char *output = NULL;
    g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &output, NULL, NULL));
    arena_defer(scratch_arena(desk->scratch), g_free, output);
    return g_subprocess_get_successful(process) ? output : NULL;
}

/* The server picks a free display, and names it when it is ready. */
static void start_server(Desk *desk)
{
    const char *const command[] = {"Xvfb",   "-displayfd", "1",       "-nolisten", "tcp",         "-noreset",
                                   "-fbdir", ".",          "-screen", "0",         "1200x600x24", NULL};
    desk->server = start(desk, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, command);
    g_autoptr(GDataInputStream) output = g_data_input_stream_new(g_subprocess_get_stdout_pipe(desk->server));
    g_autofree char *number = g_data_input_stream_read_line(output, NULL, NULL, NULL);
    g_assert_nonnull(number);
    g_autofree char *display = g_strconcat(":", number, NULL);
    g_subprocess_launcher_setenv(desk->launcher, "DISPLAY", display, TRUE);
    desk->screen = g_mapped_file_new(scratch_path(desk->scratch, "Xvfb_screen0"), FALSE, NULL);
    g_assert_nonnull(desk->screen);
}

Desk *desk_new(Scratch *scratch)
{
    for (const char *const *name = (const char *[]){"Xvfb", "xdotool", "xclip", NULL}; *name; name++) {
        g_autofree char *path = g_find_program_in_path(*name);
        if (!path) {
            g_test_skip_printf("%s is not installed", *name);
            return NULL;
        }
    }
    Desk *desk = g_new(Desk, 1);
    *desk = (Desk){.scratch = scratch, .launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE)};
    g_subprocess_launcher_set_cwd(desk->launcher, scratch_path(scratch, "."));
    g_subprocess_launcher_set_child_setup(desk->launcher, end_with_test, NULL, NULL);
    const char *const settings[][2] = {{"XDG_CACHE_HOME", scratch_path(scratch, ".cache")},
                                       {"GDK_BACKEND", "x11"},
                                       {"GDK_SCALE", "1"},
                                       {"GTK_A11Y", "none"},
                                       {"GSETTINGS_BACKEND", "memory"}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_subprocess_launcher_setenv(desk->launcher, settings[i][0], settings[i][1], TRUE);
    g_subprocess_launcher_unsetenv(desk->launcher, "DBUS_SESSION_BUS_ADDRESS");
    start_server(desk);
    return desk;
}

static void stop(GSubprocess *process)
{
    g_subprocess_send_signal(process, SIGTERM);
    g_subprocess_wait(process, NULL, NULL);
    g_object_unref(process);
}

void desk_free(Desk *desk)
{
    g_clear_pointer(&desk->program, stop);
    stop(desk->server);
    g_mapped_file_unref(desk->screen);
    g_object_unref(desk->launcher);
    g_free(desk);
}

void desk_focus(Desk *desk, const char *title)
{
    AWAIT(
        output_of(desk, (const char *[]){"xdotool", "search", "--onlyvisible", "--name", title, "windowfocus", NULL}));
}

void desk_open(Desk *desk, const char *title, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, BUILD_FOLDER "/ribtide");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_subprocess_launcher_set_flags(desk->launcher, G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_stderr_file_path(desk->launcher, scratch_write(desk->scratch, "errors.log", ""));
    desk->program = start(desk, G_SUBPROCESS_FLAGS_NONE, (const char *const *)command);
    g_subprocess_launcher_set_stderr_file_path(desk->launcher, NULL);
    desk_focus(desk, title);
}

void desk_finish(Desk *desk)
{
    AWAIT(!g_subprocess_get_identifier(desk->program));
    g_autoptr(GSubprocess) program = g_steal_pointer(&desk->program);
    g_subprocess_wait(program, NULL, NULL);
    if (!g_subprocess_get_successful(program) || strstr(desk_errors(desk), "CRITICAL"))
        g_error("ribtide ended with status %d:\n%s", g_subprocess_get_status(program), desk_errors(desk));
}

void desk_input(Desk *desk, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) command = g_strsplit(line, " ", -1);
    g_assert_nonnull(output_of(desk, (const char *const *)command));
}

const char *desk_clipboard(Desk *desk)
{
    const char *text = output_of(desk, (const char *[]){"xclip", "-selection", "clipboard", "-out", NULL});
    return text ? text : "";
}

const char *desk_errors(Desk *desk)
{
    return scratch_read(desk->scratch, "errors.log");
}

static bool is_near(uint32_t pixel, unsigned rgb)
{
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(pixel >> shift & 0xff) - (int)(rgb >> shift & 0xff)) > TOLERANCE)
            return false;
    return true;
}

Patch desk_find(Desk *desk, unsigned rgb)
{
    const char *file = g_mapped_file_get_contents(desk->screen);
    uint32_t header[COLOR_COUNT + 1];
    memcpy(header, file, sizeof header);
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        header[i] = GUINT32_FROM_BE(header[i]);

    Patch patch = {.left = G_MAXINT, .top = G_MAXINT};
    const char *row = file + header[HEADER_SIZE] + header[COLOR_COUNT] * COLOR_SIZE;
    for (int y = 0; y < (int)header[HEIGHT]; y++, row += header[ROW_SIZE])
        for (int x = 0; x < (int)header[WIDTH]; x++) {
            uint32_t pixel = 0;
            memcpy(&pixel, row + x * sizeof pixel, sizeof pixel);
            if (is_near(pixel, rgb))
                patch = (Patch){patch.area + 1, MIN(patch.left, x), MIN(patch.top, y), MAX(patch.right, x), y};
        }
    return patch;
}

void desk_be_patient(gint64 since, const char *awaited)
{
    if (g_get_monotonic_time() - since > (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC)
        g_error("this did not come about: %s", awaited);
    g_usleep(GLANCE_MICROSECONDS);
}

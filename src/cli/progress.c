#include "cli/progress.h"

#include "cli/command.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_LENGTH = 24, REDRAW_MICROSECONDS = 100000, PERCENT_BETWEEN_LINES = 10 };

struct Progress {
    ProgressStyle style;
    GMutex lock;
    gint64 began, drawn_at;
    bool bar_is_shown;
    int percent; /* the last that was printed */
};

#define STYLE_NAMES "bar, lines, alfred, openjd or none"

GOptionEntry progress_flag(char **name)
{
    return (GOptionEntry){"progress", 0, 0, G_OPTION_ARG_STRING, name, STYLE_NAMES " (bar on a terminal)", "STYLE"};
}

bool progress_choose_style(const char *name, ProgressStyle *style, GError **error)
{
    static const char *const names[] = {"none", "bar", "lines", "alfred", "openjd"};
    if (!name)
        name = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 ? "bar" : "none";
    for (*style = 0; *style < G_N_ELEMENTS(names); ++*style) {
        if (!g_str_equal(name, names[*style]))
            continue;
        if (*style >= PROGRESS_ALFRED)
            command_reserve_output();
        return true;
    }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--progress takes " STYLE_NAMES ", not \"%s\"", name);
    return false;
}

const char *progress_short_path(const char *path)
{
    g_autofree char *folder = g_get_current_dir();
    return g_str_has_prefix(path, folder) && path[strlen(folder)] == '/' ? path + strlen(folder) + 1 : path;
}

Progress *progress_new(ProgressStyle style)
{
    Progress *progress = g_new0(Progress, 1);
    *progress = (Progress){.style = style, .began = g_get_monotonic_time(), .percent = -1};
    g_mutex_init(&progress->lock);
    return progress;
}

void progress_clear(Progress *progress)
{
    if (progress->bar_is_shown)
        fputs("\r\033[K", stderr);
    progress->bar_is_shown = false;
}

void progress_free(Progress *progress)
{
    progress_clear(progress);
    g_mutex_clear(&progress->lock);
    g_free(progress);
}

static int terminal_width(void)
{
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

static void draw_bar(Progress *progress, const BatchProgress *update, double share)
{
    gint64 now = g_get_monotonic_time();
    if (now - progress->drawn_at < REDRAW_MICROSECONDS)
        return;
    g_autoptr(GString) line = g_string_new("[");
    for (int i = 0; i < BAR_LENGTH; i++)
        g_string_append_c(line, i < (int)(share * BAR_LENGTH) ? '#' : '-');
    g_string_append_printf(line, "] %3d%%  frame %d", (int)(100 * share), update->frame->number);
    double seconds = (double)(now - progress->began) / G_USEC_PER_SEC;
    if (update->batch_share > 0 && seconds > 2) {
        long left = lround(seconds * (1 - share) / share);
        g_string_append_printf(line, "  %ld:%02ld left", left / 60, left % 60);
    }
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line->str);
    progress->bar_is_shown = true;
    progress->drawn_at = now;
}

static void print_percent(Progress *progress, int percent)
{
    int step = progress->style == PROGRESS_LINES ? PERCENT_BETWEEN_LINES : 1;
    if (progress->percent >= 0 && percent / step <= progress->percent / step)
        return;
    progress->percent = percent;
    if (progress->style == PROGRESS_LINES)
        fprintf(stderr, "progress: %d%%\n", percent);
    else
        printf(progress->style == PROGRESS_ALFRED ? "ALF_PROGRESS %d%%\n" : "openjd_progress: %d\n", percent);
    fflush(stdout);
}

void progress_update(Progress *progress, const BatchProgress *update)
{
    double share = update->batch_share >= 0 ? update->batch_share : update->frame_share;
    g_mutex_lock(&progress->lock);
    if (progress->style == PROGRESS_BAR)
        draw_bar(progress, update, share);
    else if (progress->style != PROGRESS_NONE)
        print_percent(progress, (int)(100 * share + 1e-6));
    g_mutex_unlock(&progress->lock);
}

void progress_end_frame(Progress *progress, const FrameReport *report)
{
    static const char *const outcomes[] = {"wrote", "failed to make", "kept", "stopped before"};
    if (progress->style == PROGRESS_NONE || progress->style == PROGRESS_ALFRED)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "frame %d: %s %s", report->number, outcomes[report->outcome],
                    progress_short_path(report->path));
    if (report->outcome == FRAME_WRITTEN)
        g_string_append_printf(line, " in %.2f s", report->read_seconds + report->render_seconds);
    g_strdelimit(line->str, "\r\n", ' ');

    g_mutex_lock(&progress->lock);
    progress_clear(progress);
    if (progress->style == PROGRESS_OPENJD)
        printf("openjd_status: %s\n", line->str);
    else
        fprintf(stderr, "%s\n", line->str);
    fflush(stdout);
    g_mutex_unlock(&progress->lock);
}

void progress_print_message(Severity severity, const char *message, void *data)
{
    Progress *progress = data;
    g_mutex_lock(&progress->lock);
    progress_clear(progress);
    fprintf(stderr, "%s\n", message);
    if (progress->style == PROGRESS_OPENJD && severity == SEVERITY_ERROR) {
        g_autofree char *one_line = g_strdelimit(g_strdup(message), "\r\n", ' ');
        printf("openjd_fail: %s\n", one_line);
        fflush(stdout);
    }
    g_mutex_unlock(&progress->lock);
}

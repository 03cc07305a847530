#include "output/movie.h"

#include "base/error.h"
#include "base/path.h"
#include "base/pending_file.h"
#include "image/image.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>

typedef struct MovieFormat {
    const char *extension;
    const char *flags;  /* for ffmpeg, with spaces between */
    bool needs_palette; /* found in a first run over the frames, which keeps only one in memory */
} MovieFormat;

/* Players want even sides, and guess wrongly at colours that are not labelled. */
#define VIDEO                                                                                            \
    "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 " \
    "-color_primaries bt709 -color_trc iec61966-2-1 "

static const MovieFormat formats[] = {
    {".mp4", VIDEO "-crf 16 -movflags +faststart -f mp4", false},
    {".mov", VIDEO "-crf 16 -movflags +faststart -f mov", false},
    {".mkv", VIDEO "-crf 16 -f matroska", false},
    {".webm", VIDEO "-crf 24 -b:v 0 -f webm", false},
    {".gif", "-lavfi paletteuse=dither=bayer:bayer_scale=4 -f gif", true}, /* other dithers crawl */
};

static const MovieFormat *find_format(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

bool movie_is_named(const char *path)
{
    return find_format(path) != NULL;
}

typedef struct MovieFrame {
    int number;
    const char *picture; /* interned */
} MovieFrame;

struct Movie {
    char *path, *folder, *pattern;
    GArray *frames;
    double frame_rate;
    int width, height;
};

Movie *movie_new(const char *path, Diagnostics *diagnostics)
{
    g_autofree char *program = g_find_program_in_path("ffmpeg");
    if (!program) {
        report_error(diagnostics, NOWHERE, "a movie needs the program ffmpeg; install it, or render numbered pictures");
        return NULL;
    }
    Movie *movie = g_new(Movie, 1);
    g_autofree char *folder = g_strconcat(path, ".frames", NULL);
    *movie = (Movie){.path = g_strdup(path),
                     .folder = g_strdup(path_absolute(folder)),
                     .pattern = g_build_filename(folder, "####.tif", NULL),
                     .frames = g_array_new(false, false, sizeof(MovieFrame))};
    return movie;
}

void movie_free(Movie *movie)
{
    if (!movie)
        return;
    g_array_unref(movie->frames);
    g_free(movie->pattern);
    g_free(movie->folder);
    g_free(movie->path);
    g_free(movie);
}

const char *movie_frame_pattern(const Movie *movie)
{
    return movie->pattern;
}

void movie_add_frame(Movie *movie, int number, const char *picture, double frame_rate)
{
    g_array_append_val(movie->frames, ((MovieFrame){number, intern(picture)}));
    movie->frame_rate = frame_rate;
}

static const char *picture_of(const Movie *movie, guint index)
{
    return g_array_index(movie->frames, MovieFrame, index).picture;
}

static bool send_picture(const Movie *movie, const char *path, GOutputStream *pipe, GError **error)
{
    g_autoptr(Image) image = image_read(path, error);
    if (!image)
        return false;
    const ImageSpec *spec = &image->spec;
    if (spec->width != movie->width || spec->height != movie->height)
        return fail_because(error, "'%s' is %dx%d, but the first frame is %dx%d", path, spec->width, spec->height,
                            movie->width, movie->height);

    g_autoptr(Image) rgb = image_to_rgb8(image, error);
    return rgb && g_output_stream_write_all(pipe, rgb->samples, image_row_size(&rgb->spec) * (size_t)spec->height, NULL,
                                            NULL, error);
}

/* The prefix keeps ffmpeg from taking a name for a flag or a network address. */
static void add_file(GStrvBuilder *command, const char *flag, const char *path)
{
    g_autofree char *name = g_strconcat("file:", path, NULL);
    g_strv_builder_add_many(command, flag, name, NULL);
}

static GStrv ffmpeg_command(const Movie *movie, const PendingFile *palette, const char *flags, const char *output)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *start = g_strdup_printf("ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s %dx%d -r %g -i pipe:0",
                                             movie->width, movie->height, movie->frame_rate);
    g_auto(GStrv) input_words = g_strsplit(start, " ", 0);
    g_strv_builder_addv(command, (const char **)input_words);
    if (palette) {
        g_strv_builder_add_many(command, "-f", "png_pipe", NULL);
        add_file(command, "-i", palette->hidden_path);
    }
    g_auto(GStrv) output_words = g_strsplit(flags, " ", 0);
    g_strv_builder_addv(command, (const char **)output_words);
    add_file(command, "-y", output);
    return g_strv_builder_end(command);
}

static bool run_ffmpeg(const Movie *movie, const PendingFile *palette, const char *flags, const PendingFile *output,
                       GError **error)
{
    g_auto(GStrv) command = ffmpeg_command(movie, palette, flags, output->hidden_path);
    g_autoptr(GSubprocess) ffmpeg = g_subprocess_newv((const char **)command, G_SUBPROCESS_FLAGS_STDIN_PIPE, error);
    if (!ffmpeg)
        return false;

    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    GOutputStream *pipe = g_subprocess_get_stdin_pipe(ffmpeg);
    bool sent = true;
    for (guint i = 0; i < movie->frames->len && sent; i++)
        sent = send_picture(movie, picture_of(movie, i), pipe, error);
    g_output_stream_close(pipe, NULL, NULL);
    signal(SIGPIPE, on_broken_pipe);

    bool succeeded = g_subprocess_wait_check(ffmpeg, NULL, NULL);
    if (succeeded || (!sent && !g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE)))
        return sent;
    g_clear_error(error);
    return fail_because(error, "ffmpeg failed");
}

static bool encode(Movie *movie, GError **error)
{
    g_autoptr(Image) first = image_read(picture_of(movie, 0), error);
    if (!first)
        return false;
    movie->width = first->spec.width;
    movie->height = first->spec.height;

    g_autofree char *folder = g_path_get_dirname(movie->path);
    pending_file_sweep(folder);
    const MovieFormat *format = find_format(movie->path);
    g_autoptr(PendingFile) palette = NULL;
    if (format->needs_palette) {
        palette = pending_file_new(movie->path, error);
        if (!palette || !run_ffmpeg(movie, NULL, "-vf palettegen -c:v png -f image2pipe", palette, error))
            return false;
    }
    g_autoptr(PendingFile) file = pending_file_new(movie->path, error);
    return file && run_ffmpeg(movie, palette, format->flags, file, error) &&
           pending_file_publish(file, movie->path, error);
}

static void remove_frames(const Movie *movie)
{
    for (guint i = 0; i < movie->frames->len; i++) {
        const char *picture = path_absolute(picture_of(movie, i));
        g_autofree char *folder = g_path_get_dirname(picture);
        if (g_str_equal(folder, movie->folder))
            g_unlink(picture);
    }
    g_rmdir(movie->folder);
}

static int compare_numbers(const void *a, const void *b)
{
    int first = ((const MovieFrame *)a)->number, second = ((const MovieFrame *)b)->number;
    return (first > second) - (first < second);
}

bool movie_finish(Movie *movie, Diagnostics *diagnostics)
{
    g_array_sort(movie->frames, compare_numbers);
    g_autoptr(GError) error = NULL;
    if (movie->frames->len == 0 || !encode(movie, &error)) {
        report_error(diagnostics, NOWHERE, "cannot write '%s': %s", movie->path,
                     error ? error->message : "there are no frames");
        return false;
    }
    remove_frames(movie);
    return true;
}

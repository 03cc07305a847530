#include "cli/movie.h"

#include "image/image.h"
#include "image/pending_file.h"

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

bool movie_is_possible(Diagnostics *diagnostics)
{
    g_autofree char *program = g_find_program_in_path("ffmpeg");
    if (!program)
        report_error(diagnostics, NOWHERE, "a movie needs the program ffmpeg; install it, or render numbered pictures");
    return program != NULL;
}

static char *frame_folder(const char *path)
{
    return g_strconcat(path, ".frames", NULL);
}

char *movie_frame_pattern(const char *path)
{
    g_autofree char *folder = frame_folder(path);
    return g_build_filename(folder, "####.tif", NULL);
}

void movie_remove_frames(const char *path)
{
    g_autofree char *folder = frame_folder(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(folder, name, NULL);
        if (g_regex_match_simple("^-?[0-9]+\\.tif$", name, G_REGEX_RAW, 0))
            g_unlink(file);
    }
    g_rmdir(folder);
}

typedef struct Footage {
    const char *const *pictures;
    int width, height;
    double frame_rate;
} Footage;

/* Colours are premultiplied, so leaving out alpha lays the picture over black. */
static bool send_picture(const Footage *footage, const char *path, GOutputStream *pipe, GError **error)
{
    g_autoptr(Image) image = image_read(path, error);
    if (!image)
        return false;
    const ImageSpec *spec = &image->spec;
    if (spec->width != footage->width || spec->height != footage->height)
        return image_fail(error, "'%s' is %dx%d, but the first frame is %dx%d", path, spec->width, spec->height,
                          footage->width, footage->height);

    g_autoptr(Image) rgb = image_new(&(ImageSpec){.width = spec->width, .height = spec->height, .channels = 3}, error);
    g_autofree float *given = g_new(float, (size_t)spec->width *(size_t)spec->channels);
    g_autofree float *colors = g_new(float, (size_t)spec->width * 3);
    for (int y = 0; rgb && y < spec->height; y++) {
        image_get_row(image, y, given);
        for (int x = 0; x < spec->width; x++)
            for (int channel = 0; channel < 3; channel++)
                colors[3 * x + channel] = given[x * spec->channels + (spec->channels < 3 ? 0 : channel)];
        image_set_row(rgb, y, colors);
    }
    return rgb && g_output_stream_write_all(pipe, rgb->samples, image_row_size(&rgb->spec) * (size_t)spec->height, NULL,
                                            NULL, error);
}

/* The prefix keeps ffmpeg from taking a name for a flag or a network address. */
static void add_file(GStrvBuilder *command, const char *flag, const char *path)
{
    g_autofree char *name = g_strconcat("file:", path, NULL);
    g_strv_builder_add_many(command, flag, name, NULL);
}

static GStrv ffmpeg_command(const Footage *footage, const PendingFile *palette, const char *flags, const char *output)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *start = g_strdup_printf("ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s %dx%d -r %g -i pipe:0",
                                             footage->width, footage->height, footage->frame_rate);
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

static bool run_ffmpeg(const Footage *footage, const PendingFile *palette, const char *flags, const PendingFile *output,
                       GError **error)
{
    g_auto(GStrv) command = ffmpeg_command(footage, palette, flags, output->hidden_path);
    g_autoptr(GSubprocess) ffmpeg = g_subprocess_newv((const char **)command, G_SUBPROCESS_FLAGS_STDIN_PIPE, error);
    if (!ffmpeg)
        return false;

    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    GOutputStream *pipe = g_subprocess_get_stdin_pipe(ffmpeg);
    bool sent = true;
    for (const char *const *picture = footage->pictures; *picture && sent; picture++)
        sent = send_picture(footage, *picture, pipe, error);
    g_output_stream_close(pipe, NULL, NULL);
    signal(SIGPIPE, on_broken_pipe);

    bool succeeded = g_subprocess_wait_check(ffmpeg, NULL, NULL);
    if (succeeded || (!sent && !g_error_matches(*error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE)))
        return sent;
    g_clear_error(error);
    return image_fail(error, "ffmpeg failed");
}

static bool encode(const char *path, Footage *footage, GError **error)
{
    g_autoptr(Image) first = image_read(footage->pictures[0], error);
    if (!first)
        return false;
    footage->width = first->spec.width;
    footage->height = first->spec.height;

    const MovieFormat *format = find_format(path);
    g_autoptr(PendingFile) palette = NULL;
    if (format->needs_palette) {
        palette = pending_file_new(path, error);
        if (!palette || !run_ffmpeg(footage, NULL, "-vf palettegen -c:v png -f image2pipe", palette, error))
            return false;
    }
    g_autoptr(PendingFile) movie = pending_file_new(path, error);
    return movie && run_ffmpeg(footage, palette, format->flags, movie, error) &&
           pending_file_publish(movie, path, error);
}

bool movie_encode(const char *path, const char *const *pictures, double frame_rate, Diagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    if (pictures[0] && encode(path, &(Footage){pictures, .frame_rate = frame_rate}, &error))
        return true;
    report_error(diagnostics, NOWHERE, "cannot write '%s': %s", path, error ? error->message : "there are no frames");
    return false;
}

#include "batch/source.h"

#include "anim/animation.h"

struct Source {
    const char *const *files;
    GHashTable *piped; /* the bytes of files that can be read only once */
    Animation *animation;
    GArray *frames; /* the animation's chosen numbers */
};

bool source_is_pipe(const char *path)
{
    return g_str_equal(path, "-") ||
           (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR));
}

static bool drain(Source *source, const char *path, Diagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GIOChannel) channel =
        g_str_equal(path, "-") ? g_io_channel_unix_new(0) : g_io_channel_new_file(path, "r", &error);
    char *bytes = NULL;
    size_t size = 0;
    if (channel && g_io_channel_set_encoding(channel, NULL, &error) == G_IO_STATUS_NORMAL)
        g_io_channel_read_to_end(channel, &bytes, &size, &error);
    if (error)
        report_error(diagnostics, (Location){.file = intern(path)}, "cannot read: %s", error->message);
    else
        g_hash_table_insert(source->piped, (char *)path, g_bytes_new_take(bytes, size));
    return !error;
}

static void choose_key_frames(Source *source, const FrameList *chosen)
{
    const Timing *timing = animation_timing(source->animation);
    for (int frame = 1; frame <= timing->frame_count; frame++)
        if (chosen ? frame_list_contains(chosen, frame) : frame >= timing->first_output && frame <= timing->last_output)
            g_array_append_val(source->frames, frame);
}

Source *source_new(const BatchOptions *options, bool replayable, Diagnostics *diagnostics)
{
    g_autoptr(Source) source = g_new0(Source, 1);
    source->files = options->files;
    source->piped = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    source->frames = g_array_new(FALSE, FALSE, sizeof(int));
    if (animation_is_among(options->files)) {
        source->animation = animation_read(options->files, diagnostics);
        if (!source->animation)
            return NULL;
        choose_key_frames(source, options->frames);
    }
    for (const char *const *file = options->files; *file && replayable && !source->animation; file++)
        if (source_is_pipe(*file) && !drain(source, *file, diagnostics))
            return NULL;
    return g_steal_pointer(&source);
}

void source_free(Source *source)
{
    if (!source)
        return;
    g_clear_pointer(&source->animation, animation_free);
    g_array_unref(source->frames);
    g_hash_table_unref(source->piped);
    g_free(source);
}

int source_reel_count(const Source *source)
{
    return source->animation ? (int)source->frames->len : 1;
}

static void read_files(const Source *source, Scene *scene)
{
    for (const char *const *file = source->files; *file; file++) {
        GBytes *bytes = g_hash_table_lookup(source->piped, *file);
        if (bytes)
            scene_read_memory(scene, g_str_equal(*file, "-") ? "<stdin>" : *file, g_bytes_get_data(bytes, NULL),
                              g_bytes_get_size(bytes));
        else
            scene_read_file(scene, *file);
    }
}

void source_play(const Source *source, int reel, const SceneOptions *options, Diagnostics *diagnostics)
{
    SceneOptions own = *options;
    own.files = source->files;
    own.tweened = source->animation;
    g_autoptr(Scene) scene = scene_new(&own, diagnostics);
    if (source->animation)
        scene_play_frame(scene, source->animation, g_array_index(source->frames, int, reel));
    else
        read_files(source, scene);
    scene_finish(scene);
}

int source_key_frame_count(const Source *source)
{
    return source->animation ? animation_timing(source->animation)->frame_count : 0;
}

double source_frame_rate(const Source *source)
{
    return source->animation ? animation_timing(source->animation)->frame_rate : DEFAULT_FRAME_RATE;
}

/* Requests that bring in other requests: ReadArchive and Procedural. */
#include "base/search_path.h"
#include "scene/state.h"

#include <gio/gio.h>

static const char *find_archive(Scene *scene, const char *name, Location where)
{
    const char *path = search_path_find(scene->options.folders[SEARCH_ARCHIVES], name);
    if (!path && where.file)
        path = search_path_find(WORDS(path_folder(where.file)), name);
    return path;
}

/* A file is streamed the first time. One that is named again is likely to be named often, and is kept. */
static void read_archive_file(Scene *scene, const char *path, Location where)
{
    GHashTable *files = scene_scope(scene)->files;
    Recording *recording = NULL;
    if (!g_hash_table_lookup_extended(files, path, NULL, (void **)&recording)) {
        const SceneListener *listener = &scene->given.listener;
        if (listener->use_archive)
            listener->use_archive(path, listener->data);
        if (!scene_enter_call(scene, where))
            return;
        int errors = diagnostics_error_count(scene->diagnostics), worlds = scene->world_count;
        bool in_world = scene->world;
        scene_read_archive(scene, path, where, scene_handle, scene);
        scene->call_depth--;
        if (in_world && scene->world && scene->world_count == worlds &&
            diagnostics_error_count(scene->diagnostics) == errors)
            g_hash_table_insert(files, (char *)path, NULL);
        return;
    }
    if (!recording) {
        recording = recording_of_file(scene, path, where);
        g_hash_table_insert(files, (char *)path, recording);
    }
    recording_play(scene, recording, where);
}

static void read_archive(Scene *scene, const char *name, Location where)
{
    Recording *inline_archive = SCOPE_LOOK_UP(scene, archives, name);
    const char *path = inline_archive ? NULL : find_archive(scene, name, where);
    if (inline_archive)
        recording_play(scene, inline_archive, where);
    else if (path)
        read_archive_file(scene, g_str_equal(path, "-") ? intern("./-") : path, where);
    else
        scene_error(scene, where, "cannot find the archive \"%s\"", name);
}

/* The bound leaves out displacement, and what is behind the eye may still cut a solid. */
static bool may_be_seen(const Scene *scene, const float bound[6])
{
    const GraphicsState *state = &scene->state;
    const Transform *transform = &state->position.transform;
    if (state->attributes.presence_low >= state->attributes.presence_high)
        return false;
    if (!scene_is_building(scene) || state->look->displacement || scene->solid || scene->options.zoom.movement)
        return true;
    const float *shutter = scene->options.camera.shutter;
    PoseTimes times = pose_times_new(shutter[0], shutter[1]);
    pose_times_follow(&times, transform);
    Box swept = box_empty(), box = box_from_bound(bound);
    if (box.min.x == box.max.x && box.min.y == box.max.y && box.min.z == box.max.z)
        return true; /* An exporter that did not know the bound. */
    for (int i = 0; i < times.count; i++) {
        Matrix to_camera = transform_at(transform, times.times[i]);
        swept = box_union(swept, matrix_transform_box(&to_camera, box));
    }
    return !isfinite(vec3_length(vec3_sub(swept.max, swept.min))) ||
           camera_may_see(&scene->world->frame->camera, swept, WIDEST_FILTER);
}

static GBytes *ask_program(Scene *scene, const char *command, const char *question, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error))
        return NULL;
    const char *found = search_path_find(scene->options.folders[SEARCH_PROGRAMS], words[0]);
    if (found) {
        g_free(words[0]);
        words[0] = g_strdup(path_absolute(found));
    }
    g_autoptr(GSubprocess) program = g_subprocess_newv(
        (const char *const *)words, G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, error);
    if (!program)
        return NULL;
    /* A program need not listen, so a closed pipe is no mistake. */
    GOutputStream *input = g_subprocess_get_stdin_pipe(program);
    g_output_stream_write_all(input, question, strlen(question), NULL, NULL, NULL);
    g_output_stream_close(input, NULL, NULL);

    g_autoptr(GOutputStream) answer = g_memory_output_stream_new_resizable();
    if (g_output_stream_splice(answer, g_subprocess_get_stdout_pipe(program), G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, NULL,
                               error) < 0 ||
        !g_subprocess_wait_check(program, NULL, error))
        return NULL;
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(answer));
}

/* Each request gets a fresh process, so that its answer cannot depend on which others were asked. */
static void run_program(Scene *scene, const Request *request)
{
    const char *const *arguments = request->arguments[1].strings;
    char detail[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(detail, sizeof detail, "%g", attributes_detail_of(scene, request->arguments[2].floats));
    g_autofree char *question = g_strdup_printf("%s %s\n", detail, arguments[1]);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) answer = ask_program(scene, arguments[0], question, &error);
    if (!answer) {
        scene_error(scene, request->where, "cannot run \"%s\": %s", arguments[0], error->message);
        return;
    }
    size_t size = 0;
    const char *bytes = g_bytes_get_data(answer, &size);
    size_t end = size;
    while (end && g_ascii_isspace(bytes[end - 1]))
        end--;
    if (end && bytes[end - 1] == '\377') /* ends an answer */
        size = end - 1;
    g_autofree char *name = g_strdup_printf("(output of %s)", arguments[0]);
    if (size && scene_enter_call(scene, request->where)) {
        rib_read_memory(scene->reader, name, bytes, size, scene_handle, scene);
        scene->call_depth--;
    }
}

static void expand_procedural(Scene *scene, const Request *request)
{
    enum { ARCHIVE, PROGRAM, LIBRARY };
    int kind = scene_choose(scene, request, 0, WORDS("DelayedReadArchive", "RunProgram", "DynamicLoad"));
    const Argument *arguments = &request->arguments[1];
    int needed = kind == ARCHIVE ? 1 : 2;
    if (kind < 0)
        return;
    if (kind == LIBRARY) {
        scene_error(scene, request->where, "DynamicLoad is not supported; use RunProgram or an archive");
    } else if (arguments->count < needed) {
        scene_error(scene, arguments->where, "%s takes %s", request_string(request, 0),
                    kind == ARCHIVE ? "the name of an archive" : "a program and the text to send it");
    } else if (kind == PROGRAM && !scene->given.allow_programs) {
        scene_error(scene, request->where, "the scene wants to run \"%s\", which needs --allow-programs",
                    arguments->strings[0]);
    } else if (may_be_seen(scene, request->arguments[2].floats) && block_open(scene, BLOCK_CALL, request->where)) {
        if (kind == ARCHIVE)
            read_archive(scene, arguments->strings[0], arguments->where);
        else if (scene_is_building(scene))
            run_program(scene, request);
        block_close_through(scene, BLOCK_CALL);
    }
}

bool archives_apply(Scene *scene, const Request *request)
{
    if (request->kind == RIB_READ_ARCHIVE)
        read_archive(scene, request_string(request, 0), request->arguments[0].where);
    else if (request->kind == RIB_PROCEDURAL)
        expand_procedural(scene, request);
    else
        return false;
    return true;
}

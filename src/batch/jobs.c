#include "batch/jobs.h"

#include "base/clock.h"
#include "output/output.h"
#include "scene/display.h"

typedef struct FrameJob {
    Crew *crew;
    Frame *frame;
    Location where;
    bool has_stand_ins;
    FrameReport report;
    double share_left; /* of the whole batch */

    Output *output;
    BandWriter *band; /* in its place, for part of a picture */
    Diagnostics *diagnostics;
    int64_t pixels_left;
} FrameJob;

typedef struct MapJob {
    Crew *crew;
    MapRecipe recipe;
    char **folders;
} MapJob;

static int64_t rect_area(PixelRect rect)
{
    return (int64_t)(rect.x_end - rect.x_min) * (rect.y_end - rect.y_min);
}

/* The caller holds the observer's lock. */
static void advance(Crew *crew, const FrameReport *report, double frame_share, double added_share)
{
    const BatchObserver *observer = &crew->options->observer;
    if (crew->share_done >= 0)
        crew->share_done += added_share;
    if (observer->progress)
        observer->progress(&(BatchProgress){report, frame_share, MIN(crew->share_done, 1)}, observer->data);
}

void jobs_report(Crew *crew, const FrameReport *report, double share)
{
    const BatchObserver *observer = &crew->options->observer;
    g_mutex_lock(&crew->observer_lock);
    if (report->outcome != FRAME_STOPPED)
        advance(crew, report, 1, share);
    if (observer->frame_ended)
        observer->frame_ended(report, observer->data);
    g_mutex_unlock(&crew->observer_lock);
}

/* The display that the observer should see, or NULL. */
static const Display *shown_display(const Crew *crew, const Frame *frame)
{
    for (int i = 0; frame && crew->options->observer.show && i < frame->display_count; i++)
        if (frame->displays[i].wants_window && frame->displays[i].channels[0].source != CHANNEL_DEPTH)
            return &frame->displays[i];
    return NULL;
}

static void show_tile(Crew *crew, const Frame *frame, const PixelTile *tile)
{
    const Display *display = shown_display(crew, frame);
    if (!display)
        return;
    g_mutex_lock(&crew->observer_lock);
    crew->options->observer.show(frame, display, tile, crew->options->observer.data);
    g_mutex_unlock(&crew->observer_lock);
}

static void deliver(const PixelTile *tile, void *data)
{
    FrameJob *job = data;
    if (job->output)
        output_deliver(tile, job->output);
    if (job->output ? output_has_failed(job->output)
                    : !band_writer_put(job->band, tile)) /* An error stops the renderer. */
        report_error(job->diagnostics, job->where, "the picture of this frame cannot be written");
    show_tile(job->crew, job->frame, tile);
    if (!job->crew->options->observer.progress)
        return;

    g_mutex_lock(&job->crew->observer_lock);
    double share = job->share_left * (double)rect_area(tile->rect) / (double)job->pixels_left;
    job->share_left -= share;
    job->pixels_left -= rect_area(tile->rect);
    advance(job->crew, &job->report, 1 - (double)job->pixels_left / (double)rect_area(job->frame->crop), share);
    g_mutex_unlock(&job->crew->observer_lock);
}

static bool draw(FrameJob *job, int threads, Diagnostics *diagnostics)
{
    const BatchOptions *batch = job->crew->options;
    FrameReport *report = &job->report;
    report->threads = threads;
    report->width = job->frame->camera.width;
    report->height = job->frame->camera.height;
    report->primitive_count = job->frame->primitive_count;
    job->pixels_left = rect_area(job->frame->crop);

    ReyesOptions options = {.threads = threads,
                            .deliver = deliver,
                            .data = job,
                            .cancel = batch->cancel,

                            .keep_going = batch->keep_going,
                            .stats = batch->measure ? &report->stats : NULL};
    bool whole = false;
    if (bands_are_joined(&batch->bands)) {
        whole = bands_join(&batch->bands, job->frame, &options, diagnostics);
    } else if (batch->uses_gl) {
        GlOutcome outcome = gl_render(batch->gl, job->frame, &options, (GlQuality){0}, diagnostics);
        report->device = outcome == OUTCOME_DRAWN_BY_CPU ? "cpu" : "gl";
        whole = outcome != OUTCOME_UNFINISHED;
    } else {
        report->device = "cpu";
        whole = reyes_render(job->frame, &options, diagnostics);
    }
    texture_set_check(job->frame->textures, diagnostics, job->where);
    return whole;
}

static bool check_inputs(const TaskStart *start, Location where, Diagnostics *diagnostics)
{
    if (start->spoiled)
        report_error(diagnostics, where, "this needs \"%s\", which could not be made", start->spoiled);
    return !start->spoiled;
}

static FrameOutcome render_band(FrameJob *job, int threads)
{
    g_autoptr(GError) error = NULL;
    job->band = band_writer_new(&job->crew->options->bands, job->frame, &error);
    bool whole = job->band && (!rect_area(job->frame->crop) || draw(job, threads, job->diagnostics)) &&
                 !job->has_stand_ins && diagnostics_error_count(job->diagnostics) == 0;
    if (!job->band || !band_writer_close(job->band, whole, &error))
        report_error(job->diagnostics, job->where, "%s", error->message);
    if (whole && !error)
        return FRAME_WRITTEN;
    return crew_is_cancelled(job->crew) ? FRAME_STOPPED : FRAME_FAILED;
}

static FrameOutcome render_to_files(FrameJob *job, const TaskStart *start)
{
    const BatchOptions *batch = job->crew->options;
    g_autoptr(Diagnostics) diagnostics = job->diagnostics = diagnostics_new_child(job->crew->diagnostics);
    if (crew_is_cancelled(job->crew))
        return FRAME_STOPPED;
    if (!job->frame || !shader_library_wait(batch->shaders, diagnostics))
        return FRAME_FAILED;
    if (batch->check_only)
        return job->has_stand_ins ? FRAME_FAILED : FRAME_SKIPPED;
    if (!check_inputs(start, job->where, diagnostics) && !batch->keep_going)
        return FRAME_FAILED;
    if (batch->bands.only && !job->report.is_pass)
        return render_band(job, start->threads);
    job->output = output_open(job->frame, diagnostics);
    if (!job->output)
        return FRAME_FAILED;

    bool whole = draw(job, start->threads, diagnostics);
    bool sound = !job->has_stand_ins && diagnostics_error_count(diagnostics) == 0;
    queue_release_threads(start->task);
    if (whole && (sound || batch->keep_going))
        return output_commit(job->output, sound ? OUTPUT_FINAL : OUTPUT_FAILED) && sound ? FRAME_WRITTEN : FRAME_FAILED;

    output_abandon(job->output);
    if (crew_is_cancelled(job->crew))
        return FRAME_STOPPED;
    if (diagnostics_error_count(diagnostics) == 0)
        report_error(diagnostics, job->where, "the renderer did not finish this frame");
    return FRAME_FAILED;
}

static bool run_frame(const TaskStart *start, void *data)
{
    g_autofree FrameJob *job = data;
    FrameReport *report = &job->report;
    gint64 began = g_get_monotonic_time();
    report->outcome = render_to_files(job, start);
    report->render_seconds = seconds_since(began);

    g_autoptr(GArray) shader_times = NULL;
    if (report->device && job->crew->options->measure) {
        shader_times = shading_world_times(job->frame->world);
        report->shader_times = shader_times;
        report->textures = texture_store_stats(job->crew->options->textures);
    }
    jobs_report(job->crew, report, job->share_left);
    frame_free(job->frame);
    return report->outcome == FRAME_WRITTEN;
}

void jobs_add_frame(Crew *crew, const SceneStep *step, Frame *frame, const FrameReport *report, double share)
{
    FrameJob *job = g_new0(FrameJob, 1);
    *job = (FrameJob){.crew = crew,
                      .frame = frame,
                      .where = step->where,
                      .has_stand_ins = step->failed,
                      .report = *report,
                      .share_left = share};
    TaskOptions task = {.reads = step->reads,
                        .writes = step->writes,
                        .is_pass = report->is_pass,
                        .pixels = frame ? rect_area(frame->crop) : 0,
                        .run = run_frame,
                        .data = job};
    /* Frames take turns on the device or in the window, so each may as well have all threads. */
    if (crew->options->uses_gl || shown_display(crew, frame))
        task.pixels = INT64_MAX;
    for (int i = 0; frame && i < frame->primitive_count; i++)
        task.faces += frame->primitives[i].poses[0].shape->face_count;
    queue_add(crew->queue, &task);
}

static bool run_map(const TaskStart *start, void *data)
{
    g_autofree MapJob *job = data;
    g_auto(GStrv) folders = job->folders;
    Diagnostics *diagnostics = job->crew->diagnostics;
    return !crew_is_cancelled(job->crew) && check_inputs(start, job->recipe.where, diagnostics) &&
           map_recipe_run(&job->recipe, (const char *const *)folders, start->threads, diagnostics);
}

void jobs_add_map(Crew *crew, const SceneStep *step, const MapRecipe *recipe)
{
    MapJob job = {crew, *recipe, g_strdupv((char **)step->folders)};
    queue_add(crew->queue, &(TaskOptions){.reads = step->reads,
                                          .writes = step->writes,
                                          .is_pass = true,
                                          .run = run_map,
                                          .data = g_memdup2(&job, sizeof job)});
}

#include "gl/drawing.h"
#include "scene/draft.h"

/* In a draft, displacing these few where they cannot be seen costs less than proving that they cannot. */
enum { FEW_DISPLACED = 64 };

GlRenderer *gl_renderer_new(GError **error)
{
    Device *device = device_new(error);
    if (!device)
        return NULL;
    context_leave(device->context);
    GlRenderer *renderer = g_new(GlRenderer, 1);
    *renderer = (GlRenderer){.device = device,
                             .programs = programs_new(device),
                             .maps = maps_new(device),
                             .team = team_new(!device->is_software)};
    for (size_t k = 0; k < G_N_ELEMENTS(renderer->batches); k++) {
        renderer->batches[k].entries = g_array_new(false, false, sizeof(BatchEntry));
        renderer->batches[k].stages = g_array_new(false, false, sizeof(PacketStage));
    }
    g_mutex_init(&renderer->lock);
    return renderer;
}

void gl_renderer_free(GlRenderer *renderer)
{
    if (!renderer)
        return;
    for (size_t k = 0; k < G_N_ELEMENTS(renderer->batches); k++) {
        g_array_unref(renderer->batches[k].entries);
        g_array_unref(renderer->batches[k].stages);
    }
    team_free(renderer->team);
    maps_free(renderer->maps);
    programs_free(renderer->programs);
    device_free(renderer->device);
    g_mutex_clear(&renderer->lock);
    g_free(renderer);
}

const char *gl_renderer_name(const GlRenderer *renderer)
{
    return renderer->device->name;
}

bool gl_renderer_is_software(const GlRenderer *renderer)
{
    return renderer->device->is_software;
}

/* A GPU has samples to spare. In software a draft takes one a pixel, or goes through the rasteriser. */
static Frame frame_at_quality(Arena *arena, const Device *device, const Frame *frame, GlQuality quality)
{
    Frame changed = *frame;
    int samples = device->is_software ? 1 : 2;
    if (quality.draft)
        changed.sampling = draft_sampling(samples, samples > 1);
    if (quality.draft || quality.wireframe)
        draft_drop_blur(&changed, arena);
    return changed;
}

static void drawing_begin(Drawing *drawing, const Frame *frame)
{
    GlRenderer *renderer = drawing->renderer;
    view_init(&drawing->view, frame);
    drawing->view.coarseness = float_max(drawing->quality.coarseness, 1);
    drawing->blurred = view_is_blurred(&drawing->view);
    int displaced = 0;
    for (int k = 0; k < frame->primitive_count; k++)
        displaced += material_traits(frame->primitives[k].poses[0].material)->moves_points;
    drawing->view.skips_proofs = drawing->quality.draft && displaced <= FEW_DISPLACED;
    drawing->catalogue = catalogue_new(frame->world, renderer->programs, renderer->maps);
    drawing->threads = MAX(drawing->options->threads, 1);
    drawing->packers = g_aligned_alloc((size_t)drawing->threads, sizeof(Packer), VECTOR_ALIGNMENT);
    for (int k = 0; k < drawing->threads; k++)
        packer_init(&drawing->packers[k], &drawing->view, drawing->catalogue, drawing->diagnostics);
    drawing->buckets = buckets_new(&drawing->view, 1);
    drawing->tree = tree_new(&drawing->packers[0].worker, drawing->buckets);
    drawing->rasterised = raster_suits(drawing);
    drawing->held = g_array_new(false, false, sizeof(Held));
    drawing->cover = g_array_new(false, false, sizeof(float));
    if (drawing->options->stats)
        device_start_timing(drawing->device);
    drawing_describe(drawing);
}

static void drawing_end(Drawing *drawing)
{
    if (drawing->options->stats) {
        device_end_timing(drawing->device, drawing->stats.seconds);
        drawing->stats.mean_micropolygon_area /= (double)MAX(drawing->micropolygons_measured, 1);
        *drawing->options->stats = drawing->stats;
    }
    g_array_unref(drawing->held);
    g_array_unref(drawing->cover);
    buckets_free(drawing->buckets);
    tree_free(drawing->tree);
    for (int k = 0; k < drawing->threads; k++)
        packer_clear(&drawing->packers[k]);
    g_aligned_free(drawing->packers);
    catalogue_free(drawing->catalogue);
}

/* Returns why the CPU must draw what is left in `rects`, or NULL. */
static char *draw(const Drawing *start, const Frame *frame, GArray *rects)
{
    GlRenderer *renderer = start->renderer;
    if (frame_has_solids(frame))
        return g_strdup("it has solids");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&renderer->lock);
    if (!context_enter(renderer->device->context))
        return g_strdup("the driver has lost its context");
    programs_tidy(renderer->programs);
    maps_begin_frame(renderer->maps);

    Drawing drawing;
    for (bool again = true; again;) {
        drawing = *start;
        drawing_begin(&drawing, frame);
        draw_tiles(&drawing, rects);
        again = catalogue_lacks_room(drawing.catalogue) && maps_forget(renderer->maps);
        drawing_end(&drawing);
    }
    context_leave(renderer->device->context);
    return g_strdup(drawing.refusal);
}

GlOutcome gl_render(GlRenderer *renderer, const Frame *frame, const ReyesOptions *options, GlQuality quality,
                    Diagnostics *diagnostics)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) own = diagnostics_new_child(diagnostics);
    g_autoptr(GArray) rects = g_array_new(false, false, sizeof(PixelRect));
    Frame drawn = frame_at_quality(arena, renderer->device, frame, quality);
    if (frame->crop.x_min < frame->crop.x_end && frame->crop.y_min < frame->crop.y_end)
        g_array_append_val(rects, frame->crop);

    Drawing start = {
        .renderer = renderer, .device = renderer->device, .options = options, .quality = quality, .diagnostics = own};
    g_autofree char *refusal = draw(&start, &drawn, rects);
    if (drawing_should_stop(&start))
        return OUTCOME_UNFINISHED;
    if (!refusal)
        return OUTCOME_DRAWN;

    report_note(diagnostics, frame->where, "the CPU draws this frame, since %s", refusal);
    for (guint k = rects->len; k-- > 0;) {
        drawn.crop = g_array_index(rects, PixelRect, k);
        if (!reyes_render(&drawn, options, diagnostics))
            return OUTCOME_UNFINISHED;
    }
    return OUTCOME_DRAWN_BY_CPU;
}

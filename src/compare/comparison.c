#include "compare/comparison.h"

#include "base/words.h"
#include "compare/result.h"

#include <string.h>

/* Commands */

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted = word_for_shell(word);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
}

char *comparison_arguments(const Comparison *comparison)
{
    GString *line = g_string_new(NULL);
    for (const char *const *word = comparison->words; *word; word++)
        append_word(line, *word);
    return g_string_free(line, FALSE);
}

/* The variant's flags come last, since a later one wins, but before any "--". */
char *comparison_command(const Comparison *comparison, const Variant *variant)
{
    g_autoptr(GString) line = g_string_new("ribtide render");
    const char *const *word = comparison->words;
    for (; *word && !g_str_equal(*word, "--"); word++)
        append_word(line, *word);
    for (int i = 0; i < comparison->variants->axis_count; i++) {
        const Axis *axis = &comparison->variants->axes[i];
        g_autofree char *setting = g_strconcat(axis->name, "=", variant->values[i], NULL);
        append_word(line, axis->parameter ? "--set" : "--use");
        append_word(line, setting);
    }
    for (; *word; word++)
        append_word(line, *word);
    return g_utf8_make_valid(line->str, -1);
}

/* Rendering */

typedef struct VariantRun {
    const Comparison *comparison;
    int done, count;
    GlRenderer *gl;
    GPtrArray *libraries; /* the last is in use; the OpenGL renderer may remember the others' shaders */
    Diagnostics *diagnostics;
} VariantRun;

static void show_progress(const BatchProgress *of_variant, void *data)
{
    const VariantRun *run = data;
    const BatchObserver *observer = &run->comparison->options.observer;
    BatchProgress progress = *of_variant;
    progress.batch_share = (run->done + progress.batch_share) / run->count;
    observer->progress(&progress, observer->data);
}

static void show_frame(const FrameReport *report, void *data)
{
    const BatchObserver *observer = &((VariantRun *)data)->comparison->options.observer;
    if (observer->frame_ended)
        observer->frame_ended(report, observer->data);
}

static bool is_already_rendered(const Comparison *comparison, const Variant *variant, const char *command)
{
    g_autoptr(Result) result = result_read(comparison->folder, variant->number);
    bool whole = result && !result->error && g_str_equal(result->command, command);
    for (guint i = 0; whole && i < result->frames->len; i++) {
        g_autofree char *path =
            result_picture(comparison->folder, variant->number, g_array_index(result->frames, int, i));
        whole = path != NULL;
    }
    return whole;
}

/* A library gives the cause of a mistake only once, so it is retired after a failure. */
static Result *render_with_library(VariantRun *run, const Variant *variant, const char *command, BatchOptions options,
                                   Diagnostics *diagnostics)
{
    options.shaders = run->libraries->pdata[run->libraries->len - 1];
    Result *result = result_render(run->comparison->folder, variant->number, command, &options, diagnostics);
    if (result && result->error)
        g_ptr_array_add(run->libraries, shader_library_new());
    return result;
}

/* OpenGL compiles a shader when it first draws with it, which is no part of a variant's cost. */
static void warm_up(VariantRun *run, const Variant *variant, BatchOptions options)
{
    enum { SIDE = 32 };
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    options.overrides.width = options.overrides.height = SIDE;
    options.observer = (BatchObserver){0};
    result_free(render_with_library(run, variant, "", options, silence));
}

/* Each variant loads its own textures, as it would alone. If they were shared, the first would seem the slowest. */
static BatchResult render_variant(VariantRun *run, const Variant *variant)
{
    const Comparison *comparison = run->comparison;
    g_autofree char *command = comparison_command(comparison, variant);
    if (comparison->options.skip_existing && is_already_rendered(comparison, variant, command))
        return BATCH_DONE;

    BatchOptions options = comparison->options;
    options.overrides = variant->overrides;
    options.gl = run->gl;
    if (run->gl && (variant->new_shaders || run->done == 0 || run->libraries->len > 1))
        warm_up(run, variant, options);
    options.observer = (BatchObserver){
        .progress = options.observer.progress ? show_progress : NULL, .frame_ended = show_frame, .data = run};
    g_autoptr(Result) result = render_with_library(run, variant, command, options, run->diagnostics);
    if (!result)
        return BATCH_STOPPED;
    if (!result->error)
        return BATCH_DONE;

    report_error(run->diagnostics, NOWHERE, "variant %d failed: %s", variant->number, variant->label);
    return BATCH_FAILED;
}

BatchResult comparison_render(const Comparison *comparison, int first, int last, Diagnostics *diagnostics)
{
    g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func((GDestroyNotify)shader_library_free);
    g_ptr_array_add(libraries, shader_library_new());
    g_autoptr(GError) error = NULL;
    g_autoptr(GlRenderer) gl = comparison->options.uses_gl ? gl_renderer_new(&error) : NULL;
    if (error) {
        report_error(diagnostics, NOWHERE, "%s", error->message);
        return BATCH_STOPPED;
    }

    VariantRun run = {comparison, .count = last - first + 1, .gl = gl, .libraries = libraries,
                      .diagnostics = diagnostics};
    BatchResult worst = BATCH_DONE;
    for (; run.done < run.count && worst != BATCH_STOPPED; run.done++) {
        BatchResult outcome = render_variant(&run, &comparison->variants->all[first - 1 + run.done]);
        worst = outcome == BATCH_DONE ? worst : outcome;
    }
    return worst;
}

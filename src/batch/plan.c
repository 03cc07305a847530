#include "batch/plan.h"

#include "base/path.h"

#include <string.h>

/* A file, and the last step to write it. */
typedef struct Product {
    const char *path;
    int step;
} Product;

typedef struct Survey {
    const BatchOptions *options;
    GArray *steps;
    GHashTable *products; /* from a file's own name to an array of Product */
} Survey;

static PlannedStep *step_at(const Survey *survey, int index)
{
    return &g_array_index(survey->steps, PlannedStep, index);
}

static bool is_chosen(const BatchOptions *options, int number)
{
    return !options->frames || frame_list_contains(options->frames, number);
}

/* A relative name may be found through any folder of the search path. */
static bool may_name(const char *name, const char *path)
{
    g_autofree char *ending = g_strconcat("/", name, NULL);
    return path_absolute(name) == path || g_str_has_suffix(path, ending) || path_is_from_windows(name) ||
           strstr(name, "./");
}

static void note_read(Survey *survey, PlannedStep *reader, const char *name)
{
    const GArray *products = g_hash_table_lookup(survey->products, path_file_name(name));
    for (guint i = 0; products && i < products->len; i++) {
        const Product *product = &g_array_index(products, Product, i);
        if (may_name(name, product->path)) {
            g_array_append_val(reader->needs, product->step);
            step_at(survey, product->step)->readers++;
        }
    }
}

static void note_write(Survey *survey, int writer, const char *path)
{
    GArray *products = g_hash_table_lookup(survey->products, path_file_name(path));
    if (!products) {
        products = g_array_new(FALSE, FALSE, sizeof(Product));
        g_hash_table_insert(survey->products, (char *)path_file_name(path), products);
    }
    for (guint i = 0; i < products->len; i++) {
        Product *product = &g_array_index(products, Product, i);
        if (product->path != path)
            continue;
        if (--step_at(survey, product->step)->files_left == 0)
            step_at(survey, product->step)->replaced_at = writer;
        product->step = writer;
        return;
    }
    g_array_append_vals(products, &(Product){path, writer}, 1);
}

static void add_step(Survey *survey, const SceneStep *step, bool is_map)
{
    int file_count = (int)g_strv_length((char **)step->writes);
    PlannedStep planned = {.number = step->number,
                           .where = step->where,
                           .is_map = is_map,
                           .depth_only = step->depth_only,
                           .writes = g_memdup2(step->writes, (file_count + 1) * sizeof(char *)),
                           .needs = g_array_new(FALSE, FALSE, sizeof(int)),
                           .replaced_at = G_MAXINT,
                           .files_left = file_count};
    for (const char *const *name = step->reads; *name; name++)
        note_read(survey, &planned, *name);
    g_array_append_val(survey->steps, planned);
    for (int i = 0; i < file_count; i++)
        note_write(survey, (int)survey->steps->len - 1, step->writes[i]);
}

/* Archives are read only where they could name an earlier step's file, for a world that is likely to run. */
static WorldTreatment begin_world(const SceneStep *step, void *data)
{
    const Survey *survey = data;
    bool likely = step->depth_only || is_chosen(survey->options, step->number);
    return survey->steps->len && likely ? WORLD_SURVEY : WORLD_SKIP;
}

static void end_world(const SceneStep *step, Frame *frame G_GNUC_UNUSED, void *survey)
{
    add_step(survey, step, false);
}

static void make_map(const SceneStep *step, const MapRecipe *recipe G_GNUC_UNUSED, void *survey)
{
    add_step(survey, step, true);
}

/* A pass counts as chosen by its number only where no picture has that number. */
static void choose(Plan *plan, const BatchOptions *options)
{
    g_autoptr(GHashTable) picture_numbers = g_hash_table_new(NULL, NULL);
    bool color_follows = false;
    for (int i = plan->count - 1; i >= 0; i--) {
        PlannedStep *step = &plan->steps[i];
        void *number = GINT_TO_POINTER(step->number);
        step->is_pass = step->is_map || step->readers || (step->depth_only && color_follows);
        if (!step->is_pass)
            step->chosen = is_chosen(options, step->number);
        else if (options->frames)
            step->chosen =
                !step->is_map && is_chosen(options, step->number) && !g_hash_table_contains(picture_numbers, number);
        else
            step->chosen = !options->skip_existing || !g_hash_table_size(picture_numbers);
        if (!step->is_pass)
            g_hash_table_add(picture_numbers, number);
        color_follows |= !step->is_pass && !step->depth_only;
    }
}

static void rename_pictures(Plan *plan, const Overrides *overrides, bool several_reels)
{
    int pictures = 0;
    for (int i = 0; i < plan->count; i++)
        pictures += plan->steps[i].chosen && !plan->steps[i].is_pass;
    bool lacks_number = (several_reels || pictures > 1) && !strchr(path_file_name(overrides->output), '#');
    plan->output =
        lacks_number ? intern_and_free(path_with_infix(overrides->output, "####")) : intern(overrides->output);

    for (PlannedStep *step = plan->steps; step < plan->steps + plan->count; step++) {
        if (step->is_pass)
            continue;
        g_autofree char *path = path_numbered(plan->output, step->number);
        step->writes[0] = path_absolute(path);
        if (overrides->output_alone)
            step->writes[1] = NULL;
    }
}

static bool all_exist(const char *const *paths)
{
    while (*paths && g_file_test(*paths, G_FILE_TEST_IS_REGULAR))
        paths++;
    return !*paths;
}

/* A shader may put a file's name together, so a pass that nothing names is kept for whatever runs after it. */
static void follow_needs(Plan *plan, bool skip_existing)
{
    int next_running = G_MAXINT;
    for (int i = plan->count - 1; i >= 0; i--) {
        PlannedStep *step = &plan->steps[i];
        step->exists = skip_existing && step->chosen && !step->is_pass && all_exist(step->writes);
        step->runs |= step->chosen && !step->exists;
        step->runs |= step->is_pass && !step->readers && next_running < step->replaced_at;
        for (guint j = 0; step->runs && j < step->needs->len; j++)
            plan->steps[g_array_index(step->needs, int, j)].runs = true;
        if (step->runs && !step->is_pass)
            next_running = i;
    }
}

Plan *plan_new(const Source *source, int reel, const BatchOptions *options)
{
    g_autoptr(GHashTable) products = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    Survey survey = {options, g_array_sized_new(FALSE, FALSE, sizeof(PlannedStep), 1), products};
    SceneListener listener = {
        .begin_world = begin_world, .end_world = end_world, .make_map = make_map, .data = &survey};
    source_play(
        source, reel,
        &(SceneOptions){
            .overrides = options->overrides, .keep_going = true, .cancel = options->cancel, .listener = listener},
        silence);

    Plan *plan = g_new0(Plan, 1);
    plan->count = (int)survey.steps->len;
    plan->steps = (PlannedStep *)g_array_free(survey.steps, FALSE);
    choose(plan, options);
    if (options->overrides.output)
        rename_pictures(plan, &options->overrides, source_reel_count(source) > 1);
    follow_needs(plan, options->skip_existing);
    for (int i = 0; bands_are_joined(&options->bands) && i < plan->count; i++)
        plan->steps[i].runs &= !plan->steps[i].is_pass;
    return plan;
}

void plan_choose_only(Plan *plan, int step)
{
    for (int i = 0; i < plan->count; i++)
        plan->steps[i].runs = plan->steps[i].chosen = i == step;
    follow_needs(plan, false);
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < plan->count; i++) {
        g_free(plan->steps[i].writes);
        g_array_unref(plan->steps[i].needs);
    }
    g_free(plan->steps);
    g_free(plan);
}

static bool check_frames(const Plan *plan, const Source *source, const FrameList *frames, Diagnostics *diagnostics)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    int key_frames = source_key_frame_count(source), lowest = G_MAXINT, highest = G_MININT, missing = 0;
    bool any_chosen = false;
    for (int i = 0; i < (key_frames ? key_frames : plan->count); i++) {
        if (!key_frames && plan->steps[i].is_map)
            continue;
        int number = key_frames ? i + 1 : plan->steps[i].number;
        g_hash_table_add(numbers, GINT_TO_POINTER(number));
        any_chosen |= frame_list_contains(frames, number);
        lowest = MIN(lowest, number);
        highest = MAX(highest, number);
    }
    if (lowest > highest || !frame_list_find_missing(frames, numbers, &missing))
        return true;
    diagnostics_report(diagnostics, any_chosen ? SEVERITY_WARNING : SEVERITY_ERROR, NOWHERE,
                       "the scene has no frame %d; its frames are numbered from %d to %d", missing, lowest, highest);
    return any_chosen;
}

static bool check_output(const Plan *plan, Diagnostics *diagnostics)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    for (const PlannedStep *step = plan->steps; step < plan->steps + plan->count; step++)
        if (step->chosen && !step->is_pass && !g_hash_table_add(paths, (char *)step->writes[0])) {
            report_error(diagnostics, step->where,
                         "frame %d has several pictures, and --output would give them one name", step->number);
            return false;
        }
    return true;
}

bool plan_check(const Plan *plan, const Source *source, const BatchOptions *options, Diagnostics *diagnostics)
{
    return (!options->frames || check_frames(plan, source, options->frames, diagnostics)) &&
           (!plan || !plan->output || check_output(plan, diagnostics));
}

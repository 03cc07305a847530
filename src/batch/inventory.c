#include "batch/inventory.h"

#include "base/search_path.h"
#include "base/words.h"
#include "batch/plan.h"

typedef struct Taker {
    Inventory *inventory;
    GHashTable *known_files; /* listed, or made by the scene */
    const Plan *plan;
    int step;
} Taker;

static void add_file(const char *path, void *data)
{
    Taker *taker = data;
    if (g_hash_table_add(taker->known_files, (char *)path_absolute(path)))
        g_ptr_array_add(taker->inventory->files, (char *)path_absolute(path));
}

static void use_shader(const ShaderRequest *use, void *data)
{
    GArray *uses = ((Taker *)data)->inventory->shaders;
    for (guint i = 0; i < uses->len; i++) {
        const ShaderUse *old = &g_array_index(uses, ShaderUse, i);
        if (old->own_name == use->own_name && old->shader == use->shader)
            return;
    }
    g_array_append_vals(uses, &(ShaderUse){use->name, use->own_name, use->shader}, 1);
    for (const char *const *file = use->shader ? shader_files(use->shader) : NULL; file && *file; file++)
        add_file(*file, data);
}

static bool step_is_used(const Taker *taker)
{
    const PlannedStep *step = taker->step < taker->plan->count ? &taker->plan->steps[taker->step] : NULL;
    return step && (step->runs || step->chosen);
}

static WorldTreatment begin_world(const SceneStep *step G_GNUC_UNUSED, void *taker)
{
    return step_is_used(taker) ? WORLD_SURVEY : WORLD_SKIP;
}

static void end_step(Taker *taker, const SceneStep *step)
{
    for (const char *const *name = step->reads; step_is_used(taker) && *name; name++) {
        const char *path = search_path_find(step->folders, *name);
        if (path)
            add_file(path, taker);
    }
    for (const char *const *folder = step->folders; folder && *folder; folder++)
        if (!g_ptr_array_find(taker->inventory->picture_folders, *folder, NULL))
            g_ptr_array_add(taker->inventory->picture_folders, (char *)*folder);
    for (const char *const *path = step->writes; *path; path++)
        g_hash_table_add(taker->known_files, (char *)*path);
    taker->step++;
}

static void end_world(const SceneStep *step, Frame *frame G_GNUC_UNUSED, void *taker)
{
    end_step(taker, step);
}

static void make_map(const SceneStep *step, const MapRecipe *recipe G_GNUC_UNUSED, void *taker)
{
    end_step(taker, step);
}

static void take_reel(Taker *taker, const Source *source, int reel, const BatchOptions *options,
                      Diagnostics *diagnostics)
{
    g_autoptr(Plan) plan = plan_new(source, reel, options);
    for (const PlannedStep *step = plan->steps; step < plan->steps + plan->count; step++)
        if (step->chosen && !step->is_pass)
            g_array_append_vals(taker->inventory->pictures,
                                &(PlannedPicture){step->number, step->writes[0], step->exists}, 1);
    taker->inventory->output = plan->output;
    taker->plan = plan;
    taker->step = 0;
    SceneOptions survey = {.shaders = options->shaders,
                           .overrides = options->overrides,
                           .allow_programs = options->allow_programs,
                           .cancel = options->cancel,
                           .listener = {begin_world, end_world, make_map, use_shader, add_file, taker}};
    source_play(source, reel, &survey, diagnostics);
}

Inventory *inventory_of_source(const Source *source, int reel_count, const BatchOptions *options,
                               Diagnostics *diagnostics)
{
    Inventory *inventory = g_new0(Inventory, 1);
    *inventory = (Inventory){.shaders = g_array_new(FALSE, FALSE, sizeof(ShaderUse)),
                             .pictures = g_array_new(FALSE, FALSE, sizeof(PlannedPicture)),
                             .frame_rate = source_frame_rate(source),
                             .files = g_ptr_array_new(),
                             .picture_folders = g_ptr_array_new()};
    g_autoptr(GHashTable) known_files = g_hash_table_new(NULL, NULL);
    Taker taker = {.inventory = inventory, .known_files = known_files};
    for (const char *const *file = options->files; *file; file++)
        if (g_file_test(*file, G_FILE_TEST_IS_REGULAR))
            add_file(*file, &taker);
    for (int reel = 0; reel < reel_count; reel++)
        take_reel(&taker, source, reel, options, diagnostics);
    return inventory;
}

Inventory *inventory_take(const BatchOptions *options, Diagnostics *diagnostics)
{
    g_autoptr(Source) source = source_new(options, true, diagnostics);
    return source ? inventory_of_source(source, source_reel_count(source), options, diagnostics) : NULL;
}

void inventory_free(Inventory *inventory)
{
    if (!inventory)
        return;
    g_array_unref(inventory->shaders);
    g_array_unref(inventory->pictures);
    g_ptr_array_unref(inventory->files);
    g_ptr_array_unref(inventory->picture_folders);
    g_free(inventory);
}

static void report_unknown(Diagnostics *diagnostics, const char *owner, const char *what, const char *name,
                           GPtrArray *candidates)
{
    const char *nearest = nearest_word(name, (const char *const *)candidates->pdata, (int)candidates->len);
    g_autofree char *hint = nearest ? g_strdup_printf(" (did you mean \"%s\"?)", nearest) : g_strdup("");
    g_ptr_array_add(candidates, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)candidates->pdata);
    report_error(diagnostics, NOWHERE, "%s has no %s \"%s\"%s; it has %s", owner, what, name, hint,
                 *all ? all : "none");
}

static void report_unknown_shader(const Inventory *inventory, const char *name, Diagnostics *diagnostics)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < inventory->shaders->len; i++) {
        const ShaderUse *use = &g_array_index(inventory->shaders, ShaderUse, i);
        char *candidate = (char *)(strchr(name, '@') ? use->own_name : use->name);
        if (!g_ptr_array_find(names, candidate, NULL))
            g_ptr_array_add(names, candidate);
    }
    report_unknown(diagnostics, "the scene", "shader", name, names);
}

/* A shader that could not be loaded is reported when the frame is built. */
static void check_parameter(const Shader *shader, const ParameterOverride *override, Diagnostics *diagnostics)
{
    if (!shader)
        return;
    const ShaderParameter *parameter = shader_find_parameter(shader, intern(override->parameter));
    if (parameter) {
        g_autoptr(Arena) arena = arena_new();
        override_read_value(override, parameter, &(NamedValue){0}, arena, diagnostics);
        return;
    }
    int count = 0;
    const ShaderParameter *parameters = shader_parameters(shader, &count);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < count; i++)
        g_ptr_array_add(names, (char *)parameters[i].name);
    report_unknown(diagnostics, shader_name(shader), "parameter", override->parameter, names);
}

bool inventory_check_overrides(const Inventory *inventory, const Overrides *overrides, Diagnostics *diagnostics)
{
    g_autoptr(Diagnostics) own = diagnostics_new_child(diagnostics);
    const ShaderUse *uses = (const ShaderUse *)inventory->shaders->data;
    for (int i = 0; i < overrides->shader_count; i++) {
        bool found = false;
        for (guint use = 0; use < inventory->shaders->len; use++)
            found |= override_names_shader(overrides->shaders[i].shader, uses[use].name);
        if (!found)
            report_unknown_shader(inventory, overrides->shaders[i].shader, own);
    }
    for (int i = 0; i < overrides->parameter_count; i++) {
        bool found = false;
        for (guint use = 0; use < inventory->shaders->len; use++)
            if (overrides_parameter_applies(overrides, &overrides->parameters[i], uses[use].own_name)) {
                check_parameter(uses[use].shader, &overrides->parameters[i], own);
                found = true;
            }
        if (!found)
            report_unknown_shader(inventory, overrides->parameters[i].shader, own);
    }
    return diagnostics_error_count(own) == 0;
}

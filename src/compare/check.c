/* Finds a wrong call before anything is rendered. Compiling every variant's shaders at once is a welcome side effect.
 */
#include "compare/variants.h"

#include "batch/inventory.h"
#include "batch/plan.h"

#include <string.h>

typedef struct Check {
    const Variants *variants;
    const Overrides *base;
    GPtrArray *inventories; /* one for each choice of shaders */
    GPtrArray *choices;     /* the first variant with each */
} Check;

/* A variant's shaders with one setting, or with none. */
static bool fits_choice(const Check *check, guint choice, const ParameterOverride *setting, Diagnostics *diagnostics)
{
    Overrides overrides = ((const Variant *)check->choices->pdata[choice])->overrides;
    overrides.parameters = setting;
    overrides.parameter_count = setting != NULL;
    return inventory_check_overrides(check->inventories->pdata[choice], &overrides, diagnostics);
}

static bool fits_some_choice(const Check *check, const ParameterOverride *setting, Diagnostics *diagnostics)
{
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    for (guint choice = 0; choice < check->choices->len; choice++)
        if (fits_choice(check, choice, setting, silence))
            return true;
    for (guint choice = 0; choice < check->choices->len; choice++)
        fits_choice(check, choice, setting, diagnostics);
    return false;
}

/* NULL unless one of the scene's shaders has it. */
static const ShaderParameter *varied_parameter(const Check *check, const Axis *axis)
{
    for (guint choice = 0; choice < check->choices->len; choice++) {
        const Overrides *overrides = &((const Variant *)check->choices->pdata[choice])->overrides;
        const GArray *uses = ((const Inventory *)check->inventories->pdata[choice])->shaders;
        for (guint i = 0; i < uses->len; i++) {
            const ShaderUse *use = &g_array_index(uses, ShaderUse, i);
            bool is_named = use->shader && overrides_parameter_applies(
                                               overrides, &(ParameterOverride){.shader = axis->shader}, use->name);
            if (is_named && shader_find_parameter(use->shader, axis->parameter))
                return shader_find_parameter(use->shader, axis->parameter);
        }
    }
    return NULL;
}

/* 1,0.5,0 is one colour to --set, and would be three greys here. */
static bool may_be_triples(const Axis *axis, const ShaderParameter *parameter)
{
    bool all_bare = parameter && value_type_width(parameter->type) == 3 && axis->values->len % 3 == 0;
    for (guint i = 0; all_bare && i < axis->values->len; i++)
        all_bare = !strpbrk(axis->values->pdata[i], "[(# ");
    return all_bare && !axis->has_range;
}

static bool check_axis(const Check *check, const Axis *axis, Diagnostics *diagnostics)
{
    const ShaderParameter *parameter = varied_parameter(check, axis);
    for (guint i = 0; i < axis->values->len; i++) {
        ParameterOverride setting = {axis->shader, axis->parameter, axis->values->pdata[i]};
        if (fits_some_choice(check, &setting, diagnostics))
            continue;
        if (parameter)
            report_note(diagnostics, NOWHERE,
                        "write a list as 1,2,5, a range as 0..1/5 or 0..1x0.25, and colours as [1,0,0],[0,1,0]");
        return false;
    }
    if (!may_be_triples(axis, parameter))
        return true;
    report_error(diagnostics, NOWHERE,
                 "%s takes three numbers, so put each value in brackets: [1,0.5,0] is one, and [1],[0.5],[0] are three",
                 axis->name);
    return false;
}

static bool check_names(const Check *check, Diagnostics *diagnostics)
{
    if (!fits_some_choice(check, NULL, diagnostics))
        return false;
    bool sound = true;
    for (int i = 0; i < check->base->parameter_count; i++)
        sound &= fits_some_choice(check, &check->base->parameters[i], diagnostics);
    for (const Axis *axis = check->variants->axes; axis < check->variants->axes + check->variants->axis_count; axis++)
        sound &= !axis->parameter || check_axis(check, axis, diagnostics);
    return sound;
}

static bool all_shaders_load(const Inventory *inventory)
{
    for (guint i = 0; i < inventory->shaders->len; i++)
        if (!g_array_index(inventory->shaders, ShaderUse, i).shader)
            return false;
    return true;
}

/* Any parameter would pass with a shader that does not load. */
static void drop_broken_choices(GPtrArray *inventories, GPtrArray *choices)
{
    for (guint i = choices->len; i-- > 0 && choices->len > 1;)
        if (!all_shaders_load(inventories->pdata[i])) {
            g_ptr_array_remove_index(inventories, i);
            g_ptr_array_remove_index(choices, i);
        }
}

static bool names_fit(const Variants *variants, const Source *source, const BatchOptions *options,
                      Diagnostics *of_scene, Diagnostics *of_names)
{
    g_autoptr(ShaderLibrary) shaders = shader_library_new();
    g_autoptr(GPtrArray) inventories = g_ptr_array_new_with_free_func((GDestroyNotify)inventory_free);
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    for (const Variant *variant = variants->all; variant < variants->all + variants->count; variant++) {
        if (!variant->new_shaders)
            continue;
        BatchOptions survey = {.files = options->files,
                               .overrides = variant->overrides,
                               .allow_programs = options->allow_programs,
                               .shaders = shaders,
                               .cancel = options->cancel};
        survey.overrides.parameter_count = 0;
        g_ptr_array_add(inventories, inventory_of_source(source, 1, &survey, of_scene));
        g_ptr_array_add(choices, (Variant *)variant);
    }
    drop_broken_choices(inventories, choices);
    return check_names(&(Check){variants, &options->overrides, inventories, choices}, of_names);
}

BatchResult variants_check(const Variants *variants, const BatchOptions *options, Diagnostics *diagnostics)
{
    g_autoptr(Source) source = source_new(options, true, diagnostics);
    if (!source)
        return BATCH_FAILED;
    BatchOptions numbered = *options;
    numbered.overrides.output = "#";
    g_autoptr(Plan) plan = source_reel_count(source) ? plan_new(source, 0, &numbered) : NULL;
    if (!plan_check(plan, source, options, diagnostics))
        return BATCH_MISUSED;

    g_autoptr(Diagnostics) of_scene = diagnostics_new_silent(), of_names = diagnostics_new_silent();
    bool fit = names_fit(variants, source, options, of_scene, of_names);
    if (options->cancel && *options->cancel)
        return BATCH_STOPPED;
    if (fit)
        return BATCH_DONE;
    /* A shader may seem to be missing only because a mistake hides the part of the scene that names it. */
    names_fit(variants, source, options, diagnostics, diagnostics);
    return diagnostics_error_count(of_scene) ? BATCH_FAILED : BATCH_MISUSED;
}

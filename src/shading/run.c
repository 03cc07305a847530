/* Hands a kernel its parameters and memory, and runs it. */
#include "shading/run.h"

#include <stdalign.h>
#include <string.h>
#include <time.h>

static const alignas(VECTOR_ALIGNMENT) float zeros[WIDEST_LANES];
const Planes zero_planes = {.first = zeros};

static const KernelHost host = {
    .derive = serve_derive,
    .look_up = serve_look_up,
    .place_lights = serve_place_lights,
    .run_lights = serve_run_lights,
    .run_ambient = serve_run_ambient,
    .ask = serve_ask,
};

float *shading_planes(Shading *shading, int count)
{
    return arena_alloc_vectors(shading->arena, sizeof(float) * count * shading->grid->stride);
}

static Planes spread(Shading *shading, const Word *values, int count)
{
    float *vectors = arena_alloc_vectors(shading->arena, sizeof(float) * count * WIDEST_LANES);
    for (int k = 0; k < count; k++) {
        float value = values[k].f;
        for (int lane = 0; lane < WIDEST_LANES; lane++)
            vectors[k * WIDEST_LANES + lane] = value;
    }
    return (Planes){.first = vectors, .step = WIDEST_LANES, .found = true};
}

const float *shading_operand_plane(Shading *shading, const CutOperand *operand)
{
    if (operand->plane)
        return operand->plane;
    float *plane = shading_planes(shading, 1), value = operand->value.f;
    for (int i = 0; i < shading->grid->stride; i++)
        plane[i] = value;
    return plane;
}

/* NULL unless the primitive gives this parameter a value. */
static const GridInput *input_of(const Shading *shading, ShaderKind kind, int parameter, bool *is_planes)
{
    if (!shading->grid->inputs || kind == SHADER_LIGHT)
        return NULL;
    const Linkage *linkage = shading->material->linkage;
    int place = linkage->shaders[kind].inputs[parameter];
    const GridInput *input = &shading->grid->inputs[place];
    *is_planes = linkage->traits.inputs[place].varying;
    return input->floats || input->strings ? input : NULL;
}

/* Of planes, it takes the first point's value. */
static void copy_input(const GridInput *input, int step, int count, Word *words)
{
    for (int k = 0; k < count; k++)
        words[k] = input->strings ? word_from_string(input->strings[k]) : (Word){input->floats[(size_t)k * step]};
}

Planes shading_answer(Shading *shading, Answer answer, const ShaderInstance *light, const LightResult *result)
{
    if (answer.parameter == CODE_NONE)
        return zero_planes;
    bool is_light = answer.kind == SHADER_LIGHT, is_planes;
    const ShaderInstance *instance = is_light ? light : shading->material->instances[answer.kind];
    const Shader *shader = is_light ? light->shader : shading->material->linkage->shaders[answer.kind].shader;
    const CodeParameter *parameter = &shader->parameters[answer.parameter];

    const float *exports = result ? result->exports : shading->exports[answer.kind];
    int stride = result ? result->stride : shading->grid->stride, width = parameter_width(parameter);
    if (exports && parameter->first_export != CODE_NONE)
        return (Planes){exports + (size_t)parameter->first_export * stride, stride, -parameter->export_varies, true};

    const GridInput *input = input_of(shading, answer.kind, answer.parameter, &is_planes);
    if (!input)
        return spread(shading, &instance->values[parameter->first_value], width);
    if (is_planes)
        return (Planes){input->floats, stride, -1, true};
    Word *words = ARENA_NEW(shading->arena, Word, width);
    copy_input(input, 1, width, words);
    return spread(shading, words, width);
}

/* The instance's, unless the primitive overrides some. */
static const Word *values_for(Shading *shading, const Shader *shader, const ShaderInstance *instance)
{
    Word *values = NULL;
    for (int index = 0; shading->grid->inputs && index < shader->parameter_count; index++) {
        bool is_planes;
        const GridInput *input = input_of(shading, shader->header->kind, index, &is_planes);
        if (!input)
            continue;
        if (!values)
            values = arena_copy(shading->arena, instance->values, shader->value_count * sizeof(Word));
        const CodeParameter *parameter = &shader->parameters[index];
        copy_input(input, is_planes ? shading->grid->stride : 1, parameter_width(parameter),
                   &values[parameter->first_value]);
        values[shader->header->first_given + index].f = 1;
    }
    return values ? values : instance->values;
}

Run run_start(Shading *shading, const Shader *shader, const ShaderInstance *instance, const Answer *answers)
{
    Planes *links = shader->link_count ? ARENA_NEW(shading->arena, Planes, shader->link_count) : NULL;
    for (int k = 0; k < shader->link_count; k++)
        links[k] = shading_answer(shading, answers[k], instance, NULL);
    return (Run){
        .call =
            {
                .host = &host,
                .count = shading->grid->count,
                .stride = shading->grid->stride,
                .globals = shading->globals,
                .perspective = shading->world->perspective,
                .values =
                    shader->header->kind == SHADER_LIGHT ? instance->values : values_for(shading, shader, instance),
                .strings = shader->string_words,
                .links = links,
            },
        .shading = shading,
        .shader = shader,
        .instance = instance,
    };
}

/* With a spare plane on either side. */
static float *scratch_planes(Scratch *scratch, int count, int stride)
{
    size_t size = (size_t)(count + 2) * stride;
    if (size > scratch->size) {
        g_aligned_free(scratch->floats);
        scratch->size = size + size / 2;
        scratch->floats = g_aligned_alloc0(scratch->size, sizeof(float), VECTOR_ALIGNMENT);
    }
    return scratch->floats + stride;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void run_timed(Run *run, KernelFunction *kernel)
{
    Shading *shading = run->shading;
    double start = seconds_now(), counted_before = shading->timed_seconds;
    kernel(&run->call);
    double own = seconds_now() - start - (shading->timed_seconds - counted_before);
    shading->timed_seconds += own;

    ShaderTime *time = g_hash_table_lookup(shading->times, run->shader);
    if (!time) {
        time = arena_copy(shading->lasting, &(ShaderTime){.name = shader_name(run->shader)}, sizeof(ShaderTime));
        g_hash_table_insert(shading->times, (Shader *)run->shader, time);
    }
    time->seconds += own;
    time->points += run->call.count;
}

static bool is_endless(const Run *run)
{
    return run->shading->endless && g_slist_find(run->shading->endless, run->shader);
}

bool run_kernel(Run *run, KernelPurpose purpose)
{
    const Shader *shader = run->shader;
    if (!shader->compiled || is_endless(run))
        return false;
    Scratch *scratch = &run->shading->scratch[shader->header->kind == SHADER_LIGHT];
    run->call.scratch = scratch_planes(scratch, shader->header->scratch_planes, run->call.stride);
    if (run->shading->world->options.timed)
        run_timed(run, shader->compiled->kernels[purpose]);
    else
        shader->compiled->kernels[purpose](&run->call);
    return !is_endless(run);
}

void run_report(const Run *run, const CodeSite *site, Severity severity, const char *format, ...)
{
    if (!g_hash_table_add(run->shading->reported, (CodeSite *)site))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnostics_report(run->shading->diagnostics, severity, shader_site_location(run->shader, site), "%s", message);
}

void shading_derive(Shading *shading, int along_v, const float *plane, const float *active, float *result)
{
    const ShadingGrid *grid = shading->grid;
    if (!grid->lattice_count) {
        memset(result, 0, grid->stride * sizeof(float));
        return;
    }
    if (!shading->stencil.neighbours) {
        float *planes = shading_planes(shading, 3);
        shading->stencil = (Stencil){planes, {planes + grid->stride, planes + grid->stride + grid->stride}};
        shading->slopes->prepare(grid, &shading->stencil);
    }
    shading->slopes->derive(grid, &shading->stencil, along_v, plane, active, result);
}

void serve_derive(KernelCall *call, int along_v, const float *plane, const float *active, float *result)
{
    shading_derive(run_of(call)->shading, along_v, plane, active, result);
}

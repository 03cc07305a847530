/*
 * A light runs on the whole grid when a light loop first wants it, and later loops at the same points share the result.
 * One that turns out the same everywhere, as a distant light does, runs once for each thread.
 */
#include "shading/run.h"

#include <string.h>

enum { LIGHT_PLANES = 7 }; /* L, Cl and LIT, before the light's exports */

typedef struct PlacedLight {
    float *planes; /* kept, since a loop may place the lights again and again */
    LightResult result;
} PlacedLight;

struct LightPoints {
    float *points;
    PlacedLight lights[];
};

static LightPoints *points_new(Shading *shading, float *planes)
{
    size_t size = sizeof(LightPoints) + shading->material->linkage->light_count * sizeof(PlacedLight);
    LightPoints *points = arena_alloc(shading->arena, size);
    points->points = planes;
    return points;
}

LightPoints *serve_place_lights(KernelCall *call, LightPoints *reuse, const CutOperand *xyz)
{
    Shading *shading = run_of(call)->shading;
    if (!xyz) {
        if (!shading->lights_at_grid)
            shading->lights_at_grid = points_new(shading, shading->grid->variables[GRID_P]);
        return shading->lights_at_grid;
    }
    LightPoints *points = reuse ? reuse : points_new(shading, shading_planes(shading, 3));
    for (int c = 0; c < 3; c++)
        memcpy(points->points + (size_t)c * call->stride, shading_operand_plane(shading, &xyz[c]),
               call->stride * sizeof(float));
    for (int k = 0; k < shading->material->linkage->light_count; k++)
        points->lights[k].result.stride = 0;
    return points;
}

static LightResult result_in(const CodeHeader *header, const float *planes, size_t stride)
{
    static const IrGlobal globals[] = {[LIGHT_L] = IR_GLOBAL_L, [LIGHT_CL] = IR_GLOBAL_CL, [LIGHT_LIT] = IR_GLOBAL_LIT};
    LightResult result = {.exports = planes + LIGHT_PLANES * stride, .stride = (int)stride};
    for (size_t k = 0; k < G_N_ELEMENTS(globals); k++)
        result.planes[k] =
            (Planes){planes + 3 * k * stride, (int)stride, -(int)(header->varying_writes >> globals[k] & 1), true};
    return result;
}

/* With no input from the grid, all its outputs are uniform. */
static bool is_steady(const Run *run)
{
    const CodeHeader *header = run->shader->header;
    uint32_t per_frame = 1U << IR_GLOBAL_FRAME | 1U << IR_GLOBAL_DTIME;
    if (header->reads[KERNEL_WHOLE] & ~per_frame || header->varying_writes || run->saw_primitive ||
        run->shader->link_count)
        return false;
    for (int index = 0; index < run->shader->parameter_count; index++)
        if (run->shader->parameters[index].export_varies)
            return false;
    return true;
}

static void remember_steady(const Run *run, const float *planes)
{
    int count = LIGHT_PLANES + run->shader->header->export_planes;
    float *kept = arena_alloc_vectors(run->shading->lasting, sizeof(float) * count * WIDEST_LANES);
    for (size_t k = 0; k < (size_t)count; k++)
        memcpy(kept + k * WIDEST_LANES, planes + k * run->call.stride, sizeof(float) * WIDEST_LANES);
    run->shading->steady_lights[run->instance->light_number] = result_in(run->shader->header, kept, WIDEST_LANES);
}

static void run_light(Shading *shading, const LinkedLight *light, float *points, PlacedLight *placed)
{
    const Shader *shader = light->instance->shader;
    size_t stride = shading->grid->stride;
    if (!placed->planes)
        placed->planes = shading_planes(shading, LIGHT_PLANES + shader->header->export_planes);
    shading->globals[IR_GLOBAL_PS] = points;
    shading->globals[IR_GLOBAL_L] = placed->planes;
    shading->globals[IR_GLOBAL_CL] = placed->planes + 3 * stride;
    shading->globals[IR_GLOBAL_LIT] = placed->planes + 6 * stride;

    Run run = run_start(shading, shader, light->instance, light->answers);
    run.call.exports = placed->planes + LIGHT_PLANES * stride;
    if (!run_kernel(&run, KERNEL_WHOLE)) {
        placed->result = (LightResult){{zero_planes, zero_planes, zero_planes}, .stride = (int)stride};
        return;
    }
    placed->result = result_in(shader->header, placed->planes, stride);
    if (is_steady(&run))
        remember_steady(&run, placed->planes);
}

static const LightResult *light_result(Shading *shading, LightPoints *points, int number)
{
    const LinkedLight *light = &shading->material->linkage->lights[number];
    const LightResult *steady = &shading->steady_lights[light->instance->light_number];
    if (steady->stride)
        return steady;
    PlacedLight *placed = &points->lights[number];
    if (!placed->result.stride)
        run_light(shading, light, points->points, placed);
    return &placed->result;
}

/* A light lists its categories with commas or spaces between them. */
static bool is_in_category(const char *list, const char *category)
{
    if (category[0] == '-')
        return !is_in_category(list, category + 1);
    for (size_t length; *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ", ");
        if (strncmp(list, category, length) == 0 && !category[length])
            return true;
    }
    return false;
}

bool light_is_wanted(const LinkedLight *light, const char *category)
{
    return !light->instance->shader->header->is_ambient && (!*category || is_in_category(light->category, category));
}

/* Each entry has room for `width` Planes. */
static LightList *list_new(Shading *shading, int count, int width)
{
    size_t size = sizeof(LightList) + count * (sizeof(Planes *) + width * sizeof(Planes));
    LightList *list = arena_alloc_vectors(shading->arena, size);
    list->lights = (const Planes **)(list + 1);
    for (int k = 0; k < count; k++)
        list->lights[k] = (Planes *)(list->lights + count) + (size_t)k * width;
    return list;
}

/* A light that asks for lights finds none. */
static int lights_for(const Run *run)
{
    return run->shader->header->kind == SHADER_LIGHT ? 0 : run->shading->material->linkage->light_count;
}

LightList *serve_run_lights(KernelCall *call, LightList *reuse, LightPoints *points, const CutOperand *category)
{
    const Run *run = run_of(call);
    Shading *shading = run->shading;
    int messages = run->shader->light_link_count, count = lights_for(run);
    Word wanted = category->plane ? (Word){category->plane[0]} : category->value;
    LightList *list = reuse ? reuse : list_new(shading, count, LIGHT_FIRST_MESSAGE + messages);
    list->count = 0;

    for (int number = 0; number < count; number++) {
        const LinkedLight *light = &shading->material->linkage->lights[number];
        if (!light_is_wanted(light, word_to_string(wanted)))
            continue;
        const LightResult *result = light_result(shading, points, number);
        Planes *entry = (Planes *)list->lights[list->count++];
        memcpy(entry, result->planes, sizeof result->planes);
        const Answer *answers = light->asked[run->shader->header->kind];
        for (int k = 0; k < messages; k++)
            entry[LIGHT_FIRST_MESSAGE + k] = answers[k].parameter == CODE_NONE
                                                 ? zero_planes
                                                 : shading_answer(shading, answers[k], light->instance, result);
    }
    return list;
}

static Planes add_colors(Shading *shading, const Planes *a, const Planes *b)
{
    int point_mask = a->point_mask | b->point_mask, step = point_mask ? shading->grid->stride : WIDEST_LANES;
    int count = point_mask ? padded_count(shading->grid->count) : WIDEST_LANES;
    float *sum = arena_alloc_vectors(shading->arena, sizeof(float) * 3 * step);
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            sum[c * step + i] =
                a->first[c * a->step + (i & a->point_mask)] + b->first[c * b->step + (i & b->point_mask)];
    return (Planes){sum, step, point_mask, true};
}

LightList *serve_run_ambient(KernelCall *call)
{
    Shading *shading = run_of(call)->shading;
    LightList *list = list_new(shading, 1, LIGHT_FIRST_MESSAGE);
    Planes *sum = (Planes *)&list->lights[0][LIGHT_CL];
    *sum = zero_planes;
    for (int number = 0, count = lights_for(run_of(call)); number < count; number++) {
        if (!shading->material->linkage->lights[number].instance->shader->header->is_ambient)
            continue;
        const Planes *color = &light_result(shading, serve_place_lights(call, NULL, NULL), number)->planes[LIGHT_CL];
        *sum = sum->found ? add_colors(shading, sum, color) : *color;
    }
    list->count = 1;
    return list;
}

/* The stages that a renderer puts a grid through. */
#include "shading/run.h"

#include <string.h>

static void pattern_free(gpointer pattern)
{
    if (pattern)
        g_regex_unref(pattern);
}

Shading *shading_new(const ShadingWorld *world, Diagnostics *diagnostics)
{
    Arena *lasting = arena_new();
    Shading *shading = ARENA_NEW(lasting, Shading, 1);
    *shading = (Shading){
        .world = world,
        .diagnostics = diagnostics,
        .slopes = SIMD_PICK(slope_kernels),
        .lasting = lasting,
        .steady_lights = ARENA_NEW(lasting, LightResult, world->light_count),
        .textures = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
        .patterns = g_hash_table_new_full(NULL, NULL, NULL, pattern_free),
        .reported = g_hash_table_new(NULL, NULL),
        .times = g_hash_table_new(NULL, NULL),
        .arena = arena_new(),
        .globals[IR_GLOBAL_TIME] = &shading->time,
        .globals[IR_GLOBAL_DTIME] = &shading->shutter_length,
        .globals[IR_GLOBAL_FRAME] = &shading->frame,
        .globals[IR_GLOBAL_ORIENTATION] = &shading->orientation,
        .shutter_length = world->shutter_length,
        .frame = world->frame,
    };
    return shading;
}

void shading_free(Shading *shading)
{
    if (!shading)
        return;
    g_autoptr(GList) times = g_hash_table_get_values(shading->times);
    for (const GList *time = times; time; time = time->next)
        shading_world_add_time(shading->world, time->data);

    for (int k = 0; k < 2; k++) {
        g_aligned_free(shading->scratch[k].floats);
        g_hash_table_unref(shading->textures[k]);
    }
    g_hash_table_unref(shading->patterns);
    g_hash_table_unref(shading->reported);
    g_hash_table_unref(shading->times);
    g_slist_free(shading->endless);
    arena_free(shading->arena);
    arena_free(shading->lasting);
}

void shading_begin_grid(Shading *shading, const Material *material, const ShadingGrid *grid)
{
    arena_reset(shading->arena);
    shading->material = material;
    shading->grid = grid;
    shading->time = grid->time;
    shading->orientation = grid->flip_normals ? -1 : 1;
    shading->stencil.neighbours = NULL;
    memset(shading->exports, 0, sizeof shading->exports);
    memcpy(&shading->globals[IR_GLOBAL_P], &grid->variables[GRID_P], GRID_U * sizeof(float *));
    memcpy(&shading->globals[IR_GLOBAL_U], &grid->variables[GRID_U], (GRID_VARIABLE_COUNT - GRID_U) * sizeof(float *));
}

/* A kernel gives its outputs only as it ends. So for lights that ask, it first runs on a copy of all that it writes. */
static void rehearse_surface(Run run)
{
    Shading *shading = run.shading;
    const CodeHeader *header = run.shader->header;
    float *globals[IR_GLOBAL_COUNT];
    memcpy(globals, shading->globals, sizeof globals);
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        if (!(header->writes[KERNEL_WHOLE] & 1U << global))
            continue;
        int width = ir_global_width(global);
        shading->globals[global] =
            memcpy(shading_planes(shading, width), globals[global], sizeof(float) * width * run.call.stride);
    }
    run.call.exports = shading_planes(shading, header->export_planes);
    if (run_kernel(&run, KERNEL_WHOLE))
        shading->exports[SHADER_SURFACE] = run.call.exports;
    memcpy(shading->globals, globals, sizeof globals);
    shading->lights_at_grid = NULL;
}

/* False if the material has no such shader, or it did not finish. With NULL `exports` it finds its own planes. */
static bool run_stage(Shading *shading, ShaderKind kind, KernelPurpose purpose, float *exports)
{
    const LinkedShader *linked = &shading->material->linkage->shaders[kind];
    if (!linked->shader || shading->grid->count == 0)
        return false;
    int export_planes = purpose == KERNEL_WHOLE ? linked->shader->header->export_planes : 0;
    Run run = run_start(shading, linked->shader, shading->material->instances[kind], linked->answers);
    run.call.exports = exports || !export_planes ? exports : shading_planes(shading, export_planes);
    shading->lights_at_grid = NULL;
    if (kind == SHADER_SURFACE && shading->material->linkage->lights_read_surface && purpose == KERNEL_WHOLE)
        rehearse_surface(run);

    bool finished = run_kernel(&run, purpose);
    if (!finished && export_planes)
        memset(run.call.exports, 0, sizeof(float) * export_planes * shading->grid->stride);
    shading->exports[kind] = run.call.exports;
    return finished;
}

static void turn_geometric_normals(Shading *shading)
{
    const ShadingGrid *grid = shading->grid;
    size_t stride = grid->stride;
    float *along_u = shading_planes(shading, 10), *along_v = along_u + 3 * stride, *points = along_v + 3 * stride;
    memcpy(points, grid->variables[GRID_P], 3 * stride * sizeof(float)); /* derivatives read beyond a plane's ends */
    for (int c = 0; c < 3; c++) {
        shading_derive(shading, 0, points + c * stride, NULL, along_u + c * stride);
        shading_derive(shading, 1, points + c * stride, NULL, along_v + c * stride);
    }
    shading->slopes->turn_normals(grid, along_u, along_v);
}

bool linkage_turns_normals(const Linkage *linkage)
{
    uint32_t writes = linkage->shaders[SHADER_DISPLACEMENT].shader->header->writes[KERNEL_WHOLE];
    return writes & 1U << IR_GLOBAL_P && !(writes & 1U << IR_GLOBAL_NG) &&
           linkage->traits.surface_uses & GRID_BIT(GRID_NG);
}

static void displace(Shading *shading, float *carried)
{
    if (run_stage(shading, SHADER_DISPLACEMENT, KERNEL_WHOLE, carried) &&
        linkage_turns_normals(shading->material->linkage))
        turn_geometric_normals(shading);
}

void shading_displace(Shading *shading, const Material *material, ShadingGrid *grid)
{
    shading_begin_grid(shading, material, grid);
    displace(shading, grid->carried);
}

void shading_position(Shading *shading, const Material *material, ShadingGrid *grid)
{
    const MaterialTraits *traits = &material->linkage->traits;
    if (!traits->moves_points)
        return;
    shading_begin_grid(shading, material, grid);
    if (traits->surface_moves)
        displace(shading, NULL);
    run_stage(shading, traits->surface_moves ? SHADER_SURFACE : SHADER_DISPLACEMENT, KERNEL_POSITION, NULL);
}

/* With no surface shader, the points have their own colour. After one that failed, they are black. */
static void shade_plainly(const ShadingGrid *grid, bool failed)
{
    float *const *variables = grid->variables;
    for (int c = 0; c < 3; c++) {
        for (int i = c * grid->stride; i < c * grid->stride + grid->count; i++) {
            variables[GRID_OI][i] = failed ? 1 : variables[GRID_OS][i];
            variables[GRID_CI][i] = failed ? 0 : variables[GRID_OS][i] * variables[GRID_CS][i];
        }
    }
}

GridVariable grid_variable_named(const char *name)
{
    for (IrGlobal global = 0; global < IR_GLOBAL_ALPHA; global++)
        if (strcmp(ir_global_name(global), name) == 0)
            return grid_variable_of(global == IR_GLOBAL_I ? IR_GLOBAL_P : global);
    return GRID_VARIABLE_COUNT;
}

GridVariableSet shading_output_uses(const char *name)
{
    GridVariable variable = grid_variable_named(name);
    return variable == GRID_VARIABLE_COUNT ? 0 : GRID_BIT(variable);
}

Answer linkage_output(const Linkage *linkage, const char *name)
{
    static const ShaderKind latest_first[] = {SHADER_VOLUME, SHADER_SURFACE, SHADER_DISPLACEMENT};
    for (size_t k = 0; k < G_N_ELEMENTS(latest_first); k++) {
        const Shader *shader = linkage->shaders[latest_first[k]].shader;
        int index = shader ? shader_parameter_index(shader, name) : CODE_NONE;
        if (index != CODE_NONE && shader->parameters[index].type != VALUE_STRING)
            return (Answer){latest_first[k], index};
    }
    return (Answer){.parameter = CODE_NONE};
}

static Planes find_output(Shading *shading, const char *name, int *width)
{
    const Linkage *linkage = shading->material->linkage;
    Answer answer = linkage_output(linkage, name);
    if (answer.parameter != CODE_NONE) {
        *width = parameter_width(&linkage->shaders[answer.kind].shader->parameters[answer.parameter]);
        return shading_answer(shading, answer, NULL, NULL);
    }
    GridVariable variable = grid_variable_named(name);
    *width = grid_variable_width(variable);
    if (variable == GRID_VARIABLE_COUNT)
        return zero_planes;
    return (Planes){shading->grid->variables[variable], shading->grid->stride, -1, true};
}

/* A float fills all of a wider channel. */
static void write_output(Shading *shading, const ShadingOutput *output)
{
    int width;
    Planes planes = find_output(shading, output->name, &width);
    for (int c = 0; c < output->width; c++) {
        Planes from = width == 1 || c < width ? planes : zero_planes;
        const float *source = from.first + (size_t)(width == 1 ? 0 : c) * from.step;
        float *target = output->planes + (size_t)c * shading->grid->stride;
        for (int i = 0; i < shading->grid->count; i++)
            target[i] = isfinite(source[i & from.point_mask]) ? source[i & from.point_mask] : 0;
    }
}

void shading_surface(Shading *shading, const Material *material, ShadingGrid *grid, const ShadingOutput *outputs,
                     int output_count)
{
    shading_begin_grid(shading, material, grid);
    shading->exports[SHADER_DISPLACEMENT] = grid->carried;
    if (!run_stage(shading, SHADER_SURFACE, KERNEL_WHOLE, NULL))
        shade_plainly(grid, material->instances[SHADER_SURFACE] != NULL);
    run_stage(shading, SHADER_VOLUME, KERNEL_WHOLE, NULL);
    for (int k = 0; k < output_count; k++)
        write_output(shading, &outputs[k]);
}

void shading_imager(Shading *shading, const Material *imager, ShadingGrid *grid)
{
    shading_begin_grid(shading, imager, grid);
    if (!run_stage(shading, SHADER_IMAGER, KERNEL_WHOLE, NULL))
        return;

    /* Many imagers set only Oi, and mean it as the pixel's coverage. */
    uint32_t writes = imager->linkage->shaders[SHADER_IMAGER].shader->header->writes[KERNEL_WHOLE];
    if (writes & 1U << IR_GLOBAL_ALPHA || !(writes & 1U << IR_GLOBAL_OI))
        return;
    const float *red = grid->variables[GRID_OI], *green = red + grid->stride, *blue = green + grid->stride;
    for (int i = 0; i < grid->count; i++)
        grid->variables[GRID_ALPHA][i] = (red[i] + green[i] + blue[i]) / 3;
}

#include "gl/values.h"

#include <string.h>

/* Where the lights of one NODE_LIGHT_POINTS leave their results. */
typedef struct Placed {
    const KernelNode *points;
    struct Placed *next;
    int exports[]; /* for each of the linkage's lights */
} Placed;

typedef struct Record {
    Evaluator evaluator;
    Packet *packet;
    const StageProgram *stage;
    Placed *placed;
} Record;

static int write_record(Shaded *shaded, const StageProgram *stage, const Translation *translation,
                        const ShaderInstance *instance);

static const Linkage *linkage_of(const Record *record)
{
    return record->evaluator.shaded->shading->material->linkage;
}

static void set_words(Packet *packet, int at, int first, int second)
{
    packet->words[at].i = first;
    packet->words[at + 1].i = second;
}

/* Lights. */

static bool runs_at(Record *record, const KernelNode *points, const LinkedLight *light)
{
    const GArray *needs = record->evaluator.translation->code->needs;
    const KernelNode *tried = NULL;
    for (guint k = 0; k < needs->len; k++) {
        const GlslNeed *need = &g_array_index(needs, GlslNeed, k);
        const KernelNode *list = need->kind == NEED_SOURCES ? need->node->in[0] : tried;
        if (list != tried && list->in[0] == points && evaluator_lists(&record->evaluator, list, light))
            return true;
        tried = list;
    }
    return false;
}

static void write_lights(Record *record, const KernelNode *points, int at)
{
    Shaded *shaded = record->evaluator.shaded;
    Packet *packet = record->packet;
    int light_count = record->stage->light_count, count = 0, scratch_planes = 0;
    Placed *placed = arena_alloc(shaded->shading->arena, sizeof(Placed) + sizeof(int) * (size_t)light_count);
    *placed = (Placed){points, record->placed};
    record->placed = placed;
    for (int k = 0; k < light_count; k++)
        scratch_planes = MAX(scratch_planes, record->stage->lights[k].translation->code->scratch_planes);

    int scratch = packet_add_planes(packet, scratch_planes), list = packet_reserve(packet, LIGHT_WORDS * light_count);
    for (int k = 0; k < light_count; k++) {
        const LinkedLight *light = &linkage_of(record)->lights[k];
        const StageLight *kind = &record->stage->lights[k];
        if (!runs_at(record, points, light))
            continue;
        int planes = light->instance->shader->header->export_planes - LIGHT_DIRECTION;
        placed->exports[k] = packet_add_planes(packet, planes) - LIGHT_DIRECTION;
        int words[LIGHT_WORDS] = {kind->kind, write_record(shaded, NULL, kind->translation, light->instance),
                                  placed->exports[k], scratch};
        memcpy(&packet->words[list + LIGHT_WORDS * count++], words, sizeof words);
    }
    set_words(packet, at, list, count);
    packet->words[at + 2].i = points->argument_count ? packet_add_planes(packet, 3) : shaded_plane(shaded, GRID_P);
}

static ValueSource light_source(Record *record, const KernelNode *node, const ShaderInstance *light, int exports)
{
    if (node->op == NODE_LIGHT_MESSAGE)
        return answer_source(record->evaluator.shaded,
                             shader_answer(light->shader, node->in[2]->constant.s, node->origin->query),
                             node->component, light, exports);
    int first = node->index == IR_GLOBAL_L    ? LIGHT_DIRECTION
                : node->index == IR_GLOBAL_CL ? LIGHT_COLOR
                                              : LIGHT_REACHES;
    return (ValueSource){exports + first + node->component,
                         {.i = -(int)(light->shader->header->varying_writes >> node->index & 1)}};
}

static void write_sources(Record *record, const KernelNode *node, int at)
{
    const KernelNode *list = node->in[0];
    const Placed *placed = record->placed;
    while (placed && placed->points != list->in[0])
        placed = placed->next;
    int light_count = placed ? record->stage->light_count : 0;
    int sources = packet_reserve(record->packet, 2 * light_count + 2), count = 0;
    for (int k = 0; k < light_count; k++) {
        const LinkedLight *light = &linkage_of(record)->lights[k];
        if (evaluator_lists(&record->evaluator, list, light))
            packet_set_source(record->packet, sources + 2 * count++,
                              light_source(record, node, light->instance, placed->exports[k]));
    }
    set_words(record->packet, at, sources, count);
}

/* Maps. One that cannot be used is left out, and matters only if some point asks for it. */

static bool suits(const ImageSpec *spec, int op)
{
    if (op == IR_SHADOW)
        return spec->map.has_camera && spec->type == SAMPLE_FLOAT && spec->channels == 1;
    return op == IR_ENVIRONMENT || spec->map.kind != MAP_CUBE;
}

static void write_maps(Record *record, const KernelNode *lookup, int at)
{
    Shaded *shaded = record->evaluator.shaded;
    Word space;
    if (!evaluator_value(&record->evaluator, lookup->in[IR_LOOKUP_COLOR_SPACE], &space))
        return;
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(Word));
    evaluator_candidates(&record->evaluator, lookup->in[IR_LOOKUP_FILE], names);
    int first = record->packet->size, count = 0;
    for (guint k = 0; k < names->len; k++) {
        Word name = g_array_index(names, Word, k);
        Texture *texture = shading_find_texture(shaded->shading, name, encoding_named(space), NULL);
        if (!texture || !suits(texture_spec(texture), lookup->op))
            continue;
        const Word *words = catalogue_map(shaded->catalogue, texture);
        if (!words) {
            record->packet->refusal = "its textures do not fit in the GPU's share of memory";
            return;
        }
        int map = packet_append(record->packet, words, MAP_WORDS);
        record->packet->words[map + MAP_NAME] = name;
        count++;
    }
    set_words(record->packet, at, first, count);
}

/* The rest. */

static void write_answer(Record *record, const KernelNode *question, int at)
{
    Word answer[question->result_count + 1];
    memset(answer, 0, sizeof answer);
    answer[0].i = evaluator_ask(&record->evaluator, question, answer + 1);
    memcpy(&record->packet->words[at], answer, sizeof answer);
}

static void write_warning(Record *record, const KernelNode *node, int at)
{
    const Translation *translation = record->evaluator.translation;
    Word text = {0};
    int flag = node->op == IR_WARN && !evaluator_value(&record->evaluator, node->in[0], &text)
                   ? -1
                   : catalogue_warning(record->evaluator.shaded->catalogue, translation,
                                       translation->code->places[node->id], text);
    if (flag < 0)
        record->packet->refusal = "its shaders have more warnings than the GPU can keep apart";
    record->packet->words[at].i = flag;
}

static void write_need(Record *record, const GlslNeed *need, int at)
{
    Word value = {0};
    switch (need->kind) {
    case NEED_VALUE:
        evaluator_value(&record->evaluator, need->node, &value);
        record->packet->words[at] = value;
        break;
    case NEED_SOURCE: packet_set_source(record->packet, at, evaluator_source(&record->evaluator, need->node)); break;
    case NEED_SOURCES: write_sources(record, need->node, at); break;
    case NEED_LIGHTS: write_lights(record, need->node, at); break;
    case NEED_MAPS: write_maps(record, need->node, at); break;
    case NEED_ANSWER: write_answer(record, need->node, at); break;
    case NEED_WARNING: write_warning(record, need->node, at); break;
    }
}

/* `stage` is NULL for a light. */
static int write_record(Shaded *shaded, const StageProgram *stage, const Translation *translation,
                        const ShaderInstance *instance)
{
    const GlslCode *code = translation->code;
    Record record = {
        .evaluator = {shaded, translation, run_start(shaded->shading, translation->described, instance, NULL), 0},
        .packet = shaded->packet,
        .stage = stage,
    };
    int address = packet_reserve(record.packet, code->record_size);
    for (guint k = 0; k < code->needs->len; k++) {
        const GlslNeed *need = &g_array_index(code->needs, GlslNeed, k);
        write_need(&record, need, address + need->at);
    }
    return address;
}

/* Stages. */

Shaded *shaded_begin(Packet *packet, Catalogue *catalogue, Shading *shading, const Material *material,
                     const ShadingGrid *grid)
{
    shading_begin_grid(shading, material, grid);
    Shaded shaded = {.packet = packet, .catalogue = catalogue, .shading = shading};
    for (int kind = 0; kind < SHADER_KIND_COUNT; kind++)
        shaded.exports[kind] = NO_PLANE;
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        GridVariable variable = grid_variable_of(global);
        if (global == IR_GLOBAL_CI || global == IR_GLOBAL_OI)
            shaded.globals[global].i = packet_add_planes(packet, 3);
        else if (variable != GRID_VARIABLE_COUNT && grid->variables[variable])
            shaded.globals[global].i =
                packet_fill_planes(packet, grid->variables[variable], grid_variable_width(variable));
        else if (global >= IR_GLOBAL_TIME && global <= IR_GLOBAL_ORIENTATION)
            shaded.globals[global].f = *shading->globals[global];
    }
    return arena_copy(shading->arena, &shaded, sizeof shaded);
}

int shaded_plane(const Shaded *shaded, GridVariable variable)
{
    IrGlobal global = 0;
    while (grid_variable_of(global) != variable)
        global++;
    return shaded->globals[global].i;
}

static void add_stage(Shaded *shaded, Phase phase, Program *program, const int start[STAGE_GLOBALS])
{
    PacketStage stage = {
        .phase = phase, .program = program, .address = packet_append(shaded->packet, start, STAGE_GLOBALS)};
    packet_append(shaded->packet, shaded->globals, IR_GLOBAL_COUNT);
    Word *written = arena_copy(shaded->shading->arena, shaded->globals, sizeof shaded->globals);
    int unwanted = phase == PHASE_REHEARSAL ? packet_add_planes(shaded->packet, 3) : NO_PLANE;
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT && unwanted != NO_PLANE; global++)
        written[global].i = unwanted;
    packet_append(shaded->packet, written, IR_GLOBAL_COUNT);
    g_array_append_val(shaded->packet->stages, stage);
}

static void add_stand_in(Shaded *shaded, Phase phase, Pass pass)
{
    add_stage(shaded, phase, catalogue_stand_in(shaded->catalogue, pass), (int[STAGE_GLOBALS]){0});
}

/* False if the material has no such shader. */
static bool add_shader(Shaded *shaded, Phase phase, ShaderKind kind)
{
    const Material *material = shaded->shading->material;
    if (!material->linkage->shaders[kind].shader)
        return false;
    const StageProgram *stage = catalogue_stage(shaded->catalogue, material->linkage, kind);
    if (!stage) {
        shaded->packet->refusal = "a shader's arrays are too large for the GPU";
        return true;
    }
    const Translation *translation = stage->translation;
    int record = write_record(shaded, stage, translation, material->instances[kind]);
    shaded->exports[kind] = packet_add_planes(shaded->packet, translation->described->header->export_planes);
    int scratch = packet_add_planes(shaded->packet, translation->code->scratch_planes);
    add_stage(shaded, phase, stage->program, (int[]){record, shaded->exports[kind], scratch});
    return true;
}

void shaded_displace(Shaded *shaded)
{
    if (add_shader(shaded, PHASE_DISPLACEMENT, SHADER_DISPLACEMENT) && shaded->shading->grid->variables[GRID_NG] &&
        linkage_turns_normals(shaded->shading->material->linkage))
        add_stand_in(shaded, PHASE_NORMALS, PASS_NORMALS);
}

void shaded_shade(Shaded *shaded)
{
    /* Lights can ask for a surface's outputs only if it has run before. */
    if (shaded->shading->material->linkage->lights_read_surface)
        add_shader(shaded, PHASE_REHEARSAL, SHADER_SURFACE);
    if (!add_shader(shaded, PHASE_SURFACE, SHADER_SURFACE))
        add_stand_in(shaded, PHASE_SURFACE, PASS_PLAIN);
    add_shader(shaded, PHASE_ATMOSPHERE, SHADER_VOLUME);
}

ValueSource shaded_output(Shaded *shaded, const char *name, int component)
{
    const Linkage *linkage = shaded->shading->material->linkage;
    Answer answer = linkage_output(linkage, name);
    GridVariable variable = grid_variable_named(name);
    bool is_parameter = answer.parameter != CODE_NONE;
    int width = is_parameter ? parameter_width(&linkage->shaders[answer.kind].shader->parameters[answer.parameter])
                             : grid_variable_width(variable);
    component = width == 1 ? 0 : component;
    if (is_parameter && component < width)
        return answer_source(shaded, answer, component, NULL, shaded->exports[answer.kind]);
    if (variable != GRID_VARIABLE_COUNT && component < width)
        return source_of_plane(shaded_plane(shaded, variable) + component);
    return source_of_value(0);
}

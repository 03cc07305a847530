/*
 * A uniform node is a variable of the whole function, since it may be worked out in one place and used in any later
 * segment. A varying one is declared where it is made, and also goes to a plane if it is wanted after its segment.
 */
#include "compiler/vector/emitter.h"

static void emit_region(Emitter *emitter, const Region *region);

static void define(Emitter *emitter, const KernelNode *node, const char *value)
{
    if (node->varying)
        emit_line(emitter, "%s v%d = %s;", emit_type(node->type), node->id, value);
    else
        emit_line(emitter, "v%d = %s;", node->id, value);
    if (node->in_planes)
        emit_line(emitter, "AT(PLANE(%d) + i) = %s;", emitter->node_planes[node->id], emit_bits(emitter, node));
}

static const char *mask_of(Emitter *emitter, const KernelNode *node)
{
    return node_mask(node) ? emit_value(emitter, node_mask(node)) : "splat_bool(1)";
}

/* Each argument as `form` shows it, with commas between. */
static const char *argument_list(Emitter *emitter, const KernelNode *node,
                                 const char *(*form)(Emitter *, const KernelNode *))
{
    g_autoptr(GString) list = g_string_new("");
    for (int k = 0; k < node->argument_count; k++)
        g_string_append_printf(list, "%s%s", k ? ", " : "", form(emitter, node->in[k]));
    return emit_text(emitter, "%s", list->str);
}

/* Slots. One that is an array or lies in planes is memory, and so holds bits. */

static bool is_memory(const Slot *slot)
{
    return slot->in_planes || slot->length;
}

static void declare_slots(Emitter *emitter, const KernelNode *segment)
{
    for (guint id = 0; id < emitter->kernel->slots->len; id++) {
        const Slot *slot = emitter->kernel->slots->pdata[id];
        if (!slot->live || slot->in_planes || (slot->varying ? !segment || slot->segment != segment : segment != NULL))
            continue;
        if (slot->length)
            emit_line(emitter, "vf s%d[%d] = {{0}};", slot->id, slot->length);
        else
            emit_line(emitter, "%s s%d = {0};", emit_type(slot->type), slot->id);
    }
}

static const char *slot_start(Emitter *emitter, const Slot *slot)
{
    if (slot->in_planes)
        return emit_text(emitter, "PLANE(%d) + i", emitter->slot_planes[slot->id]);
    return emit_text(emitter, "(float *)s%d", slot->id);
}

/* The index, length and step that access.h's functions take. */
static const char *slot_indexing(Emitter *emitter, const Slot *slot, const KernelNode *index)
{
    return emit_text(emitter, "%s%s, %d, %s", emit_value(emitter, index), index->varying ? "" : "[0]", slot->length,
                     slot->in_planes ? "stride" : "LANES");
}

static const char *slot_place(Emitter *emitter, const Slot *slot, const KernelNode *index)
{
    if (!is_memory(slot))
        return emit_text(emitter, "s%d", slot->id);
    if (!index)
        return emit_text(emitter, "AT(%s)", slot_start(emitter, slot));
    return emit_text(emitter, "AT(%s + element(%s))", slot_start(emitter, slot), slot_indexing(emitter, slot, index));
}

static void emit_get(Emitter *emitter, const KernelNode *node)
{
    const Slot *slot = node->slot;
    const KernelNode *index = slot->length ? node->in[0] : NULL;
    const char *held = index && index->varying ? emit_text(emitter, "gather(%s, %s)", slot_start(emitter, slot),
                                                           slot_indexing(emitter, slot, index))
                                               : slot_place(emitter, slot, index);
    define(emitter, node, is_memory(slot) ? emit_from_bits(emitter, slot->type, held) : held);
}

static void emit_set(Emitter *emitter, const KernelNode *node)
{
    const Slot *slot = node->slot;
    const KernelNode *index = slot->length ? node->in[1] : NULL;
    const char *value = (is_memory(slot) ? emit_bits : emit_value)(emitter, node->in[0]);
    if (index && index->varying) {
        emit_line(emitter, "scatter(%s, %s, %s, %s);", slot_start(emitter, slot), slot_indexing(emitter, slot, index),
                  value, mask_of(emitter, node));
        return;
    }
    const char *place = slot_place(emitter, slot, index);
    const char *variety = is_memory(slot) || slot->type == IR_FLOAT ? "" : slot->type == IR_BOOL ? "_bool" : "_int";
    if (node_mask(node))
        emit_line(emitter, "%s = choose%s(%s, %s, %s);", place, variety, mask_of(emitter, node), value, place);
    else
        emit_line(emitter, "%s = %s;", place, value);
}

/* Cuts. */

static const char *plane_of(Emitter *emitter, const KernelNode *node)
{
    return node ? emit_text(emitter, "PLANE(%d)", emitter->node_planes[node->id]) : "0";
}

static const char *cut_operand(Emitter *emitter, const KernelNode *node)
{
    if (node->varying)
        return emit_text(emitter, "{%s, {0}}", plane_of(emitter, node));
    return emit_text(emitter, "{0, {(%s)[0]}}", emit_bits(emitter, node));
}

static void emit_cut(Emitter *emitter, const KernelNode *node)
{
    const char *active = plane_of(emitter, node_mask(node));
    if (node_is_derivative(node))
        emit_line(emitter, "call->host->derive(call, %d, %s, %s, %s);", node->op == IR_DV,
                  plane_of(emitter, node->in[0]), active, plane_of(emitter, node->results[0]));
    else if (node_is_lookup(node))
        emit_line(emitter, "call->host->look_up(call, %d, (CutOperand[]){%s}, %s, %s);",
                  describe_site(emitter->describer, node), argument_list(emitter, node, cut_operand), active,
                  plane_of(emitter, node->results[0]));
    else if (node->op == NODE_LIGHT_POINTS && node->argument_count)
        emit_line(emitter, "v%d = call->host->place_lights(call, v%d, (CutOperand[]){%s});", node->id, node->id,
                  argument_list(emitter, node, cut_operand));
    else if (node->op == NODE_LIGHT_POINTS)
        emit_line(emitter, "v%d = call->host->place_lights(call, 0, 0);", node->id);
    else if (node->index)
        emit_line(emitter, "v%d = call->host->run_ambient(call);", node->id);
    else
        emit_line(emitter, "v%d = call->host->run_lights(call, v%d, v%d, (CutOperand[]){%s});", node->id, node->id,
                  node->in[0]->id, cut_operand(emitter, node->in[1]));
}

/* Calls. */

static const char *word(Emitter *emitter, const KernelNode *node)
{
    return emit_text(emitter, "{(%s)[0]}", emit_bits(emitter, node));
}

static void emit_question(Emitter *emitter, const KernelNode *node)
{
    int site = describe_site(emitter->describer, node), room = node->result_count + 1;
    if (node->varying) {
        emit_line(emitter, "vf r%d[%d];", node->id, room);
        emit_line(emitter, "ask_each(call, %d, %s, (vf[]){%s}, %d, r%d, %d);", site, mask_of(emitter, node),
                  argument_list(emitter, node, emit_bits), node->argument_count, node->id, node->result_count);
    } else {
        emit_line(emitter, "Word r%d[%d];", node->id, room);
        emit_line(emitter, "call->host->ask(call, %d, (Word[]){%s}, r%d);", site, argument_list(emitter, node, word),
                  node->id);
    }
    for (int k = 0; k < node->result_count; k++) {
        const char *bits = emit_text(emitter, node->varying ? "r%d[%d]" : "(vf)splat_int(r%d[%d].i)", node->id, k);
        if (node->results[k]->live)
            define(emitter, node->results[k], emit_from_bits(emitter, node->results[k]->type, bits));
    }
}

static void emit_call(Emitter *emitter, const KernelNode *node)
{
    g_autoptr(GString) results = g_string_new("");
    for (int k = 0; k < node->result_count; k++) {
        emit_line(emitter, "%s r%d_%d;", emit_type(node->results[k]->type), node->id, k);
        g_string_append_printf(results, ", &r%d_%d", node->id, k);
    }
    emit_line(emitter, "%s_call_%s(%s%s);", emitter->symbol, node->origin->function->name,
              argument_list(emitter, node, emit_value), results->str);
    for (int k = 0; k < node->result_count; k++)
        if (node->results[k]->live)
            define(emitter, node->results[k], emit_text(emitter, "r%d_%d", node->id, k));
}

static void emit_check(Emitter *emitter, const KernelNode *node)
{
    const char *value = emit_value(emitter, node->in[0]);
    bool is_index = node->op == NODE_CHECK_INDEX;
    const char *wrong = emit_text(emitter, "%s & %s", mask_of(emitter, node),
                                  is_index ? emit_text(emitter, "outside(%s, %d)", value, node->index) : value);
    int site = describe_site(emitter->describer, node);
    emit_line(emitter, "if (__builtin_expect(any(%s), 0))", wrong);
    if (is_index)
        emit_line(emitter, "    ask_each(call, %d, %s, (vf[]){(vf)%s}, 1, 0, 0);", site, wrong, value);
    else
        emit_line(emitter, "    call->host->ask(call, %d, 0, 0);", site);
}

static void emit_output(Emitter *emitter, const KernelNode *node)
{
    const char *planes = "exports";
    int plane = node->component;
    if (node->op == NODE_OUTPUT_GLOBAL)
        planes = emit_text(emitter, "g%d", node->index);
    else
        plane += described_parameter(emitter->describer, node->index)->first_export;
    emit_line(emitter, "AT(%s + %d * stride%s) = %s;", planes, plane, node->varying ? " + i" : "",
              emit_bits(emitter, node->in[0]));
}

/* Control. */

static void emit_if(Emitter *emitter, const KernelNode *node)
{
    emit_region(emitter, &node->before);
    if (node->in[0]->varying && !emitter->segment)
        emit_line(emitter, "if (any_point(%s, count)) {", plane_of(emitter, node->in[0]));
    else
        emit_line(emitter, "if (any(%s)) {", emit_value(emitter, node->in[0]));
    emit_region(emitter, &node->body);
    if (node->otherwise.first) {
        emit_line(emitter, "} else {");
        emit_region(emitter, &node->otherwise);
    }
    emit_line(emitter, "}");
}

static bool steers_grid(const Region *region)
{
    for (const KernelNode *node = region->first; node; node = node->next)
        if (node->op == NODE_SEGMENT || node_is_cut(node) || steers_grid(&node->body) || steers_grid(&node->otherwise))
            return true;
    return false;
}

static void emit_loop(Emitter *emitter, const KernelNode *node)
{
    emit_region(emitter, &node->before);
    emit_line(emitter, "for (;;) {");
    emit_region(emitter, &node->body);
    if (!node->bounded)
        emit_line(emitter, "COUNT_TURN(%s, %d);",
                  !emitter->segment && steers_grid(&node->body) ? "grid_turns" : "turns",
                  describe_site(emitter->describer, node));
    emit_line(emitter, "}");
}

static void emit_segment(Emitter *emitter, const KernelNode *node)
{
    emit_line(emitter, "for (long i = 0; i < count; i += LANES) {");
    emit_line(emitter, "int turns = MOST_TURNS;");
    emitter->segment = node;
    declare_slots(emitter, node);
    emit_region(emitter, &node->body);
    emitter->segment = NULL;
    emit_line(emitter, "}");
}

static void emit_node(Emitter *emitter, const KernelNode *node)
{
    switch (node->op) {
    case IR_GET: emit_get(emitter, node); break;
    case IR_SET: emit_set(emitter, node); break;
    case IR_IF: emit_if(emitter, node); break;
    case IR_LOOP: emit_loop(emitter, node); break;
    case IR_BREAK: emit_line(emitter, "break;"); break;
    case IR_CALL: emit_call(emitter, node); break;
    case NODE_SEGMENT: emit_segment(emitter, node); break;
    case NODE_CHECK_FINITE:
    case NODE_CHECK_INDEX: emit_check(emitter, node); break;
    case NODE_OUTPUT_GLOBAL:
    case NODE_OUTPUT_PARAMETER: emit_output(emitter, node); break;
    default:
        if (node_is_cut(node))
            emit_cut(emitter, node);
        else if (node->op >= IR_SPACE && node->op <= IR_WARN)
            emit_question(emitter, node);
        else
            define(emitter, node, emit_expression(emitter, node));
    }
}

static void emit_region(Emitter *emitter, const Region *region)
{
    for (const KernelNode *node = region->first; node; node = node->next)
        emit_node(emitter, node);
}

/* Whole functions. */

static bool has_value(const KernelNode *node)
{
    if (node->op < NODE_CONSTANT)
        return node->op < IR_CALL || node->op == IR_GET;
    return node->op >= NODE_RESULT && node->op <= NODE_LIGHT_MESSAGE;
}

static void declare_uniform_nodes(Emitter *emitter)
{
    for (guint id = 0; id < emitter->kernel->nodes->len; id++) {
        const KernelNode *node = emitter->kernel->nodes->pdata[id];
        if (!node->live || node->varying || !has_value(node))
            continue;
        if (node_is_cut(node))
            emit_line(emitter, "%s *v%d = 0;", node->op == NODE_LIGHT_LIST ? "LightList" : "LightPoints", node->id);
        else
            emit_line(emitter, "%s v%d;", emit_type(node->type), node->id);
    }
}

/* Returns how many there are. A cut's results lie side by side. */
static int assign_planes(Emitter *emitter)
{
    const Kernel *kernel = emitter->kernel;
    int count = 0;
    for (guint id = 0; id < kernel->nodes->len; id++) {
        const KernelNode *node = kernel->nodes->pdata[id];
        if (node->in_planes || (node->op == NODE_RESULT && node->in[0]->live && node_is_cut(node->in[0])))
            emitter->node_planes[id] = count++;
    }
    for (guint id = 0; id < kernel->slots->len; id++) {
        const Slot *slot = kernel->slots->pdata[id];
        if (!slot->in_planes)
            continue;
        emitter->slot_planes[id] = count;
        if (slot->length)
            emit_line(emitter, "__builtin_memset(PLANE(%d), 0, %d * stride * sizeof(float));", count, slot->length);
        count += MAX(slot->length, 1);
    }
    return count;
}

static Emitter emitter_start(GString *out, Describer *describer, const Kernel *kernel, const char *symbol)
{
    return (Emitter){
        .listing = listing_start(out, 0),
        .describer = describer,
        .kernel = kernel,
        .symbol = symbol,
        .node_planes = ARENA_NEW(kernel->arena, int, kernel->nodes->len),
        .slot_planes = ARENA_NEW(kernel->arena, int, kernel->slots->len),
    };
}

void emit_kernel(GString *out, Describer *describer, const Kernel *kernel, const char *symbol, const char *name)
{
    Emitter emitter = emitter_start(out, describer, kernel, symbol);
    emit_line(&emitter, "static void %s_%s(KernelCall *call) {", symbol, name);
    emit_line(&emitter, "KERNEL_LOCALS;");
    uint32_t globals = kernel_reads(kernel) | kernel_writes(kernel);
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++)
        if (globals >> global & 1)
            emit_line(&emitter, "float *g%d = call->globals[%d]; /* %s */", global, global, ir_global_name(global));
    declare_uniform_nodes(&emitter);
    declare_slots(&emitter, NULL);
    int planes = assign_planes(&emitter);
    describer->header.scratch_planes = MAX(describer->header.scratch_planes, planes);

    emit_region(&emitter, &kernel->body);
    emit_line(&emitter, "}\n");
    listing_finish(&emitter.listing);
}

void emit_function(GString *out, Describer *describer, const Kernel *kernel, const char *symbol,
                   const IrFunction *function, bool inlined)
{
    Emitter emitter = emitter_start(out, describer, kernel, symbol);
    g_autoptr(GString) parameters = g_string_new("");
    for (int k = 0; k < function->parameter_count; k++)
        g_string_append_printf(parameters, "%s%s a%d", k ? ", " : "",
                               emit_type(kernel->shader->values[function->parameter + k].type), k);
    for (int k = 0; k < function->result_count; k++)
        g_string_append_printf(parameters, ", %s *r%d", emit_type(kernel->results[k]->type), k);

    emit_line(&emitter, "%s void %s_call_%s(%s) {", inlined ? "INLINE" : "OUTLINE", symbol, function->name,
              parameters->str);
    declare_uniform_nodes(&emitter);
    emit_region(&emitter, &kernel->body);
    for (int k = 0; k < function->result_count; k++)
        emit_line(&emitter, "*r%d = %s;", k, emit_value(&emitter, kernel->results[k]));
    emit_line(&emitter, "}\n");
    listing_finish(&emitter.listing);
}

/* Statements. Within a segment each thread follows its own point; between segments all threads go the same way. */
#include "compiler/glsl/writer.h"

static void begin_points(Writer *writer, const KernelNode *purpose)
{
    glsl_line(writer, "FOR_POINTS {");
    writer->segment = purpose;
    writer->segment_start = writer->listing.text->len;
}

static void end_points(Writer *writer)
{
    writer->segment = NULL;
    glsl_line(writer, "}");
}

static const char *word_of(Writer *writer, const KernelNode *node)
{
    return glsl_to_word(writer, node->type, glsl_value(writer, node));
}

static void define(Writer *writer, const KernelNode *node, const char *value)
{
    if (node->varying) {
        glsl_line(writer, "%s v%d = %s;", glsl_type(node->type), node->id, value);
    } else {
        g_string_append_printf(writer->top, "    %s v%d;\n", glsl_type(node->type), node->id);
        glsl_line(writer, "v%d = %s;", node->id, value);
    }
    if (node->in_planes)
        glsl_line(writer, "planes[%s + i] = %s;", glsl_plane(writer, node), word_of(writer, node));
}

static const char *mask_of(Writer *writer, const KernelNode *node)
{
    return node_mask(node) ? glsl_value(writer, node_mask(node)) : writer->segment ? "(i < grid.count)" : "true";
}

/* Slots. */

static void declare_slot(Writer *writer, const Slot *slot)
{
    const char *type = glsl_type(slot->type);
    if (!slot->length) {
        glsl_line(writer, "%s s%d = %s(0);", type, slot->id, type);
        return;
    }
    glsl_line(writer, "%s s%d[%d];", type, slot->id, slot->length);
    glsl_line(writer, "for (int k = 0; k < %d; k++) s%d[k] = %s(0);", slot->length, slot->id, type);
}

void glsl_declare_slots(Writer *writer)
{
    for (guint id = 0; id < writer->kernel->slots->len; id++) {
        const Slot *slot = writer->kernel->slots->pdata[id];
        if (slot->live && slot->in_planes && !writer->segment) {
            writer->slot_planes[id] = writer->code->scratch_planes;
            writer->code->scratch_planes += MAX(slot->length, 1);
            if (slot->length)
                glsl_line(writer, "clear_planes(scratch + %d, %d);", writer->slot_planes[id], slot->length);
        } else if (slot->live && !slot->in_planes &&
                   (slot->varying ? writer->segment && slot->segment == writer->segment : !writer->segment)) {
            declare_slot(writer, slot);
        }
    }
}

/* An index outside the array is caught elsewhere. Here it only must not reach other memory. */
static const char *slot_place(Writer *writer, const Slot *slot, const KernelNode *index)
{
    const char *element =
        index ? glsl_text(writer, "clamp(%s, 0, %d)", glsl_value(writer, index), slot->length - 1) : "0";
    if (slot->in_planes)
        return glsl_text(writer, "planes[plane(scratch + %d + %s) + i]", writer->slot_planes[slot->id], element);
    return index ? glsl_text(writer, "s%d[%s]", slot->id, element) : glsl_text(writer, "s%d", slot->id);
}

static void write_get(Writer *writer, const KernelNode *node)
{
    const Slot *slot = node->slot;
    const char *held = slot_place(writer, slot, slot->length ? node->in[0] : NULL);
    define(writer, node, slot->in_planes ? glsl_from_word(writer, slot->type, held) : held);
}

static void write_set(Writer *writer, const KernelNode *node)
{
    const Slot *slot = node->slot;
    const char *place = slot_place(writer, slot, slot->length ? node->in[1] : NULL);
    const char *value = (slot->in_planes ? word_of : glsl_value)(writer, node->in[0]);
    if (node_mask(node))
        glsl_line(writer, "if (%s) %s = %s;", mask_of(writer, node), place, value);
    else
        glsl_line(writer, "%s = %s;", place, value);
}

/* Cuts. */

static bool joins_derivatives(const KernelNode *node)
{
    return node && node_is_derivative(node) &&
           !(node->in[0]->op == NODE_RESULT && node_is_derivative(node->in[0]->in[0]));
}

/* Those in a row share their barriers and their stencils. Returns the last. */
static const KernelNode *write_derivatives(Writer *writer, const KernelNode *first)
{
    glsl_line(writer, "meet();");
    begin_points(writer, first);
    const KernelNode *node = first;
    for (;; node = node->next) {
        const KernelNode *like = first;
        while (like->op != node->op || node_mask(like) != node_mask(node))
            like = like->next;
        if (like == node)
            glsl_line(writer, "Stencil stencil%d = stencil_at(i, %d, %s);", node->id, node->op == IR_DV,
                      node_mask(node) ? glsl_plane(writer, node_mask(node)) : "EVERY_POINT");
        glsl_line(writer, "planes[%s + i] = bits(slope(stencil%d, %s + i));", glsl_plane(writer, node->results[0]),
                  like->id, glsl_plane(writer, node->in[0]));
        if (!joins_derivatives(node->next))
            break;
    }
    end_points(writer);
    glsl_line(writer, "meet();");
    return node;
}

static void write_lights(Writer *writer, const KernelNode *node)
{
    if (writer->kernel->shader->kind == SHADER_LIGHT)
        return;
    const char *lights = glsl_need(writer, NEED_LIGHTS, node, 3);
    if (node->argument_count) {
        begin_points(writer, node);
        for (int c = 0; c < 3; c++)
            glsl_line(writer, "planes[plane(word(%s + 2) + %d) + i] = %s;", lights, c, word_of(writer, node->in[c]));
        end_points(writer);
    }
    glsl_line(writer, "run_lights(%s);", lights);
}

/* Calls. */

static const char *value_list(Writer *writer, KernelNode *const *nodes, int count)
{
    g_autoptr(GString) list = g_string_new("");
    for (int k = 0; k < count; k++)
        g_string_append_printf(list, "%s%s", k ? ", " : "", glsl_value(writer, nodes[k]));
    return glsl_text(writer, "%s", list->str);
}

static void write_lookup(Writer *writer, const KernelNode *node)
{
    static const char *const names[] = {"texture", "environment", "shadow"};
    KernelNode *const *in = node->in;
    const char *maps = glsl_need(writer, NEED_MAPS, node, 2);
    glsl_line(writer, "vec3 r%d = vec3(0);", node->id);
    glsl_line(writer, "int map%d = find_map(%s, %s, %s);", node->id, maps, glsl_value(writer, in[IR_LOOKUP_FILE]),
              mask_of(writer, node));
    glsl_line(
        writer,
        "if (map%d != NO_MAP) r%d = look_up_%s(Lookup(map%d, %d, %s, vec3(%s), vec3(%s), vec3(%s), vec2(%s), %s));",
        node->id, node->id, names[node->op - IR_TEXTURE], node->id, node->result_count,
        glsl_value(writer, in[IR_LOOKUP_CHANNEL]), value_list(writer, in + IR_LOOKUP_CENTRE, 3),
        value_list(writer, in + IR_LOOKUP_ACROSS_U, 3), value_list(writer, in + IR_LOOKUP_ACROSS_V, 3),
        value_list(writer, in + IR_LOOKUP_S_BLUR, 2), value_list(writer, in + IR_LOOKUP_FILL, 3));
    for (int k = 0; k < node->result_count; k++)
        if (node->results[k]->live)
            define(writer, node->results[k], glsl_text(writer, "r%d[%d]", node->id, k));
}

static void write_question(Writer *writer, const KernelNode *node)
{
    writer->code->places[node->id] = describe_site(writer->describer, node);
    const char *answer = glsl_need(writer, NEED_ANSWER, node, 1 + node->result_count);
    glsl_line(writer, "give_up_if(%s && word(%s) == 0, TROUBLE_QUESTION);", mask_of(writer, node), answer);
    for (int k = 0; k < node->result_count; k++)
        if (node->results[k]->live)
            define(writer, node->results[k],
                   glsl_from_word(writer, node->results[k]->type, glsl_text(writer, "word(%s + %d)", answer, 1 + k)));
}

static void write_warning(Writer *writer, const KernelNode *node)
{
    writer->code->places[node->id] = describe_site(writer->describer, node);
    glsl_line(writer, "if (%s && %s) warn(%s);", mask_of(writer, node),
              node->op == IR_WARN ? "true" : glsl_value(writer, node->in[0]), glsl_need(writer, NEED_WARNING, node, 1));
}

static void write_call(Writer *writer, const KernelNode *node)
{
    g_autoptr(GString) results = g_string_new("");
    for (int k = 0; k < node->result_count; k++) {
        glsl_line(writer, "%s r%d_%d;", glsl_type(node->results[k]->type), node->id, k);
        g_string_append_printf(results, ", r%d_%d", node->id, k);
    }
    glsl_line(writer, "SELF(call%d)(%s%s);", glsl_function_number(writer->kernel->shader, node->origin->function),
              value_list(writer, node->in, node->argument_count), results->str);
    for (int k = 0; k < node->result_count; k++)
        if (node->results[k]->live)
            define(writer, node->results[k], glsl_text(writer, "r%d_%d", node->id, k));
}

static void write_output(Writer *writer, const KernelNode *node)
{
    const char *first;
    if (node->op == NODE_OUTPUT_PARAMETER)
        first = glsl_text(writer, "exports + %d", described_parameter(writer->describer, node->index)->first_export);
    else if (writer->kernel->shader->kind == SHADER_LIGHT)
        first = node->index == IR_GLOBAL_L    ? "exports + LIGHT_DIRECTION"
                : node->index == IR_GLOBAL_CL ? "exports + LIGHT_COLOR"
                                              : "exports + LIGHT_REACHES";
    else
        first = glsl_text(writer, "written(%d)", node->index);
    glsl_line(writer, "planes[plane(%s + %d)%s] = %s;", first, node->component, node->varying ? " + i" : "",
              word_of(writer, node->in[0]));
}

/* Control. */

static void write_if(Writer *writer, const KernelNode *node)
{
    glsl_write_region(writer, &node->before);
    if (node->in[0]->varying && !writer->segment)
        glsl_line(writer, "if (any_point(%s)) {", glsl_plane(writer, node->in[0]));
    else
        glsl_line(writer, "if (%s) {", glsl_value(writer, node->in[0]));
    glsl_write_region(writer, &node->body);
    if (node->otherwise.first) {
        glsl_line(writer, "} else {");
        glsl_write_region(writer, &node->otherwise);
    }
    glsl_line(writer, "}");
}

static void write_loop(Writer *writer, const KernelNode *node)
{
    glsl_write_region(writer, &node->before);
    glsl_line(writer, "while (%s) {",
              node->bounded     ? "true"
              : writer->segment ? "point_may_turn()"
                                : "grid_may_turn()");
    glsl_write_region(writer, &node->body);
    glsl_line(writer, "}");
}

static void write_segment(Writer *writer, const KernelNode *node)
{
    begin_points(writer, node);
    glsl_declare_slots(writer);
    glsl_write_region(writer, &node->body);
    end_points(writer);
}

static void write_node(Writer *writer, const KernelNode *node)
{
    switch (node->op) {
    case IR_GET: write_get(writer, node); break;
    case IR_SET: write_set(writer, node); break;
    case IR_IF: write_if(writer, node); break;
    case IR_LOOP: write_loop(writer, node); break;
    case IR_BREAK: glsl_line(writer, "break;"); break;
    case IR_CALL: write_call(writer, node); break;
    case IR_WARN:
    case NODE_CHECK_FINITE: write_warning(writer, node); break;
    case NODE_CHECK_INDEX:
        glsl_line(writer, "give_up_if(%s && uint(%s) >= %du, TROUBLE_INDEX);", mask_of(writer, node),
                  glsl_value(writer, node->in[0]), node->index);
        break;
    case NODE_SEGMENT: write_segment(writer, node); break;
    case NODE_LIGHT_POINTS: write_lights(writer, node); break;
    case NODE_LIGHT_LIST: break; /* the record has it */
    case NODE_OUTPUT_GLOBAL:
    case NODE_OUTPUT_PARAMETER: write_output(writer, node); break;
    default:
        if (node_is_lookup(node))
            write_lookup(writer, node);
        else if (node->op >= IR_SPACE && node->op < IR_WARN)
            write_question(writer, node);
        else
            define(writer, node, glsl_expression(writer, node));
    }
}

void glsl_write_region(Writer *writer, const Region *region)
{
    for (const KernelNode *node = region->first; node; node = node->next) {
        if (node_is_derivative(node))
            node = write_derivatives(writer, node);
        else
            write_node(writer, node);
    }
}

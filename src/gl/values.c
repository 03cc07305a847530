#include "gl/values.h"

/* Nothing is remembered on the way, so a tangle could take for ever. */
enum { MOST_STEPS = 20000, MOST_OPERANDS = 3 };

static bool evaluate(Bound *bound, const Node *node, Word *value);

Source answer_source(Shaded *shaded, Answer answer, int component, const ShaderInstance *light, int exports)
{
    if (component == MESSAGE_FOUND || answer.parameter == CODE_NONE)
        return (Source){NO_PLANE, {.i = answer.parameter != CODE_NONE}};
    const Shader *shader = light ? light->shader : shaded->shading->material->linkage->shaders[answer.kind].shader;
    const CodeParameter *parameter = &shader->parameters[answer.parameter];
    if (exports != NO_PLANE && parameter->first_export != CODE_NONE)
        return (Source){exports + parameter->first_export + component, {.i = -parameter->export_varies}};

    Planes planes = shading_answer(shaded->shading, answer, light, NULL);
    const float *given = planes.first + (size_t)component * (size_t)planes.step;
    return planes.point_mask ? source_of_plane(packet_fill_planes(shaded->packet, given, 1))
                             : (Source){NO_PLANE, *(const Word *)given};
}

Source bound_source(Bound *bound, const Node *node)
{
    Shaded *shaded = bound->shaded;
    ShaderKind kind = shader_kind(bound->run.shader);
    if (node->op == NODE_PARAMETER)
        return answer_source(shaded, (Answer){kind, node->index}, node->component,
                             kind == SHADER_LIGHT ? bound->run.instance : NULL, NO_PLANE);
    Answer answer = linkage_answer(shaded->shading->material->linkage, node->in[0]->constant.s, node->origin->query);
    return answer_source(shaded, answer, node->component, NULL, shaded->exports[answer.kind]);
}

static bool ask(Bound *bound, const Node *question, Word *results)
{
    Word arguments[question->argument_count + 1];
    for (int k = 0; k < question->argument_count; k++)
        if (!evaluate(bound, question->in[k], &arguments[k]))
            return false;
    Shading *shading = bound->shaded->shading;
    int errors = diagnostics_error_count(shading->diagnostics);
    serve_ask(&bound->run.call, bound->translation->code->places[question->id], arguments, results);
    if (diagnostics_error_count(shading->diagnostics) == errors)
        return true;
    g_hash_table_remove_all(shading->reported); /* or the next failure here would pass unseen */
    return false;
}

static bool evaluate_result(Bound *bound, const Node *node, Word *value)
{
    const Node *question = node->in[0];
    Word results[question->result_count];
    if (question->op < IR_SPACE || node_is_lookup(question) || !ask(bound, question, results))
        return false;
    *value = node->type == IR_BOOL ? (Word){.i = results[node->index].i != 0} : results[node->index];
    return true;
}

/* What the branch that is taken leaves in a slot. */
static bool evaluate_outcome(Bound *bound, const Slot *slot, Word *value)
{
    const Node *choice = slot->owner, *taken = NULL;
    Word condition;
    if (!choice || choice->op != IR_IF || choice->varying || !evaluate(bound, choice->in[0], &condition))
        return false;
    for (const GSList *each = slot->writes; each; each = each->next) {
        const Node *write = each->data;
        if (write->region == (condition.i ? &choice->body : &choice->otherwise))
            return evaluate(bound, write->in[0], value);
        if (write->region == &choice->before)
            taken = write;
        else if (write->region != &choice->body && write->region != &choice->otherwise)
            return false;
    }
    return taken && evaluate(bound, taken->in[0], value);
}

static bool evaluate_operation(Bound *bound, const Node *node, Word *value)
{
    IrConstant operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < node->argument_count; k++) {
        if (!evaluate(bound, node->in[k], value))
            return false;
        operands[k].i = value->i;
    }
    IrType type = node->in[0]->type == IR_STRING ? IR_INT : node->in[0]->type;
    if (node->op == NODE_MULTIPLY_ADD)
        value->f = operands[0].f * operands[1].f + operands[2].f;
    else if (node->op != NODE_COPY)
        value->i = ir_evaluate(node->op, type, operands).i;
    return true;
}

static int count_lights(Bound *bound, const Node *list)
{
    const Linkage *linkage = bound->shaded->shading->material->linkage;
    int count = 0;
    for (int k = 0; k < linkage->light_count; k++)
        count += bound_lists(bound, list, &linkage->lights[k]);
    return count;
}

static bool evaluate(Bound *bound, const Node *node, Word *value)
{
    const Shader *shader = bound->run.shader;
    if (--bound->steps < 0)
        return false;
    switch (node->op) {
    case NODE_CONSTANT:
        value->i = node->type == IR_STRING ? shader->string_words[bound->translation->code->places[node->id]]
                                           : node->constant.i;
        return true;
    case NODE_GLOBAL: *value = bound->shaded->globals[node->index]; return !node->varying;
    case NODE_PERSPECTIVE: value->f = bound->run.call.perspective; return true;
    case NODE_PARAMETER:
        *value = bound->run.call.values[shader->parameters[node->index].first_value + node->component];
        return !node->varying || bound_source(bound, node).plane == NO_PLANE;
    case NODE_GIVEN: *value = bound->run.call.values[shader->header->first_given + node->index]; return true;
    case NODE_MESSAGE: {
        Source source = bound_source(bound, node);
        *value = source.value;
        return source.plane == NO_PLANE;
    }
    case NODE_LIGHT_COUNT: value->i = count_lights(bound, node->in[0]); return true;
    case NODE_RESULT: return evaluate_result(bound, node, value);
    case IR_GET: return evaluate_outcome(bound, node->slot, value);
    case NODE_MULTIPLY_ADD:
    case NODE_COPY: return evaluate_operation(bound, node, value);
    default: return node->op < IR_ASSUME_RANGE && evaluate_operation(bound, node, value);
    }
}

bool bound_value(Bound *bound, const Node *node, Word *value)
{
    bound->steps = MOST_STEPS;
    return evaluate(bound, node, value);
}

bool bound_ask(Bound *bound, const Node *question, Word *results)
{
    bound->steps = MOST_STEPS;
    return question->op != IR_PRINT && ask(bound, question, results);
}

bool bound_lists(Bound *bound, const Node *list, const LinkedLight *light)
{
    Word category = {0};
    if (shader_kind(bound->run.shader) == SHADER_LIGHT)
        return false;
    if (list->index)
        return light->instance->shader->header->is_ambient;
    if (!bound_value(bound, list->in[1], &category))
        bound->shaded->packet->refusal = "a shader works out a light category while shading";
    return light_is_wanted(light, word_to_string(category));
}

static void add_candidates(Bound *bound, const Node *node, GArray *words, GHashTable **seen)
{
    Word value;
    if (bound_value(bound, node, &value)) {
        g_array_append_val(words, value);
        return;
    }
    *seen = *seen ? *seen : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(*seen, (Node *)node))
        return;
    for (int k = node->op == IR_SELECT; k < node->argument_count && (node->op == IR_SELECT || node->op == NODE_COPY);
         k++)
        add_candidates(bound, node->in[k], words, seen);
    for (const GSList *write = node->op == IR_GET ? node->slot->writes : NULL; write; write = write->next)
        add_candidates(bound, ((const Node *)write->data)->in[0], words, seen);
}

void bound_candidates(Bound *bound, const Node *node, GArray *words)
{
    g_autoptr(GHashTable) seen = NULL;
    add_candidates(bound, node, words, &seen);
}

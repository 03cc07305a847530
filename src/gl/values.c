#include "gl/values.h"

/* Nothing is remembered on the way, so a tangle could take for ever. */
enum { MOST_STEPS = 20000, MOST_OPERANDS = 3 };

static bool evaluate(Evaluator *evaluator, const KernelNode *node, Word *value);

ValueSource answer_source(Shaded *shaded, Answer answer, int component, const ShaderInstance *light, int exports)
{
    if (component == MESSAGE_FOUND || answer.parameter == CODE_NONE)
        return (ValueSource){NO_PLANE, {.i = answer.parameter != CODE_NONE}};
    const Shader *shader = light ? light->shader : shaded->shading->material->linkage->shaders[answer.kind].shader;
    const CodeParameter *parameter = &shader->parameters[answer.parameter];
    if (exports != NO_PLANE && parameter->first_export != CODE_NONE)
        return (ValueSource){exports + parameter->first_export + component, {.i = -parameter->export_varies}};

    Planes planes = shading_answer(shaded->shading, answer, light, NULL);
    const float *given = planes.first + (size_t)component * (size_t)planes.step;
    return planes.point_mask ? source_of_plane(packet_fill_planes(shaded->packet, given, 1))
                             : (ValueSource){NO_PLANE, *(const Word *)given};
}

ValueSource evaluator_source(Evaluator *evaluator, const KernelNode *node)
{
    Shaded *shaded = evaluator->shaded;
    ShaderKind kind = shader_kind(evaluator->run.shader);
    if (node->op == NODE_PARAMETER)
        return answer_source(shaded, (Answer){kind, node->index}, node->component,
                             kind == SHADER_LIGHT ? evaluator->run.instance : NULL, NO_PLANE);
    Answer answer = linkage_answer(shaded->shading->material->linkage, node->in[0]->constant.s, node->origin->query);
    return answer_source(shaded, answer, node->component, NULL, shaded->exports[answer.kind]);
}

static bool ask(Evaluator *evaluator, const KernelNode *question, Word *results)
{
    Word arguments[question->argument_count + 1];
    for (int k = 0; k < question->argument_count; k++)
        if (!evaluate(evaluator, question->in[k], &arguments[k]))
            return false;
    Shading *shading = evaluator->shaded->shading;
    int errors = diagnostics_error_count(shading->diagnostics);
    serve_ask(&evaluator->run.call, evaluator->translation->code->places[question->id], arguments, results);
    if (diagnostics_error_count(shading->diagnostics) == errors)
        return true;
    g_hash_table_remove_all(shading->reported); /* or the next failure here would pass unseen */
    return false;
}

static bool evaluate_result(Evaluator *evaluator, const KernelNode *node, Word *value)
{
    const KernelNode *question = node->in[0];
    Word results[question->result_count];
    if (question->op < IR_SPACE || node_is_lookup(question) || !ask(evaluator, question, results))
        return false;
    *value = node->type == IR_BOOL ? (Word){.i = results[node->index].i != 0} : results[node->index];
    return true;
}

/* What the branch that is taken leaves in a slot. */
static bool evaluate_outcome(Evaluator *evaluator, const Slot *slot, Word *value)
{
    const KernelNode *choice = slot->owner, *taken = NULL;
    Word condition;
    if (!choice || choice->op != IR_IF || choice->varying || !evaluate(evaluator, choice->in[0], &condition))
        return false;
    for (const GSList *each = slot->writes; each; each = each->next) {
        const KernelNode *write = each->data;
        if (write->region == (condition.i ? &choice->body : &choice->otherwise))
            return evaluate(evaluator, write->in[0], value);
        if (write->region == &choice->before)
            taken = write;
        else if (write->region != &choice->body && write->region != &choice->otherwise)
            return false;
    }
    return taken && evaluate(evaluator, taken->in[0], value);
}

static bool evaluate_operation(Evaluator *evaluator, const KernelNode *node, Word *value)
{
    IrConstant operands[MOST_OPERANDS] = {0};
    for (int k = 0; k < node->argument_count; k++) {
        if (!evaluate(evaluator, node->in[k], value))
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

static int count_lights(Evaluator *evaluator, const KernelNode *list)
{
    const Linkage *linkage = evaluator->shaded->shading->material->linkage;
    int count = 0;
    for (int k = 0; k < linkage->light_count; k++)
        count += evaluator_lists(evaluator, list, &linkage->lights[k]);
    return count;
}

static bool evaluate(Evaluator *evaluator, const KernelNode *node, Word *value)
{
    const Shader *shader = evaluator->run.shader;
    if (--evaluator->steps < 0)
        return false;
    switch (node->op) {
    case NODE_CONSTANT:
        value->i = node->type == IR_STRING ? shader->string_words[evaluator->translation->code->places[node->id]]
                                           : node->constant.i;
        return true;
    case NODE_GLOBAL: *value = evaluator->shaded->globals[node->index]; return !node->varying;
    case NODE_PERSPECTIVE: value->f = evaluator->run.call.perspective; return true;
    case NODE_PARAMETER:
        *value = evaluator->run.call.values[shader->parameters[node->index].first_value + node->component];
        return !node->varying || evaluator_source(evaluator, node).plane == NO_PLANE;
    case NODE_GIVEN: *value = evaluator->run.call.values[shader->header->first_given + node->index]; return true;
    case NODE_MESSAGE: {
        ValueSource source = evaluator_source(evaluator, node);
        *value = source.value;
        return source.plane == NO_PLANE;
    }
    case NODE_LIGHT_COUNT: value->i = count_lights(evaluator, node->in[0]); return true;
    case NODE_RESULT: return evaluate_result(evaluator, node, value);
    case IR_GET: return evaluate_outcome(evaluator, node->slot, value);
    case NODE_MULTIPLY_ADD:
    case NODE_COPY: return evaluate_operation(evaluator, node, value);
    default: return node->op < IR_ASSUME_RANGE && evaluate_operation(evaluator, node, value);
    }
}

bool evaluator_value(Evaluator *evaluator, const KernelNode *node, Word *value)
{
    evaluator->steps = MOST_STEPS;
    return evaluate(evaluator, node, value);
}

bool evaluator_ask(Evaluator *evaluator, const KernelNode *question, Word *results)
{
    evaluator->steps = MOST_STEPS;
    return question->op != IR_PRINT && ask(evaluator, question, results);
}

bool evaluator_lists(Evaluator *evaluator, const KernelNode *list, const LinkedLight *light)
{
    Word category = {0};
    if (shader_kind(evaluator->run.shader) == SHADER_LIGHT)
        return false;
    if (list->index)
        return light->instance->shader->header->is_ambient;
    if (!evaluator_value(evaluator, list->in[1], &category))
        evaluator->shaded->packet->refusal = "a shader works out a light category while shading";
    return light_is_wanted(light, word_to_string(category));
}

static void add_candidates(Evaluator *evaluator, const KernelNode *node, GArray *words, GHashTable **seen)
{
    Word value;
    if (evaluator_value(evaluator, node, &value)) {
        g_array_append_val(words, value);
        return;
    }
    *seen = *seen ? *seen : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(*seen, (KernelNode *)node))
        return;
    for (int k = node->op == IR_SELECT; k < node->argument_count && (node->op == IR_SELECT || node->op == NODE_COPY);
         k++)
        add_candidates(evaluator, node->in[k], words, seen);
    for (const GSList *write = node->op == IR_GET ? node->slot->writes : NULL; write; write = write->next)
        add_candidates(evaluator, ((const KernelNode *)write->data)->in[0], words, seen);
}

void evaluator_candidates(Evaluator *evaluator, const KernelNode *node, GArray *words)
{
    g_autoptr(GHashTable) seen = NULL;
    add_candidates(evaluator, node, words, &seen);
}

/* Follows a shader's body, and keeps track of the node that each variable holds. */
#include "compiler/kernel/translator.h"

#include <string.h>

/* A variable that a loop changes. */
typedef struct Changed {
    IrVariable variable;
    Slot *carried; /* from one turn to the next */
    Slot *outcome; /* as it was at IR_BREAK */
} Changed;

typedef struct Loop {
    struct Loop *outer;
    KernelNode *node;
    GArray *changed;
    Folder outside;
} Loop;

Translator translator_start(const IrShader *shader)
{
    Kernel *kernel = kernel_new_empty(shader);
    return (Translator){
        .folder = folder_start(kernel),
        .shader = shader,
        .values = ARENA_NEW(kernel->arena, KernelNode *, shader->value_count),
        .variables = ARENA_NEW(kernel->arena, KernelNode *, shader->variable_count),
        .arrays = ARENA_NEW(kernel->arena, Slot *, shader->variable_count),
    };
}

Kernel *translator_finish(Translator *translator)
{
    folder_finish(&translator->folder);
    return translator->folder.kernel;
}

KernelNode *translator_value(Translator *translator, IrValue value)
{
    const IrValueInfo *info = &translator->shader->values[value];
    return info->is_constant ? fold_constant(&translator->folder, info->type, info->constant)
                             : translator->values[value];
}

static KernelNode *held_in(Translator *translator, KernelNode *const *variables, IrVariable variable)
{
    KernelNode *node = variables[variable];
    return node ? node : fold_zero(&translator->folder, translator->shader->variables[variable].type);
}

KernelNode *translator_variable(Translator *translator, IrVariable variable)
{
    return held_in(translator, translator->variables, variable);
}

Slot *translator_array(Translator *translator, IrVariable variable)
{
    if (!translator->arrays[variable]) {
        const IrVariableInfo *info = &translator->shader->variables[variable];
        translator->arrays[variable] = slot_new(translator->folder.kernel, info->type, NULL);
        translator->arrays[variable]->length = info->length;
    }
    return translator->arrays[variable];
}

static KernelNode **copy_variables(const Translator *translator)
{
    return g_memdup2(translator->variables, translator->shader->variable_count * sizeof(KernelNode *));
}

static void restore_variables(Translator *translator, KernelNode *const *saved)
{
    memcpy(translator->variables, saved, translator->shader->variable_count * sizeof(KernelNode *));
}

/* A folder that adds to one of the node's regions. */
static Folder within(const Folder *folder, KernelNode *node, Region *region)
{
    region->depth = folder->region->depth + 1;
    return (Folder){.kernel = folder->kernel, .region = region, .parent = node, .known = folder->known};
}

/* It joins its region only when it is whole, so that fold_early can still put nodes before it. */
static KernelNode *control_new(Translator *translator, KernelNode pattern)
{
    pattern.parent = translator->folder.parent;
    return node_new(translator->folder.kernel, &pattern);
}

static void add_branch(Translator *translator, KernelNode *node, Region *region, const IrBlock *block)
{
    Folder outside = translator->folder;
    translator->folder = within(&outside, node, region);
    region->open = true;
    translator_add_block(translator, block);
    region->open = false;
    translator->folder = outside;
}

static bool block_breaks(const IrBlock *block);

static bool always_breaks(const IrInstruction *instruction)
{
    if (instruction->op == IR_IF)
        return block_breaks(&instruction->body) && block_breaks(&instruction->otherwise);
    return instruction->op == IR_BREAK;
}

static bool block_breaks(const IrBlock *block)
{
    for (const IrInstruction *instruction = block->first; instruction; instruction = instruction->next)
        if (always_breaks(instruction))
            return true;
    return false;
}

/* Appends the IR_IF, and gives each variable what the branch taken left in it. */
static void merge_branches(Translator *translator, KernelNode *node, KernelNode *const *start,
                           KernelNode *const *after_body)
{
    Folder *folder = &translator->folder;
    Folder before = within(folder, node, &node->before), body = within(folder, node, &node->body);
    Folder otherwise = within(folder, node, &node->otherwise);
    region_append(folder->region, node);

    for (IrVariable variable = 0; variable < translator->shader->variable_count; variable++) {
        if (after_body[variable] == translator->variables[variable])
            continue;
        KernelNode *yes = held_in(translator, after_body, variable), *no = translator_variable(translator, variable);
        Slot *slot = slot_new(folder->kernel, yes->type, node);
        fold_set(after_body[variable] == start[variable] ? &before : &body, slot, yes, NULL, NULL);
        fold_set(translator->variables[variable] == start[variable] ? &before : &otherwise, slot, no, NULL, NULL);
        translator->variables[variable] = fold_get(folder, slot, NULL, NULL);
    }
}

/* With one way out of the loop and one way on, the way on needs no branch. */
static void add_exit(Translator *translator, KernelNode *condition, const IrBlock *leaving, const IrBlock *staying)
{
    g_autofree KernelNode **start = copy_variables(translator);
    KernelNode *node = control_new(translator, (KernelNode){.op = IR_IF, OPERANDS(condition)});
    add_branch(translator, node, &node->body, leaving);
    region_append(translator->folder.region, node);
    restore_variables(translator, start);
    translator_add_block(translator, staying);
}

static void add_if(Translator *translator, KernelNode *condition, const IrBlock *body, const IrBlock *otherwise)
{
    if (condition->op == NODE_CONSTANT) {
        translator_add_block(translator, condition->constant.i ? body : otherwise);
    } else if (block_breaks(body)) {
        add_exit(translator, condition, body, otherwise);
    } else if (block_breaks(otherwise)) {
        add_exit(translator, FOLD(&translator->folder, IR_NOT, IR_BOOL, condition), otherwise, body);
    } else {
        g_autofree KernelNode **start = copy_variables(translator);
        KernelNode *node = control_new(translator, (KernelNode){.op = IR_IF, OPERANDS(condition)});
        add_branch(translator, node, &node->body, body);
        g_autofree KernelNode **after_body = copy_variables(translator);
        restore_variables(translator, start);
        add_branch(translator, node, &node->otherwise, otherwise);
        merge_branches(translator, node, start, after_body);
    }
}

static void find_changed(const IrShader *shader, const IrBlock *block, bool *seen, GArray *changed)
{
    for (const IrInstruction *instruction = block->first; instruction; instruction = instruction->next) {
        if (instruction->op == IR_SET && !shader->variables[instruction->variable].length &&
            !seen[instruction->variable]) {
            seen[instruction->variable] = true;
            g_array_append_val(changed, ((Changed){.variable = instruction->variable}));
        }
        find_changed(shader, &instruction->body, seen, changed);
        find_changed(shader, &instruction->otherwise, seen, changed);
    }
}

static void begin_loop(Translator *translator, Loop *loop, const IrInstruction *instruction)
{
    bool repeats = !block_breaks(&instruction->body);
    *loop = (Loop){
        .outer = translator->loop,
        .node = control_new(translator, (KernelNode){.op = IR_LOOP, .origin = instruction, .bounded = !repeats}),
        .changed = g_array_new(false, false, sizeof(Changed)),
        .outside = translator->folder,
    };
    g_autofree bool *seen = g_new0(bool, translator->shader->variable_count);
    find_changed(translator->shader, &instruction->body, seen, loop->changed);

    Folder before = within(&loop->outside, loop->node, &loop->node->before);
    translator->folder = within(&loop->outside, loop->node, &loop->node->body);
    translator->folder.region->open = true;
    translator->loop = loop;
    for (guint k = 0; k < loop->changed->len; k++) {
        Changed *changed = &g_array_index(loop->changed, Changed, k);
        KernelNode *start = translator_variable(translator, changed->variable);
        changed->outcome = slot_new(before.kernel, start->type, loop->node);
        if (repeats) {
            changed->carried = slot_new(before.kernel, start->type, NULL);
            fold_set(&before, changed->carried, start, NULL, NULL);
            translator->variables[changed->variable] = fold_get(&translator->folder, changed->carried, NULL, NULL);
        }
    }
}

static void end_loop(Translator *translator, Loop *loop)
{
    Folder body = translator->folder;
    body.region->open = false;
    translator->folder = loop->outside;
    translator->loop = loop->outer;
    region_append(translator->folder.region, loop->node);
    for (guint k = 0; k < loop->changed->len; k++) {
        const Changed *changed = &g_array_index(loop->changed, Changed, k);
        if (changed->carried)
            fold_set(&body, changed->carried, translator_variable(translator, changed->variable), NULL, NULL);
        translator->variables[changed->variable] = fold_get(&translator->folder, changed->outcome, NULL, NULL);
    }
    g_array_unref(loop->changed);
}

static void add_break(Translator *translator)
{
    for (guint k = 0; k < translator->loop->changed->len; k++) {
        const Changed *changed = &g_array_index(translator->loop->changed, Changed, k);
        fold_set(&translator->folder, changed->outcome, translator_variable(translator, changed->variable), NULL, NULL);
    }
    fold_statement(&translator->folder, &(KernelNode){.op = IR_BREAK});
}

static void add_loop(Translator *translator, const IrInstruction *instruction)
{
    Loop loop;
    begin_loop(translator, &loop, instruction);
    translator_add_block(translator, &instruction->body);
    end_loop(translator, &loop);
}

/* What is handed over as a whole plane must lie among the kernel's own. */
static KernelNode *own_copy(Translator *translator, KernelNode *value)
{
    if (!node_is_leaf(value) || value->op == NODE_CONSTANT)
        return value;
    return fold_shared(&translator->folder, &(KernelNode){.op = NODE_COPY, .type = value->type, OPERANDS(value)});
}

/* Loops at one position share their NODE_LIGHT_POINTS, and so the lights run once. */
static KernelNode *light_list(Translator *translator, KernelNode *category, KernelNode *const *position)
{
    KernelNode *in[3];
    KernelNode points = {.op = NODE_LIGHT_POINTS, .in = in};
    for (int c = 0; position && c < 3; c++)
        if (position[c]->op != NODE_GLOBAL || position[c]->index != IR_GLOBAL_P || position[c]->component != c)
            points.argument_count = 3;
    for (int c = 0; c < points.argument_count; c++)
        in[c] = own_copy(translator, position[c]);
    KernelNode *place = fold_early(&translator->folder, &points);
    return fold_early(
        &translator->folder,
        &(KernelNode){.op = NODE_LIGHT_LIST, .index = !position, OPERANDS(place, own_copy(translator, category))});
}

static KernelNode *light_value(Translator *translator, KernelNode *list, KernelNode *number, IrGlobal global,
                               int component)
{
    return fold_shared(
        &translator->folder,
        &(KernelNode){.op = NODE_LIGHT_VALUE, .index = global, .component = component, OPERANDS(list, number)});
}

static void add_ambient(Translator *translator, const IrInstruction *instruction)
{
    KernelNode *list = light_list(translator, fold_zero(&translator->folder, IR_STRING), NULL);
    for (int c = 0; c < 3; c++)
        translator->values[instruction->result + c] =
            light_value(translator, list, fold_int(&translator->folder, 0), IR_GLOBAL_CL, c);
}

static void add_light_loop(Translator *translator, const IrInstruction *instruction, KernelNode *const *in)
{
    Folder *folder = &translator->folder;
    KernelNode *list = light_list(translator, in[0], in + 1);
    KernelNode *count = fold_shared(folder, &(KernelNode){.op = NODE_LIGHT_COUNT, .type = IR_INT, OPERANDS(list)});

    Loop loop;
    begin_loop(translator, &loop, instruction);
    loop.node->bounded = true;
    Slot *counter = slot_new(folder->kernel, IR_INT, NULL);
    Folder before = within(&loop.outside, loop.node, &loop.node->before);
    fold_set(&before, counter, fold_int(folder, 0), NULL, NULL);
    KernelNode *number = fold_get(folder, counter, NULL, NULL);
    add_exit(translator, FOLD(folder, IR_EQUAL, IR_BOOL, number, count), &(IrBlock){&(IrInstruction){.op = IR_BREAK}},
             &(IrBlock){0});

    for (int c = 0; c < 3; c++) {
        KernelNode *from_light = light_value(translator, list, number, IR_GLOBAL_L, c);
        translator->values[instruction->result + c] = FOLD(folder, IR_NEGATE, IR_FLOAT, from_light);
        translator->values[instruction->result + 3 + c] = light_value(translator, list, number, IR_GLOBAL_CL, c);
    }
    KernelNode *lit = light_value(translator, list, number, IR_GLOBAL_LIT, 0);
    translator->light_list = list;
    translator->light_number = number;
    add_if(translator, FOLD(folder, IR_LESS, IR_BOOL, fold_float(folder, 0), lit), &instruction->body, &(IrBlock){0});
    translator->light_list = NULL;

    fold_set(folder, counter, FOLD(folder, IR_ADD, IR_INT, number, fold_int(folder, 1)), NULL, NULL);
    end_loop(translator, &loop);
}

static IrType result_type(const Translator *translator, const IrInstruction *instruction, int index)
{
    return translator->shader->values[instruction->result + index].type;
}

/* For all that gives its results as NODE_RESULT. */
static void add_call(Translator *translator, const IrInstruction *instruction, KernelNode **in)
{
    KernelNode pattern = {
        .op = instruction->op,
        .in = in,
        .argument_count = instruction->argument_count,
        .result_count = instruction->result_count,
        .origin = instruction,
    };
    for (int k = 0; node_is_cut(&pattern) && k < pattern.argument_count; k++)
        in[k] = own_copy(translator, in[k]);

    Kernel *kernel = translator->folder.kernel;
    KernelNode *call = (pattern.result_count ? fold_shared : fold_statement)(&translator->folder, &pattern);
    if (!call->results) {
        call->results = ARENA_NEW(kernel->arena, KernelNode *, call->result_count);
        for (int k = 0; k < call->result_count; k++)
            call->results[k] = node_new(kernel, &(KernelNode){.op = NODE_RESULT,
                                                              .type = result_type(translator, instruction, k),
                                                              .index = k,
                                                              OPERANDS(call)});
    }
    for (int k = 0; k < call->result_count; k++)
        translator->values[instruction->result + k] = call->results[k];
}

static void add_space(Translator *translator, const IrInstruction *instruction, KernelNode **in)
{
    add_call(translator, instruction, in);
    if (!node_names_plain_space(in[0]) || !node_names_plain_space(in[1]))
        return;
    for (int row = 0; row < 4; row++)
        translator->values[instruction->result + 4 * row + 3] = fold_float(&translator->folder, row == 3);
}

/* A message with a constant name is linked when the material is made. */
static void add_query(Translator *translator, const IrInstruction *instruction, KernelNode **in)
{
    if (instruction->query.source > IR_FROM_LIGHT || in[0]->op != NODE_CONSTANT) {
        add_call(translator, instruction, in);
        return;
    }
    KernelNode *light[] = {translator->light_list, translator->light_number, in[0]};
    bool from_light = instruction->query.source == IR_FROM_LIGHT && translator->light_list;
    for (int k = 0; k < instruction->result_count; k++) {
        IrType type = result_type(translator, instruction, k);
        KernelNode message = {
            .op = from_light ? NODE_LIGHT_MESSAGE : NODE_MESSAGE,
            .type = type,
            .in = from_light ? light : in,
            .argument_count = from_light ? 3 : 1,
            .component = MESSAGE_FOUND + k,
            .origin = instruction,
            .varying = k > 0 && type != IR_STRING,
        };
        translator->values[instruction->result + k] = fold_shared(&translator->folder, &message);
    }
}

static void add_access(Translator *translator, const IrInstruction *instruction, KernelNode *const *in)
{
    IrVariable variable = instruction->variable;
    Slot *array = translator->shader->variables[variable].length ? translator_array(translator, variable) : NULL;
    if (instruction->op == IR_GET)
        translator->values[instruction->result] = array ? fold_get(&translator->folder, array, in[0], instruction)
                                                        : translator_variable(translator, variable);
    else if (array)
        fold_set(&translator->folder, array, in[0], in[1], instruction);
    else
        translator->variables[variable] = in[0];
}

static void add_instruction(Translator *translator, const IrInstruction *instruction)
{
    KernelNode **in = ARENA_NEW(translator->folder.kernel->arena, KernelNode *, instruction->argument_count);
    for (int k = 0; k < instruction->argument_count; k++)
        in[k] = translator_value(translator, instruction->arguments[k]);

    switch (instruction->op) {
    case IR_ASSUME_RANGE:
    case IR_ASSUME_UNIT:
        memcpy(&translator->values[instruction->result], in, instruction->result_count * sizeof(KernelNode *));
        break;
    case IR_GET:
    case IR_SET: add_access(translator, instruction, in); break;
    case IR_IF: add_if(translator, in[0], &instruction->body, &instruction->otherwise); break;
    case IR_LOOP: add_loop(translator, instruction); break;
    case IR_BREAK: add_break(translator); break;
    case IR_LIGHT_LOOP: add_light_loop(translator, instruction, in); break;
    case IR_AMBIENT: add_ambient(translator, instruction); break;
    case IR_SPACE: add_space(translator, instruction, in); break;
    case IR_QUERY: add_query(translator, instruction, in); break;
    default:
        if (instruction->op >= IR_CALL)
            add_call(translator, instruction, in);
        else
            translator->values[instruction->result] =
                fold_operation(&translator->folder, instruction->op, result_type(translator, instruction, 0), in,
                               instruction->argument_count);
    }
}

void translator_add_block(Translator *translator, const IrBlock *block)
{
    for (const IrInstruction *instruction = block->first; instruction; instruction = instruction->next) {
        add_instruction(translator, instruction);
        if (always_breaks(instruction))
            break;
    }
}

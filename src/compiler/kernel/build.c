/* Follows a shader's body, and keeps track of the node that each variable holds. */
#include "compiler/kernel/builder.h"

#include <string.h>

/* A variable that a loop changes. */
typedef struct Changed {
    IrVariable variable;
    Slot *carried; /* from one turn to the next */
    Slot *outcome; /* as it was at IR_BREAK */
} Changed;

typedef struct Loop {
    struct Loop *outer;
    Node *node;
    GArray *changed;
    Folder outside;
} Loop;

Builder builder_start(const IrShader *shader)
{
    Kernel *kernel = kernel_new_empty(shader);
    return (Builder){
        .folder = folder_start(kernel),
        .shader = shader,
        .values = ARENA_NEW(kernel->arena, Node *, shader->value_count),
        .variables = ARENA_NEW(kernel->arena, Node *, shader->variable_count),
        .arrays = ARENA_NEW(kernel->arena, Slot *, shader->variable_count),
    };
}

Kernel *builder_finish(Builder *builder)
{
    folder_finish(&builder->folder);
    return builder->folder.kernel;
}

Node *builder_value(Builder *builder, IrValue value)
{
    const IrValueInfo *info = &builder->shader->values[value];
    return info->is_constant ? fold_constant(&builder->folder, info->type, info->constant) : builder->values[value];
}

static Node *held_in(Builder *builder, Node *const *variables, IrVariable variable)
{
    Node *node = variables[variable];
    return node ? node : fold_zero(&builder->folder, builder->shader->variables[variable].type);
}

Node *builder_variable(Builder *builder, IrVariable variable)
{
    return held_in(builder, builder->variables, variable);
}

Slot *builder_array(Builder *builder, IrVariable variable)
{
    if (!builder->arrays[variable]) {
        const IrVariableInfo *info = &builder->shader->variables[variable];
        builder->arrays[variable] = slot_new(builder->folder.kernel, info->type, NULL);
        builder->arrays[variable]->length = info->length;
    }
    return builder->arrays[variable];
}

static Node **copy_variables(const Builder *builder)
{
    return g_memdup2(builder->variables, builder->shader->variable_count * sizeof(Node *));
}

static void restore_variables(Builder *builder, Node *const *saved)
{
    memcpy(builder->variables, saved, builder->shader->variable_count * sizeof(Node *));
}

/* A folder that adds to one of the node's regions. */
static Folder within(const Folder *folder, Node *node, Region *region)
{
    region->depth = folder->region->depth + 1;
    return (Folder){.kernel = folder->kernel, .region = region, .parent = node, .known = folder->known};
}

/* It joins its region only when it is whole, so that fold_early can still put nodes before it. */
static Node *control_new(Builder *builder, Node pattern)
{
    pattern.parent = builder->folder.parent;
    return node_new(builder->folder.kernel, &pattern);
}

static void add_branch(Builder *builder, Node *node, Region *region, const IrBlock *block)
{
    Folder outside = builder->folder;
    builder->folder = within(&outside, node, region);
    region->open = true;
    builder_add_block(builder, block);
    region->open = false;
    builder->folder = outside;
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
static void merge_branches(Builder *builder, Node *node, Node *const *start, Node *const *after_body)
{
    Folder *folder = &builder->folder;
    Folder before = within(folder, node, &node->before), body = within(folder, node, &node->body);
    Folder otherwise = within(folder, node, &node->otherwise);
    region_append(folder->region, node);

    for (IrVariable variable = 0; variable < builder->shader->variable_count; variable++) {
        if (after_body[variable] == builder->variables[variable])
            continue;
        Node *yes = held_in(builder, after_body, variable), *no = builder_variable(builder, variable);
        Slot *slot = slot_new(folder->kernel, yes->type, node);
        fold_set(after_body[variable] == start[variable] ? &before : &body, slot, yes, NULL, NULL);
        fold_set(builder->variables[variable] == start[variable] ? &before : &otherwise, slot, no, NULL, NULL);
        builder->variables[variable] = fold_get(folder, slot, NULL, NULL);
    }
}

/* With one way out of the loop and one way on, the way on needs no branch. */
static void add_exit(Builder *builder, Node *condition, const IrBlock *leaving, const IrBlock *staying)
{
    g_autofree Node **start = copy_variables(builder);
    Node *node = control_new(builder, (Node){.op = IR_IF, OPERANDS(condition)});
    add_branch(builder, node, &node->body, leaving);
    region_append(builder->folder.region, node);
    restore_variables(builder, start);
    builder_add_block(builder, staying);
}

static void add_if(Builder *builder, Node *condition, const IrBlock *body, const IrBlock *otherwise)
{
    if (condition->op == NODE_CONSTANT) {
        builder_add_block(builder, condition->constant.i ? body : otherwise);
    } else if (block_breaks(body)) {
        add_exit(builder, condition, body, otherwise);
    } else if (block_breaks(otherwise)) {
        add_exit(builder, FOLD(&builder->folder, IR_NOT, IR_BOOL, condition), otherwise, body);
    } else {
        g_autofree Node **start = copy_variables(builder);
        Node *node = control_new(builder, (Node){.op = IR_IF, OPERANDS(condition)});
        add_branch(builder, node, &node->body, body);
        g_autofree Node **after_body = copy_variables(builder);
        restore_variables(builder, start);
        add_branch(builder, node, &node->otherwise, otherwise);
        merge_branches(builder, node, start, after_body);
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

static void begin_loop(Builder *builder, Loop *loop, const IrInstruction *instruction)
{
    bool repeats = !block_breaks(&instruction->body);
    *loop = (Loop){
        .outer = builder->loop,
        .node = control_new(builder, (Node){.op = IR_LOOP, .origin = instruction, .bounded = !repeats}),
        .changed = g_array_new(false, false, sizeof(Changed)),
        .outside = builder->folder,
    };
    g_autofree bool *seen = g_new0(bool, builder->shader->variable_count);
    find_changed(builder->shader, &instruction->body, seen, loop->changed);

    Folder before = within(&loop->outside, loop->node, &loop->node->before);
    builder->folder = within(&loop->outside, loop->node, &loop->node->body);
    builder->folder.region->open = true;
    builder->loop = loop;
    for (guint k = 0; k < loop->changed->len; k++) {
        Changed *changed = &g_array_index(loop->changed, Changed, k);
        Node *start = builder_variable(builder, changed->variable);
        changed->outcome = slot_new(before.kernel, start->type, loop->node);
        if (repeats) {
            changed->carried = slot_new(before.kernel, start->type, NULL);
            fold_set(&before, changed->carried, start, NULL, NULL);
            builder->variables[changed->variable] = fold_get(&builder->folder, changed->carried, NULL, NULL);
        }
    }
}

static void end_loop(Builder *builder, Loop *loop)
{
    Folder body = builder->folder;
    body.region->open = false;
    builder->folder = loop->outside;
    builder->loop = loop->outer;
    region_append(builder->folder.region, loop->node);
    for (guint k = 0; k < loop->changed->len; k++) {
        const Changed *changed = &g_array_index(loop->changed, Changed, k);
        if (changed->carried)
            fold_set(&body, changed->carried, builder_variable(builder, changed->variable), NULL, NULL);
        builder->variables[changed->variable] = fold_get(&builder->folder, changed->outcome, NULL, NULL);
    }
    g_array_unref(loop->changed);
}

static void add_break(Builder *builder)
{
    for (guint k = 0; k < builder->loop->changed->len; k++) {
        const Changed *changed = &g_array_index(builder->loop->changed, Changed, k);
        fold_set(&builder->folder, changed->outcome, builder_variable(builder, changed->variable), NULL, NULL);
    }
    fold_statement(&builder->folder, &(Node){.op = IR_BREAK});
}

static void add_loop(Builder *builder, const IrInstruction *instruction)
{
    Loop loop;
    begin_loop(builder, &loop, instruction);
    builder_add_block(builder, &instruction->body);
    end_loop(builder, &loop);
}

/* What is handed over as a whole plane must lie among the kernel's own. */
static Node *own_copy(Builder *builder, Node *value)
{
    if (!node_is_leaf(value) || value->op == NODE_CONSTANT)
        return value;
    return fold_shared(&builder->folder, &(Node){.op = NODE_COPY, .type = value->type, OPERANDS(value)});
}

/* Loops at one position share their NODE_LIGHT_POINTS, and so the lights run once. */
static Node *light_list(Builder *builder, Node *category, Node *const *position)
{
    Node *in[3];
    Node points = {.op = NODE_LIGHT_POINTS, .in = in};
    for (int c = 0; position && c < 3; c++)
        if (position[c]->op != NODE_GLOBAL || position[c]->index != IR_GLOBAL_P || position[c]->component != c)
            points.argument_count = 3;
    for (int c = 0; c < points.argument_count; c++)
        in[c] = own_copy(builder, position[c]);
    Node *place = fold_early(&builder->folder, &points);
    return fold_early(&builder->folder,
                      &(Node){.op = NODE_LIGHT_LIST, .index = !position, OPERANDS(place, own_copy(builder, category))});
}

static Node *light_value(Builder *builder, Node *list, Node *number, IrGlobal global, int component)
{
    return fold_shared(
        &builder->folder,
        &(Node){.op = NODE_LIGHT_VALUE, .index = global, .component = component, OPERANDS(list, number)});
}

static void add_ambient(Builder *builder, const IrInstruction *instruction)
{
    Node *list = light_list(builder, fold_zero(&builder->folder, IR_STRING), NULL);
    for (int c = 0; c < 3; c++)
        builder->values[instruction->result + c] =
            light_value(builder, list, fold_int(&builder->folder, 0), IR_GLOBAL_CL, c);
}

static void add_light_loop(Builder *builder, const IrInstruction *instruction, Node *const *in)
{
    Folder *folder = &builder->folder;
    Node *list = light_list(builder, in[0], in + 1);
    Node *count = fold_shared(folder, &(Node){.op = NODE_LIGHT_COUNT, .type = IR_INT, OPERANDS(list)});

    Loop loop;
    begin_loop(builder, &loop, instruction);
    loop.node->bounded = true;
    Slot *counter = slot_new(folder->kernel, IR_INT, NULL);
    Folder before = within(&loop.outside, loop.node, &loop.node->before);
    fold_set(&before, counter, fold_int(folder, 0), NULL, NULL);
    Node *number = fold_get(folder, counter, NULL, NULL);
    add_exit(builder, FOLD(folder, IR_EQUAL, IR_BOOL, number, count), &(IrBlock){&(IrInstruction){.op = IR_BREAK}},
             &(IrBlock){0});

    for (int c = 0; c < 3; c++) {
        Node *from_light = light_value(builder, list, number, IR_GLOBAL_L, c);
        builder->values[instruction->result + c] = FOLD(folder, IR_NEGATE, IR_FLOAT, from_light);
        builder->values[instruction->result + 3 + c] = light_value(builder, list, number, IR_GLOBAL_CL, c);
    }
    Node *lit = light_value(builder, list, number, IR_GLOBAL_LIT, 0);
    builder->light_list = list;
    builder->light_number = number;
    add_if(builder, FOLD(folder, IR_LESS, IR_BOOL, fold_float(folder, 0), lit), &instruction->body, &(IrBlock){0});
    builder->light_list = NULL;

    fold_set(folder, counter, FOLD(folder, IR_ADD, IR_INT, number, fold_int(folder, 1)), NULL, NULL);
    end_loop(builder, &loop);
}

static IrType result_type(const Builder *builder, const IrInstruction *instruction, int index)
{
    return builder->shader->values[instruction->result + index].type;
}

/* For all that gives its results as NODE_RESULT. */
static void add_call(Builder *builder, const IrInstruction *instruction, Node **in)
{
    Node pattern = {
        .op = instruction->op,
        .in = in,
        .argument_count = instruction->argument_count,
        .result_count = instruction->result_count,
        .origin = instruction,
    };
    for (int k = 0; node_is_cut(&pattern) && k < pattern.argument_count; k++)
        in[k] = own_copy(builder, in[k]);

    Kernel *kernel = builder->folder.kernel;
    Node *call = (pattern.result_count ? fold_shared : fold_statement)(&builder->folder, &pattern);
    if (!call->results) {
        call->results = ARENA_NEW(kernel->arena, Node *, call->result_count);
        for (int k = 0; k < call->result_count; k++)
            call->results[k] = node_new(
                kernel,
                &(Node){.op = NODE_RESULT, .type = result_type(builder, instruction, k), .index = k, OPERANDS(call)});
    }
    for (int k = 0; k < call->result_count; k++)
        builder->values[instruction->result + k] = call->results[k];
}

static void add_space(Builder *builder, const IrInstruction *instruction, Node **in)
{
    add_call(builder, instruction, in);
    if (!node_names_plain_space(in[0]) || !node_names_plain_space(in[1]))
        return;
    for (int row = 0; row < 4; row++)
        builder->values[instruction->result + 4 * row + 3] = fold_float(&builder->folder, row == 3);
}

/* A message with a constant name is linked when the material is made. */
static void add_query(Builder *builder, const IrInstruction *instruction, Node **in)
{
    if (instruction->query.source > IR_FROM_LIGHT || in[0]->op != NODE_CONSTANT) {
        add_call(builder, instruction, in);
        return;
    }
    Node *light[] = {builder->light_list, builder->light_number, in[0]};
    bool from_light = instruction->query.source == IR_FROM_LIGHT && builder->light_list;
    for (int k = 0; k < instruction->result_count; k++) {
        IrType type = result_type(builder, instruction, k);
        Node message = {
            .op = from_light ? NODE_LIGHT_MESSAGE : NODE_MESSAGE,
            .type = type,
            .in = from_light ? light : in,
            .argument_count = from_light ? 3 : 1,
            .component = MESSAGE_FOUND + k,
            .origin = instruction,
            .varying = k > 0 && type != IR_STRING,
        };
        builder->values[instruction->result + k] = fold_shared(&builder->folder, &message);
    }
}

static void add_access(Builder *builder, const IrInstruction *instruction, Node *const *in)
{
    IrVariable variable = instruction->variable;
    Slot *array = builder->shader->variables[variable].length ? builder_array(builder, variable) : NULL;
    if (instruction->op == IR_GET)
        builder->values[instruction->result] =
            array ? fold_get(&builder->folder, array, in[0], instruction) : builder_variable(builder, variable);
    else if (array)
        fold_set(&builder->folder, array, in[0], in[1], instruction);
    else
        builder->variables[variable] = in[0];
}

static void add_instruction(Builder *builder, const IrInstruction *instruction)
{
    Node **in = ARENA_NEW(builder->folder.kernel->arena, Node *, instruction->argument_count);
    for (int k = 0; k < instruction->argument_count; k++)
        in[k] = builder_value(builder, instruction->arguments[k]);

    switch (instruction->op) {
    case IR_ASSUME_RANGE:
    case IR_ASSUME_UNIT:
        memcpy(&builder->values[instruction->result], in, instruction->result_count * sizeof(Node *));
        break;
    case IR_GET:
    case IR_SET: add_access(builder, instruction, in); break;
    case IR_IF: add_if(builder, in[0], &instruction->body, &instruction->otherwise); break;
    case IR_LOOP: add_loop(builder, instruction); break;
    case IR_BREAK: add_break(builder); break;
    case IR_LIGHT_LOOP: add_light_loop(builder, instruction, in); break;
    case IR_AMBIENT: add_ambient(builder, instruction); break;
    case IR_SPACE: add_space(builder, instruction, in); break;
    case IR_QUERY: add_query(builder, instruction, in); break;
    default:
        if (instruction->op >= IR_CALL)
            add_call(builder, instruction, in);
        else
            builder->values[instruction->result] =
                fold_operation(&builder->folder, instruction->op, result_type(builder, instruction, 0), in,
                               instruction->argument_count);
    }
}

void builder_add_block(Builder *builder, const IrBlock *block)
{
    for (const IrInstruction *instruction = block->first; instruction; instruction = instruction->next) {
        add_instruction(builder, instruction);
        if (always_breaks(instruction))
            break;
    }
}

#include "compiler/front/tidy.h"

#include <string.h>

/* What an instruction needs in order to have its effect: the instructions around it, and those that feed it. */
typedef struct Use {
    const IrInstruction *instruction;
    struct Use *around;
    struct Use *next_set; /* of the same variable */
    bool is_live;
} Use;

typedef struct Pruner {
    const Builder *builder;
    Arena *scratch, *arena;
    GHashTable *uses;                /* by instruction */
    Use **makers, **sets;            /* by value, and by variable */
    GArray *pending;                 /* of Use * */
    GHashTable *functions;           /* from one that is called to its copy */
    int *new_values, *new_variables; /* one more than the new number, or 0 */
    GArray *values, *variables;
} Pruner;

static void keep(Pruner *pruner, Use *use)
{
    if (!use || use->is_live)
        return;
    use->is_live = true;
    g_array_append_val(pruner->pending, use);
}

static IrVariable keep_variable(Pruner *pruner, IrVariable variable)
{
    if (!pruner->new_variables[variable]) {
        IrVariableInfo info = builder_variable_info(pruner->builder, variable);
        g_array_append_val(pruner->variables, info);
        pruner->new_variables[variable] = (int)pruner->variables->len;
    }
    return pruner->new_variables[variable] - 1;
}

static void keep_sets(Pruner *pruner, IrVariable variable)
{
    for (Use *set = pruner->sets[variable]; set; set = set->next_set)
        keep(pruner, set);
    pruner->sets[variable] = NULL;
}

/* A loop may never end, and the user should hear of that. */
static bool has_own_effect(IrOp op)
{
    return op == IR_BREAK || op == IR_LOOP || op == IR_PRINT || op == IR_WARN;
}

static void note_uses(Pruner *pruner, IrBlock block, Use *around)
{
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next) {
        Use *use = ARENA_NEW(pruner->scratch, Use, 1);
        *use = (Use){instruction, .around = around};
        g_hash_table_insert(pruner->uses, (void *)instruction, use);
        for (int i = 0; i < instruction->result_count; i++)
            pruner->makers[instruction->result + i] = use;
        if (instruction->op == IR_SET) {
            use->next_set = pruner->sets[instruction->variable];
            pruner->sets[instruction->variable] = use;
        }
        if (has_own_effect(instruction->op))
            keep(pruner, use);
        note_uses(pruner, instruction->body, use);
        note_uses(pruner, instruction->otherwise, use);
    }
}

static void keep_what_is_needed(Pruner *pruner)
{
    for (guint next = 0; next < pruner->pending->len; next++) {
        const Use *use = g_array_index(pruner->pending, Use *, next);
        const IrInstruction *instruction = use->instruction;
        keep(pruner, use->around);
        for (int i = 0; i < instruction->argument_count; i++)
            keep(pruner, pruner->makers[instruction->arguments[i]]);
        if (instruction->op == IR_GET)
            keep_sets(pruner, instruction->variable);
        if (instruction->op == IR_CALL)
            g_hash_table_insert(pruner->functions, (void *)instruction->function, NULL);
    }
}

/* Gives the new number of the first. */
static IrValue renumber(Pruner *pruner, IrValue first, int count)
{
    for (IrValue value = first; value < first + count; value++) {
        if (!pruner->new_values[value]) {
            IrValueInfo info = builder_info(pruner->builder, value);
            g_array_append_val(pruner->values, info);
            pruner->new_values[value] = (int)pruner->values->len;
        }
    }
    return count ? pruner->new_values[first] - 1 : IR_NONE;
}

static IrValue *copy_values(Pruner *pruner, const IrValue *values, int count)
{
    IrValue *copy = ARENA_NEW(pruner->arena, IrValue, count);
    for (int i = 0; i < count; i++)
        copy[i] = renumber(pruner, values[i], 1);
    return copy;
}

static IrBlock copy_block(Pruner *pruner, IrBlock block)
{
    IrBlock copied = {0};
    IrInstruction **link = &copied.first;
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next) {
        if (!((const Use *)g_hash_table_lookup(pruner->uses, instruction))->is_live)
            continue;
        IrInstruction *copy = *link = arena_copy(pruner->arena, instruction, sizeof *instruction);
        copy->arguments = copy_values(pruner, instruction->arguments, instruction->argument_count);
        copy->result = renumber(pruner, instruction->result, instruction->result_count);
        if (copy->op == IR_GET || copy->op == IR_SET)
            copy->variable = keep_variable(pruner, instruction->variable);
        if (copy->op == IR_CALL)
            copy->function = g_hash_table_lookup(pruner->functions, instruction->function);
        copy->body = copy_block(pruner, instruction->body);
        copy->otherwise = copy_block(pruner, instruction->otherwise);
        copy->next = NULL;
        link = &copy->next;
    }
    return copied;
}

static IrFunction *copy_functions(Pruner *pruner, const IrFunction *functions)
{
    IrFunction *copies = NULL;
    for (const IrFunction *function = functions; function; function = function->next) {
        if (!g_hash_table_contains(pruner->functions, function))
            continue;
        IrFunction *copy = arena_copy(pruner->arena, function, sizeof *function);
        copy->parameter = renumber(pruner, function->parameter, function->parameter_count);
        copy->body = copy_block(pruner, function->body);
        copy->results = copy_values(pruner, function->results, function->result_count);
        copy->next = copies;
        copies = copy;
        g_hash_table_insert(pruner->functions, (void *)function, copy);
    }
    return copies;
}

/* For variables that the caller sees. Gives the new number of the first. */
static IrVariable keep_interface(Pruner *pruner, IrVariable first, int count, bool is_read_after)
{
    for (IrVariable variable = first; variable < first + count; variable++) {
        keep_variable(pruner, variable);
        if (is_read_after)
            keep_sets(pruner, variable);
    }
    return keep_variable(pruner, first);
}

static IrParameter copy_parameter(Pruner *pruner, IrParameter parameter)
{
    NamedValue *defaults = &parameter.defaults;
    size_t size = (size_t)defaults->count * (parameter.type == VALUE_STRING ? sizeof(char *) : sizeof(float));
    defaults->floats = arena_copy(pruner->arena, defaults->floats, size);
    parameter.default_text = arena_copy(pruner->arena, parameter.default_text, strlen(parameter.default_text) + 1);
    parameter.variable = keep_interface(pruner, parameter.variable, value_type_width(parameter.type), true);
    if (parameter.given != IR_NONE)
        parameter.given = keep_variable(pruner, parameter.given);
    return parameter;
}

void tidy_prune(const Builder *builder, IrShader *shader)
{
    Compilation *compilation = builder->compilation;
    Pruner pruner = {
        .builder = builder,
        .scratch = compilation->arena,
        .arena = shader->arena,
        .uses = compilation_table(compilation, NULL, NULL),
        .makers = ARENA_NEW(compilation->arena, Use *, builder->values->len),
        .sets = ARENA_NEW(compilation->arena, Use *, builder->variables->len),
        .pending = compilation_array(compilation, sizeof(Use *)),
        .functions = compilation_table(compilation, NULL, NULL),
        .new_values = ARENA_NEW(compilation->arena, int, builder->values->len),
        .new_variables = ARENA_NEW(compilation->arena, int, builder->variables->len),
        .values = compilation_array(compilation, sizeof(IrValueInfo)),
        .variables = compilation_array(compilation, sizeof(IrVariableInfo)),
    };
    note_uses(&pruner, shader->body, NULL);
    for (const IrFunction *function = shader->functions; function; function = function->next) {
        note_uses(&pruner, function->body, NULL);
        for (int i = 0; i < function->result_count; i++)
            keep(&pruner, pruner.makers[function->results[i]]);
    }
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        bool is_read_after = shader->kind == SHADER_LIGHT || (global != IR_GLOBAL_L && global != IR_GLOBAL_CL);
        shader->globals[global] =
            keep_interface(&pruner, shader->globals[global], ir_global_width(global), is_read_after);
    }
    IrParameter *parameters = ARENA_NEW(pruner.arena, IrParameter, shader->parameter_count);
    for (int i = 0; i < shader->parameter_count; i++)
        parameters[i] = copy_parameter(&pruner, shader->parameters[i]);
    keep_what_is_needed(&pruner);

    shader->parameters = parameters;
    shader->functions = copy_functions(&pruner, shader->functions);
    shader->body = copy_block(&pruner, shader->body);
    shader->value_count = (int)pruner.values->len;
    shader->variable_count = (int)pruner.variables->len;
    shader->values = shader->value_count
                         ? arena_copy(pruner.arena, pruner.values->data, sizeof(IrValueInfo) * pruner.values->len)
                         : NULL;
    shader->variables =
        arena_copy(pruner.arena, pruner.variables->data, sizeof(IrVariableInfo) * pruner.variables->len);
}

#include "compiler/front/tidy.h"

#include <string.h>

typedef struct Change {
    IrVariable variable;
    IrValue before;
} Change;

typedef struct Simplifier {
    Builder *builder;
    IrValue *replacements; /* for the values that there were at the start */
    int replaceable_count;
    IrValue *contents;     /* what each scalar variable holds here, or IR_NONE */
    GArray *changes;       /* to `contents`, for undoing at a block's end */
    GHashTable *available; /* the pure instructions whose results are in scope */
    GArray *added;         /* to `available`, likewise */
} Simplifier;

static guint hash_instruction(const void *key)
{
    const IrInstruction *instruction = key;
    guint hash = instruction->op;
    for (int i = 0; i < instruction->argument_count; i++)
        hash = hash * 1000003U + (guint)instruction->arguments[i];
    return hash;
}

static gboolean same_instruction(const void *first, const void *second)
{
    const IrInstruction *a = first;
    const IrInstruction *b = second;
    if (a->op != b->op || a->argument_count != b->argument_count || a->result_count != b->result_count)
        return false;
    for (int i = 0; i < a->argument_count; i++)
        if (a->arguments[i] != b->arguments[i])
            return false;
    return a->op != IR_CALL || a->function == b->function;
}

static bool is_pure(IrOp op)
{
    return op <= IR_CALL || (op >= IR_AMBIENT && op <= IR_SHADOW) || op == IR_FORMAT || op == IR_MATCH ||
           op == IR_SHADER_NAME;
}

static IrValue replacement_for(const Simplifier *simplifier, IrValue value)
{
    return value < simplifier->replaceable_count ? simplifier->replacements[value] : value;
}

static void set_contents(Simplifier *simplifier, IrVariable variable, IrValue value)
{
    Change change = {variable, simplifier->contents[variable]};
    if (change.before != value)
        g_array_append_val(simplifier->changes, change);
    simplifier->contents[variable] = value;
}

static void forget_what_changes(Simplifier *simplifier, IrBlock block)
{
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next) {
        if (instruction->op == IR_SET)
            set_contents(simplifier, instruction->variable, IR_NONE);
        forget_what_changes(simplifier, instruction->body);
        forget_what_changes(simplifier, instruction->otherwise);
    }
}

static void simplify_instructions(Simplifier *simplifier, IrBlock *block);

static void simplify_block(Simplifier *simplifier, IrBlock *block)
{
    guint changes_before = simplifier->changes->len;
    guint added_before = simplifier->added->len;
    simplify_instructions(simplifier, block);

    for (guint i = simplifier->changes->len; i-- > changes_before;) {
        Change change = g_array_index(simplifier->changes, Change, i);
        simplifier->contents[change.variable] = change.before;
    }
    for (guint i = added_before; i < simplifier->added->len; i++)
        g_hash_table_remove(simplifier->available, g_array_index(simplifier->added, IrInstruction *, i));
    g_array_set_size(simplifier->changes, changes_before);
    g_array_set_size(simplifier->added, added_before);
}

/* This and the next give whether the instruction is still needed. */
static bool simplify_access(Simplifier *simplifier, const IrInstruction *access)
{
    if (builder_variable_info(simplifier->builder, access->variable).length)
        return true;
    IrValue known = simplifier->contents[access->variable];
    if (access->op == IR_GET && known != IR_NONE) {
        simplifier->replacements[access->result] = known;
        return false;
    }
    IrValue value = access->op == IR_GET ? access->result : access->arguments[0];
    set_contents(simplifier, access->variable, value);
    return value != known;
}

static bool simplify_pure(Simplifier *simplifier, IrInstruction *instruction)
{
    Builder *builder = simplifier->builder;
    IrValue folded = builder_fold(builder, instruction->op, instruction->arguments, instruction->argument_count);
    if (folded != IR_NONE) {
        simplifier->replacements[instruction->result] = folded;
        return false;
    }
    if (instruction->op == IR_SPACE && instruction->arguments[0] == instruction->arguments[1]) {
        for (int i = 0; i < 16; i++)
            simplifier->replacements[instruction->result + i] = builder_float(builder, i / 4 == i % 4 ? 1 : 0);
        return false;
    }
    const IrInstruction *earlier = g_hash_table_lookup(simplifier->available, instruction);
    for (int i = 0; earlier && i < instruction->result_count; i++)
        simplifier->replacements[instruction->result + i] = earlier->result + i;
    if (!earlier) {
        g_hash_table_add(simplifier->available, instruction);
        g_array_append_val(simplifier->added, instruction);
    }
    return !earlier;
}

/* Puts the chosen branch after the IR_IF. */
static void take_branch(IrInstruction *choice, bool condition)
{
    IrBlock chosen = condition ? choice->body : choice->otherwise;
    IrInstruction **end = &chosen.first;
    while (*end)
        end = &(*end)->next;
    *end = choice->next;
    choice->next = chosen.first;
}

static bool simplify_instruction(Simplifier *simplifier, IrInstruction *instruction)
{
    for (int i = 0; i < instruction->argument_count; i++)
        instruction->arguments[i] = replacement_for(simplifier, instruction->arguments[i]);
    switch (instruction->op) {
    case IR_GET:
    case IR_SET: return simplify_access(simplifier, instruction);
    case IR_IF: {
        IrValueInfo condition = builder_info(simplifier->builder, instruction->arguments[0]);
        if (condition.is_constant) {
            take_branch(instruction, condition.constant.i);
            return false;
        }
        simplify_block(simplifier, &instruction->body);
        simplify_block(simplifier, &instruction->otherwise);
        forget_what_changes(simplifier, instruction->body);
        forget_what_changes(simplifier, instruction->otherwise);
        return true;
    }
    case IR_LOOP:
    case IR_LIGHT_LOOP:
        forget_what_changes(simplifier, instruction->body);
        simplify_block(simplifier, &instruction->body);
        return true;
    case IR_BREAK: instruction->next = NULL; return true;
    default: return !is_pure(instruction->op) || simplify_pure(simplifier, instruction);
    }
}

static void simplify_instructions(Simplifier *simplifier, IrBlock *block)
{
    for (IrInstruction **link = &block->first; *link;) {
        if (simplify_instruction(simplifier, *link))
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
}

void tidy_simplify(Builder *builder, IrShader *shader)
{
    Compilation *compilation = builder->compilation;
    Simplifier simplifier = {
        .builder = builder,
        .replacements = ARENA_NEW(compilation->arena, IrValue, builder->values->len),
        .replaceable_count = (int)builder->values->len,
        .contents = ARENA_NEW(compilation->arena, IrValue, builder->variables->len),
        .changes = compilation_array(compilation, sizeof(Change)),
        .available = compilation_table(compilation, hash_instruction, same_instruction),
        .added = compilation_array(compilation, sizeof(IrInstruction *)),
    };
    for (IrValue value = 0; value < simplifier.replaceable_count; value++)
        simplifier.replacements[value] = value;
    for (guint variable = 0; variable < builder->variables->len; variable++)
        simplifier.contents[variable] = IR_NONE;

    for (IrFunction *function = shader->functions; function; function = function->next) {
        simplify_block(&simplifier, &function->body);
        for (int i = 0; i < function->result_count; i++)
            function->results[i] = replacement_for(&simplifier, function->results[i]);
    }
    simplify_block(&simplifier, &shader->body);
}

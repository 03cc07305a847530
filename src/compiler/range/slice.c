#include "compiler/range/slice.h"

typedef struct Slicer {
    Arena *arena;
    RangeSlice *slice;
} Slicer;

static void need_value(RangeSlice *slice, IrValue value)
{
    if (slice->values[value].slot == IR_NONE)
        slice->values[value].slot = slice->value_slot_count++;
}

static void need_variable(RangeSlice *slice, IrVariable variable)
{
    if (slice->variable_slots[variable] != IR_NONE)
        return;
    slice->variable_slots[variable] = slice->variable_slot_count;
    slice->variable_slot_count += MAX(slice->shader->variables[variable].length, 1);
}

/* Of the rest, such as the point that noise is taken at, no range would be put to use. */
static bool needs_argument(const IrInstruction *instruction, int index)
{
    switch (instruction->op) {
    case IR_CALL:
    case IR_LIGHT_LOOP: return false;
    case IR_SPACE: return true;
    case IR_TEXTURE:
    case IR_ENVIRONMENT: return index == IR_LOOKUP_FILE || index == IR_LOOKUP_FILL || index == IR_LOOKUP_COLOR_SPACE;
    default: return instruction->op <= IR_IF;
    }
}

static bool sets_needed_variable(const RangeSlice *slice, IrBlock block)
{
    for (const IrInstruction *each = block.first; each; each = each->next)
        if ((each->op == IR_SET && slice->variable_slots[each->variable] != IR_NONE) ||
            sets_needed_variable(slice, each->body) || sets_needed_variable(slice, each->otherwise))
            return true;
    return false;
}

static IrBlock slice_block(const Slicer *slicer, IrBlock block);

static bool slice_loop(const Slicer *slicer, IrInstruction *loop)
{
    if (!sets_needed_variable(slicer->slice, loop->body))
        return false;
    IrBlock whole = loop->body;
    for (int needed = -1; needed != slicer->slice->variable_slot_count;) {
        needed = slicer->slice->variable_slot_count;
        loop->body = slice_block(slicer, whole);
    }
    return true;
}

/* Cuts down the blocks of this copy of an instruction, and says whether it is to stay. */
static bool slice_instruction(const Slicer *slicer, IrInstruction *instruction)
{
    const RangeSlice *slice = slicer->slice;
    switch (instruction->op) {
    case IR_BREAK: return true;
    case IR_SET: return slice->variable_slots[instruction->variable] != IR_NONE;
    case IR_LOOP:
    case IR_LIGHT_LOOP: return slice_loop(slicer, instruction);
    case IR_IF:
        instruction->body = slice_block(slicer, instruction->body);
        instruction->otherwise = slice_block(slicer, instruction->otherwise);
        return instruction->body.first || instruction->otherwise.first;
    default:
        for (int i = 0; i < instruction->result_count; i++)
            if (slice->values[instruction->result + i].slot != IR_NONE)
                return true;
        return false;
    }
}

static void need_operands(RangeSlice *slice, const IrInstruction *instruction)
{
    for (int i = 0; i < instruction->argument_count; i++)
        if (needs_argument(instruction, i))
            need_value(slice, instruction->arguments[i]);
    for (int i = 0; i < instruction->result_count; i++) {
        need_value(slice, instruction->result + i);
        slice->values[instruction->result + i].definition = instruction;
    }
    if (instruction->op == IR_GET)
        need_variable(slice, instruction->variable);
}

/* Goes backwards, so that each use is met before what it uses. */
static IrBlock slice_block(const Slicer *slicer, IrBlock block)
{
    g_autoptr(GPtrArray) instructions = g_ptr_array_new();
    for (IrInstruction *each = block.first; each; each = each->next)
        g_ptr_array_add(instructions, each);

    IrBlock kept = {0};
    for (int i = (int)instructions->len - 1; i >= 0; i--) {
        IrInstruction copy = *(const IrInstruction *)instructions->pdata[i];
        if (!slice_instruction(slicer, &copy))
            continue;
        copy.next = kept.first;
        kept.first = arena_copy(slicer->arena, &copy, sizeof copy);
        need_operands(slicer->slice, kept.first);
    }
    return kept;
}

static int uses_nearby(const GPtrArray *products, int index, IrValue value)
{
    int uses = 0;
    for (int i = MAX(index - 2, 0); i <= index + 2 && i < (int)products->len; i++) {
        const IrInstruction *product = products->pdata[i];
        uses += product->arguments[0] == value || product->arguments[1] == value;
    }
    return uses;
}

/* A vector times a number became three products, close together, and the number is in all of them. */
static void put_numbers_second(Arena *arena, IrBlock block)
{
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    for (IrInstruction *each = block.first; each; each = each->next) {
        if (each->op == IR_MULTIPLY)
            g_ptr_array_add(products, each);
        put_numbers_second(arena, each->body);
        put_numbers_second(arena, each->otherwise);
    }
    for (int i = 0; i < (int)products->len; i++) {
        IrInstruction *product = products->pdata[i];
        IrValue swapped[] = {product->arguments[1], product->arguments[0]};
        if (uses_nearby(products, i, swapped[1]) > uses_nearby(products, i, swapped[0]))
            product->arguments = arena_copy(arena, swapped, sizeof swapped);
    }
}

const RangeSlice *range_slice_new(Arena *arena, const IrShader *shader)
{
    RangeSlice *slice = ARENA_NEW(arena, RangeSlice, 1);
    slice->shader = shader;
    slice->values = ARENA_NEW(arena, SlicedValue, shader->value_count);
    slice->variable_slots = ARENA_NEW(arena, int, shader->variable_count);
    for (int i = 0; i < shader->value_count; i++)
        slice->values[i].slot = IR_NONE;
    for (int i = 0; i < shader->variable_count; i++)
        slice->variable_slots[i] = IR_NONE;

    for (int axis = 0; axis < 3; axis++)
        need_variable(slice, shader->globals[IR_GLOBAL_P] + axis);
    slice->body = slice_block(&(Slicer){arena, slice}, shader->body);
    put_numbers_second(arena, slice->body);

    slice->slot_types = ARENA_NEW(arena, IrType, slice->variable_slot_count);
    for (int i = 0; i < shader->variable_count; i++)
        for (int k = 0; slice->variable_slots[i] != IR_NONE && k < MAX(shader->variables[i].length, 1); k++)
            slice->slot_types[slice->variable_slots[i] + k] = shader->variables[i].type;
    return slice;
}

bool range_slice_reads(const RangeSlice *slice, const IrParameter *parameter)
{
    for (int i = 0; i < value_type_width(parameter->type); i++)
        if (slice->variable_slots[parameter->variable + i] != IR_NONE)
            return true;
    return false;
}

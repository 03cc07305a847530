#include "compiler/front/builder.h"

#include <string.h>

Builder builder_new(Compilation *compilation)
{
    return (Builder){
        .compilation = compilation,
        .values = compilation_array(compilation, sizeof(IrValueInfo)),
        .variables = compilation_array(compilation, sizeof(IrVariableInfo)),
        .constants = compilation_table(compilation, g_int64_hash, g_int64_equal),
    };
}

void builder_spend(Builder *builder, int work)
{
    builder->work += work;
    if (builder->work > MAX_OPERATIONS)
        compilation_fail(builder->compilation, builder->where,
                         "with its functions inlined, the shader has more than %d operations", MAX_OPERATIONS);
}

IrValue builder_value(Builder *builder, IrType type)
{
    IrValueInfo info = {.type = type};
    g_array_append_val(builder->values, info);
    return (IrValue)builder->values->len - 1;
}

IrVariable builder_variable(Builder *builder, IrType type, int length)
{
    builder_spend(builder, MAX(length, 1));
    IrVariableInfo info = {type, length};
    g_array_append_val(builder->variables, info);
    return (IrVariable)builder->variables->len - 1;
}

IrValue builder_constant(Builder *builder, IrType type, IrConstant constant)
{
    uint64_t bits = type == IR_STRING ? (uintptr_t)constant.s : (uint32_t)constant.i;
    uint64_t key = bits ^ (uint64_t)type << 62;
    const IrValue *known = g_hash_table_lookup(builder->constants, &key);
    if (known)
        return *known;

    IrValue value = builder_value(builder, type);
    g_array_index(builder->values, IrValueInfo, value) = (IrValueInfo){type, true, constant};
    Arena *arena = builder->compilation->arena;
    g_hash_table_insert(builder->constants, arena_copy(arena, &key, sizeof key),
                        arena_copy(arena, &value, sizeof value));
    return value;
}

IrValue builder_float(Builder *builder, float value)
{
    return builder_constant(builder, IR_FLOAT, (IrConstant){.f = value});
}

IrValue builder_int(Builder *builder, int32_t value)
{
    return builder_constant(builder, IR_INT, (IrConstant){.i = value});
}

IrValue builder_bool(Builder *builder, bool value)
{
    return builder_constant(builder, IR_BOOL, (IrConstant){.i = value});
}

IrValue builder_string(Builder *builder, const char *text)
{
    return builder_constant(builder, IR_STRING, (IrConstant){.s = intern(text)});
}

IrValue builder_zero(Builder *builder, IrType type)
{
    return type == IR_STRING ? builder_string(builder, "") : builder_constant(builder, type, (IrConstant){.i = 0});
}

IrInstruction *builder_emit(Builder *builder, IrOp op, const IrValue *arguments, int count)
{
    builder_spend(builder, 1);
    Arena *arena = builder->compilation->arena;
    IrInstruction *instruction = ARENA_NEW(arena, IrInstruction, 1);
    *instruction = (IrInstruction){
        .op = op,
        .where = builder->where,
        .arguments = count ? arena_copy(arena, arguments, sizeof *arguments * (size_t)count) : NULL,
        .argument_count = count,
        .result = IR_NONE,
    };
    *builder->cursor.link = instruction;
    builder->cursor.link = &instruction->next;
    return instruction;
}

IrValue builder_add_results(Builder *builder, IrInstruction *instruction, IrType type, int count)
{
    IrValue first = (IrValue)builder->values->len;
    for (int i = 0; i < count; i++)
        builder_value(builder, type);
    if (instruction->result_count == 0)
        instruction->result = first;
    instruction->result_count += count;
    return first;
}

static IrType result_type(const Builder *builder, IrOp op, const IrValue *arguments)
{
    IrType first = builder_info(builder, arguments[0]).type;
    switch (op) {
    case IR_LESS:
    case IR_LESS_EQUAL:
    case IR_EQUAL: return IR_BOOL;
    case IR_SELECT: return builder_info(builder, arguments[1]).type;
    case IR_TO_FLOAT: return IR_FLOAT;
    case IR_TO_INT: return IR_INT;
    case IR_BITCAST: return first == IR_FLOAT ? IR_INT : IR_FLOAT;
    default: return first;
    }
}

static bool equals(const Builder *builder, IrValue value, int number)
{
    IrValueInfo info = builder_info(builder, value);
    return info.is_constant && (info.type == IR_FLOAT ? info.constant.f == (float)number : info.constant.i == number);
}

/* For an operation whose arguments may swap. Anything times zero is zero, which spares most of a sparse product. */
static IrValue fold_either_way(const Builder *builder, IrOp op, IrValue a, IrValue b)
{
    bool is_true = builder_info(builder, b).type == IR_BOOL && equals(builder, b, 1);
    switch (op) {
    case IR_ADD:
    case IR_XOR: return equals(builder, b, 0) ? a : IR_NONE;
    case IR_MULTIPLY: return equals(builder, b, 1) ? a : equals(builder, b, 0) ? b : IR_NONE;
    case IR_AND: return is_true ? a : equals(builder, b, 0) ? b : IR_NONE;
    case IR_OR: return is_true ? b : equals(builder, b, 0) ? a : IR_NONE;
    default: return IR_NONE;
    }
}

static IrValue fold_identity(Builder *builder, IrOp op, const IrValue *arguments)
{
    IrValue a = arguments[0];
    IrValue b = arguments[1];
    switch (op) {
    case IR_SHIFT_LEFT:
    case IR_SUBTRACT: return equals(builder, b, 0) ? a : IR_NONE;
    case IR_DIVIDE:
    case IR_POW: return equals(builder, b, 1) ? a : IR_NONE;
    case IR_EQUAL: return a == b && builder_info(builder, a).type != IR_FLOAT ? builder_bool(builder, true) : IR_NONE;
    case IR_SELECT:
        return b == arguments[2] || equals(builder, a, 1) ? b : equals(builder, a, 0) ? arguments[2] : IR_NONE;
    default: break;
    }
    IrValue folded = fold_either_way(builder, op, a, b);
    return folded != IR_NONE ? folded : fold_either_way(builder, op, b, a);
}

IrValue builder_fold(Builder *builder, IrOp op, const IrValue *arguments, int count)
{
    if (op == IR_DU || op == IR_DV)
        return builder_info(builder, arguments[0]).is_constant ? builder_float(builder, 0) : IR_NONE;
    if (op == IR_ASSUME_RANGE)
        return builder_info(builder, arguments[0]).is_constant ? arguments[0] : IR_NONE;
    if (op > IR_ASSUME_RANGE)
        return IR_NONE;

    IrConstant constants[3] = {{0}};
    for (int i = 0; i < count; i++) {
        IrValueInfo info = builder_info(builder, arguments[i]);
        if (!info.is_constant)
            return count > 1 ? fold_identity(builder, op, arguments) : IR_NONE;
        constants[i] = info.constant;
    }
    IrConstant result = ir_evaluate(op, builder_info(builder, arguments[0]).type, constants);
    return builder_constant(builder, result_type(builder, op, arguments), result);
}

IrValue builder_apply(Builder *builder, IrOp op, const IrValue *arguments, int count)
{
    IrValue folded = builder_fold(builder, op, arguments, count);
    if (folded != IR_NONE)
        return folded;
    return builder_add_results(builder, builder_emit(builder, op, arguments, count),
                               result_type(builder, op, arguments), 1);
}

IrValue builder_get(Builder *builder, IrVariable variable, IrValue index)
{
    IrInstruction *get = builder_emit(builder, IR_GET, &index, index != IR_NONE);
    get->variable = variable;
    return builder_add_results(builder, get, builder_variable_info(builder, variable).type, 1);
}

void builder_set(Builder *builder, IrVariable variable, IrValue index, IrValue value)
{
    builder_emit(builder, IR_SET, (IrValue[]){value, index}, 1 + (index != IR_NONE))->variable = variable;
}

Cursor builder_enter(Builder *builder, IrBlock *block)
{
    Cursor outer = builder->cursor;
    if (outer.depth >= MAX_NESTING)
        compilation_fail(builder->compilation, builder->where, "branches and loops nest more than %d deep",
                         MAX_NESTING);
    builder->cursor = (Cursor){&block->first, outer.depth + 1};
    return outer;
}

void builder_resume(Builder *builder, Cursor cursor)
{
    while (*cursor.link)
        cursor.link = &(*cursor.link)->next;
    builder->cursor = cursor;
}

void builder_splice(Builder *builder, IrBlock block)
{
    *builder->cursor.link = block.first;
    builder_resume(builder, builder->cursor);
}

/* Writes IR, folding what it can on the way. */
#pragma once

#include "compiler/front/compilation.h"
#include "compiler/ir.h"

/* A place in a block, where the next instruction goes. */
typedef struct Cursor {
    IrInstruction **link;
    int depth; /* of the block */
} Cursor;

typedef struct Builder {
    Compilation *compilation;
    GArray *values, *variables; /* of IrValueInfo and IrVariableInfo */
    GHashTable *constants;
    Cursor cursor;
    Location where; /* of the instructions to come */
    int work;
} Builder;

Builder builder_new(Compilation *compilation);

/* Counts towards MAX_OPERATIONS. */
void builder_spend(Builder *builder, int work);

/* These number what they make consecutively. */
IrValue builder_value(Builder *builder, IrType type);
IrVariable builder_variable(Builder *builder, IrType type, int length);

static inline IrValueInfo builder_info(const Builder *builder, IrValue value)
{
    return g_array_index(builder->values, IrValueInfo, value);
}

static inline IrVariableInfo builder_variable_info(const Builder *builder, IrVariable variable)
{
    return g_array_index(builder->variables, IrVariableInfo, variable);
}

/* Equal constants are the same value. */
IrValue builder_constant(Builder *builder, IrType type, IrConstant constant);
IrValue builder_float(Builder *builder, float value);
IrValue builder_int(Builder *builder, int32_t value);
IrValue builder_bool(Builder *builder, bool value);
IrValue builder_string(Builder *builder, const char *text);
IrValue builder_zero(Builder *builder, IrType type);

/* Appends an instruction with no results; builder_add_results gives it some. */
IrInstruction *builder_emit(Builder *builder, IrOp op, const IrValue *arguments, int count);
IrValue builder_add_results(Builder *builder, IrInstruction *instruction, IrType type, int count);

/* A value that already is the instruction's only result, or IR_NONE. */
IrValue builder_fold(Builder *builder, IrOp op, const IrValue *arguments, int count);

/* For an operation with one result, up to IR_ASSUME_RANGE. */
IrValue builder_apply(Builder *builder, IrOp op, const IrValue *arguments, int count);
#define APPLY(builder, op, ...) builder_apply(builder, op, (IrValue[]){__VA_ARGS__}, COUNT_ARGUMENTS(__VA_ARGS__))
#define COUNT_ARGUMENTS(...) FIFTH_ARGUMENT(__VA_ARGS__, 4, 3, 2, 1, 0)
#define FIFTH_ARGUMENT(a, b, c, d, fifth, ...) fifth

/* `index` is IR_NONE unless the variable is an array. */
IrValue builder_get(Builder *builder, IrVariable variable, IrValue index);
void builder_set(Builder *builder, IrVariable variable, IrValue index, IrValue value);

/* Moves into an empty block, and gives the cursor to resume with. */
Cursor builder_enter(Builder *builder, IrBlock *block);

/* Moves to the end of the block that `cursor` is in. */
void builder_resume(Builder *builder, Cursor cursor);

/* Moves a block's instructions to the cursor. */
void builder_splice(Builder *builder, IrBlock block);

/* The part of a shader that decides where P ends up. */
#pragma once

#include "compiler/ir.h"

typedef struct SlicedValue {
    int slot; /* IR_NONE if the slice does not use it */
    const IrInstruction *definition;
} SlicedValue;

typedef struct RangeSlice {
    const IrShader *shader;
    IrBlock body; /* where a vector is multiplied by a number, the number is the second argument */
    SlicedValue *values;
    int value_slot_count;
    int *variable_slots; /* IR_NONE likewise; an array has a slot for each element, and P has the first three */
    IrType *slot_types;
    int variable_slot_count;
} RangeSlice;

/* The shader must outlive it. */
const RangeSlice *range_slice_new(Arena *arena, const IrShader *shader);

bool range_slice_reads(const RangeSlice *slice, const IrParameter *parameter);

/* The facts about a shader's values, as its instructions make them and its conditions narrow them. */
#pragma once

#include "compiler/range/fact.h"

typedef struct Narrowing Narrowing;

typedef struct Values {
    const RangeSlice *slice;
    const RangeSetting *setting;
    Facts facts;
    Fact **slots;
    const Narrowing *narrowings; /* the latest */
} Values;

Fact *values_get(Values *values, IrValue value);
void values_set(Values *values, IrValue value, Fact *fact);

/* For an instruction that touches no variable. Of a light loop, it gives the results and leaves the body. */
void values_compute(Values *values, const IrInstruction *instruction);

/* Narrows what the condition compares, until values_forget is given an earlier `narrowings`. */
void values_assume(Values *values, IrValue condition, bool truth);
void values_forget(Values *values, const Narrowing *back_to);

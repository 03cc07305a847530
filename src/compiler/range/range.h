/*
 * Proves how far a shader can move P, by running its IR on ranges instead of numbers.
 *
 *     range_slice      keeps the instructions that lead to P
 *     range_interval   the least and greatest result of each operation
 *     range_form       polynomials, in which P cancels and a direction keeps its length
 *     range_fact       both together: all that is known of one value
 *     range_value      from an instruction to its facts
 *     range.c          branches and loops
 *
 * A point that a shader leaves infinite or NaN is never drawn, and the proof says nothing of it.
 */
#pragma once

#include "base/matrix.h"
#include "compiler/range/interval.h"
#include "compiler/range/slice.h"

/* What a shader finds when it starts. */
typedef struct RangeSetting {
    Box points;                        /* holds P; it may be infinite */
    Interval globals[IR_GLOBAL_COUNT]; /* of each component; P's is not used */
    bool unit_normals;                 /* N and Ng are both of length 1 */

    /* Values go element by element, as in a NamedValue. A string that is not known is NULL. */
    Interval (*number)(void *data, int parameter, int index);
    const char *(*string)(void *data, int parameter, int index);
    bool (*was_given)(void *data, int parameter);

    /* False if the matrix is not known. */
    bool (*space)(void *data, const char *from, const char *to, Matrix *matrix);
    Interval (*texels)(void *data, const char *file, const char *color_space);
    void *data;
} RangeSetting;

/* No point moves further than distance + per_length * |P|. */
typedef struct Reach {
    double distance; /* INFINITY if there is no proof */
    double per_length;
} Reach;

/* Resets `scratch`. */
/* Adds the instructions that it ran to `steps`. */
Reach range_prove_reach(const RangeSlice *slice, const RangeSetting *setting, Arena *scratch, int *steps);

/* What a comparison varies, and every combination of it. */
#pragma once

#include "batch/batch.h"

enum { MOST_VARIANTS = 1000 };

/* One --vary. Its strings are interned. */
typedef struct Axis {
    const char *name;               /* SHADER.PARAMETER or SHADER */
    const char *shader, *parameter; /* with no parameter, the values are shaders */
    GPtrArray *values;              /* as --set or --use takes them; ranges are spelt out */
    bool has_range;
} Axis;

typedef struct Variant {
    int number;          /* from 1 */
    const char **values; /* one for each axis */
    const char *label;   /* "wave.Km=0.03 water=./my_water.c" */
    Overrides overrides; /* the base's, and then its own */
    bool new_shaders;    /* no earlier variant has the same shaders */
} Variant;

typedef struct Variants {
    Axis *axes;
    int axis_count;
    Variant *all; /* the last axis changes fastest */
    int count;
    Arena *arena;
} Variants;

/* `texts` are the values of --vary, NULL-terminated. The error says what is wrong with one. */
Variants *variants_new(const char *const *texts, const Overrides *base, GError **error);
void variants_free(Variants *variants);

/*
 * Gives BATCH_DONE if the chosen frames exist, and each name and value fits the scene with some choice of shaders.
 * Otherwise it reports why, with the candidates. A mistake that only some variants have is left for them to meet.
 */
BatchResult variants_check(const Variants *variants, const BatchOptions *options, Diagnostics *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variants, variants_free)

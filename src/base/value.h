/* The types of the values that scenes give to shaders and primitives. */
#pragma once

#include "base/arena.h"
#include "base/intern.h"

typedef enum ValueType {
    VALUE_FLOAT,
    VALUE_INT,
    VALUE_STRING,
    VALUE_COLOR,
    VALUE_POINT,
    VALUE_VECTOR,
    VALUE_NORMAL,
    VALUE_HPOINT,
    VALUE_MATRIX,
} ValueType;

typedef enum StorageClass {
    STORAGE_CONSTANT,
    STORAGE_UNIFORM,
    STORAGE_VARYING,
    STORAGE_VERTEX,
    STORAGE_FACEVARYING,
    STORAGE_FACEVERTEX,
} StorageClass;

extern const char *const storage_class_names[STORAGE_FACEVERTEX + 1];

/* As shader C spells it. */
const char *value_type_name(ValueType type);

static inline int value_type_width(ValueType type)
{
    switch (type) {
    case VALUE_FLOAT:
    case VALUE_INT:
    case VALUE_STRING: return 1;
    case VALUE_HPOINT: return 4;
    case VALUE_MATRIX: return 16;
    default: return 3;
    }
}

/* One entry of a parameter list. Names and strings are interned, so == compares them. */
typedef struct NamedValue {
    const char *name;
    ValueType type;
    StorageClass storage;
    int array_length; /* 1 unless it is an array */
    int count;        /* of floats or strings, in all */
    union {
        const float *floats; /* integers too */
        const char *const *strings;
    };
} NamedValue;

/* Floats, or strings, in one element: 2 for "facevarying float[2] st". */
static inline int named_value_width(const NamedValue *value)
{
    return value_type_width(value->type) * value->array_length;
}

/* With floats or strings of its own, in the arena. */
NamedValue named_value_copy(const NamedValue *value, Arena *arena);

/* The types of both languages. */
#pragma once

#include "compiler/ir.h"

typedef enum TypeKind {
    TYPE_VOID,
    /* Numbers. An operation on two of them has the later type. */
    TYPE_BOOL,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_FLOAT,
    /* Triples, likewise. */
    TYPE_VECTOR,
    TYPE_NORMAL,
    TYPE_POINT,
    TYPE_COLOR,
    TYPE_MATRIX,
    TYPE_STRING,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER,
} TypeKind;

typedef struct Type Type;

typedef struct Member {
    const char *name;
    const Type *type;
    int first_scalar, first_variable;
} Member;

/* An array takes as many IR variables as its element does, and each of them is an array. */
struct Type {
    TypeKind kind;
    const char *name;
    int scalar_count, variable_count;
    const Type *element; /* of an array or pointer */
    int length;          /* of an array, which is 0 if left open; or how many members */
    const Member *members;
    int depth; /* of arrays and structs within each other */
    bool has_arrays;
};

/* One that precedes TYPE_ARRAY. */
const Type *type_get(TypeKind kind);

static inline bool type_is_number(const Type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT;
}

static inline bool type_is_triple(const Type *type)
{
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_COLOR;
}

/* A triple or a matrix. */
static inline bool type_has_components(const Type *type)
{
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_MATRIX;
}

/* How many elements or components an index can pick from. */
static inline int type_length(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->length : type_has_components(type) ? type->scalar_count : 0;
}

/* These two take a type that precedes TYPE_ARRAY. */
IrType type_scalar(const Type *type);
ValueType type_value_type(const Type *type);

/* Whether the variables of `a` can serve as those of `b`. An open length in `b` takes any. */
bool type_has_shape(const Type *a, const Type *b);

enum { NO_CONVERSION = 1000 };

/* How unwelcome the implicit conversion is, from 0 to NO_CONVERSION. */
int type_conversion_cost(const Type *from, const Type *to);

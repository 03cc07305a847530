/* The tree that both grammars build. Names and strings are interned. */
#pragma once

#include "compiler/front/token.h"
#include "compiler/front/type.h"

typedef enum Operator {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_DOT,
    OPERATOR_CROSS,
    /* Integers only. */
    OPERATOR_REMAINDER,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    /* Comparisons. */
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
} Operator;

typedef enum Qualifier {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_STATIC = 1 << 1,
    QUALIFIER_EXTERN = 1 << 2,
    QUALIFIER_TYPEDEF = 1 << 3,
    QUALIFIER_PARAM = 1 << 4,
    QUALIFIER_OUTPUT = 1 << 5,
    QUALIFIER_UNIFORM = 1 << 6,
    QUALIFIER_VARYING = 1 << 7,
    /* The library's own, which src/shaders/library/library.c explains. */
    QUALIFIER_COMPONENTWISE = 1 << 8,
    QUALIFIER_CONTEXTUAL = 1 << 9,
    QUALIFIER_OUTLINED = 1 << 10,
} Qualifier;

typedef struct Node Node;

/* What stands before the names in a declaration. */
typedef struct Specifiers {
    unsigned qualifiers;
    const Type *type;      /* a built-in one */
    const char *type_name; /* a typedef's name, or "struct tag" */
    Node *members, *enumerators;
    Node *slider; /* its two ends */
    const char *primitive;
} Specifiers;

/* Each comment names what `first`, `second` and so on hold. Lists run through `next`. */
typedef enum NodeKind {
    NODE_LITERAL,    /* has `type` and `constant` */
    NODE_NAME,       /* has `name` */
    NODE_CALL,       /* arguments; has `name` */
    NODE_INDEX,      /* array, index */
    NODE_MEMBER,     /* struct; has `name` */
    NODE_CAST,       /* operand, [space]; has `specifiers` */
    NODE_TUPLE,      /* items, in round brackets */
    NODE_BRACES,     /* items */
    NODE_DESIGNATED, /* value; has `name` */
    NODE_NEGATE,     /* operand, as for the next five */
    NODE_NOT,
    NODE_COMPLEMENT,
    NODE_ADDRESS,
    NODE_DEREFERENCE,
    NODE_SIZEOF,
    NODE_BINARY,  /* left, right; has `operation`, as do the next two */
    NODE_ASSIGN,  /* place, value */
    NODE_POSTFIX, /* place, 1 */
    NODE_AND,     /* left, right, as for the next two */
    NODE_OR,
    NODE_COMMA,
    NODE_CONDITIONAL, /* condition, yes, no */

    NODE_BLOCK,       /* statements */
    NODE_IF,          /* condition, then, [else] */
    NODE_FOR,         /* [start], [condition], [step], body */
    NODE_DO,          /* -, condition, -, body */
    NODE_BREAK,       /* [how many loops] */
    NODE_CONTINUE,    /* [how many loops] */
    NODE_RETURN,      /* [value] */
    NODE_ILLUMINANCE, /* arguments, body, as for the next two */
    NODE_ILLUMINATE,
    NODE_SOLAR,

    NODE_DECLARATION, /* variables; has `specifiers` */
    NODE_VARIABLE,    /* dimensions, [initialiser]; has `name`, `specifiers`, `is_pointer` and `initialiser_text` */
    NODE_DIMENSION,   /* [length] */
    NODE_FUNCTION,    /* parameters, [body], changed names; has `name` and `specifiers` */
    NODE_SHADER,      /* likewise; specifiers.type_name is its kind */
} NodeKind;

struct Node {
    NodeKind kind;
    Location where;
    Node *first, *second, *third, *fourth;
    Node *next;

    const char *name;
    Operator operation;
    const Type *type;
    IrConstant constant;
    const Specifiers *specifiers;
    bool is_pointer;
    Tokens initialiser_text;
};

static inline int node_count(const Node *list)
{
    int count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

/* The file's declarations, functions and shaders. */
Node *syntax_parse(Compilation *compilation, Tokens tokens, Language language);

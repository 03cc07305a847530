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

typedef struct Syntax Syntax;

/* What stands before the names in a declaration. */
typedef struct Specifiers {
    unsigned qualifiers;
    const Type *type;      /* a built-in one */
    const char *type_name; /* a typedef's name, or "struct tag" */
    Syntax *members, *enumerators;
    Syntax *slider; /* its two ends */
    const char *primitive;
} Specifiers;

/* Each comment names what `first`, `second` and so on hold. Lists run through `next`. */
typedef enum SyntaxKind {
    SYNTAX_LITERAL,    /* has `type` and `constant` */
    SYNTAX_NAME,       /* has `name` */
    SYNTAX_CALL,       /* arguments; has `name` */
    SYNTAX_INDEX,      /* array, index */
    SYNTAX_MEMBER,     /* struct; has `name` */
    SYNTAX_CAST,       /* operand, [space]; has `specifiers` */
    SYNTAX_TUPLE,      /* items, in round brackets */
    SYNTAX_BRACES,     /* items */
    SYNTAX_DESIGNATED, /* value; has `name` */
    SYNTAX_NEGATE,     /* operand, as for the next five */
    SYNTAX_NOT,
    SYNTAX_COMPLEMENT,
    SYNTAX_ADDRESS,
    SYNTAX_DEREFERENCE,
    SYNTAX_SIZEOF,
    SYNTAX_BINARY,  /* left, right; has `operation`, as do the next two */
    SYNTAX_ASSIGN,  /* place, value */
    SYNTAX_POSTFIX, /* place, 1 */
    SYNTAX_AND,     /* left, right, as for the next two */
    SYNTAX_OR,
    SYNTAX_COMMA,
    SYNTAX_CONDITIONAL, /* condition, yes, no */

    SYNTAX_BLOCK,       /* statements */
    SYNTAX_IF,          /* condition, then, [else] */
    SYNTAX_FOR,         /* [start], [condition], [step], body */
    SYNTAX_DO,          /* -, condition, -, body */
    SYNTAX_BREAK,       /* [how many loops] */
    SYNTAX_CONTINUE,    /* [how many loops] */
    SYNTAX_RETURN,      /* [value] */
    SYNTAX_ILLUMINANCE, /* arguments, body, as for the next two */
    SYNTAX_ILLUMINATE,
    SYNTAX_SOLAR,

    SYNTAX_DECLARATION, /* variables; has `specifiers` */
    SYNTAX_VARIABLE,    /* dimensions, [initialiser]; has `name`, `specifiers`, `is_pointer` and `initialiser_text` */
    SYNTAX_DIMENSION,   /* [length] */
    SYNTAX_FUNCTION,    /* parameters, [body], changed names; has `name` and `specifiers` */
    SYNTAX_SHADER,      /* likewise; specifiers.type_name is its kind */
} SyntaxKind;

struct Syntax {
    SyntaxKind kind;
    Location where;
    Syntax *first, *second, *third, *fourth;
    Syntax *next;

    const char *name;
    Operator operation;
    const Type *type;
    IrConstant constant;
    const Specifiers *specifiers;
    bool is_pointer;
    Tokens initialiser_text;
};

static inline int node_count(const Syntax *list)
{
    int count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

/* The file's declarations, functions and shaders. */
Syntax *syntax_parse(Compilation *compilation, Tokens tokens, Language language);

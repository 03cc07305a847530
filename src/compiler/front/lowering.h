/*
 * From the syntax tree to the IR, in one walk that checks types as it goes. A function is checked and lowered afresh
 * at each call, so pointers and open arrays exist only here. Each section below is one file.
 */
#pragma once

#include "compiler/front/builder.h"
#include "compiler/front/syntax.h"

/* What an expression gives: values, or a place that holds them. A pointer is the place that it points to. */
typedef struct Operand {
    const Type *type;
    const IrValue *values; /* one for each scalar; NULL for a place */
    IrVariable variable;   /* the place's first */
    IrValue index;         /* into its variables, if they are arrays */
    IrValue component;     /* which of `component_count` variables, if that is known only at run time */
    int component_count;
    bool is_read_only;
} Operand;

typedef enum SymbolKind { SYMBOL_VARIABLE, SYMBOL_FUNCTION, SYMBOL_TYPE } SymbolKind;

/* A scope is its newest symbol. */
typedef struct Symbol {
    SymbolKind kind;
    const char *name;
    Operand operand; /* a type has only `type` */
    const Syntax *function;
    bool is_nested; /* a function within another, which sees what precedes it there */
    const struct Symbol *older;
} Symbol;

/* A function that is being inlined, or the shader itself. */
typedef struct Activation {
    const Syntax *function; /* NULL outside any */
    Language language;
    const Type *result_type; /* NULL until the first return of an old function that does not declare it */
    Operand result;
    const Symbol *caller_scope;
    struct Activation *caller;
} Activation;

typedef struct Target Target;

typedef struct Library {
    Arena *arena;
    const Syntax *definitions;
    GHashTable *functions; /* from a name to a GPtrArray of overloads */
} Library;

typedef struct Lowering {
    Compilation *compilation;
    Builder *builder;
    const Library *library;
    IrShader *shader;
    GArray *parameters;   /* of IrParameter */
    GHashTable *outlined; /* from a function's node to its IrFunction */

    const Symbol *scope, *library_scope, *file_scope;
    const Symbol *block_scope; /* as it was when the innermost block began */
    Activation *activation;
    Target *target; /* the innermost thing that a jump can leave */
    int flagged_jumps;
    bool has_jumped; /* the cursor cannot be reached */
    bool in_light_loop;
    int depth;
} Lowering;

/* lowering.c */

/* Searches count towards MAX_OPERATIONS too, so that no file takes long. */
enum { STEPS_PER_OPERATION = 64 };

/* Fills in all of the shader but its tables of values and variables, which stay with the builder. */
void lower_file(Builder *builder, const Library *library, const Syntax *definitions, Language language,
                IrShader *shader);

/* At the place being lowered. */
#define lowering_fail(lowering, ...) compilation_fail((lowering)->compilation, (lowering)->builder->where, __VA_ARGS__)

/* Brackets the work on a node: messages point at it, unless it is in the library. */
Location lowering_enter(Lowering *lowering, const Syntax *node);
void lowering_leave(Lowering *lowering, Location outer);
void lowering_point_at(Lowering *lowering, const Syntax *node);

static inline bool lowering_is_sl(const Lowering *lowering)
{
    return lowering->activation->language == LANGUAGE_SL;
}

void scope_add(Lowering *lowering, Symbol symbol);
const Symbol *scope_find(Lowering *lowering, const Symbol *scope, SymbolKind kind, const char *name);

/* Suggests the nearest name that does exist. */
_Noreturn void scope_fail_unknown(Lowering *lowering, SymbolKind kind, const char *name);

/* operand.c */

const Type *type_array(Lowering *lowering, const Type *element, int length);
IrValue *operand_new_values(Lowering *lowering, int count);
Operand operand_of(Lowering *lowering, TypeKind kind, IrValue value);
Operand operand_void(void);
Operand operand_zero(Lowering *lowering, const Type *type);
Operand operand_new_place(Lowering *lowering, const Type *type);
Operand operand_global(Lowering *lowering, IrGlobal global);
bool operand_is_constant(const Lowering *lowering, Operand operand);

/* Gives the instruction more results, for a type that precedes TYPE_ARRAY. */
Operand operand_results(Lowering *lowering, IrInstruction *instruction, const Type *type);

Operand operand_load(Lowering *lowering, Operand operand);
void operand_store(Lowering *lowering, Operand place, Operand value);

/* Gives values. */
Operand operand_convert(Lowering *lowering, Operand operand, const Type *type);
IrValue operand_scalar(Lowering *lowering, Operand operand, TypeKind kind);

/* `index` is an int. */
Operand operand_element(Lowering *lowering, Operand operand, IrValue index);
Operand operand_member(Operand operand, const Member *member);
Operand operand_dereference(Lowering *lowering, Operand pointer);
Operand operand_select(Lowering *lowering, IrValue condition, Operand yes, Operand no);

/* arithmetic.c */

const Type *arithmetic_common_type(Lowering *lowering, const Type *a, const Type *b, const char *operation);
Operand arithmetic_binary(Lowering *lowering, Operator operation, Operand left, Operand right);
Operand arithmetic_negate(Lowering *lowering, Operand operand);

/* expression.c. `wanted` settles what noise(), texture() and their like give in .sl, and may be NULL. */

Operand lower_expression(Lowering *lowering, const Syntax *node, const Type *wanted);
/*
 * What is wanted of one part of a formula, where renderers differ. After a triple, it is the same again. Otherwise
 * noise() gives a float, as in `P += noise(P) * N`, but a look-up still gives a colour if the whole is one.
 */
const Type *wanted_of_part(const Type *whole, const Type *previous_part);
bool wanted_is_firm(const Type *wanted);

Operand lower_as(Lowering *lowering, const Syntax *node, const Type *type);
IrValue lower_scalar(Lowering *lowering, const Syntax *node, TypeKind kind);
IrConstant lower_constant(Lowering *lowering, const Syntax *node, TypeKind kind);

/* declaration.c */

const Type *lower_specifiers(Lowering *lowering, const Specifiers *specifiers);
const Type *lower_declared_type(Lowering *lowering, const Syntax *variable, const Type *base);

/* Takes braces too. The result's type has its length if `type` leaves that open. */
Operand lower_initialiser(Lowering *lowering, const Syntax *node, const Type *type);
void lower_declaration(Lowering *lowering, const Syntax *declaration);
void lower_definition(Lowering *lowering, const Syntax *function);

/* Whether this C function leaves the variable as it starts, so that the name can stand for the values. */
bool function_keeps(Lowering *lowering, const Syntax *function, const char *name);

/* parameter.c */

void lower_parameter(Lowering *lowering, const Syntax *variable, const Type *type);

/* statement.c */

void lower_statement(Lowering *lowering, const Syntax *node);

/* Lowers the activation's body, and gives what it returns. */
Operand lower_body(Lowering *lowering);

/* call.c */

Operand lower_call(Lowering *lowering, const Syntax *node, const Type *wanted);
Operand call_library(Lowering *lowering, const char *name, const Operand *arguments, int count);
#define CALL_LIBRARY(lowering, name, ...) \
    call_library(lowering, name, (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand))

/* Lowers a call's arguments, all with the same `wanted`. */
Operand *lower_arguments(Lowering *lowering, const Syntax *arguments, const Type *wanted);

/* inlining.c */

/* `scope` is what the function sees besides its parameters. */
Operand inline_function(Lowering *lowering, const Syntax *function, const Symbol *scope, Language language,
                        const Operand *arguments);

/* special_forms.c: the built-ins that C could not declare. */

typedef struct SpecialForm {
    const char *name;
    Operand (*lower)(Lowering *lowering, const struct SpecialForm *form, const Syntax *arguments, const Type *wanted);
    int variant;
} SpecialForm;

/* Ends with a NULL name. */
extern const SpecialForm special_forms[];

/* lookup.c */

Operand lower_lookup(Lowering *lowering, const SpecialForm *form, const Syntax *arguments, const Type *wanted);

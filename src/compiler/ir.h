/*
 * What both shading languages become: scalar operations for one point, in nested blocks.
 *
 * A value is a constant, or the result of exactly one instruction, and is used only later in that instruction's block
 * or in blocks nested there. All that changes is a variable, and only IR_SET changes it. So nothing but IR_SET,
 * IR_BREAK, IR_PRINT, IR_WARN and the check of an index cares whether its point is running.
 */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "base/value.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum IrType { IR_FLOAT, IR_INT, IR_BOOL, IR_STRING } IrType;

typedef int IrValue;    /* indexes IrShader.values */
typedef int IrVariable; /* indexes IrShader.variables */
enum { IR_NONE = -1 };

typedef union IrConstant {
    float f;
    int32_t i;     /* a bool is 0 or 1 */
    const char *s; /* interned */
} IrConstant;

typedef struct IrValueInfo {
    IrType type;
    bool is_constant;
    IrConstant constant;
} IrValueInfo;

/* Apart from globals and parameters, a variable starts as zero, false or "". */
typedef struct IrVariableInfo {
    IrType type;
    int length; /* 0 unless it is an array */
} IrVariableInfo;

typedef enum IrOp {
    /* Float or int, with arguments and result of one type. Ints wrap, and an int divided by zero is zero. */
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE,
    IR_MIN,
    IR_MAX,
    /* Float. */
    IR_NEGATE,
    IR_ABS,
    IR_FLOOR,
    IR_SQRT,
    IR_SIN,
    IR_COS,
    IR_ATAN2, /* y, x */
    IR_EXP,
    IR_LOG,
    IR_POW, /* as C's: a negative base works with a whole exponent */
    /* Int or bool. */
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_NOT, /* bool only */
    /* Int. Shifts count from 0 to 31. */
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_SHIFT_RIGHT_UNSIGNED,
    IR_DIVIDE_UNSIGNED,
    /* To bool: the first two from float or int, and IR_EQUAL from string too. */
    IR_LESS,
    IR_LESS_EQUAL,
    IR_EQUAL,

    IR_SELECT,   /* condition, yes, no: any type */
    IR_TO_FLOAT, /* of an int */
    IR_TO_INT,   /* of a float, towards zero */
    IR_BITCAST,  /* float to int, or int to float */

    /* These give back their floats unchanged, with a promise for range analysis. */
    IR_ASSUME_RANGE, /* x, low, high -> x */
    IR_ASSUME_UNIT,  /* x, y, z -> x, y, z, a vector that is zero or of length 1 */

    IR_CALL, /* of `function` */

    /* On `variable`. The index is there for arrays only; one outside the array is the user's mistake, at `where`. */
    IR_GET, /* [index] -> value */
    IR_SET, /* value, [index] */

    IR_IF,    /* condition: runs `body` or `otherwise` */
    IR_LOOP,  /* runs `body` until IR_BREAK; going on too long is the user's mistake, at `where` */
    IR_BREAK, /* leaves the innermost IR_LOOP; no IR_LIGHT_LOOP lies between them */

    /*
     * category, x, y, z -> L[3], Cl[3]. For each light in the category that is not ambient: runs it with Ps at xyz, and
     * then `body` for the points that it leaves IR_GLOBAL_LIT. The results hold inside `body` only, and L is the
     * negation of the light's own. The category "" takes all, and "-name" all but those. Light loops do not nest.
     */
    IR_LIGHT_LOOP,
    IR_AMBIENT, /* -> the sum of the ambient lights' Cl[3] */

    IR_DU, /* x -> dx/du */
    IR_DV,
    IR_SPACE, /* from, to -> 16 floats, row by row: the matrix that takes points between two named spaces */

    /* These take IrLookupArgument, and give as many channels as they have results: 1 or 3. */
    IR_TEXTURE,
    IR_ENVIRONMENT,
    IR_SHADOW,

    /* name, [file for textureinfo] -> found, then the floats or strings of `query`, element by element */
    IR_QUERY,

    /* pattern, then one value of any type for each of its conversions, which are C's %f, %g, %e, %d and %s. */
    IR_FORMAT, /* -> string */
    IR_PRINT,
    IR_MATCH,       /* regular expression, subject -> bool */
    IR_SHADER_NAME, /* "surface", "displacement", "atmosphere", "lightsource", or "" for this shader -> string */
    IR_WARN,        /* text: a warning at `where` */
    IR_OP_COUNT,
} IrOp;

/* A look-up covers the parallelogram with sides ACROSS_U and ACROSS_V about CENTRE. Widths are already applied. */
typedef enum IrLookupArgument {
    IR_LOOKUP_FILE,                              /* string */
    IR_LOOKUP_CHANNEL,                           /* the first one; a float, like all that are not strings */
    IR_LOOKUP_CENTRE,                            /* s, t and 0; a direction; or a point in camera space */
    IR_LOOKUP_ACROSS_U = IR_LOOKUP_CENTRE + 3,   /* likewise */
    IR_LOOKUP_ACROSS_V = IR_LOOKUP_ACROSS_U + 3, /* likewise */
    IR_LOOKUP_S_BLUR = IR_LOOKUP_ACROSS_V + 3,
    IR_LOOKUP_T_BLUR,
    IR_LOOKUP_FILL,
    IR_LOOKUP_SAMPLES,     /* 0 if the shader does not say */
    IR_LOOKUP_BIAS,        /* negative if the shader does not say */
    IR_LOOKUP_FILTER,      /* string; "" if the shader does not say */
    IR_LOOKUP_COLOR_SPACE, /* string; "srgb" asks for decoding */
    IR_LOOKUP_ARGUMENT_COUNT,
} IrLookupArgument;

typedef enum IrSource {
    IR_FROM_SURFACE,
    IR_FROM_DISPLACEMENT,
    IR_FROM_ATMOSPHERE,
    IR_FROM_LIGHT, /* the one that the light loop is at */
    IR_FROM_ATTRIBUTE,
    IR_FROM_OPTION,
    IR_FROM_RENDERER,
    IR_FROM_TEXTURE,
} IrSource;

/* Point, vector and normal stand for each other. If nothing is found, the other results may hold anything. */
typedef struct IrQuery {
    IrSource source;
    ValueType type;   /* never VALUE_INT */
    int array_length; /* 1 unless it is an array */
} IrQuery;

typedef struct IrInstruction IrInstruction;
typedef struct IrFunction IrFunction;

typedef struct IrBlock {
    IrInstruction *first; /* NULL if empty */
} IrBlock;

struct IrInstruction {
    IrOp op;
    Location where; /* always in the user's files, even for library code */
    IrValue *arguments;
    int argument_count;
    IrValue result; /* the first of `result_count` consecutive values */
    int result_count;
    union {
        IrVariable variable;
        const IrFunction *function;
        IrQuery query;
    };
    IrBlock body, otherwise;
    IrInstruction *next;
};

/* Big, pure library code such as noise; all else is inlined. The body has only operations that precede IR_CALL. */
struct IrFunction {
    const char *name;  /* an identifier, unique in the shader */
    IrValue parameter; /* the first of `parameter_count` consecutive values */
    int parameter_count;
    IrBlock body;
    IrValue *results;
    int result_count;
    IrFunction *next;
};

typedef enum IrGlobal {
    /* Three floats each. */
    IR_GLOBAL_P,
    IR_GLOBAL_N,
    IR_GLOBAL_NG,
    IR_GLOBAL_DPDU,
    IR_GLOBAL_DPDV,
    IR_GLOBAL_DPDTIME,
    IR_GLOBAL_CS,
    IR_GLOBAL_OS,
    IR_GLOBAL_CI,
    IR_GLOBAL_OI,
    IR_GLOBAL_I,
    IR_GLOBAL_E,
    IR_GLOBAL_PS, /* Lights only. Their other globals are the surface's. */
    IR_GLOBAL_L,  /* L and Cl start as zero, and only a light's matter afterwards. */
    IR_GLOBAL_CL,
    /* One float each. */
    IR_GLOBAL_U,
    IR_GLOBAL_V,
    IR_GLOBAL_S,
    IR_GLOBAL_T,
    IR_GLOBAL_DU,
    IR_GLOBAL_DV,
    IR_GLOBAL_FOOTPRINT_U,
    IR_GLOBAL_FOOTPRINT_V,
    IR_GLOBAL_ALPHA,
    IR_GLOBAL_TIME,
    IR_GLOBAL_DTIME,
    IR_GLOBAL_FRAME,
    IR_GLOBAL_ORIENTATION, /* -1 where calculatenormal must give -(dPdu x dPdv), and otherwise 1 */
    IR_GLOBAL_LIT,         /* Starts as 0. A light sets it to 1 where illuminate or solar reaches. */
    IR_GLOBAL_COUNT,
} IrGlobal;

static inline int ir_global_width(IrGlobal global)
{
    return global < IR_GLOBAL_U ? 3 : 1;
}

/* The caller sets its variables to the scene's value or `defaults`, and may read them after the run. */
typedef struct IrParameter {
    const char *name; /* interned */
    Location where;
    ValueType type; /* VALUE_INT, for C's int and bool, has an IR_INT variable */
    bool is_array, is_output, is_varying;
    int array_length;    /* 1 unless it is an array */
    IrVariable variable; /* the first of value_type_width(type); if is_array, each is an array of one component */

    NamedValue defaults;

    /*
     * IR_NONE if `defaults` is the whole truth. A default like `point "shader" (0, 0, 1)` is computed by the body
     * instead, unless the caller sets this float variable to 1 to say that the scene gave a value.
     */
    IrVariable given;
    const char *default_text; /* for people to read */

    bool has_range; /* for sliders; values outside it are allowed */
    float low, high;
} IrParameter;

typedef enum ShaderKind { SHADER_SURFACE, SHADER_DISPLACEMENT, SHADER_LIGHT, SHADER_VOLUME, SHADER_IMAGER } ShaderKind;

typedef struct IrShader {
    Arena *arena; /* holds all of it */
    ShaderKind kind;
    const char *name;
    Location where;
    bool is_ambient; /* a light with no illuminate or solar */

    IrParameter *parameters;
    int parameter_count;
    IrVariable globals[IR_GLOBAL_COUNT]; /* the first of ir_global_width consecutive variables */

    IrBlock body;
    IrFunction *functions;

    /* These may have entries that nothing uses. */
    IrValueInfo *values;
    int value_count;
    IrVariableInfo *variables;
    int variable_count;

    const char *const *files; /* the source and all that it includes from disk; interned, ending with NULL */
} IrShader;

void ir_shader_free(IrShader *shader);

const char *ir_op_name(IrOp op);
const char *ir_global_name(IrGlobal global);
const char *shader_kind_name(ShaderKind kind);

/* Works out an operation that precedes IR_ASSUME_RANGE. `type` is its first argument's. */
IrConstant ir_evaluate(IrOp op, IrType type, const IrConstant *arguments);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(IrShader, ir_shader_free)

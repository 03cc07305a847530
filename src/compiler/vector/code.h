/*
 * All that the renderer must know about a shader's machine code. It travels inside that code as plain bytes, so a
 * cached or bundled shader needs no parsing. Names and other text are places in `strings`.
 */
#pragma once

#include "compiler/kernel/kernel.h"
#include "compiler/vector/abi.h"

enum { CODE_NONE = -1 };

typedef struct CodeLocation {
    int file; /* its place in IrShader.files */
    int line, column;
} CodeLocation;

typedef struct CodeHeader {
    ShaderKind kind;
    int name;
    int is_ambient, runs_lights, keeps_opaque, moves_by_slopes, uses_slopes;
    uint32_t reads[KERNEL_PURPOSE_COUNT], writes[KERNEL_PURPOSE_COUNT]; /* a bit for each IrGlobal */
    uint32_t varying_writes;
    int scratch_planes, export_planes;
    int first_given; /* in KernelCall.values */
} CodeHeader;

typedef struct CodeParameter {
    int name;
    ValueType type;
    int array_length;
    int is_output, is_varying;
    int first_value;
    int first_export; /* or CODE_NONE */
    int export_varies;
} CodeParameter;

/* What goes in one of KernelCall.links, or after a light's LIGHT_FIRST_MESSAGE. */
typedef struct CodeLink {
    int parameter; /* one of the shader's own, or CODE_NONE for a message */
    int name;
    IrQuery query;
} CodeLink;

typedef struct CodeSite {
    int op;    /* as in KernelNode */
    int index; /* likewise */
    CodeLocation where;
    int argument_count, result_count;
    int types; /* a string with one digit for each argument: its IrType */
    IrQuery query;
} CodeSite;

typedef enum CodeTable {
    CODE_HEADER,
    CODE_PARAMETERS,
    CODE_DEFAULTS, /* Words, with strings as places */
    CODE_LINKS,
    CODE_LIGHT_LINKS,
    CODE_SITES,
    CODE_STRINGS, /* each ends with a zero byte */
    CODE_TABLE_COUNT,
} CodeTable;

/* The tables are the elements of a GVariant of this type. */
#define CODE_DESCRIPTION_TYPE G_VARIANT_TYPE("aay")

typedef struct VectorCode {
    char *text; /* C for any instruction set, which needs vector_prelude before it and defines a CompiledShader */
    GBytes *description;
} VectorCode;

/*
 * `symbol` names the CompiledShader, whose linkage is SHADER_LINKAGE. `varying` is as for kernel_new. Gives NULL, after
 * reporting it, if the shader is past a limit.
 */
VectorCode *vector_code_new(const IrShader *shader, const bool *varying, const char *symbol, Diagnostics *diagnostics);
void vector_code_free(VectorCode *code);

/* The text of abi.h, lanes.h, maths.h and access.h. Free it with g_free. */
char *vector_prelude(void);

/* It changes with any source of the compiler or of the built-in library. */
extern const char compiler_fingerprint[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(VectorCode, vector_code_free)

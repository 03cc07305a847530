/* Writes one kernel or function as GLSL. values.c knows expressions, and flow.c all the rest. */
#pragma once

#include "compiler/glsl/glsl.h"
#include "compiler/kernel/listing.h"
#include "compiler/vector/describer.h"

typedef struct Writer {
    GlslCode *code;
    Describer *describer;
    const Kernel *kernel;
    GString *top;              /* what the function declares */
    Listing listing;           /* what it does */
    const KernelNode *segment; /* what the present loop over the points is for, or NULL */
    size_t segment_start;      /* where in the listing its loads go */
    const void **loaded_in;    /* by node id: the segment that last loaded it, or the writer for the whole function */
    int *node_planes, *slot_planes; /* by id; one more than the place among the scratch planes, or 0 */
} Writer;

#define glsl_line(writer, ...) listing_line(&(writer)->listing, __VA_ARGS__)
#define glsl_text(writer, ...) listing_phrase(&(writer)->listing, __VA_ARGS__)
const char *glsl_type(IrType type);

/* Makes room in the record, and returns an expression for its address. */
const char *glsl_need(Writer *writer, GlslNeedKind kind, const KernelNode *node, int size);

/* The address of the first point of the plane that holds a node between segments. */
const char *glsl_plane(Writer *writer, const KernelNode *node);

/* The node's value where the writer is now. */
const char *glsl_value(Writer *writer, const KernelNode *node);

/* Memory holds all types as ints. */
const char *glsl_to_word(Writer *writer, IrType type, const char *value);
const char *glsl_from_word(Writer *writer, IrType type, const char *word);

/* How to work out a node that has one value and no effect. */
const char *glsl_expression(Writer *writer, const KernelNode *node);

void glsl_write_region(Writer *writer, const Region *region);
void glsl_declare_slots(Writer *writer);

/* Functions go by number, since GLSL reserves names that C does not. */
static inline int glsl_function_number(const IrShader *shader, const IrFunction *function)
{
    int number = 0;
    for (const IrFunction *each = shader->functions; each != function; each = each->next)
        number++;
    return number;
}

/* The state of turning IR into nodes. build.c follows the body, and interface.c adds what goes in and comes out. */
#pragma once

#include "compiler/kernel/folder.h"

typedef struct Builder {
    Folder folder;
    const IrShader *shader;
    Node **values;    /* by IrValue */
    Node **variables; /* by IrVariable: what each holds now, or NULL for zero */
    Slot **arrays;    /* by IrVariable */
    struct Loop *loop;
    Node *light_list, *light_number; /* within a light loop */
} Builder;

Builder builder_start(const IrShader *shader);
Kernel *builder_finish(Builder *builder);

void builder_add_block(Builder *builder, const IrBlock *block);
Node *builder_value(Builder *builder, IrValue value);
Node *builder_variable(Builder *builder, IrVariable variable);
Slot *builder_array(Builder *builder, IrVariable variable);

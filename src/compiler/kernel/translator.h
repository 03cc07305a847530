/* The state of turning IR into nodes. translator.c follows the body, and interface.c adds what goes in and comes out.
 */
#pragma once

#include "compiler/kernel/folder.h"

typedef struct Translator {
    Folder folder;
    const IrShader *shader;
    KernelNode **values;    /* by IrValue */
    KernelNode **variables; /* by IrVariable: what each holds now, or NULL for zero */
    Slot **arrays;          /* by IrVariable */
    struct Loop *loop;
    KernelNode *light_list, *light_number; /* within a light loop */
} Translator;

Translator translator_start(const IrShader *shader);
Kernel *translator_finish(Translator *translator);

void translator_add_block(Translator *translator, const IrBlock *block);
KernelNode *translator_value(Translator *translator, IrValue value);
KernelNode *translator_variable(Translator *translator, IrVariable variable);
Slot *translator_array(Translator *translator, IrVariable variable);

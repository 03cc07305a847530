/* Fills a shader's description while its code is written, and gives the code the numbers that refer to it. */
#pragma once

#include "compiler/vector/code.h"

typedef struct Describer {
    const IrShader *shader;
    CodeHeader header;
    GArray *tables[CODE_TABLE_COUNT];
    GPtrArray *strings;
} Describer;

Describer describer_start(const IrShader *shader, const bool *varying);
GBytes *describer_finish(Describer *describer);

/* Notes what the kernel reads and leaves. It comes before kernel_mask. */
void describe_kernel(Describer *describer, const Kernel *kernel, KernelPurpose purpose);

int describe_string(Describer *describer, const char *interned);
int describe_site(Describer *describer, const KernelNode *node);

/* For a varying NODE_PARAMETER, a NODE_MESSAGE or a NODE_LIGHT_MESSAGE. */
int describe_link(Describer *describer, const KernelNode *node);

static inline CodeParameter *described_parameter(const Describer *describer, int index)
{
    return &g_array_index(describer->tables[CODE_PARAMETERS], CodeParameter, index);
}

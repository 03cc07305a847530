/* Lists the IR, so that tests can compare two shaders and show how they differ. */
#pragma once

#include "compiler/ir.h"

/* %7 is a value, and $7 a variable. Free it with g_free. */
char *ir_shader_to_text(const IrShader *shader);

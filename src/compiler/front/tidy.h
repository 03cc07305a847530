/* Lowering is simple-minded, and these two passes clear up after it. */
#pragma once

#include "compiler/front/builder.h"

/* Reads values straight from where they were stored, folds constants and branches, and shares repeated work. */
void tidy_simplify(Builder *builder, IrShader *shader);

/* Copies to the shader's own arena what has an effect, with values and variables numbered afresh. */
void tidy_prune(const Builder *builder, IrShader *shader);

/* The machine code of the bundled shaders, which bundler.c makes when the program is built. */
#pragma once

#include "base/isa.h"
#include "compiler/vector/abi.h"

typedef struct BundledShader {
    const char *name;
    const CompiledShader *compiled;
} BundledShader;

typedef struct Bundle {
    const BundledShader *shaders; /* the last has no name */
} Bundle;

SIMD_DECLARE(const Bundle, bundle);

/* Compute programs, put together from the files in glsl/ and from shaders, and compiled when they first run. */
#pragma once

#include "gl/device.h"

typedef struct Programs Programs;
typedef struct Program Program;

Programs *programs_new(Device *device);
void programs_free(Programs *programs);

/* Call it between frames. Forgets the programs of shaders that have long been out of use. */
void programs_tidy(Programs *programs);

typedef enum Pass {
    PASS_CLEAR,
    PASS_DICE,
    PASS_NORMALS,
    PASS_PLAIN,
    PASS_PLACE,
    PASS_SAMPLE,
    PASS_GATHER,
    PASS_COVER,
    PASS_RESOLVE,
    PASS_FILTER,
    PASS_RASTERISE, /* the one that is not a compute program */
    PASS_AVERAGE,
} Pass;

/* Each is compiled in, since llvmpipe pays for a branch that it does not take. */
typedef struct PassVariant {
    int extra_vectors;
    bool blurred;
    bool general; /* sampling: grids may be layered, trimmed or dissolved */
} PassVariant;

typedef struct ShaderText {
    const char *text;
    const char *checksum;
} ShaderText;

/* Any thread may call these two. A light's kind is its place among `lights`. */
Program *programs_pass(Programs *programs, Pass pass, PassVariant variant);
Program *programs_shader(Programs *programs, const ShaderText *shader, const ShaderText *const *lights,
                         int light_count);

int program_group_size(const Program *program);

/* Returns NULL, or the driver's complaint. */
const char *program_use(Programs *programs, Program *program);

/* The catalogue, as records see it. Any thread may call. */
#pragma once

#include "compiler/glsl/glsl.h"
#include "gl/catalogue.h"
#include "shading/run.h"

/* A shader's GLSL, which lasts as long as the shader. */
typedef struct Translation {
    GlslCode *code;
    ShaderText text;
    Shader *described; /* the same shader, with the sites that `code` numbers */
} Translation;

typedef struct StageLight {
    const Translation *translation;
    int kind;
} StageLight;

/* One of a linkage's shaders, with all the linkage's lights if it runs them. */
typedef struct StageProgram {
    Program *program;
    const Translation *translation;
    int light_count;
    StageLight lights[];
} StageProgram;

/* NULL if some shader has no GLSL. */
const StageProgram *catalogue_stage(Catalogue *catalogue, const Linkage *linkage, ShaderKind kind);
Program *catalogue_stand_in(const Catalogue *catalogue, Pass pass);

/* MAP_WORDS words, lacking the name. NULL if the device has no room for the texture. */
const Word *catalogue_map(Catalogue *catalogue, Texture *texture);

/* The number of the flag for a site's warning, or -1 if there are too many. */
int catalogue_warning(Catalogue *catalogue, const Translation *translation, int site, Word argument);

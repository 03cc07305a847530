/* Changes to a scene from outside it. Zero leaves the scene alone. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "base/matrix.h"
#include "shading/library.h"

/* A shader is named as the scene names it, with or without its folder and extension. NAME@HANDLE is one light. */
typedef struct ParameterOverride {
    const char *shader, *parameter;
    const char *value; /* a string, or numbers between commas or spaces */
} ParameterOverride;

typedef struct ShaderOverride {
    const char *shader, *replacement;
} ShaderOverride;

typedef struct Overrides {
    /* These change pictures, and leave passes alone. */
    const char *output; /* for the first display; a run of # stands for the frame number */
    bool output_alone;  /* drop the other displays */
    int width, height;
    bool keeps_shape;     /* the size is then a box, which the scene's picture is fitted to with square pixels */
    const Matrix *camera; /* from world to camera space */
    float crop[4];        /* as in CropWindow */
    int samples;

    float shading_rate;
    const ParameterOverride *parameters;
    int parameter_count;
    const ShaderOverride *shaders;
    int shader_count;
} Overrides;

bool overrides_change_picture(const Overrides *overrides);

/* True if `given` is the scene's `name` for a shader, or that name without its folder and extension. */
bool override_names_shader(const char *given, const char *name);

/* A path that the user types is relative to the current folder, and not to the scene's. `shader` is interned. */
ShaderOverride shader_override_typed(const char *shader, const char *replacement);

/* The shader to load where the scene says `name`. */
const char *overrides_shader_for(const Overrides *overrides, const char *name);

/* True if the override is for the shader that the scene calls `name` (or NAME@HANDLE), or its replacement. */
bool overrides_parameter_applies(const Overrides *overrides, const ParameterOverride *override, const char *name);

/* Reads the text as a value for the parameter. False, after reporting why, if it does not fit. */
bool override_read_value(const ParameterOverride *override, const ShaderParameter *parameter, NamedValue *value,
                         Arena *arena, Diagnostics *diagnostics);

/*
 * Numbers between commas or spaces, in brackets or not, or the three of a colour written as #rrggbb. Returns how many,
 * or -1 for other text or more than `most`.
 */
int parse_numbers(const char *text, float *numbers, int most);

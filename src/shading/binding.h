/* How a scene makes the materials of a frame. One thread builds; all of it lives in the frame's arena. */
#pragma once

#include "base/arena.h"
#include "shading/library.h"
#include "shading/material.h"
#include "texture/texture.h"

typedef struct ShaderInstance ShaderInstance; /* a shader with its parameter values; immutable */

typedef struct ShadingWorldOptions {
    Matrix world_to_camera, camera_to_screen, screen_to_ndc, ndc_to_raster;
    int frame_number;
    bool timed; /* for shading_world_times */

    /* For option(): "Format", "DeviceResolution", "Clipping", "Shutter", "user:name" and so on. Copied. */
    const NamedValue *options;
    int option_count;

    TextureSet *textures;
    const char *const *texture_folders; /* NULL-terminated; copied */
} ShadingWorldOptions;

/* May be made empty, and described later: lights may come before WorldBegin. */
ShadingWorld *shading_world_new(Arena *arena);
void shading_world_describe(ShadingWorld *world, const ShadingWorldOptions *options);

/* CoordinateSystem. Shaders see the last matrix that a name was given. `name` is interned. */
void shading_world_name_space(ShadingWorld *world, const char *name, const Matrix *to_camera);

typedef struct ShaderTime {
    const char *name; /* interned */
    double seconds;   /* on all threads; a surface's lights count as their own */
    int64_t points;
} ShaderTime;

/* An array of ShaderTime, slowest first, from each Shading that has been freed. */
GArray *shading_world_times(const ShadingWorld *world);

/*
 * Values are copied. Points, vectors and normals among them are in shader space, and are moved to camera space here.
 * The shader's own type for a parameter decides how a value is read, so an undeclared one may be passed as plain
 * VALUE_FLOAT or VALUE_STRING with the right `count`. A later value overrides an earlier one of the same name.
 * An unknown name gets a warning and a wrong count an error; either way that value is skipped.
 */
const ShaderInstance *shader_instance_new(ShadingWorld *world, const Shader *shader, const NamedValue *values,
                                          int value_count, const Matrix *shader_to_camera, Diagnostics *diagnostics,
                                          Location where);

/* A list of ScopedCoordinateSystems, the innermost first. */
typedef struct NamedSpace {
    const char *name; /* interned */
    Matrix to_camera;
    const struct NamedSpace *outer;
} NamedSpace;

/* The same shader and values, for which these spaces hide the world's. Either may be NULL. */
const ShaderInstance *shader_instance_scoped(const ShaderInstance *instance, const NamedSpace *spaces);

typedef struct MaterialOptions {
    const ShaderInstance *surface, *displacement, *atmosphere; /* each may be NULL; no surface gives Ci = Os * Cs */
    const ShaderInstance *imager;                              /* given alone */
    const ShaderInstance *const *lights;                       /* copied */
    int light_count;

    /* For attribute(): "ShadingRate", "Sides", "Matte", "identifier:name", "user:name" and so on. Not copied. */
    const NamedValue *attributes;
    int attribute_count;
} MaterialOptions;

/* Cheap, and does not wait for the compiler. Call shader_library_wait before shading with it. */
const Material *material_new(ShadingWorld *world, const MaterialOptions *options);

/*
 * The material for a primitive with these variables. It is the same one, unless a variable changes across the primitive
 * and meets a parameter that was not declared varying: then the shader is compiled again to take it.
 */
const Material *material_for_variables(ShadingWorld *world, const Material *material, const NamedValue *variables,
                                       int variable_count);

/* One of a material's shaders, as range analysis and other back ends see it. */
typedef struct BoundShader {
    const Shader *shader; /* NULL if the material has none of that kind */
    const ShaderInstance *instance;
    const int *inputs; /* for each parameter, its place among MaterialTraits.inputs */
} BoundShader;

/* Any kind but SHADER_LIGHT. */
BoundShader material_shader(const Material *material, ShaderKind kind);

/* Element by element. Floats and ints are floats here, in camera space. Parameters are in the IR's order. */
IrConstant shader_instance_value(const ShaderInstance *instance, int parameter, int index);
bool shader_instance_was_given(const ShaderInstance *instance, int parameter);

/* What IR_SPACE gives for these interned names. False if one is unknown. */
bool shader_instance_space(const ShaderInstance *instance, const Matrix *object_to_camera,
                           const Matrix *camera_to_object, const char *from, const char *to, Matrix *result);

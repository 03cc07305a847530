/* How a scene makes the materials of a frame. One thread builds; all of it lives in the frame's arena. */
#pragma once

#include "base/arena.h"
#include "shading/library.h"
#include "shading/material.h"

typedef struct ShaderInstance ShaderInstance; /* a shader with its parameter values; immutable */
typedef struct TextureStore TextureStore;

typedef struct ShadingWorldOptions {
    Matrix world_to_camera, camera_to_screen, screen_to_ndc, ndc_to_raster;
    int frame_number;

    /* For option(): "Format", "DeviceResolution", "Clipping", "Shutter", "user:name" and so on. Copied. */
    const NamedValue *options;
    int option_count;

    TextureStore *textures;
    const char *const *texture_folders; /* NULL-terminated; copied */
} ShadingWorldOptions;

/* May be made empty, and described later: lights may come before WorldBegin. */
ShadingWorld *shading_world_new(Arena *arena);
void shading_world_describe(ShadingWorld *world, const ShadingWorldOptions *options);

/* CoordinateSystem. Shaders see the last matrix that a name was given. `name` is interned. */
void shading_world_name_space(ShadingWorld *world, const char *name, const Matrix *to_camera);

/*
 * Values are copied. Points, vectors and normals among them are in shader space, and are moved to camera space here.
 * The shader's own type for a parameter decides how a value is read, so an undeclared one may be passed as plain
 * VALUE_FLOAT or VALUE_STRING with the right `count`. A later value overrides an earlier one of the same name.
 * An unknown name gets a warning and a wrong count an error; either way that value is skipped.
 */
const ShaderInstance *shader_instance_new(ShadingWorld *world, const Shader *shader, const NamedValue *values,
                                          int value_count, const Matrix *shader_to_camera, Diagnostics *diagnostics,
                                          Location where);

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

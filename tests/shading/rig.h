/* Runs shaders on a bare grid: a unit square that faces the camera at z = 2, with P = (u, v, 2), s = u and t = v. */
#pragma once

#include "../support/scratch.h"
#include "shading/binding.h"

typedef struct Rig {
    Scratch *scratch;
    Arena *arena;
    GString *messages;
    Diagnostics *diagnostics;
    ShaderLibrary *library;
    TextureStore *store;
    TextureSet *textures;
    ShadingWorld *world; /* world space is camera space moved by (10, 0, 0) */
    Shading *shading;

    MaterialOptions shaders;
    const ShaderInstance *lights[8];
    const Material *material;
    ShadingGrid grid; /* object space is camera space at half the scale */
    Matrix object_to_camera, camera_to_object;
} Rig;

/* With 7 x 5 points. */
Rig *rig_new(void);
void rig_free(Rig *rig);

/* Lays out a fresh grid, with a copy of the square for each pair of sizes. Its padding is NaN. */
void rig_lay(Rig *rig, const int (*sizes)[2], int lattice_count);

/* Adds a shader in the shading language, or in C if it has an #include. Shader space is moved by (0, 0, -1). */
void rig_add(Rig *rig, const char *source, const NamedValue *values, int value_count);
#define RIG_ADD(rig, source, ...) \
    rig_add(rig, source, (NamedValue[]){__VA_ARGS__}, G_N_ELEMENTS(((NamedValue[]){__VA_ARGS__})))

#define FLOATS(label, ...)                                         \
    ((NamedValue){.name = intern(label),                           \
                  .type = VALUE_FLOAT,                             \
                  .array_length = 1,                               \
                  .count = G_N_ELEMENTS(((float[]){__VA_ARGS__})), \
                  .floats = (float[]){__VA_ARGS__}})
#define STRING(label, text)              \
    ((NamedValue){.name = intern(label), \
                  .type = VALUE_STRING,  \
                  .array_length = 1,     \
                  .count = 1,            \
                  .strings = (const char *[]){intern(text)}})

/* Makes the material, unless there is one, and gets ready to shade. */
void rig_bind(Rig *rig);

/* Binds, displaces and shades. */
void rig_shade(Rig *rig);

/* A new rig, shaded with this one shader. */
Rig *rig_run(const char *source);

float rig_value(const Rig *rig, GridVariable variable, int component, int point);

/* The expressions may use u and v. */
#define ASSERT_EVERYWHERE(rig, variable, tolerance, x, y, z)                                             \
    for (int point = 0; point < (rig)->grid.count; point++) {                                            \
        G_GNUC_UNUSED double u = rig_value(rig, GRID_U, 0, point), v = rig_value(rig, GRID_V, 0, point); \
        const double expected[] = {x, y, z};                                                             \
        for (int c = 0; c < 3; c++)                                                                      \
            rig_assert_value(rig, variable, c, point, expected[c], tolerance);                           \
    }
#define ASSERT_COLOR(rig, r, g, b) ASSERT_EVERYWHERE(rig, GRID_CI, 1e-5, r, g, b)

/* The tolerance is relative for values above 1. */
void rig_assert_value(const Rig *rig, GridVariable variable, int component, int point, double expected,
                      double tolerance);
void rig_assert_told(const Rig *rig, int error_count, const char *pattern);

/* Runs the test once for each instruction set that this machine has, each in a process of its own. */
void rig_add_test(const char *path, GTestFunc test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* The frames that a piece of RIB gives, for a look inside them. The text is called s.rib. */
#pragma once

#include "scene/scene.h"

#define BALL " Sphere 1 -1 1 360 "

typedef struct Built {
    GPtrArray *frames; /* NULL for each that failed */
    GString *messages;
    int errors;
    ShaderLibrary *shaders;
    TextureStore *textures;
} Built;

/* `options` may be NULL. */
Built *build(const char *text, const SceneOptions *options);
void built_free(Built *built);

/* Asserts that there was no message, and that the frame exists. */
const Frame *built_frame(const Built *built, int index);

/* Where a pose puts a point, in camera space. */
Vec3 pose_point(const Pose *pose, Vec3 point);
void assert_near(Vec3 point, Vec3 expected);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Built, built_free)

/*
 * The graphics state: requests in, immutable frames out. A scene belongs to one thread.
 *
 * A scene is a series of steps, each a world or a Make... request. Its listener says what to do with each world, and
 * is handed the results. A mistake fails the frames that it could change, and reading goes on.
 */
#pragma once

#include "anim/animation.h"
#include "rib/request.h"
#include "scene/frame.h"
#include "scene/maps.h"
#include "scene/overrides.h"
#include "shading/binding.h"

#include <stdatomic.h>

typedef struct Scene Scene;

/* The lists are NULL-terminated, and last until the listener returns. Their strings are interned. */
typedef struct SceneStep {
    int number; /* of its frame */
    Location where;
    bool depth_only;           /* a world whose displays show nothing but z */
    bool failed;               /* a mistake has been reported, and a frame holds stand-ins */
    const char *const *writes; /* absolute paths */

    /* Known once the step has been read. */
    const char *const *reads;   /* every string that may name a picture, as written */
    const char *const *folders; /* where to look for those */
} SceneStep;

typedef enum WorldTreatment {
    WORLD_SKIP,    /* passed over in silence; `reads` leaves out what its archives say */
    WORLD_SURVEY,  /* archives are read and shaders found, but no frame is built */
    WORLD_PASS,    /* built without the overrides that change the picture */
    WORLD_PICTURE, /* built */
} WorldTreatment;

typedef struct ShaderRequest {
    const Request *request;
    const char *name;     /* as the scene has it */
    const char *own_name; /* NAME@HANDLE for a light, and otherwise the same */
    const Shader *shader; /* what was found after any replacement, or NULL */
} ShaderRequest;

/* Each may be NULL. */
typedef struct SceneListener {
    /* Without it, every world is a picture. */
    WorldTreatment (*begin_world)(const SceneStep *step, void *data);

    /* The listener frees `frame`. It is NULL if none was built, or if the step failed without `keep_going`. */
    void (*end_world)(const SceneStep *step, Frame *frame, void *data);

    /* The listener runs the recipe, now or later. */
    void (*make_map)(const SceneStep *step, const MapRecipe *recipe, void *data);

    void (*use_shader)(const ShaderRequest *use, void *data);
    void (*use_archive)(const char *path, void *data);

    void *data;
} SceneListener;

/* All that this points to must outlast the scene. The shaders and textures must outlast its frames too. */
typedef struct SceneOptions {
    const char *const *files; /* NULL-terminated. Their folders are searched, and the last names the default picture. */
    ShaderLibrary *shaders;   /* NULL, for a scene that builds no frame, leaves shaders unread */
    TextureStore *textures;
    Overrides overrides;
    bool allow_programs;
    bool keep_going;
    bool timed;   /* for shading_world_times */
    bool tweened; /* an object may be scaled to nothing on its way from key to key */
    const atomic_bool *cancel;
    SceneListener listener;
} SceneOptions;

Scene *scene_new(const SceneOptions *options, Diagnostics *diagnostics);
void scene_free(Scene *scene);

/* Any number of these make up one scene. "-" is standard input. */
void scene_read_file(Scene *scene, const char *path);
void scene_read_memory(Scene *scene, const char *name, const void *bytes, size_t size);
void scene_play_frame(Scene *scene, const Animation *animation, int frame);

/* Says that there is no more, which is a mistake within most blocks. */
void scene_finish(Scene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frame, frame_free)

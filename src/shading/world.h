/* The insides of what binding.h makes. */
#pragma once

#include "shading/binding.h"
#include "shading/shader.h"

enum { SHADER_KIND_COUNT = SHADER_IMAGER + 1 };

typedef struct Space {
    Matrix to_camera, from_camera;
} Space;

typedef struct ScopedSpace {
    const char *name; /* interned */
    Space space;
    const struct ScopedSpace *outer;
} ScopedSpace;

typedef struct TimeSheet TimeSheet;

struct ShadingWorld {
    Arena *arena;
    ShadingWorldOptions options;
    float frame, shutter_length, perspective;
    float shadow_bias; /* for look-ups that give none; negative if the scene does not either */
    Matrix camera_to_world;

    GHashTable *spaces;                                                 /* interned name -> Space */
    const char *current_name, *camera_name, *object_name, *shader_name; /* interned */

    GHashTable *linkages;
    int light_count;
    TimeSheet *times;
};

struct ShaderInstance {
    const ShadingWorld *world;
    const Shader *shader;
    Location where; /* the request that made it */
    Space space;
    const ScopedSpace *scoped; /* these hide the world's */
    int light_number;          /* within the world */
    Word values[];
};

/* A shader's parameter, as the answer to a link. */
typedef struct Answer {
    ShaderKind kind;
    int parameter; /* or CODE_NONE */
} Answer;

typedef struct LinkedShader {
    const Shader *shader;
    const int *inputs;     /* for each parameter, its place among the material's inputs */
    const Answer *answers; /* for each of its links */
} LinkedShader;

typedef struct LinkedLight {
    const ShaderInstance *instance;
    const Answer *answers;
    const Answer *asked[SHADER_KIND_COUNT]; /* for each of that shader's light links */
    const char *category;
} LinkedLight;

/* All the names between a set of shaders and lights, resolved. Materials that differ only in values share one. */
typedef struct Linkage {
    LinkedShader shaders[SHADER_KIND_COUNT];
    const ShaderInstance *const *light_instances;
    int light_count;
    const LinkedLight *lights;
    bool lights_read_surface; /* one asks for a value that the surface shader works out */
    MaterialTraits traits;
} Linkage;

struct Material {
    const Linkage *linkage;
    const ShaderInstance *instances[SHADER_KIND_COUNT];
    const NamedValue *attributes;
    int attribute_count;
};

Space space_from_matrix(const Matrix *to_camera);

/* NULL if no value has that name, in any case of letters. */
const NamedValue *named_value_find(const NamedValue *values, int count, const char *name);

void shading_world_add_time(const ShadingWorld *world, const ShaderTime *time);

/* GRID_VARIABLE_COUNT if grids have no such variable. */
GridVariable grid_variable_of(IrGlobal global);
GridVariable grid_variable_named(const char *name);

/* The parameter that a message finds. `asked` may be NULL. */
Answer shader_answer(const Shader *asked, const char *name, IrQuery query);
Answer linkage_answer(const Linkage *linkage, const char *name, IrQuery query);

/* The parameter that an image channel of this name shows. */
Answer linkage_output(const Linkage *linkage, const char *name);

/* Ng must be made to follow the points after the displacement shader. */
bool linkage_turns_normals(const Linkage *linkage);

/* Whether a light loop over this category, which may be "", takes the light. */
bool light_is_wanted(const LinkedLight *light, const char *category);

/* One thread's state while it shades, and the services that a running kernel calls on. */
#pragma once

#include "shading/slopes.h"
#include "shading/world.h"

typedef struct Scratch {
    float *floats;
    size_t size;
} Scratch;

/* What a light left at a grid's points. */
typedef struct LightResult {
    Planes planes[LIGHT_FIRST_MESSAGE];
    const float *exports;
    int stride; /* 0 until it has run */
} LightResult;

typedef struct ReachCache ReachCache;

struct Shading {
    const ShadingWorld *world;
    Diagnostics *diagnostics;
    const SlopeKernels *slopes;

    Arena *lasting;
    Scratch scratch[2];         /* for any shader, and for a light that it runs */
    LightResult *steady_lights; /* by light number: those that give the same everywhere */
    GHashTable *textures[2];    /* by TexelEncoding: a name's Word -> Texture, or NULL if it is missing */
    GHashTable *patterns;       /* a Word -> GRegex */
    GHashTable *reported;       /* CodeSites */
    GSList *endless;            /* Shaders that ran out of turns, and run no more */
    GHashTable *times;          /* Shader -> ShaderTime */
    double timed_seconds;
    int strings_made;
    ReachCache *reaches; /* made when first needed */

    /* The grid at hand. */
    Arena *arena;
    const Material *material;
    const ShadingGrid *grid;
    float *globals[IR_GLOBAL_COUNT];
    float time, shutter_length, frame, orientation;
    const float *exports[SHADER_KIND_COUNT]; /* of the shaders that have run */
    Stencil stencil;                         /* made when first needed */
    LightPoints *lights_at_grid;
};

typedef struct Run {
    KernelCall call; /* first, so that a service finds its Run */
    Shading *shading;
    const Shader *shader;
    const ShaderInstance *instance;
    bool saw_primitive; /* it asked for something that differs between grids */
} Run;

static inline Run *run_of(KernelCall *call)
{
    return (Run *)call;
}

void shading_begin_grid(Shading *shading, const Material *material, const ShadingGrid *grid);

/* The caller may change `call`'s size and globals, and gives it exports. */
Run run_start(Shading *shading, const Shader *shader, const ShaderInstance *instance, const Answer *answers);

/* False if the kernel did not finish, which leaves its outputs undefined. */
bool run_kernel(Run *run, KernelPurpose purpose);

/* Reports a mistake or a warning at a site, the first time that this thread meets it. */
void run_report(const Run *run, const CodeSite *site, Severity severity, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* These last until the next grid. */
float *shading_planes(Shading *shading, int count);
const float *shading_operand_plane(Shading *shading, const CutOperand *operand);

/* The present value of a parameter of one of the material's shaders, or of `light`. */
Planes shading_answer(Shading *shading, Answer answer, const ShaderInstance *light, const LightResult *result);

TexelEncoding encoding_named(Word color_space);

/* NULL if the name is empty, or with `error` if it cannot be opened. A failure that was asked for is told only once. */
Texture *shading_find_texture(Shading *shading, Word name, TexelEncoding encoding, GError **error);

/* The services of KernelHost. */
void serve_derive(KernelCall *call, int along_v, const float *plane, const float *active, float *result);
void serve_look_up(KernelCall *call, int site, const CutOperand *operands, const float *active, float *result);
LightPoints *serve_place_lights(KernelCall *call, LightPoints *reuse, const CutOperand *xyz);
LightList *serve_run_lights(KernelCall *call, LightList *reuse, LightPoints *points, const CutOperand *category);
LightList *serve_run_ambient(KernelCall *call);
void serve_ask(KernelCall *call, int site, const Word *arguments, Word *results);

void shading_derive(Shading *shading, int along_v, const float *plane, const float *active, float *result);

/* Zero at every point, for any component, and not `found`. */
extern const Planes zero_planes;

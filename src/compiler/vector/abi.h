/* How the renderer and a shader's machine code talk. Generated code sees this too, so it includes nothing. */
#ifndef RIBTIDE_ABI_H
#define RIBTIDE_ABI_H

/*
 * The turns that a point may make in all the loops between two cuts, and that a grid may make in loops with cuts in
 * them. An endless loop uses either up in about a second.
 */
enum { MOST_TURNS = 1000000, MOST_GRID_TURNS = 20000 };

/* A string is an int: its interned number, or 0 if it is empty. */
typedef union Word {
    float f;
    int i;
} Word;

/* Component c of point i is at first[c * step + (i & point_mask)]. A uniform value fills one vector, and masks to 0. */
typedef struct Planes {
    const float *first;
    int step, point_mask;
    int found;
} Planes;

/* For each light: the planes below, and then the messages that the shader asks it for. */
enum { LIGHT_L, LIGHT_CL, LIGHT_LIT, LIGHT_FIRST_MESSAGE };

typedef struct LightList {
    const Planes **lights;
    int count;
} LightList;

typedef struct LightPoints LightPoints;

/* An operand of a cut. */
typedef struct CutOperand {
    const float *plane; /* NULL if it is uniform */
    Word value;
} CutOperand;

typedef struct KernelCall KernelCall;

/* A `site` numbers a place in the shader. `active` is a plane that is not zero at the points that count, or NULL. */
typedef struct KernelHost {
    void (*derive)(KernelCall *call, int along_v, const float *plane, const float *active, float *result);
    void (*look_up)(KernelCall *call, int site, const CutOperand *operands, const float *active, float *result);

    /* `reuse` is what the same place got before in this run, or NULL. NULL `xyz` means the grid's P. */
    LightPoints *(*place_lights)(KernelCall *call, LightPoints *reuse, const CutOperand *xyz);
    LightList *(*run_lights)(KernelCall *call, LightList *reuse, LightPoints *points, const CutOperand *category);
    LightList *(*run_ambient)(KernelCall *call);

    /* For one point, or for all: spaces, queries, strings and the reporting of mistakes. */
    void (*ask)(KernelCall *call, int site, const Word *arguments, Word *results);
} KernelHost;

struct KernelCall {
    const KernelHost *host;
    int count, stride;
    float *const *globals; /* by IrGlobal; those from IR_GLOBAL_TIME to IR_GLOBAL_ORIENTATION are one float */
    float perspective;
    const Word *values;  /* the parameters, and then a 1 for each that the scene gave */
    const int *strings;  /* the shader's string constants */
    const Planes *links; /* varying parameters, and messages from other shaders */
    float *exports;      /* planes for the parameters that the shader works out */
    float *scratch;      /* planes, with a spare one on either side */
};

typedef void KernelFunction(KernelCall *call);

typedef struct CompiledShader {
    const char *description; /* see code.h */
    int description_size;
    KernelFunction *kernels[2]; /* by KernelPurpose; the second is NULL unless the shader moves P */
} CompiledShader;

#endif

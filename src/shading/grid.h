/* The points that shaders run on, as planes of floats. "current" space is camera space. */
#pragma once

#include "base/matrix.h"

#include <stdint.h>

typedef enum GridVariable {
    /* Three planes each. */
    GRID_P,
    GRID_N,
    GRID_NG,
    GRID_DPDU,
    GRID_DPDV,
    GRID_DPDTIME,
    GRID_CS,
    GRID_OS,
    GRID_CI,
    GRID_OI,
    /* One plane each. */
    GRID_U,
    GRID_V,
    GRID_S,
    GRID_T,
    GRID_DU,
    GRID_DV,
    GRID_FOOTPRINT_U, /* A texture look-up spans Du(x) times this. It is the lattice's step, which du smooths. */
    GRID_FOOTPRINT_V,
    GRID_ALPHA, /* imagers only */
    GRID_VARIABLE_COUNT,
} GridVariable;

typedef uint32_t GridVariableSet;
#define GRID_BIT(variable) ((GridVariableSet)1 << (variable))

static inline int grid_variable_width(GridVariable variable)
{
    return variable < GRID_U ? 3 : 1;
}

/* A run of points that form rows along u. Derivatives are differences within it. */
typedef struct Lattice {
    int first;
    int columns, rows;    /* points, at least 2 each way */
    float u_step, v_step; /* from one point to the next, in the u and v that shaders see; may be negative */
} Lattice;

/* A primitive's value for a shader parameter, in camera space. With neither, the scene's value stands. */
typedef struct GridInput {
    const float *floats; /* planes if the input is varying, and otherwise one plain value */
    const char *const *strings;
} GridInput;

/*
 * Small faces share a grid, a lattice each, so a point's result must not depend on its lane or on other lattices.
 * Planes are aligned, and `stride` is at least padded_count(count) + WIDEST_LANES. Past `count` they hold anything.
 */
typedef struct ShadingGrid {
    int count, stride;
    const Lattice *lattices; /* back to back from point 0; with none, all derivatives are zero */
    int lattice_count;

    float *variables[GRID_VARIABLE_COUNT]; /* those that the stage uses: see MaterialTraits */
    const GridInput *inputs;               /* one for each of the material's inputs, or NULL */
    float *carried;                        /* planes that take displacement outputs to the surface stage */

    const Matrix *object_to_camera, *camera_to_object;
    bool flip_normals; /* calculatenormal gives -(dPdu x dPdv) */
    float time;
} ShadingGrid;

/* Derivatives on a grid's lattices: central differences, and one-sided ones of the same order at borders. */
#pragma once

#include "base/isa.h"
#include "shading/grid.h"

/* Planes that say which neighbours each point has, and how far away they are. */
typedef struct Stencil {
    float *neighbours; /* bits */
    float *per_step[2];
} Stencil;

typedef struct SlopeKernels {
    void (*prepare)(const ShadingGrid *grid, const Stencil *stencil);

    /*
     * Points that are zero in `active`, if that is given, count as missing. `plane` and `active` are read up to one
     * plane's length beyond either end.
     */
    void (*derive)(const ShadingGrid *grid, const Stencil *stencil, int along_v, const float *plane,
                   const float *active, float *result);

    /* Sets Ng from P's derivatives, except where they span no area, as at a pole. */
    void (*turn_normals)(const ShadingGrid *grid, const float *along_u, const float *along_v);
} SlopeKernels;

SIMD_DECLARE(const SlopeKernels, slope_kernels);

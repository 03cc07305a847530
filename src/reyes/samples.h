/* One bucket's samples, in blocks of one vector: four strata wide, and one, two or four tall. For vector code only. */
#pragma once

#include "base/simd.h"
#include "reyes/buckets.h"
#include "reyes/grid.h"
#include "reyes/pattern.h"

enum { BLOCK_ROWS = LANES / 4 };

/* The nearest opaque hit of each sample. */
typedef struct Block {
    vfloat x, y;
    vfloat z;
    union {
        vint rank;    /* see hit_rank; 0 where there is no hit */
        vfloat alpha; /* once it is resolved */
    };
    vfloat values[];
} Block;

/* At most one hit for each sample of a block, of those that do not simply hide what is behind them. */
typedef struct Sheet {
    vfloat z; /* INFINITY where it has none */
    vint rank;
    vfloat opacity[3];
    vfloat values[];
} Sheet;

/* A stack of sheets is packed when it has grown this tall, and again whenever it has grown by half. */
enum { FIRST_PACKING = 40 };

/* Each sample's hits fill its lane of the sheets from the first on. */
typedef struct Layers {
    vint heights;
    Sheet **sheets;
    int count, capacity;
    int owned; /* those past `count` were emptied by packing, and are used again */
    int next_packing;
} Layers;

typedef struct Samples {
    const View *view;
    const Pattern *pattern;
    ScreenBound strata;
    int columns, rows, capacity; /* of blocks */

    char *blocks;
    size_t block_size, sheet_size;

    Layers *layers; /* for each block */
    bool layered;   /* some block has a sheet */
    bool has_solids;
    float hidden_from; /* every sample has an opaque hit nearer than this */
    GPtrArray *sheet_pages;
    int sheets_used;

    vfloat (*terms)[4]; /* room for a Deposit's */
} Samples;

static inline int rank_primitive(int32_t rank)
{
    return rank / 2 - 1;
}

static inline int block_index(const Samples *samples, int x, int y)
{
    return (int)((unsigned)(y - samples->strata.min[1]) / BLOCK_ROWS) * samples->columns +
           ((x - samples->strata.min[0]) >> 2);
}

static inline Block *block_at(const Samples *samples, int index)
{
    return (Block *)(samples->blocks + (size_t)index * samples->block_size);
}

static inline int lane_of(int x, int y)
{
    return (y & (BLOCK_ROWS - 1)) * 4 + (x & 3);
}

Samples *SIMD_NAME(samples_new)(const View *view, const Pattern *pattern, int bucket_size);
void SIMD_NAME(samples_free)(Samples *samples);
void SIMD_NAME(samples_clear)(Samples *samples, const Bucket *bucket);

/* True if opaque hits hide all of the bound that lies in the bucket. */
bool SIMD_NAME(samples_hide)(Samples *samples, const ScreenBound *bound);

void SIMD_NAME(samples_add_sheet)(Samples *samples, Layers *layers);

/* Sorts a block's hits, and drops those that can no longer show. */
void SIMD_NAME(samples_pack_sheets)(Samples *samples, int index);

void SIMD_NAME(sample_sharp_grid)(Worker *worker, Samples *samples, const Grid *grid);
void SIMD_NAME(sample_blurred_grid)(Worker *worker, Samples *samples, const Grid *grid);

/* Composites each block's sheets over its opaque hits, and turns ranks into alpha. */
void SIMD_NAME(samples_resolve)(Samples *samples);

/* Of one sample's sorted hits, keeps those of solids only where they bound the combined solid. */
void SIMD_NAME(carve_solids)(const Frame *frame, const Layers *layers, int lane);

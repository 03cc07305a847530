/*
 * One frame on its way through the device. The picture is drawn in tiles that fit the budget for samples. A tile's
 * grids go in batches, from front to back: the CPU packs one while the device draws the one before.
 */
#pragma once

#include "base/clock.h"
#include "base/team.h"
#include "gl/gl.h"
#include "gl/packer.h"

typedef struct GridBatch {
    Buffer packets, heads, jobs, feedback; /* on the host */
    GArray *entries, *stages;
    size_t packets_size, planes_size, vertices_size;
    bool finds_cover;
    GLsync fence; /* while the device has it */
} GridBatch;

/* What TABLES holds. */
typedef struct TableKey {
    Sampling sampling;
    bool blurred, has_lens;
} TableKey;

typedef struct Raster {
    bool is_ready;
    GLuint textures[2]; /* depth and colour */
    int size[2];
} Raster;

struct GlRenderer {
    GMutex lock;
    Device *device;
    Programs *programs;
    Maps *maps;
    Team *team;
    GridBatch batches[2];
    Buffer pixels; /* on the host */
    Raster raster;
    TableKey table_key;
    TablePlaces table_places;
    double fragment_rate; /* for each sample, as last seen */
};

typedef struct Held {
    TreeNode *node;
    GridShape shape;
} Held;

typedef struct Drawing {
    GlRenderer *renderer;
    Device *device;
    const ReyesOptions *options;
    GlQuality quality;
    Diagnostics *diagnostics;

    View view;
    bool blurred, rasterised;
    Buckets *buckets;
    Tree *tree;
    Catalogue *catalogue;
    Packer *packers;
    int threads;
    Picture picture;

    /* The tile at hand. */
    ScreenBound strata;
    GArray *held;            /* grids that may have to be diced again */
    GArray *cover;           /* the farthest depth in each cell, as last heard; or empty */
    int64_t fragments_asked; /* which may be more than there is room for */

    const char *_Atomic refusal; /* why the CPU must take over, or NULL */
    ReyesStats stats;            /* its mean area is still a sum */
    int64_t micropolygons_measured;
} Drawing;

static inline bool drawing_should_stop(const Drawing *drawing)
{
    const ReyesOptions *options = drawing->options;
    return drawing->refusal || (options->cancel && *options->cancel) ||
           (!options->keep_going && diagnostics_error_count(drawing->diagnostics));
}

/* Charges a stage that the CPU does with the time that has passed since `began`. */
static inline void drawing_charge(Drawing *drawing, ReyesStage stage, gint64 began)
{
    drawing->stats.seconds[stage] += seconds_since(began);
}

static inline bool drawing_reserve_mapped(Drawing *drawing, Buffer *buffer, size_t size)
{
    bool has_room = device_reserve_mapped(drawing->device, buffer, size);
    if (!has_room)
        drawing->refusal = "the driver is out of memory";
    return has_room;
}

static inline bool tile_has_overflowed(const Drawing *drawing)
{
    return drawing->fragments_asked > drawing->picture.fragment_capacity;
}

/* tables.c: sends the sample pattern and the filter, and fills the frame's part of `picture`. */
void drawing_describe(Drawing *drawing);

/* tile.c: draws and delivers `rects`, last first, and leaves there those that it did not get to. */
void draw_tiles(Drawing *drawing, GArray *rects);

/* finish.c. `finish_tile` takes the rows that it delivers from `rest`, and is false if that leaves some. */
bool finish_tile(Drawing *drawing, PixelRect *rest);
size_t pixels_size(const Picture *picture);

/* split.c: the grid nodes under `roots` that may show in the tile, nearest first. It empties `roots`. */
GArray *find_grids(Drawing *drawing, GPtrArray *roots);

/* batch.c: returns when the device has sampled them all. */
void draw_grids(Drawing *drawing, GArray *grids);

/* Waits for the device, and takes note of the FEEDBACK that it has copied to the host. */
void drawing_wait(Drawing *drawing, GLsync fence, const int *feedback);

/* dispatch.c. `dispatch_use` is false if the frame has been refused. */
bool dispatch_use(Drawing *drawing, Program *program);
void dispatch_batch(Drawing *drawing, GridBatch *batch);
void dispatch_over(Drawing *drawing, Pass pass, const int first[2], const int size[2]);

/* raster.c: stands in for clearing and sampling. */
bool raster_suits(const Drawing *drawing);
void raster_clear(Drawing *drawing);
void raster_draw(Drawing *drawing, const GridBatch *batch);

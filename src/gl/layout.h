/*
 * The memory that C fills and GLSL reads. Both include this file.
 *
 * A grid travels as a Head and a packet of words; an address counts words from the packet's start. On the device it has
 * planes, a word for each point, which are known by number. A source is two words: a plane and a mask for the point's
 * index, or NO_PLANE and the value itself.
 */
#ifndef RIBTIDE_GL_LAYOUT_H
#define RIBTIDE_GL_LAYOUT_H

#ifdef __STDC__
typedef int ivec2[2] __attribute__((aligned(8)));
typedef float vec2[2] __attribute__((aligned(8)));
typedef struct TablePlaces TablePlaces;
typedef struct Picture Picture;
typedef struct Head Head;
#endif

/* Buffers, by binding. */
#define HEADS 0
#define JOBS 1
#define PACKETS 2
#define PLANES 3
#define TEXELS 4
#define VERTICES 5
#define TABLES 6
#define KEYS 7
#define DEPTHS 8
#define VALUES 9
#define LINKS 10
#define FRAGMENTS 11
#define FEEDBACK 12
#define PIXELS 13
#define TIES 14
#define BUFFER_COUNT 15

/* See tables.c. */
struct TablePlaces {
    int period, slice_count, lenses, slices, slice_strata, weights;
    ivec2 padding; /* to whole vectors, as in a uniform block */
};

/* The frame, and the tile of it that is being drawn. Strata are numbered as in reyes/view.h. */
struct Picture {
    TablePlaces tables;
    ivec2 size, samples, filter_reach;
    vec2 raster_scale, raster_offset;
    vec2 lens; /* its radius, in pixels at a depth of 1 */
    float near, far, per_focal_distance;
    int perspective, wireframe;
    int wants_depth, takes_midpoint, takes_farthest, takes_average;
    int extra_count; /* of planes that follow depth */

    ivec2 first_stratum, strata;
    ivec2 first_pixel, pixels;
    ivec2 cells;
    int shapes;                              /* where they begin in FEEDBACK */
    int row_stride, plane_size, plane_count; /* of each strip of finished pixels */
    int fragment_capacity;
    int two;
};

#define STRIP_ROWS 16
#define RASTER_SAMPLES 4
#define CELL_STRATA 32

struct Head {
    int packet, planes, vertices; /* where each begins in its buffer */
    int count, stride;
    int lattices, lattice_count;
    int fills, fill_count;
    int snaps, snap_count;
    int poses, pose_count;
    int cuts, cut_count; /* clipping planes: a normal and an offset each */
    int channels;        /* a source for each component of a vertex's values, and then of its opacity */
    int rank, tie_break, flags;
    float hem, margin;
    float facing;   /* the sign of the area that can be seen, or 0 for both */
    float coarsest; /* a larger mean area holds the grid back, to be diced again */
    float presence_low, presence_high;
};

#define IS_BLURRED 1
#define IS_FLAT 2
#define IS_TRIMMED 4
#define MAY_BE_CLEAR 8 /* it has room for opacities */
#define IS_MEASURED 16
#define IS_LAYERED 32 /* its hits are kept whatever hides them later */
#define IS_HELD 64

/* Every grid's first planes: each point's lattice, row and column, a byte each, and the number of its Snap or -1. */
#define PLACE_PLANE 0
#define SNAP_PLANE 1
#define FIRST_FREE_PLANE 2
#define NO_PLANE (-1)

/* A Lattice: first, columns, rows, u_step, v_step. */
#define LATTICE_WORDS 5

/* A fill: the plane, one of these forms, and the address of its values. */
#define FILL_WORDS 3
#define FILL_CONSTANT 0
#define FILL_CORNERS 1 /* four for each lattice */
#define FILL_POINTS 2

/* A Snap (point, from, to, weight), and then its position in each pose. */
#define SNAP_WORDS 4

/* A pose: its time, the first plane of its points, and a matrix's four rows of three that take them to their place. */
#define POSE_WORDS 14

/*
 * A stage: its shader's record, exports and scratch planes; each IrGlobal's first plane or its value; and the first
 * plane that each is written to.
 */
#define STAGE_GLOBALS 3

/* A light to run: its kind within the program, and its record, exports and scratch planes. */
#define LIGHT_WORDS 4

/* The planes that come before a light's exports. */
#define LIGHT_DIRECTION (-7)
#define LIGHT_COLOR (-4)
#define LIGHT_REACHES (-1)

/* A map, as a look-up finds it. Its place in TEXELS begins with the address of each level. */
#define MAP_NAME 0
#define MAP_TEXELS 1
#define MAP_LEVELS 2
#define MAP_FACE_SIZE 3
#define MAP_WRAP 5
#define MAP_CHANNELS 7
#define MAP_IS_GREY 8
#define MAP_SAMPLE_TYPE 9
#define MAP_ZOOM 10 /* a cube's face_cotangent / 2, or 0 */
#define MAP_TEXEL_PER_W 11
#define MAP_BIAS 12 /* for look-ups that give none */
#define MAP_PROJECTION 13
#define MAP_WORDS 29

/* A sample's key names its nearest hit: the grid's place in the batch, the point, and one of two triangles. */
#define KEY_POINT_BITS 13

/*
 * FEEDBACK: these words; the farthest depth in each cell; and a GridShape's count, area and lengths for each grid of
 * the batch. A held grid's count is negated.
 */
#define FEEDBACK_TROUBLE 0
#define FEEDBACK_FRAGMENTS 1
#define FEEDBACK_WARNINGS 4
#define MOST_WARNINGS 1020
#define FEEDBACK_CELLS 1024

#define TROUBLE_QUESTION 1
#define TROUBLE_INDEX 2
#define TROUBLE_MAP 4
#define TROUBLE_TURNS 8

#endif

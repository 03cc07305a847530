/* All that one WorldBegin to WorldEnd block says, checked and immutable. Renderers read nothing else. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "geometry/shape.h"
#include "shading/material.h"
#include "texture/texture.h"

enum { MOST_CLIPPING_PLANES = 16 };

/* In camera space. What lies on the side that the normal points to is cut away. */
typedef struct ClippingPlanes {
    int count;
    struct {
        Vec3 point, normal;
    } each[MOST_CLIPPING_PLANES];
} ClippingPlanes;

typedef struct Camera {
    int width, height; /* of the whole picture, whatever the crop */
    float pixel_aspect;
    bool perspective;

    /* Raster x is raster_scale[0] * x / z + raster_offset[0], and likewise y. Orthographic views do not divide. */
    float raster_scale[2], raster_offset[2];
    float near, far;
    ClippingPlanes planes;

    float lens_radius; /* in camera space; 0 for a pinhole */
    float focal_distance;
    float shutter_open, shutter_close;

    Matrix world_to_camera, camera_to_screen; /* for depth files: at shutter open, and -1 to 1 across the picture */
} Camera;

typedef struct PixelRect {
    int x_min, y_min, x_end, y_end;
} PixelRect;

typedef enum DepthFilter { DEPTH_MIN, DEPTH_MAX, DEPTH_AVERAGE, DEPTH_MIDPOINT } DepthFilter;

typedef struct Sampling {
    int x_samples, y_samples;
    bool jitter;
    float (*filter)(float x, float y, float x_width, float y_width);
    float filter_width[2];
    DepthFilter depth_filter;
    int bucket_size; /* 0 leaves it to the renderer */
} Sampling;

/* A shader output or global that some display shows. */
typedef struct ExtraChannel {
    const char *name; /* interned */
    int width;
} ExtraChannel;

/* The channels of a finished pixel. The extra channels follow, in order. */
enum { CHANNEL_RED, CHANNEL_GREEN, CHANNEL_BLUE, CHANNEL_ALPHA, CHANNEL_DEPTH, CHANNEL_FIRST_EXTRA };

typedef struct Display Display; /* see scene/display.h */

typedef enum SolidOperation { SOLID_PRIMITIVE, SOLID_UNION, SOLID_INTERSECTION, SOLID_DIFFERENCE } SolidOperation;

typedef struct Solid {
    SolidOperation operation;
    const struct Solid *parent, *first_child, *next_sibling;
} Solid;

/* Shared between primitives until the scene changes one of them. */
typedef struct Attributes {
    float color[3], opacity[3];
    float texture_corners[4][2]; /* s and t at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1) */
    float shading_rate;
    bool smooth_shading, two_sided, matte;

    /* Level of detail: the primitive shows in those samples whose own random number lies in [low, high). */
    float presence_low, presence_high;

    const Solid *solid; /* its SOLID_PRIMITIVE, or NULL */
} Attributes;

/* A primitive at one time. Its motion is straight from each pose to the next, in camera space. */
typedef struct Pose {
    float time;         /* from 0 at shutter open to 1 at shutter close */
    const Shape *shape; /* all of a primitive's poses have the same faces */
    const Material *material;
    const Placement *placement;
} Pose;

enum { MOST_POSES = 64 };

typedef struct Primitive {
    const Attributes *attributes;
    const Pose *poses; /* one if it stands still; otherwise the first is at 0 and the last at 1 */
    int pose_count;
    bool flip_normals; /* the outside is along -(dPdu x dPdv), taken in camera space */
    Location where;
} Primitive;

typedef struct Frame {
    Arena *arena; /* owns all below */
    int number;
    Location where;

    Camera camera;
    PixelRect crop;
    Sampling sampling;

    const Display *displays;
    int display_count;
    bool wants_color, wants_depth; /* some display shows colour or alpha; some display shows z */
    const ExtraChannel *extra_channels;
    int extra_channel_count;

    const ShadingWorld *world;
    TextureSet *textures;   /* those that its shaders open */
    const Material *imager; /* or NULL */

    const Primitive *primitives; /* in scene order, which breaks ties in depth */
    int primitive_count;
} Frame;

void frame_free(Frame *frame);

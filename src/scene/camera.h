/* From the camera requests to the Camera of a frame. */
#pragma once

#include "scene/frame.h"
#include "scene/overrides.h"

typedef struct CameraOptions {
    int width, height;
    float pixel_aspect;
    float frame_aspect; /* 0 takes the format's */
    bool has_window;
    float window[4], crop[4]; /* left, right, bottom, top; and xmin, xmax, ymin, ymax */

    bool perspective;
    float focal_length;                      /* in screen units */
    float screen_scale[2], screen_offset[2]; /* from a transform that came before Projection */
    float clipping[2];
    ClippingPlanes planes;
    float lens[3]; /* f-stop, focal length and focal distance; an f-stop of INFINITY is a pinhole */
    float shutter[2];
} CameraOptions;

/* The steps from camera space to raster space, as shaders know them. */
typedef struct CameraProjection {
    Matrix camera_to_screen, screen_to_ndc, ndc_to_raster;
    float frame_aspect;
} CameraProjection;

CameraOptions camera_default_options(void);
float camera_focal_length(float fov_degrees);

/* A new size keeps the pixels' shape: an explicit screen window widens or narrows to fit. */
void camera_override(CameraOptions *options, const Overrides *overrides);

Camera camera_new(const CameraOptions *options, const Matrix *world_to_camera, CameraProjection *projection);

/* Empty if the crop window holds no pixel. */
PixelRect camera_crop(const Camera *camera, const float window[4]);

/* The raster area of a box, unclipped. Enormous if the box reaches the eye. */
float camera_detail(const Camera *camera, Box box, const Matrix *to_camera);

/* False only if nothing in the box can come within `margin` pixels of the picture. */
bool camera_may_see(const Camera *camera, Box box, float margin);

/* A camera that the user moves about a pivot, which lies on its axis. */
#pragma once

#include "scene/frame.h"

typedef struct Orbit {
    Matrix world_to_camera;
    float distance; /* of the pivot */
    Vec3 up;        /* in world space */
    bool perspective;
    float view_size[2]; /* in camera space, at a depth of 1; negative where the picture runs against the axis */
} Orbit;

/* Starts at the frame's camera, with the pivot at the depth of what it shows. It may render a tiny picture. */
Orbit orbit_of_frame(const Frame *frame);

/* `right` and `down` are how far the scene is dragged, in parts of the picture's width and height. */
void orbit_turn(Orbit *orbit, float right, float down);
void orbit_pan(Orbit *orbit, float right, float down);

/* Makes what is at the pivot look `factor` times as large. */
void orbit_zoom(Orbit *orbit, float factor);

/* A request that places the camera so, if it is the last before WorldBegin. Free it with g_free. */
char *orbit_as_rib(const Orbit *orbit);

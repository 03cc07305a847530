/* Renders scenes with OpenGL and on the CPU. */
#pragma once

#include "../support/picture.h"

/* A scratch whose runs share the driver's cache of programs with the other tests'. */
Scratch *gl_scratch_new(void);

/* Writes picture.tif as RENDER does, and gives the run. */
Run gl_run(Scratch *scratch, const char *scene);

/* It must succeed without the CPU's help. */
Picture gl_picture(Scratch *scratch, const char *scene);

/* All but a few samples are alike, since an edge may fall on either side of one. Gives OpenGL's picture. */
Picture assert_devices_agree(Scratch *scratch, const char *scene);
void assert_alike(Picture a, Picture b);

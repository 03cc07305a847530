/*
 * Random shaders that mix uniform and varying branches, loops, exits, arrays and cuts. They work on small whole
 * numbers, so that there is no rounding.
 */
#pragma once

#include <glib.h>

enum { RANDOM_ARRAY_LENGTH = 4 };

/* The source of a surface shader "a", in the shading language. */
char *random_shader(guint32 seed);

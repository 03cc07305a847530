/* Geometry that floats cannot hold is refused, where it would otherwise vanish. docs/scenes.md lists the limits. */
#pragma once

#include "reyes/patch.h"

/* `box` holds some of the surface's points, in camera space. False after an error. */
bool limits_check_distance(Worker *worker, const Surface *surface, Box box);

/* For a patch that has run out of u or v, and cannot be halved again. */
void limits_check_finest_patch(Worker *worker, const Surface *surface, const Patch *patch, const int rates[2]);

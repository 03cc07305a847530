/* How patch meshes and curves step through their control points. */
#pragma once

#include "geometry/primitives.h"

/*
 * The number of segments in a run of control points, or 0 after an error. A NULL basis is linear. `what` names the
 * count in messages.
 */
int basis_count_segments(const ShapeInput *input, const char *request, const char *what, PatchAxis axis);

/* Keeps the matrix that takes four control points to Bezier points: NULL if they are those. False after an error. */
bool basis_keep_conversion(const ShapeInput *input, const char *request, const Basis *basis, const float **to_bezier);

/* Knot vectors, for NURBS surfaces and trim curves. */
#pragma once

#include "geometry/spline.h"

/* `what` names the axis in messages. */
bool knots_check(const ShapeInput *input, const char *request, const char *what, NurbsAxis axis);

/* The spans of a checked axis that lie between its min and max. They are kept in the input's arena. */
SplineAxis knots_make_spans(const ShapeInput *input, NurbsAxis axis);

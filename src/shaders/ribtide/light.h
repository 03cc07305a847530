/* What the standard lights share. */
#pragma once

#include <ribtide/shader.h>

param slider(0, 10) float intensity = 1;
param color lightcolor = {1, 1, 1};

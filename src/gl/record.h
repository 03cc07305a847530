/* Adds a material's stages to a packet, each with the record that its GLSL reads. */
#pragma once

#include "gl/catalogue.h"
#include "gl/packet.h"

/* A material's shaders on one pose of a grid. */
typedef struct Shaded Shaded;

/* Sends the variables that `grid` has, and makes room for Ci and Oi. The result lasts until `shading` is used again. */
Shaded *shaded_begin(Packet *packet, Catalogue *catalogue, Shading *shading, const Material *material,
                     const ShadingGrid *grid);

void shaded_displace(Shaded *shaded);

/* The surface shader and then the atmosphere. */
void shaded_shade(Shaded *shaded);

/* The first of the variable's planes. */
int shaded_plane(const Shaded *shaded, GridVariable variable);

/* As in ShadingOutput. */
ValueSource shaded_output(Shaded *shaded, const char *name, int component);

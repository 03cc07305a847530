/* What a frame's packets refer to: programs, maps and warnings. Each is prepared once: see entries.h. */
#pragma once

#include "gl/maps.h"
#include "gl/programs.h"

typedef struct Catalogue Catalogue;

Catalogue *catalogue_new(const ShadingWorld *world, Programs *programs, Maps *maps);
void catalogue_free(Catalogue *catalogue);

/* Some texture did not fit. */
bool catalogue_lacks_room(const Catalogue *catalogue);

/* Gives the warnings whose flags the device has raised. */
void catalogue_report_warnings(const Catalogue *catalogue, const int *flags, Shading *shading);

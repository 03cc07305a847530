/* The sources in src/shaders, which are built into the program. */
#pragma once

/* Where messages say that they lie. */
#define EMBEDDED_FOLDER "<ribtide>/"

/* `name` is relative to src/shaders. NULL if there is no such file. */
const char *embedded_source(const char *name);

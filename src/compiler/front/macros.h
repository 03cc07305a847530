/* The preprocessor's macros. */
#pragma once

#include "compiler/front/token.h"

typedef struct Macros Macros;

/* In .sl, two clashes that old shader collections are full of get a warning in place of an error. */
Macros *macros_new(Compilation *compilation, Language language);

/* `line` is what follows "#define", and starts with a name. */
void macros_define(Macros *macros, Tokens line);
void macros_undefine(Macros *macros, const char *name);
bool macros_has(const Macros *macros, const char *name);

/* Appends to `output`. Tokens from a macro's body are located where the macro is used. */
void macros_expand(Macros *macros, Tokens tokens, GArray *output);

/* Arguments that must be one of a few words. */
#pragma once

#include "base/diagnostics.h"

#include <stdbool.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The word's place among the choices, or -1 after an error that lists them. `what` says what the word is. */
int word_choose(const char *word, const char *const *choices, const char *what, Diagnostics *diagnostics,
                Location where);

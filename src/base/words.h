/* Words that people type: choosing among a few, guessing what was meant, and quoting them for a shell. */
#pragma once

#include "base/diagnostics.h"

#include <stdbool.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The word's place among the choices, or -1 after an error that lists them. `what` says what the word is. */
int word_choose(const char *word, const char *const *choices, const char *what, Diagnostics *diagnostics,
                Location where);

/* The candidate that `word` most likely misspells, or NULL if none is close. */
const char *nearest_word(const char *word, const char *const *candidates, int count);

/* The same as the end of a message, '; did you mean "Km"?', or else "". Interned. */
const char *nearest_word_hint(const char *word, const char *const *candidates, int count);

/* Quoted only if it must be. Free it with g_free. */
char *word_for_shell(const char *word);

#include "base/words.h"

#include <string.h>

/* Levenshtein's distance, blind to case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            size_t skipped = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, skipped);
        }
    }
    return row[length];
}

const char *nearest_word(const char *word, const char *const *candidates, int count)
{
    const char *nearest = NULL;
    size_t best = strlen(word) / 3 + 2;
    for (int i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < best) {
            best = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

const char *nearest_word_hint(const char *word, const char *const *candidates, int count)
{
    const char *nearest = nearest_word(word, candidates, count);
    return nearest ? intern_and_free(g_strdup_printf("; did you mean \"%s\"?", nearest)) : intern("");
}

int word_choose(const char *word, const char *const *choices, const char *what, Diagnostics *diagnostics,
                Location where)
{
    int count = 0;
    for (; choices[count]; count++)
        if (g_str_equal(word, choices[count]))
            return count;

    const char *nearest = nearest_word(word, choices, count);
    g_autofree char *all = g_strjoinv("\", \"", (char **)choices);
    if (nearest)
        report_error(diagnostics, where, "unknown %s \"%s\"; did you mean \"%s\"?", what, word, nearest);
    else
        report_error(diagnostics, where, "unknown %s \"%s\"; the choices are \"%s\"", what, word, all);
    return -1;
}

char *word_for_shell(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

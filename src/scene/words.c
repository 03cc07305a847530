#include "scene/words.h"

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

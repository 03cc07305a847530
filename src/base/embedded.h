/* Source text that is built into the program, by $(call embed,...) in a Module.am. */
#pragma once

#include <string.h>

/* A table of them ends with a NULL name. */
typedef struct EmbeddedFile {
    const char *name, *text;
} EmbeddedFile;

/* NULL if the table has no such file. */
static inline const char *embedded_text(const EmbeddedFile *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->text;
}

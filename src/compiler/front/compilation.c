#include "compiler/front/compilation.h"

void compilation_fail(Compilation *compilation, Location where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = compilation_keep(compilation, g_strdup_vprintf(format, arguments));
    va_end(arguments);

    const char *readable = compilation_keep(compilation, g_utf8_make_valid(cause, -1));
    report_error(compilation->diagnostics, where, "%s", readable);
    longjmp(compilation->escape, 1);
}

GArray *compilation_array(Compilation *compilation, size_t element_size)
{
    GArray *array = g_array_new(FALSE, TRUE, (guint)element_size);
    arena_defer(compilation->arena, (GDestroyNotify)g_array_unref, array);
    return array;
}

GHashTable *compilation_table(Compilation *compilation, GHashFunc hash, GEqualFunc equal)
{
    GHashTable *table = g_hash_table_new(hash, equal);
    arena_defer(compilation->arena, (GDestroyNotify)g_hash_table_unref, table);
    return table;
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

GString *compilation_string(Compilation *compilation)
{
    GString *string = g_string_new(NULL);
    arena_defer(compilation->arena, free_string, string);
    return string;
}

const char *compilation_printf(Compilation *compilation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return compilation_keep(compilation, text);
}

void *compilation_keep(Compilation *compilation, void *memory)
{
    arena_defer(compilation->arena, g_free, memory);
    return memory;
}

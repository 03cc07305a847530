#include "base/diagnostics.h"

#include <stdatomic.h>
#include <stdio.h>

struct Diagnostics {
    Diagnostics *parent;
    atomic_int errors;

    /* The root alone has these. */
    DiagnosticSink *sink;
    void *data;
    GMutex lock;
    GHashTable *shown;
};

static void print_to_stderr(Severity severity G_GNUC_UNUSED, const char *message, void *data G_GNUC_UNUSED)
{
    fprintf(stderr, "%s\n", message);
}

Diagnostics *diagnostics_new(DiagnosticSink *sink, void *data)
{
    Diagnostics *diagnostics = diagnostics_new_child(NULL);
    diagnostics->sink = sink ? sink : print_to_stderr;
    diagnostics->data = data;
    diagnostics->shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return diagnostics;
}

Diagnostics *diagnostics_new_silent(void)
{
    return diagnostics_new_child(NULL);
}

Diagnostics *diagnostics_new_child(Diagnostics *parent)
{
    Diagnostics *diagnostics = g_new0(Diagnostics, 1);
    diagnostics->parent = parent;
    g_mutex_init(&diagnostics->lock);
    return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics)
{
    if (!diagnostics)
        return;
    g_clear_pointer(&diagnostics->shown, g_hash_table_unref);
    g_mutex_clear(&diagnostics->lock);
    g_free(diagnostics);
}

int diagnostics_error_count(const Diagnostics *diagnostics)
{
    return diagnostics->errors;
}

static char *describe(Severity severity, Location where, const char *cause)
{
    static const char *const labels[] = {"note", "warning", "error"};
    if (where.file && where.line)
        return g_strdup_printf("%s:%d:%d: %s: %s", where.file, where.line, where.column, labels[severity], cause);
    return g_strdup_printf("%s: %s: %s", where.file ? where.file : "ribtide", labels[severity], cause);
}

/* Gives the root, or NULL if it shows nothing. */
static Diagnostics *count_report(Diagnostics *diagnostics, Severity severity)
{
    Diagnostics *root = diagnostics;
    root->errors += severity == SEVERITY_ERROR;
    while (root->parent) {
        root = root->parent;
        root->errors += severity == SEVERITY_ERROR;
    }
    return root->sink ? root : NULL;
}

static void show_once(Diagnostics *root, Severity severity, const char *key, const char *message)
{
    g_mutex_lock(&root->lock);
    if (g_hash_table_add(root->shown, g_strdup(key)))
        root->sink(severity, message, root->data);
    g_mutex_unlock(&root->lock);
}

void diagnostics_report(Diagnostics *diagnostics, Severity severity, Location where, const char *format, ...)
{
    Diagnostics *root = count_report(diagnostics, severity);
    if (!root)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = describe(severity, where, cause);
    show_once(root, severity, severity == SEVERITY_WARNING ? cause : message, message);
}

void diagnostics_forward(Diagnostics *diagnostics, Severity severity, const char *message)
{
    Diagnostics *root = count_report(diagnostics, severity);
    if (root)
        show_once(root, severity, message, message);
}

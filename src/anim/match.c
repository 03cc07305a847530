/* Two keys can be tweened if they are the same requests with other numbers. */
#include "anim/script.h"

#include "rib/writer.h"

static bool same_strings(const char *const *a, const char *const *b, int count)
{
    return !a == !b && (!a || memcmp(a, b, sizeof *a * (size_t)count) == 0);
}

static bool arguments_match(const ArgumentForm *form, const Argument *a, const Argument *b)
{
    if (a->count != b->count)
        return false;

    if (form && form->type == ARGUMENT_HANDLE && g_ascii_isdigit(*a->strings[0]) && g_ascii_isdigit(*b->strings[0]))
        return true;

    /* Counts and indices say how a mesh is put together. There is nothing between one such mesh and another. */
    if (form && form->type == ARGUMENT_INTEGERS && a->count)
        return memcmp(a->ints, b->ints, sizeof(int) * (size_t)a->count) == 0;
    return a->count == 0 || same_strings(a->strings, b->strings, a->count);
}

static bool parameters_match(const NamedValue *a, const NamedValue *b)
{
    return a->name == b->name && a->count == b->count && (a->type == VALUE_STRING) == (b->type == VALUE_STRING) &&
           (a->type != VALUE_STRING || same_strings(a->strings, b->strings, a->count));
}

static bool requests_match(const Request *a, const Request *b)
{
    if (a->kind != b->kind || a->argument_count != b->argument_count || a->parameter_count != b->parameter_count ||
        a->number_count != b->number_count)
        return false;

    const RequestForm *form = request_form(a->kind);
    for (int i = 0; i < a->argument_count; i++) {
        const ArgumentForm *argument = form->traits & REQUEST_AS_WRITTEN ? NULL : &form->arguments[i];
        if (!arguments_match(argument, &a->arguments[i], &b->arguments[i]))
            return false;
    }
    for (int i = 0; i < a->parameter_count; i++)
        if (!parameters_match(&a->parameters[i], &b->parameters[i]))
            return false;
    return true;
}

/* A key's line as text, and where it is. Past its last request comes its KeyFrameEnd. */
static char *describe_line(const Key *key, guint index, Location *where)
{
    enum { LONGEST = 240 };
    if (index >= key->requests->len) {
        *where = key->end;
        return g_strdup("KeyFrameEnd");
    }
    const Request *request = key->requests->pdata[index];
    *where = request->where;
    g_autofree char *text = rib_request_text(request);
    return g_strdup_printf("%.*s%s", LONGEST, text, strlen(text) > LONGEST ? "..." : "");
}

void match_keys(const Key *a, const Key *b, Diagnostics *diagnostics)
{
    guint i = 0, common = MIN(a->requests->len, b->requests->len);
    while (i < common && requests_match(a->requests->pdata[i], b->requests->pdata[i]))
        i++;
    if (i == MAX(a->requests->len, b->requests->len))
        return;

    Location in_a, in_b;
    g_autofree char *line_a = describe_line(a, i, &in_a);
    g_autofree char *line_b = describe_line(b, i, &in_b);
    report_error(diagnostics, in_b,
                 "keys %d and %d must be the same requests with other numbers, but they differ here:\n"
                 "  %s:%d: %s\n  %s:%d: %s",
                 a->number, b->number, in_a.file, in_a.line, line_a, in_b.file, in_b.line, line_b);
}

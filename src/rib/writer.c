#include "rib/writer.h"

#include "rib/numbers.h"

#include <string.h>

enum { INDENT = 4, DEEPEST_INDENT = 16, LINE_WIDTH = 100 };

struct RibWriter {
    FILE *stream;  /* NULL for one unbroken line, left in `text` */
    GString *text; /* the line so far */
    int depth;
};

RibWriter *rib_writer_new(FILE *stream)
{
    RibWriter *writer = g_new(RibWriter, 1);
    *writer = (RibWriter){.stream = stream, .text = g_string_new(NULL)};
    return writer;
}

void rib_writer_free(RibWriter *writer)
{
    if (!writer)
        return;
    g_string_free(writer->text, true);
    g_free(writer);
}

static void end_line(RibWriter *writer)
{
    g_string_append_c(writer->text, '\n');
    fwrite(writer->text->str, 1, writer->text->len, writer->stream);
    g_string_truncate(writer->text, 0);
}

static void indent(RibWriter *writer, int depth)
{
    for (int i = 0; i < MIN(depth, DEEPEST_INDENT) * INDENT; i++)
        g_string_append_c(writer->text, ' ');
}

/* A space, or a new line if this one has no room for about `coming` more characters. */
static void separate(RibWriter *writer, size_t coming)
{
    if (writer->stream && writer->text->len + coming > LINE_WIDTH) {
        end_line(writer);
        indent(writer, writer->depth + 1);
    } else {
        g_string_append_c(writer->text, ' ');
    }
}

void rib_append_string(GString *text, const char *string)
{
    g_string_append_c(text, '"');
    for (; *string; string++) {
        const char *specials = "\"\\\n\r", *special = strchr(specials, *string);
        if (special)
            g_string_append_c(g_string_append_c(text, '\\'), "\"\\nr"[special - specials]);
        else
            g_string_append_c(text, *string);
    }
    g_string_append_c(text, '"');
}

/* Lines break only between groups of `group` values, so that a point stays whole. */
static void write_values(RibWriter *writer, const Argument *values, bool bracketed, int group)
{
    if (bracketed)
        g_string_append_c(writer->text, '[');
    for (int i = 0, in_group = 0; i < values->count; i++, in_group++) {
        if (in_group == group) {
            separate(writer, 0);
            in_group = 0;
        } else if (i > 0) {
            g_string_append_c(writer->text, ' ');
        }
        if (values->strings) {
            rib_append_string(writer->text, values->strings[i]);
        } else {
            char digits[LONGEST_NUMBER];
            const char *end = number_format(digits, values->ints ? (float)values->ints[i] : values->floats[i]);
            for (const char *digit = digits; digit < end; digit++)
                g_string_append_c(writer->text, *digit);
        }
    }
    if (bracketed)
        g_string_append_c(writer->text, ']');
}

static bool is_plain_integer(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 16 && !text[digits] && (text[0] != '0' || digits == 1);
}

static void write_argument(RibWriter *writer, const ArgumentForm *form, const Argument *argument)
{
    separate(writer, 0);
    switch (form->type) {
    case ARGUMENT_HANDLE:
        if (is_plain_integer(argument->strings[0]))
            g_string_append(writer->text, argument->strings[0]);
        else
            rib_append_string(writer->text, argument->strings[0]);
        break;
    case ARGUMENT_NUMBER:
    case ARGUMENT_INTEGER:
    case ARGUMENT_STRING: write_values(writer, argument, false, 1); break;
    case ARGUMENT_BASIS: write_values(writer, argument, !argument->strings, 4); break;
    case ARGUMENT_TUPLE: write_values(writer, argument, form->length > 3, 4); break;
    default: write_values(writer, argument, true, 1);
    }
}

static void write_arguments(RibWriter *writer, const Request *request)
{
    const RequestForm *form = request_form(request->kind);
    int count = request->argument_count;

    /* Optional arguments come last, and are written all or not at all. */
    for (int i = 0; i < count && !(form->traits & REQUEST_AS_WRITTEN); i++)
        if (form->arguments[i].optional && request->arguments[i].count == 0 && !(i && form->arguments[i - 1].optional))
            count = i;

    for (int i = 0; i < count; i++) {
        const Argument *argument = &request->arguments[i];
        if (form->traits & REQUEST_AS_WRITTEN) {
            separate(writer, 0);
            bool follows_number = i > 0 && !argument->strings && !argument[-1].strings;
            write_values(writer, argument, argument->count != 1 || follows_number, 1);
        } else {
            write_argument(writer, &form->arguments[i], argument);
        }
    }
}

static void write_parameter(RibWriter *writer, const NamedValue *parameter, const char *spelling)
{
    separate(writer, strlen(spelling) + 4 * (size_t)MIN(parameter->count, 16));
    rib_append_string(writer->text, spelling);
    g_string_append_c(writer->text, ' ');
    Argument values = {.count = parameter->count};
    if (parameter->type == VALUE_STRING)
        values.strings = parameter->strings;
    else
        values.floats = parameter->floats;
    write_values(writer, &values, true, MIN(named_value_width(parameter), 4));
}

static void write_request(RibWriter *writer, const Request *request)
{
    g_string_append(writer->text, request_form(request->kind)->name);
    if (request->kind == RIB_COMMENT) {
        g_string_append(writer->text, request_string(request, 0));
        return;
    }
    write_arguments(writer, request);
    for (int i = 0; i < request->parameter_count; i++)
        write_parameter(writer, &request->parameters[i], request->sources[i].spelling);
}

void rib_write(const Request *request, void *writer)
{
    RibWriter *self = writer;
    if (request->kind == RIB_MISTAKE)
        return;
    self->depth -= request_kind_has(request->kind, REQUEST_CLOSES) && self->depth > 0;
    indent(self, self->depth);
    write_request(self, request);
    end_line(self);
    self->depth += request_kind_has(request->kind, REQUEST_OPENS);
}

char *rib_request_text(const Request *request)
{
    RibWriter writer = {.text = g_string_new(NULL)};
    write_request(&writer, request);
    return g_string_free(writer.text, false);
}

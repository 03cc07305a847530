/* Matches the values of a request to its arguments in the table, and types its parameter list. */
#include "rib/numbers.h"
#include "rib/parser.h"

#include <math.h>

/* Walks the values. Single arguments may share one: Sphere [1 -1 1 360]. */
typedef struct ValueCursor {
    RibParser *parser;
    const RequestForm *form;
    const Value *value, *end;
    int used; /* of that value's count */
} ValueCursor;

static bool at_end(const ValueCursor *cursor)
{
    return cursor->value == cursor->end;
}

static bool at_numbers(const ValueCursor *cursor)
{
    return !at_end(cursor) && !cursor->value->symbol;
}

static bool at_strings(const ValueCursor *cursor)
{
    return !at_end(cursor) && (cursor->value->symbol || cursor->value->count == 0);
}

static int left_in_value(const ValueCursor *cursor)
{
    return cursor->value->count - cursor->used;
}

static Argument take(ValueCursor *cursor, int count)
{
    const Value *value = cursor->value;
    Argument argument = {.count = count, .where = value->where};
    if (value->symbol)
        argument.strings = cursor->parser->strings.items + value->first + cursor->used;
    else
        argument.floats = cursor->parser->numbers.items + value->first + cursor->used;

    cursor->used += count;
    if (cursor->used == value->count) {
        cursor->value++;
        cursor->used = 0;
    }
    return argument;
}

static Argument take_rest(ValueCursor *cursor)
{
    return take(cursor, left_in_value(cursor));
}

static char *list_arguments(const RequestForm *form)
{
    GString *list = g_string_new(form->arguments[0].name ? NULL : "no arguments");
    for (const ArgumentForm *argument = form->arguments; argument->name; argument++)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", argument->name);
    return g_string_free(list, false);
}

static bool fault_wanted(const ValueCursor *cursor, const ArgumentForm *form, const char *wanted)
{
    RibParser *parser = cursor->parser;
    const char *name = cursor->form->name;
    if (at_end(cursor)) {
        g_autofree char *list = list_arguments(cursor->form);
        return parser_fault(parser, parser->request.where, "%s lacks its '%s'; it takes %s", name, form->name, list);
    }
    const Value *value = cursor->value;
    if (value->symbol)
        return parser_fault(parser, value->where, "%s needs %s for its '%s', not the string \"%.60s\"", name, wanted,
                            form->name, parser->strings.items[value->first + cursor->used]);
    int count = left_in_value(cursor);
    return parser_fault(parser, value->where, "%s needs %s for its '%s', not %d number%s", name, wanted, form->name,
                        count, count == 1 ? "" : "s");
}

static bool take_numbers(ValueCursor *cursor, const ArgumentForm *form, int count, Argument *argument)
{
    if (at_numbers(cursor) && left_in_value(cursor) >= count) {
        *argument = take(cursor, count);
        return true;
    }
    g_autofree char *wanted = g_strdup_printf(count == 1 ? "%d number" : "%d numbers", count);
    return fault_wanted(cursor, form, wanted);
}

static bool make_integers(const ValueCursor *cursor, const ArgumentForm *form, Argument *argument)
{
    RibParser *parser = cursor->parser;
    int *ints = parser->ints.items + (argument->floats - parser->numbers.items);
    for (int i = 0; i < argument->count; i++) {
        float number = argument->floats[i];
        if (G_UNLIKELY(fabsf(number) > LARGEST_INTEGER))
            return parser_fault(parser, argument->where, "%.0f is too large for the '%s' of %s; the limit is %d",
                                number, form->name, cursor->form->name, LARGEST_INTEGER);
        ints[i] = (int)number;
        if (G_UNLIKELY((float)ints[i] != number) && !parser->keyed.count)
            return parser_fault(parser, argument->where, "%s needs whole numbers for its '%s', not %g",
                                cursor->form->name, form->name, number);
    }
    argument->ints = ints;
    return true;
}

static bool take_handle(ValueCursor *cursor, const ArgumentForm *form, Argument *argument)
{
    if (at_end(cursor) || cursor->value->count == 0)
        return fault_wanted(cursor, form, "a number or a string");
    double large = cursor->used ? 0 : cursor->value->large;
    *argument = take(cursor, 1);
    if (argument->floats) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        if (large)
            g_ascii_dtostr(text, sizeof text, large);
        else
            *number_format(text, argument->floats[0]) = '\0';
        argument->strings = &symbols_find(cursor->parser->reader->symbols, text)->text;
        argument->floats = NULL;
    }
    return true;
}

static bool take_argument(ValueCursor *cursor, const ArgumentForm *form, Argument *argument)
{
    switch (form->type) {
    case ARGUMENT_INTEGER: return take_numbers(cursor, form, 1, argument) && make_integers(cursor, form, argument);
    case ARGUMENT_COLOR: return take_numbers(cursor, form, cursor->parser->reader->color_samples, argument);
    case ARGUMENT_HANDLE: return take_handle(cursor, form, argument);
    case ARGUMENT_BASIS:
    case ARGUMENT_STRING:
        if (form->type == ARGUMENT_BASIS && at_numbers(cursor))
            return take_numbers(cursor, form, form->length, argument);
        if (at_end(cursor) || !cursor->value->symbol)
            return fault_wanted(cursor, form, "a string");
        *argument = take(cursor, 1);
        return true;
    case ARGUMENT_NUMBERS:
    case ARGUMENT_INTEGERS:
        if (!at_numbers(cursor))
            return fault_wanted(cursor, form, "an array of numbers");
        *argument = take_rest(cursor);
        return form->type == ARGUMENT_NUMBERS || make_integers(cursor, form, argument);
    case ARGUMENT_STRINGS:
        if (!at_strings(cursor))
            return fault_wanted(cursor, form, "an array of strings");
        *argument = take_rest(cursor);
        argument->floats = NULL;
        return true;
    default: return take_numbers(cursor, form, form->length, argument);
    }
}

/* A parameter's name is a lone string, and is followed by just one value. */
static bool is_left_out(const ValueCursor *cursor)
{
    const Value *value = cursor->value;
    if (at_end(cursor))
        return true;
    return value->symbol && !value->bracketed && (cursor->end - value < 3 || value[2].symbol);
}

static bool values_fit(const NamedValue *parameter, const Value *values, bool exactly)
{
    int width = named_value_width(parameter);
    return (values->count == 0 || (parameter->type == VALUE_STRING) == (values->symbol != NULL)) &&
           (exactly ? values->count == width : values->count % width == 0);
}

static bool fault_misfit(RibParser *parser, const NamedValue *parameter, const Value *values)
{
    const char *type = value_type_name(parameter->type);
    if ((parameter->type == VALUE_STRING) != (values->symbol != NULL))
        return parser_fault(parser, values->where, "\"%s\" is declared as %s, but is given %s", parameter->name, type,
                            values->symbol ? "a string" : "numbers");
    g_autofree char *length = parameter->array_length > 1 ? g_strdup_printf("[%d]", parameter->array_length) : NULL;
    return parser_fault(parser, values->where, "\"%s\" is given %d values, but each %s%s takes %d", parameter->name,
                        values->count, type, length ? length : "", named_value_width(parameter));
}

static bool take_parameter(ValueCursor *cursor)
{
    RibParser *parser = cursor->parser;
    RibSymbol *name = cursor->value->symbol;
    ParameterSource source = {.spelling = name->text, .where = take_rest(cursor).where};
    if (at_end(cursor))
        return parser_fault(parser, source.where, "the parameter \"%s\" has no value", name->text);

    Declared declared = symbols_resolve(name);
    if (declared == DECLARED_BADLY)
        return parser_fault(parser, source.where,
                            "\"%s\" is neither a name nor a declaration such as \"varying float[2] st\"", name->text);

    /* A shader is free to use a standard name, such as "distance", for a parameter of another type. */
    const Value *values = cursor->value;
    NamedValue parameter = name->parameter;
    bool is_negotiable = declared == DECLARED_AS_STANDARD && !(cursor->form->traits & REQUEST_DRAWS);
    if (declared == DECLARED_NOWHERE || (is_negotiable && !values_fit(&parameter, values, true))) {
        parameter = (NamedValue){.name = name->text,
                                 .type = values->symbol ? VALUE_STRING : VALUE_FLOAT,
                                 .storage = STORAGE_UNIFORM,
                                 .array_length = MAX(values->count, 1)};
    } else if (!values_fit(&parameter, values, false)) {
        return fault_misfit(parser, &parameter, values);
    }

    Argument given = take_rest(cursor);
    parameter.count = given.count;
    if (parameter.type == VALUE_STRING)
        parameter.strings = given.strings;
    else
        parameter.floats = given.floats;
    POOL_ADD(parser->parameters, parameter);
    POOL_ADD(parser->sources, source);
    return true;
}

static bool fault_surplus(const ValueCursor *cursor)
{
    RibParser *parser = cursor->parser;
    if (parser->parameters.count)
        return parser_fault(parser, cursor->value->where,
                            "a parameter's name should come here, after the value of \"%s\"",
                            parser->parameters.items[parser->parameters.count - 1].name);
    g_autofree char *list = list_arguments(cursor->form);
    return parser_fault(parser, cursor->value->where, "%s is given too many values; it takes %s%s", cursor->form->name,
                        list, cursor->form->traits & REQUEST_LIST ? ", then named parameters" : "");
}

static bool take_all(ValueCursor *cursor)
{
    RibParser *parser = cursor->parser;
    for (const ArgumentForm *form = cursor->form->arguments; form->name; form++) {
        Argument argument = {.where = parser->request.where};
        if (!(form->optional && is_left_out(cursor)) && !take_argument(cursor, form, &argument))
            return false;
        POOL_ADD(parser->arguments, argument);
    }
    while (!at_end(cursor)) {
        if (cursor->form->traits & REQUEST_AS_WRITTEN)
            POOL_ADD(parser->arguments, take_rest(cursor));
        else if (!(cursor->form->traits & REQUEST_LIST) || !cursor->value->symbol || cursor->value->count != 1)
            return fault_surplus(cursor);
        else if (!take_parameter(cursor))
            return false;
    }
    return true;
}

bool arguments_bind(RibParser *parser)
{
    Request *request = &parser->request;
    parser->arguments.count = parser->parameters.count = parser->sources.count = 0;
    POOL_RESERVE(parser->ints, parser->numbers.count + 1);

    const Value *values = parser->values.items;
    if (!take_all(&(ValueCursor){parser, request_form(request->kind), values, values + parser->values.count, 0}))
        return false;

    *request = (Request){
        .kind = request->kind,
        .where = request->where,
        .arguments = parser->arguments.items,
        .argument_count = parser->arguments.count,
        .parameters = parser->parameters.items,
        .sources = parser->sources.items,
        .parameter_count = parser->parameters.count,
        .numbers = parser->numbers.items,
        .number_count = parser->numbers.count,
        .keyed = parser->keyed.items,
        .keyed_count = parser->keyed.count,
    };
    return true;
}

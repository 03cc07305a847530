/* The curves and the $names of .key files. */
#include "rib/parser.h"

#include <string.h>

static const char *const travel_words[] = {
    [TRAVEL_LINEAR] = "linear",    [TRAVEL_SMOOTH] = "smooth", [TRAVEL_EASE_IN] = "easein",
    [TRAVEL_EASE_OUT] = "easeout", [TRAVEL_SPLINE] = "spline", [TRAVEL_STEP] = "step",
};

static void check_keys_allowed(RibParser *parser, Location where, const char *what)
{
    if (!parser->reader->options.allow_keys)
        parser_fault(parser, where, "%s belongs in a .key file, and not in an archive or a .rib file", what);
}

void keys_begin_curve(RibParser *parser, Location where)
{
    check_keys_allowed(parser, where, "a curve");
    parser->open_curve = where;
    parser->keys.count = 0;
    parser->travel = TRAVEL_LINEAR;
}

void keys_set_travel(RibParser *parser, const char *word, Location where)
{
    for (Travel travel = 0; travel < G_N_ELEMENTS(travel_words); travel++) {
        if (g_str_equal(word, travel_words[travel])) {
            parser->travel = travel;
            return;
        }
    }
    parser_fault(parser, where, "'%s' is not a way to reach a key: use linear, smooth, easein, easeout, spline or step",
                 word);
}

void keys_add(RibParser *parser, double frame, Value values, Location where)
{
    if (parser->keys.count && frame <= parser->keys.items[parser->keys.count - 1].frame)
        parser_fault(parser, where, "the frames of a curve must rise from one key to the next");
    if (parser->fault)
        return;
    const float *numbers = parser->numbers.items + values.first;
    numbers = arena_copy(parser->reader->arena, numbers, sizeof(float) * (size_t)values.count);
    POOL_ADD(parser->keys, (CurveKey){frame, parser->travel, numbers});
    parser->numbers.count = values.first;
}

CurveEnding keys_ending(RibParser *parser, const char *word, Location where)
{
    if (g_str_equal(word, "..."))
        return ENDING_CONTINUE;
    if (!g_str_equal(word, "loop"))
        parser_fault(parser, where, "a curve may end with 'loop' or '...', but not with '%s'", word);
    return ENDING_LOOP;
}

static Value add_numbers(RibParser *parser, const float *numbers, int count, Location where)
{
    Value value = {.first = parser->numbers.count, .where = where};
    if (!parser->fault && values_reserve_numbers(parser, (size_t)count)) {
        memcpy(parser->numbers.items + value.first, numbers, sizeof(float) * (size_t)count);
        parser->numbers.count += count;
        value.count = count;
    }
    return value;
}

Value keys_end_curve(RibParser *parser, CurveEnding ending, int width)
{
    Location where = parser->open_curve;
    parser->open_curve = NOWHERE;
    if (parser->fault)
        return (Value){.where = where};

    Arena *arena = parser->reader->arena;
    Curve *curve = ARENA_NEW(arena, Curve, 1);
    *curve = (Curve){
        .keys = arena_copy(arena, parser->keys.items, sizeof(CurveKey) * (size_t)parser->keys.count),
        .key_count = parser->keys.count,
        .width = width,
        .ending = ending,
    };
    POOL_ADD(parser->keyed, (KeyedSpan){parser->numbers.count, curve});
    return add_numbers(parser, curve->keys[0].values, width, where);
}

Value keys_recall(RibParser *parser, const RibSymbol *name, Location where)
{
    check_keys_allowed(parser, where, "a $name");
    const Request *definition = name->definition;
    if (!definition) {
        const char *nearest = parser->fault ? NULL : symbols_nearest_definition(parser->reader->symbols, name->text);
        if (nearest)
            parser_fault(parser, where, "$%s has not been defined; did you mean $%s?", name->text, nearest);
        parser_fault(parser, where, "$%s needs a Define \"%s\" above it", name->text, name->text);
        return (Value){.where = where};
    }
    if (definition->keyed_count && parser->open_curve.line)
        parser_fault(parser, where, "$%s moves, so it cannot be a key of another curve", name->text);

    Value value = add_numbers(parser, definition->numbers, definition->number_count, where);
    for (int i = 0; i < definition->keyed_count && !parser->fault; i++)
        POOL_ADD(parser->keyed, (KeyedSpan){value.first + definition->keyed[i].first, definition->keyed[i].curve});
    return value;
}

bool keys_define(RibParser *parser)
{
    const Value *values = parser->values.items;
    if (parser->values.count != 2 || parser->strings.count != 1 || !values[0].symbol || !parser->numbers.count)
        return parser_fault(parser, parser->request.where, "Define takes a name in quotes, then numbers or a curve");

    const char *name = values[0].symbol->text;
    if (!g_regex_match_simple("^[A-Za-z_]\\w*$", name, G_REGEX_RAW, 0))
        return parser_fault(parser, values[0].where, "a name for Define is made of letters, digits and underscores");
    values[0].symbol->definition = request_copy(&parser->request, parser->reader->arena);
    return true;
}

#include "rib/reader.h"

#include "rib/grammar.tab.h"
#include "rib/parser.h"

#include <errno.h>

enum { DEEPEST_ARCHIVE = 100, MOST_MISTAKES_IN_A_ROW = 20 };

RibReader *rib_reader_new(const RibReaderOptions *options)
{
    Arena *arena = arena_new();
    RibReader *reader = ARENA_NEW(arena, RibReader, 1);
    *reader = (RibReader){.options = *options, .arena = arena, .symbols = symbols_new(arena), .color_samples = 3};
    return reader;
}

void rib_reader_free(RibReader *reader)
{
    if (reader)
        arena_free(reader->arena);
}

void rib_reader_set_diagnostics(RibReader *reader, Diagnostics *diagnostics)
{
    reader->options.diagnostics = diagnostics;
}

void rib_reader_set_skimming(RibReader *reader, bool skimming)
{
    reader->skimming = skimming;
}

void rib_reader_stop(RibReader *reader)
{
    for (RibParser *parser = reader->innermost; parser; parser = parser->outer)
        parser->stopped = parser->abandoned = true;
}

bool rib_reader_resolve(RibReader *reader, const char *spelling, NamedValue *value)
{
    RibSymbol *symbol = symbols_find(reader->symbols, spelling);
    Declared declared = symbols_resolve(symbol);
    if (declared == DECLARED_NOWHERE || declared == DECLARED_BADLY)
        return false;
    *value = symbol->parameter;
    return true;
}

/* Returns false if the request declares something that makes no sense. */
static bool learn(RibReader *reader, const Request *request)
{
    if (request->kind == RIB_DECLARE)
        return symbols_declare(reader->symbols, request_string(request, 0), request_string(request, 1));
    if (request->kind == RIB_COLOR_SAMPLES) {
        int count = request->arguments[0].count;
        if (count == 0 || count % 3 || count != request->arguments[1].count)
            return false;
        reader->color_samples = count / 3;
    }
    return true;
}

void rib_reader_learn(RibReader *reader, const Request *request)
{
    learn(reader, request);
}

bool parser_fault(RibParser *parser, Location where, const char *format, ...)
{
    if (!parser->fault) {
        va_list arguments;
        va_start(arguments, format);
        parser->fault = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        parser->fault_where = where;
    }
    return false;
}

static void hand_over(RibParser *parser, const Request *request)
{
    if (!parser->abandoned)
        parser->handler(request, parser->data);
}

static void hand_over_comments(RibParser *parser)
{
    for (int i = 0; i < parser->comments.count; i++) {
        Comment comment = parser->comments.items[i];
        const char *text = comment.text;
        Argument argument = {.count = 1, .strings = &text, .where = comment.where};
        hand_over(parser,
                  &(Request){.kind = RIB_COMMENT, .where = comment.where, .arguments = &argument, .argument_count = 1});
        g_free(comment.text);
    }
    parser->comments.count = 0;
}

/* A shape that is well formed even if all its arrays are empty. */
static bool is_shape_of_arrays(const RequestForm *form)
{
    for (const ArgumentForm *argument = form->arguments; argument->name; argument++)
        if (argument->type != ARGUMENT_STRING && argument->type < ARGUMENT_NUMBERS)
            return false;
    return form->traits & REQUEST_DRAWS && form->traits & REQUEST_MOVES;
}

void parser_begin_request(RibParser *parser, const RibSymbol *word, Location where)
{
    RequestKind kind = word->request;
    if (kind == RIB_MISTAKE) {
        kind = symbols_nearest_request(word->text);
        if (kind != RIB_MISTAKE)
            parser_fault(parser, where, "there is no request '%s'; did you mean '%s'?", word->text,
                         request_form(kind)->name);
        parser_fault(parser, where, "there is no request '%.100s'", word->text);
    }
    parser->request = (Request){.kind = kind, .where = where};
    parser->skims = parser->reader->skimming && is_shape_of_arrays(request_form(kind));
}

static bool check_request(RibParser *parser)
{
    const Request *request = &parser->request;
    const RequestForm *form = request_form(request->kind);
    if (form->traits & REQUEST_ANIMATES && !parser->reader->options.allow_keys)
        return parser_fault(parser, request->where, "%s belongs in a file whose name ends in .key", form->name);
    if (!arguments_bind(parser))
        return false;
    if (form->traits & REQUEST_FOREIGN)
        report_warning(parser->reader->options.diagnostics, request->where,
                       "%s belongs to another renderer, and is ignored", form->name);

    if (request->kind == RIB_DEFINE)
        return keys_define(parser);
    if (request->kind == RIB_DEPTH_OF_FIELD && request->number_count % 3)
        return parser_fault(parser, request->where, "DepthOfField takes fstop, focal length, focal distance");
    if (learn(parser->reader, request))
        return true;
    if (request->kind == RIB_COLOR_SAMPLES)
        return parser_fault(parser, request->where, "ColorSamples takes two arrays, with three numbers a sample");
    return parser_fault(parser, request->arguments[1].where,
                        "\"%s\" is not a declaration such as \"uniform color\" or \"varying float[2]\"",
                        request_string(request, 1));
}

/* A faulty request that bounds a block still does so. Otherwise the blocks after it would all be wrong too. */
static void hand_over_if_it(RibParser *parser, RequestTrait bounds)
{
    const RequestForm *form = request_form(parser->request.kind);
    const ArgumentForm *first = form->arguments;
    if (!(form->traits & bounds) || form->traits & REQUEST_ANIMATES || (first->name && !first->optional))
        return;
    Request bare = {.kind = parser->request.kind, .where = parser->request.where};
    bare.arguments = &(Argument){.where = bare.where};
    bare.argument_count = first->name ? 1 : 0;
    hand_over(parser, &bare);
}

static void report_mistake(RibParser *parser, Location where, const char *cause)
{
    if (parser->abandoned)
        return;
    parser->mistakes++;
    report_error(parser->reader->options.diagnostics, where, "%s", cause);
    hand_over(parser, &(Request){.kind = RIB_MISTAKE, .where = where});
}

static void drop_request(RibParser *parser)
{
    g_autofree char *cause = g_steal_pointer(&parser->fault);
    if (parser->request.kind != RIB_ELSE)
        hand_over_if_it(parser, REQUEST_OPENS);
    report_mistake(parser, parser->fault_where, cause);
    hand_over_if_it(parser, REQUEST_CLOSES);

    if (++parser->mistakes_in_a_row == MOST_MISTAKES_IN_A_ROW) {
        report_mistake(parser, parser->fault_where, "too many mistakes in a row; the rest of this file is skipped");
        parser->stopped = parser->abandoned = true;
    }
}

void parser_end_request(RibParser *parser)
{
    /* The grammar ends one request before the first, to gather what does not belong there. */
    bool has_word = parser->request.where.line;
    if (!has_word && parser->values.count)
        parser_fault(parser, parser->values.items[0].where, "a request's name must come before its values");

    if (has_word && !parser->fault && !parser->abandoned && check_request(parser)) {
        parser->mistakes_in_a_row = 0;
        hand_over(parser, &parser->request);
    } else if (parser->fault) {
        drop_request(parser);
    }
    hand_over_comments(parser);

    parser->numbers.count = parser->strings.count = parser->values.count = parser->keyed.count = 0;
    parser->open_array = parser->open_curve = NOWHERE;
}

static void parser_clear(RibParser *parser)
{
    void *blocks[] = {parser->text.items,       parser->comments.items, parser->numbers.items, parser->ints.items,
                      parser->strings.items,    parser->values.items,   parser->keyed.items,   parser->arguments.items,
                      parser->parameters.items, parser->sources.items,  parser->keys.items,    parser->fault};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
    g_clear_pointer(&parser->codes.meanings, g_hash_table_unref);
    g_clear_pointer(&parser->input, input_free);
}

/* Why the file cannot be read here, or NULL. */
static char *find_obstacle(const RibParser *parser, const char *name)
{
    if (!parser->input)
        return g_strdup_printf("cannot open '%s': %s", name, g_strerror(errno));
    int depth = 0;
    for (const RibParser *outer = parser->outer; outer; outer = outer->outer, depth++)
        if (input_is_same_file(parser->input, outer->input))
            return g_strdup_printf("'%s' is already being read, so the archives form a loop", name);
    return depth > DEEPEST_ARCHIVE ? g_strdup_printf("archives may be nested %d deep at most", DEEPEST_ARCHIVE) : NULL;
}

static bool read_input(RibReader *reader, Input *input, const char *name, Location named_at, RequestHandler *handler,
                       void *data)
{
    RibParser parser = {.reader = reader,
                        .outer = reader->innermost,
                        .input = input,
                        .handler = handler,
                        .data = data,
                        .request.kind = RIB_MISTAKE};
    g_autofree char *obstacle = find_obstacle(&parser, name);
    if (obstacle) {
        report_mistake(&parser, named_at, obstacle);
    } else if (!parser.outer || !parser.outer->abandoned) {
        parser.next = parser.token = (Location){intern(name), 1, 1};
        POOL_RESERVE(parser.numbers, 256);
        POOL_RESERVE(parser.values, 16);
        reader->innermost = &parser;
        scanner_open(&parser);
        rib_yyparse(&parser);
        scanner_close(&parser);
        reader->innermost = parser.outer;
    }
    parser_clear(&parser);
    return parser.mistakes == 0;
}

bool rib_read_file(RibReader *reader, const char *path, Location named_at, RequestHandler *handler, void *data)
{
    const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
    return read_input(reader, input_open(path), name, named_at, handler, data);
}

bool rib_read_memory(RibReader *reader, const char *name, const void *bytes, size_t size, RequestHandler *handler,
                     void *data)
{
    return read_input(reader, input_from_memory(bytes, size), name, (Location){.file = intern(name)}, handler, data);
}

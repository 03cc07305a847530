/*
 * The state of one file being read, private to this folder.
 *
 * The scanner puts numbers and strings straight into pools that serve one request after another. The grammar groups
 * them into values, and arguments.c matches those to the table of requests.
 */
#pragma once

#include "rib/curve.h"
#include "rib/input.h"
#include "rib/reader.h"
#include "rib/symbols.h"

enum { LONGEST_TOKEN = 1 << 24 };

/* A stretch of one pool: an array, a string, or a run of numbers without brackets. */
typedef struct Value {
    int first, count;
    RibSymbol *symbol; /* the first string; NULL for numbers */
    bool bracketed;
    double large; /* the first number, if a float cannot hold it exactly; handles may be such */
    Location where;
} Value;

/* Like a GArray, but with room that can be filled in place. */
#define POOL(type)       \
    struct {             \
        type *items;     \
        int count, room; \
    }

#define POOL_RESERVE(pool, more)                                                                  \
    do {                                                                                          \
        if (G_UNLIKELY((pool).count + (more) > (pool).room)) {                                    \
            (pool).room = MAX(2 * (pool).room, (pool).count + (more));                            \
            (pool).items = g_realloc_n((pool).items, (size_t)(pool).room, sizeof(*(pool).items)); \
        }                                                                                         \
    } while (0)

#define POOL_ADD(pool, ...)                           \
    do {                                              \
        POOL_RESERVE(pool, 1);                        \
        (pool).items[(pool).count++] = (__VA_ARGS__); \
    } while (0)

/* What binary RIB has defined so far. */
typedef struct BinaryCodes {
    GHashTable *meanings; /* from a code to its RibSymbol */
    int awaited;          /* the code that the next string defines, or 0 */
} BinaryCodes;

typedef struct Comment {
    char *text;
    Location where;
} Comment;

typedef struct RibParser RibParser;

struct RibReader {
    RibReaderOptions options;
    Arena *arena;
    Symbols *symbols;
    int color_samples;
    bool skimming;
    RibParser *innermost;
};

struct RibParser {
    RibReader *reader;
    RibParser *outer; /* whose handler asked for this file */
    Input *input;
    RequestHandler *handler;
    void *data;

    void *scanner;
    Location next;  /* of the next byte */
    Location token; /* of the token being scanned */
    int last_line;  /* of the token before */
    BinaryCodes codes;
    POOL(char) text;
    POOL(Comment) comments; /* since the last request began */

    /* The request being read. */
    Request request;
    bool skims; /* numbers in brackets are passed over */
    POOL(float) numbers;
    POOL(int) ints;
    POOL(const char *) strings;
    POOL(Value) values;
    POOL(KeyedSpan) keyed;
    POOL(Argument) arguments;
    POOL(NamedValue) parameters;
    POOL(ParameterSource) sources;
    Location open_array, open_curve; /* NOWHERE when closed */
    POOL(CurveKey) keys;
    Travel travel;

    char *fault; /* the first thing wrong with it */
    Location fault_where;

    int mistakes, mistakes_in_a_row;
    bool stopped;   /* no more tokens */
    bool abandoned; /* and no more requests or messages */
};

/* reader.c */

void parser_begin_request(RibParser *parser, const RibSymbol *word, Location where);
void parser_end_request(RibParser *parser);

/* Spoils the request being read, unless something already has. Returns false. */
bool parser_fault(RibParser *parser, Location where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* scanner.l */

void scanner_open(RibParser *parser);
void scanner_close(RibParser *parser);

/* Takes the bytes that follow the current token. Returns false, and gives up the file, if it ends first. */
bool scanner_take(RibParser *parser, void *bytes, size_t size);

/* The bytes that follow the current token, as far as they have been read already. */
const unsigned char *scanner_peek(RibParser *parser, size_t *size);

/* Adds that many of them to the token. */
void scanner_skip(RibParser *parser, size_t size);

/* values.c */

/* Makes room in the pool. Returns false, and gives up the file, past the limit. */
bool values_reserve_numbers(RibParser *parser, size_t count);
Value values_add_number(RibParser *parser, double number);
Value values_add_string(RibParser *parser, RibSymbol *symbol);
RibSymbol *values_unquote(RibParser *parser, const char *quoted, int length);
Value values_join(RibParser *parser, Value first, Value second);
void values_append(RibParser *parser, Value value);

/* binary.c */

typedef enum BinaryToken { BINARY_NOTHING, BINARY_NUMBER, BINARY_ARRAY, BINARY_STRING, BINARY_REQUEST } BinaryToken;

/* Reads the token that starts with `code`. Of a string or a request, it fills in the value's symbol alone. */
BinaryToken binary_read(RibParser *parser, unsigned code, Value *value);

/* Returns true if a definition was waiting for this string, and took it. */
bool binary_define(RibParser *parser, RibSymbol *symbol);

/* keys.c */

void keys_begin_curve(RibParser *parser, Location where);
void keys_set_travel(RibParser *parser, const char *word, Location where);
void keys_add(RibParser *parser, double frame, Value values, Location where);
CurveEnding keys_ending(RibParser *parser, const char *word, Location where);
Value keys_end_curve(RibParser *parser, CurveEnding ending, int width);
Value keys_recall(RibParser *parser, const RibSymbol *name, Location where);
bool keys_define(RibParser *parser);

/* arguments.c */

/* Fills in the request from the values. Returns false after a fault. */
bool arguments_bind(RibParser *parser);

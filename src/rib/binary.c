/* The binary encoding, from appendix C of the RenderMan Interface 3.2. It mixes freely with text. */
#include "rib/parser.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The first byte of each kind of token. The distance from it tells how wide the fields are. */
enum {
    CODE_FIXED_POINT = 0200,
    CODE_SHORT_STRING = 0220,
    CODE_LONG_STRING = 0240,
    CODE_FLOAT = 0244,
    CODE_DOUBLE = 0245,
    CODE_REQUEST = 0246,
    CODE_FLOAT_ARRAY = 0310,
    CODE_DEFINE_REQUEST = 0314,
    CODE_DEFINE_STRING = 0315,
    CODE_STRING = 0317,
};

/* Added to the file's own numbers, so that one table holds both kinds. */
enum { REQUEST_CODES = 1 << 16, STRING_CODES = 2 << 16 };

static uint64_t take_unsigned(RibParser *parser, unsigned width)
{
    uint64_t big_endian = 0;
    scanner_take(parser, (char *)&big_endian + sizeof big_endian - width, width);
    return GUINT64_FROM_BE(big_endian);
}

static double take_fixed_point(RibParser *parser, unsigned layout)
{
    unsigned width = layout % 4 + 1, unused_bits = 64 - 8 * width;
    int64_t digits = (int64_t)(take_unsigned(parser, width) << unused_bits) >> unused_bits;
    return (double)digits / (double)(1 << layout / 4 * 8);
}

/* An array of integers has no code of its own, so this takes those that follow a number without going back to flex. */
static Value take_following_integers(RibParser *parser, Value value)
{
    size_t size;
    const unsigned char *start = scanner_peek(parser, &size), *at = start;
    int end = MIN(parser->numbers.room, MOST_NUMBERS);
    for (;
         at + 4 < start + size && parser->numbers.count < end && *at >= CODE_FIXED_POINT && *at < CODE_FIXED_POINT + 4;
         value.count++) {
        int width = *at - CODE_FIXED_POINT + 1;
        int32_t word;
        memcpy(&word, at + 1, sizeof word);
        int32_t number = GINT32_FROM_BE(word) >> (32 - 8 * width);
        if (number > LARGEST_INTEGER || number < -LARGEST_INTEGER)
            break;
        parser->numbers.items[parser->numbers.count++] = (float)number;
        at += 1 + width;
    }
    scanner_skip(parser, (size_t)(at - start));
    return value;
}

static double take_float(RibParser *parser, bool is_double)
{
    if (is_double)
        return (union {
                   uint64_t bits;
                   double value;
               }){take_unsigned(parser, 8)}
            .value;
    return (union {
               uint32_t bits;
               float value;
           }){(uint32_t)take_unsigned(parser, 4)}
        .value;
}

static BinaryToken take_string(RibParser *parser, uint64_t length, Value *value)
{
    if (length > LONGEST_TOKEN) {
        parser_fault(parser, parser->token, "a binary string may be at most %d bytes long", LONGEST_TOKEN);
        parser->stopped = true;
        return BINARY_NOTHING;
    }
    parser->text.count = 0;
    POOL_RESERVE(parser->text, (int)length + 1);
    if (!scanner_take(parser, parser->text.items, length))
        return BINARY_NOTHING;
    parser->text.items[length] = '\0';
    value->symbol = symbols_find(parser->reader->symbols, parser->text.items);
    return BINARY_STRING;
}

static BinaryToken take_array(RibParser *parser, uint64_t count, Value *value)
{
    if (!values_reserve_numbers(parser, count))
        return BINARY_NOTHING;
    float *floats = parser->numbers.items + parser->numbers.count;
    if (!scanner_take(parser, floats, count * sizeof(float)))
        return BINARY_NOTHING;

    bool finite = true;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &floats[i], sizeof bits);
        bits = GUINT32_FROM_BE(bits);
        memcpy(&floats[i], &bits, sizeof bits);
        finite &= isfinite(floats[i]);
    }
    if (!finite)
        parser_fault(parser, parser->token, "this binary array holds NaN or an infinity");
    *value = (Value){.first = parser->numbers.count, .count = (int)count, .bracketed = true, .where = parser->token};
    parser->numbers.count += (int)count;
    return BINARY_ARRAY;
}

static BinaryToken recall(RibParser *parser, BinaryToken kind, unsigned width, Value *value)
{
    int number = (int)take_unsigned(parser, width);
    int code = number + (kind == BINARY_REQUEST ? REQUEST_CODES : STRING_CODES);
    value->symbol = parser->codes.meanings ? g_hash_table_lookup(parser->codes.meanings, GINT_TO_POINTER(code)) : NULL;
    if (value->symbol)
        return kind;
    parser_fault(parser, parser->token, "binary %s %d has not been defined",
                 kind == BINARY_REQUEST ? "request" : "string", number);
    return BINARY_NOTHING;
}

bool binary_define(RibParser *parser, RibSymbol *symbol)
{
    BinaryCodes *codes = &parser->codes;
    if (!codes->awaited)
        return false;
    if (!codes->meanings)
        codes->meanings = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(codes->meanings, GINT_TO_POINTER(codes->awaited), symbol);
    codes->awaited = 0;
    return true;
}

BinaryToken binary_read(RibParser *parser, unsigned code, Value *value)
{
    switch (code) {
    case CODE_FIXED_POINT ... CODE_SHORT_STRING - 1:
        *value = values_add_number(parser, take_fixed_point(parser, code - CODE_FIXED_POINT));
        *value = take_following_integers(parser, *value);
        return BINARY_NUMBER;
    case CODE_FLOAT:
    case CODE_DOUBLE: *value = values_add_number(parser, take_float(parser, code == CODE_DOUBLE)); return BINARY_NUMBER;
    case CODE_SHORT_STRING ... CODE_LONG_STRING - 1: return take_string(parser, code - CODE_SHORT_STRING, value);
    case CODE_LONG_STRING ... CODE_LONG_STRING + 3:
        return take_string(parser, take_unsigned(parser, code - CODE_LONG_STRING + 1), value);
    case CODE_FLOAT_ARRAY ... CODE_FLOAT_ARRAY + 3:
        return take_array(parser, take_unsigned(parser, code - CODE_FLOAT_ARRAY + 1), value);
    case CODE_REQUEST: return recall(parser, BINARY_REQUEST, 1, value);
    case CODE_STRING ... CODE_STRING + 1: return recall(parser, BINARY_STRING, code - CODE_STRING + 1, value);
    case CODE_DEFINE_REQUEST:
        parser->codes.awaited = REQUEST_CODES + (int)take_unsigned(parser, 1);
        return BINARY_NOTHING;
    case CODE_DEFINE_STRING ... CODE_DEFINE_STRING + 1:
        parser->codes.awaited = STRING_CODES + (int)take_unsigned(parser, code - CODE_DEFINE_STRING + 1);
        return BINARY_NOTHING;
    default:
        parser_fault(parser, parser->token, "the byte 0x%02X has no meaning outside a string or a comment", code);
        return BINARY_NOTHING;
    }
}

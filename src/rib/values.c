/* Fills the pools, and groups what is in them. */
#include "rib/parser.h"

#include <float.h>
#include <math.h>
#include <string.h>

bool values_reserve_numbers(RibParser *parser, size_t count)
{
    if (count > (size_t)(MOST_NUMBERS - parser->numbers.count)) {
        parser->stopped = true;
        return parser_fault(parser, parser->token, "a request may hold at most %d numbers", MOST_NUMBERS);
    }
    POOL_RESERVE(parser->numbers, (int)count);
    return true;
}

Value values_add_number(RibParser *parser, double number)
{
    Value value = {.first = parser->numbers.count, .where = parser->token};
    if (!(fabs(number) <= FLT_MAX)) {
        parser_fault(parser, parser->token, isnan(number) ? "NaN is not a number" : "this number is too large");
        number = 0;
    }
    if (values_reserve_numbers(parser, 1)) {
        parser->numbers.items[parser->numbers.count++] = (float)number;
        value.count = 1;
        value.large = fabs(number) > LARGEST_INTEGER ? number : 0;
    }
    return value;
}

Value values_add_string(RibParser *parser, RibSymbol *symbol)
{
    if (parser->strings.count == LARGEST_INTEGER) {
        parser_fault(parser, parser->token, "a request may hold at most %d strings", LARGEST_INTEGER);
        parser->stopped = true;
    }
    POOL_ADD(parser->strings, symbol->text);
    return (Value){.first = parser->strings.count - 1, .count = 1, .symbol = symbol, .where = parser->token};
}

static bool is_octal(char c)
{
    return c >= '0' && c <= '7';
}

/* People write "maps\new.tif" and "C:\textures", and mean no line end or tab by it. */
static bool is_windows_path(const char *text, const char *end)
{
    const char *extension = end;
    while (extension > text && g_ascii_isalnum(extension[-1]))
        extension--;
    if (extension > text && extension[-1] == '.' && extension < end && g_ascii_isalpha(*extension))
        return true;
    for (const char *c = text; c < end; c++) {
        if (*c != '\\')
            continue;
        bool follows_drive_or_dot = c > text && (c[-1] == ':' ? c - text == 2 : c[-1] == '.' && c - text <= 2);
        if (follows_drive_or_dot || !strchr("nrtbf\\\"\r\n01234567", *++c))
            return true;
    }
    return false;
}

/* `text` follows a backslash. Adds what the escape stands for, and returns its end. */
static const char *add_escape(RibParser *parser, const char *text, bool in_path)
{
    static const char letters[] = "nrtbf", meanings[] = "\n\r\t\b\f";
    if (*text == '\r' || *text == '\n')
        return text + 1 + (text[0] == '\r' && text[1] == '\n');

    int code = 0, digits = 0;
    for (; digits < 3 && is_octal(text[digits]); digits++)
        code = code * 8 + text[digits] - '0';
    bool spells_accent = code >= 0200 && code <= 0377;
    const char *letter = strchr(letters, *text);

    char meaning = '\\';
    if (*text == '\\' || *text == '"') {
        meaning = *text++;
    } else if (spells_accent || (!in_path && code > 0 && code < 0200)) {
        meaning = (char)code;
        text += digits;
    } else if (letter && !in_path) {
        meaning = meanings[letter - letters];
        text++;
    }
    POOL_ADD(parser->text, meaning);
    return text;
}

RibSymbol *values_unquote(RibParser *parser, const char *quoted, int length)
{
    const char *text = quoted + 1, *end = quoted + length - 1;
    bool in_path = memchr(quoted, '\\', (size_t)length) && is_windows_path(text, end);
    parser->text.count = 0;
    while (text < end) {
        char c = *text++;
        if (c == '\\')
            text = add_escape(parser, text, in_path);
        else if (c != '\r' || *text != '\n')
            POOL_ADD(parser->text, c == '\r' ? '\n' : c);
    }
    POOL_ADD(parser->text, '\0');
    return symbols_find(parser->reader->symbols, parser->text.items);
}

Value values_join(RibParser *parser, Value first, Value second)
{
    if (first.count == 0)
        return second;
    if (!first.symbol != !second.symbol)
        parser_fault(parser, second.where, "an array cannot hold both numbers and strings");
    first.count += second.count;
    return first;
}

static bool is_bare_numbers(const Value *value)
{
    return !value->bracketed && !value->symbol;
}

void values_append(RibParser *parser, Value value)
{
    int last = parser->values.count - 1;
    if (last >= 0 && is_bare_numbers(&parser->values.items[last]) && is_bare_numbers(&value))
        parser->values.items[last].count += value.count;
    else if (parser->values.count == LARGEST_INTEGER)
        parser_fault(parser, value.where, "a request may hold at most %d arrays", LARGEST_INTEGER);
    else if (!parser->fault)
        POOL_ADD(parser->values, value);
}

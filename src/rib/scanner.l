/* RIB's tokens. A fault here spoils the request being read, and scanning goes on. */
%option reentrant prefix="rib_yy" extra-type="RibParser *"
%option full 8bit align never-interactive noyywrap noinput nounput nodefault warn

%top{
#include "rib/grammar.tab.h"
#include "rib/numbers.h"

#include <math.h>

#define YY_DECL static int scan(RIB_YYSTYPE *value, RibParser *parser, void *yyscanner)
#define YY_INPUT(bytes, got, size) ((got) = refill(yyextra, bytes, size))
#define YY_READ_BUF_SIZE LONGEST_TOKEN
#define YY_USER_ACTION parser->token = parser->next, parser->next.column += yyleng;
}

%{
static int refill(RibParser *parser, char *bytes, int size);
static void resize_token(RibParser *parser, int length);
static void count_lines(RibParser *parser, const char *text, int length);
static Value scan_numbers(RibParser *parser);
static Value skim_numbers(RibParser *parser);
static int scan_word(RibParser *parser, RIB_YYSTYPE *value, RibSymbol *word);
static int scan_string(RibParser *parser, RIB_YYSTYPE *value, RibSymbol *string);
static int scan_odd_string(RibParser *parser, RIB_YYSTYPE *value);
static int scan_binary(RibParser *parser, RIB_YYSTYPE *value, unsigned code);

#define FIND(text) symbols_find(parser->reader->symbols, text)
#define FAULT(...) parser_fault(parser, parser->token, __VA_ARGS__)
#define YIELD(token) for (int found = (token); found || parser->stopped;) return found
%}

BLANK       [ \t\f\v]
LINE_END    \r\n|\r|\n
NUMBER      [+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?
WORD        [A-Za-z_][A-Za-z0-9_]*
NOT_FINITE  [+-]?((?i:nan[qs]?|inf|infinity)("("[a-z0-9]*")")?|1\.#[A-Z]+[0-9]*)

/* A string may run over several lines, but not into one that looks like a request, a comment or another string. */
LETTER      [^"\\\r\n\0]|\\[^\r\0]|\\\r\n?
BREAK       [\r\n][ \t\r\n]*
PROSE       [A-Z][a-z]*" "[a-z]
NEXT_LINE   {BREAK}([^"\\\r\n\0 \tA-Z#]|{PROSE})

%%

{BLANK}+ |
[\032\377]          /* DOS ends a file with the one, and a program its reply with the other */
{LINE_END}          { parser->next.line++, parser->next.column = 1; }
\xEF\xBB\xBF        { parser->next.column -= 3; /* a byte-order mark */ }
\xC2\xA0            { parser->next.column -= 1; /* a no-break space, as web pages have */ }

#[^\r\n\0]* {
    if (parser->reader->options.keep_comments)
        POOL_ADD(parser->comments, (Comment){g_strchomp(g_strdup(yytext + 1)), parser->token});
}

[\[\]{},]           return yytext[0];

    /* The second form is a curve written without spaces, as in {1:0,9:1}. Only its first number is taken. */
{NUMBER} |
{NUMBER},{NUMBER}{BLANK}*: {
    value->TOKEN_NUMBERS = parser->skims && parser->open_array.line ? skim_numbers(parser) : scan_numbers(parser);
    return TOKEN_NUMBERS;
}
{NUMBER}{BLANK}*: {
    float frame;
    number_parse(yytext, &frame);
    if (fabsf(frame) > LARGEST_INTEGER)
        FAULT("this frame is too large");
    value->TOKEN_FRAME = frame;
    return TOKEN_FRAME;
}

{NOT_FINITE}                        FAULT("'%s' is not a finite number", yytext);
{NUMBER},[0-9]+                     FAULT("'%.40s' has a comma: decimals take a point, and lists take spaces", yytext);
{NUMBER}[A-Za-z0-9_.+*/%-]+         FAULT("'%.40s' is not a number", yytext);

\"[ !#-\[\]-~]*\" {
    yytext[yyleng - 1] = '\0';
    YIELD(scan_string(parser, value, FIND(yytext + 1)));
}
\"({LETTER}|{NEXT_LINE})*\"                       YIELD(scan_odd_string(parser, value));
\"({LETTER}|{NEXT_LINE})*{BREAK}\"/[\] \t\r\n]    YIELD(scan_odd_string(parser, value));
\"{LETTER}* {
    count_lines(parser, yytext, yyleng);
    FAULT("this string has no closing quote");
}

{WORD}                              YIELD(scan_word(parser, value, FIND(yytext)));
DepthOfField{BLANK}+-/[ \t\r\n]     YIELD(scan_word(parser, value, FIND("DepthOfField")));
"..."                               { value->TOKEN_CURVE_WORD = FIND(yytext); return TOKEN_CURVE_WORD; }
\${WORD}                            { value->TOKEN_NAME = FIND(yytext + 1); return TOKEN_NAME; }

'|\xE2\x80[\x98-\x9E]               FAULT("strings need plain double quotes (\"), not %s", yytext);
\xE2\x80[\x90-\x95]|\xE2\x88\x92    FAULT("'%s' is not the plain minus sign (-)", yytext);
"//"|"/*"                           FAULT("a comment starts with #, not %s", yytext);
[\200-\376]                         YIELD(scan_binary(parser, value, (unsigned char)yytext[0]));
[!-~]                               FAULT("'%s' does not belong here", yytext);
. {
    FAULT("this is not RIB: it holds the byte 0x%02X", yytext[0]);
    parser->stopped = true;
    return TOKEN_YYEOF;
}

%%

/* Flex doubles its buffer whenever one token fills it. */
static int refill(RibParser *parser, char *bytes, int size)
{
    if (size >= LONGEST_TOKEN) {
        parser_fault(parser, parser->next, "a word, string or comment may be at most %d bytes long", LONGEST_TOKEN);
        parser->stopped = true;
    }
    return parser->stopped ? 0 : (int)input_read(parser->input, bytes, (size_t)size);
}

/* Makes the current token shorter, or stretches it over more of flex's buffer. */
static void resize_token(RibParser *parser, int length)
{
    struct yyguts_t *yyg = parser->scanner;
    parser->next.column += length - yyleng;
    yyless(length);
}

/* Columns count characters, not bytes. */
static void count_lines(RibParser *parser, const char *text, int length)
{
    parser->next = parser->token;
    for (int i = 0; i < length; i++) {
        parser->next.column += (text[i] & 0xC0) != 0x80;
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            parser->next = (Location){parser->next.file, parser->next.line + 1, 1};
    }
}

/*
 * Most of a large file is numbers. Having matched one, this goes on through all that follow in flex's buffer, which
 * ends in a NUL. Whatever is in any way unusual is left to the rules.
 */
static Value scan_numbers(RibParser *parser)
{
    struct yyguts_t *yyg = parser->scanner;
    float first;
    const char *end = number_parse(yytext, &first);
    bool is_large = isfinite(first) && fabsf(first) > LARGEST_INTEGER;
    Value value = values_add_number(parser, first);
    if (is_large)
        value.large = g_ascii_strtod(yytext, NULL);

    yytext[yyleng] = yyg->yy_hold_char;
    int room = MIN(parser->numbers.room, MOST_NUMBERS) - parser->numbers.count;
    NumberRun run = number_parse_run(end, parser->numbers.items + parser->numbers.count, room);
    parser->numbers.count += run.count;
    value.count += run.count;

    resize_token(parser, (int)(run.end - yytext));
    if (run.line_ends) {
        parser->next.line += run.line_ends;
        parser->next.column = 1 + (int)(run.end - run.line_start);
    }
    return value;
}

/* Goes on to the last space among the numbers that follow on this line. */
static Value skim_numbers(RibParser *parser)
{
    size_t size;
    const char *rest = (const char *)scanner_peek(parser, &size);
    size = strspn(rest, " 0123456789.+-e");
    while (size > 0 && rest[size] != ' ')
        size--;
    scanner_skip(parser, size);
    return (Value){.first = parser->numbers.count, .where = parser->token};
}

/* An unknown word that starts a line is taken for a misspelt request. Further along, it is more likely a value. */
static int scan_word(RibParser *parser, RIB_YYSTYPE *value, RibSymbol *word)
{
    value->TOKEN_REQUEST = word;
    if (word->request != RIB_MISTAKE)
        return TOKEN_REQUEST;
    if (parser->open_curve.line)
        return TOKEN_CURVE_WORD;
    if (parser->token.line != parser->last_line && !parser->open_array.line)
        return TOKEN_REQUEST;
    if (!parser->fault && g_ascii_isupper(word->text[0]) && symbols_nearest_request(word->text) != RIB_MISTAKE &&
        strlen(word->text) > 3)
        return TOKEN_REQUEST;
    FAULT("'%.40s' is neither a number nor a request; a string needs double quotes", word->text);
    return 0;
}

static int scan_string(RibParser *parser, RIB_YYSTYPE *value, RibSymbol *string)
{
    if (binary_define(parser, string))
        return 0;
    value->TOKEN_STRING = values_add_string(parser, string);
    return TOKEN_STRING;
}

/* One with escapes, accents or several lines. */
static int scan_odd_string(RibParser *parser, RIB_YYSTYPE *value)
{
    struct yyguts_t *yyg = parser->scanner;
    count_lines(parser, yytext, yyleng);
    return scan_string(parser, value, values_unquote(parser, yytext, yyleng));
}

static int scan_binary(RibParser *parser, RIB_YYSTYPE *value, unsigned code)
{
    Value read = {0};
    switch (binary_read(parser, code, &read)) {
    case BINARY_NUMBER: value->TOKEN_NUMBERS = read; return TOKEN_NUMBERS;
    case BINARY_ARRAY: value->TOKEN_BINARY_ARRAY = read; return TOKEN_BINARY_ARRAY;
    case BINARY_STRING: return scan_string(parser, value, read.symbol);
    case BINARY_REQUEST: value->TOKEN_REQUEST = read.symbol; return TOKEN_REQUEST;
    default: return 0;
    }
}

const unsigned char *scanner_peek(RibParser *parser, size_t *size)
{
    struct yyguts_t *yyg = parser->scanner;
    char *rest = yytext + yyleng;
    *rest = yyg->yy_hold_char;
    *size = (size_t)(YY_CURRENT_BUFFER_LVALUE->yy_ch_buf + yyg->yy_n_chars - rest);
    return (const unsigned char *)rest;
}

void scanner_skip(RibParser *parser, size_t size)
{
    resize_token(parser, yyget_leng(parser->scanner) + (int)size);
}

bool scanner_take(RibParser *parser, void *bytes, size_t size)
{
    size_t buffered;
    const unsigned char *rest = scanner_peek(parser, &buffered);
    buffered = MIN(size, buffered);
    memcpy(bytes, rest, buffered);
    scanner_skip(parser, buffered);

    if (buffered == size || buffered + input_read(parser->input, (char *)bytes + buffered, size - buffered) == size)
        return true;
    parser->stopped = true;
    return FAULT("the file is cut short: it ends inside a binary value");
}

int rib_yylex(RIB_YYSTYPE *value, Location *where, RibParser *parser)
{
    int token = parser->stopped ? TOKEN_YYEOF : scan(value, parser, parser->scanner);
    *where = parser->token;
    parser->last_line = parser->next.line;
    parser->next.column = MIN(parser->next.column, INT_MAX / 2); /* binary files are one endless line */

    const char *failure = token == TOKEN_YYEOF ? input_failure(parser->input) : NULL;
    if (failure) {
        g_clear_pointer(&parser->fault, g_free);
        parser_fault(parser, parser->next, "cannot read further: %s", failure);
    }
    return token;
}

void scanner_open(RibParser *parser)
{
    enum { BUFFER_SIZE = 1 << 16 };
    yylex_init_extra(parser, &parser->scanner);
    yy_switch_to_buffer(yy_create_buffer(NULL, BUFFER_SIZE, parser->scanner), parser->scanner);
}

void scanner_close(RibParser *parser)
{
    yylex_destroy(parser->scanner);
}

/*
 * A request is a word and all the values up to the next one. Which values it needs is a matter for the table of
 * requests, so a mistake never spreads past the next word.
 */
%require "3.8"
%define api.prefix {rib_yy}
%define api.token.prefix {TOKEN_}
%define api.pure full
%define api.value.type union
%define api.location.type {Location}
%define parse.error custom
%locations
%param {RibParser *parser}
%expect 0

%code requires {
#include "rib/parser.h"
}

%code provides {
int rib_yylex(RIB_YYSTYPE *value, Location *where, RibParser *parser);
}

%code {
#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))

static void rib_yyerror(const Location *where, RibParser *parser, const char *message)
{
    parser_fault(parser, *where, "%s", message);
}
}

%token <RibSymbol *> REQUEST "a request" CURVE_WORD "a word" NAME "a $name"
%token <Value> NUMBERS "a number" STRING "a string" BINARY_ARRAY "an array"
%token <double> FRAME "a key's frame"

%type <Value> value element elements curve key_values key_numbers key_number
%type <int> key keys
%type <CurveEnding> ending

%%

file: values { parser_end_request(parser); } requests;

requests: %empty | requests request;

request:
    REQUEST { yyerrok; parser_begin_request(parser, $1, @1); } values { parser_end_request(parser); };

values:
    %empty
  | values value { values_append(parser, $2); }
  | values error;

value:
    element
  | BINARY_ARRAY
  | open_array elements close_array { $$ = $2; $$.bracketed = true; $$.where = @1; };

open_array: '[' { parser->open_array = @1; };
close_array: ']' { parser->open_array = NOWHERE; };

elements:
    %empty { $$ = (Value){.first = parser->numbers.count}; }
  | elements element { $$ = values_join(parser, $1, $2); };

element:
    NUMBERS
  | STRING
  | curve
  | NAME { $$ = keys_recall(parser, $1, @1); };

/* The short form of animation: {1: 0, smooth 48: 1, loop} */

curve: open_curve keys ending '}' { $$ = keys_end_curve(parser, $3, $2); };

open_curve: '{' { keys_begin_curve(parser, @1); };

/* These give the number of values in a key. */
keys:
    key
  | keys ',' key {
        if ($3 != $1)
            parser_fault(parser, @3, "this key has %d numbers, but the curve's first has %d", $3, $1);
        $$ = $1;
    };

key:
    FRAME key_values { keys_add(parser, $1, $2, @1); $$ = $2.count; }
  | travel FRAME key_values { keys_add(parser, $2, $3, @2); $$ = $3.count; };

travel: CURVE_WORD { keys_set_travel(parser, $1->text, @1); };

key_values: key_numbers | '[' key_numbers ']' { $$ = $2; };
key_numbers: key_number | key_numbers key_number { $$ = values_join(parser, $1, $2); };
key_number: NUMBERS | NAME { $$ = keys_recall(parser, $1, @1); };

ending:
    %empty { $$ = ENDING_HOLD; }
  | ',' { $$ = ENDING_HOLD; }
  | ',' CURVE_WORD { $$ = keys_ending(parser, $2->text, @2); };

%%

static void fault_in_curve(const yypcontext_t *context, RibParser *parser, const char *found)
{
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? " or " : "", yysymbol_name(expected[i]));
    parser_fault(parser, *yypcontext_location(context), "expected %s, not %s; a curve looks like {1: 0, smooth 48: 1}",
                 list->str, found);
}

static int yyreport_syntax_error(const yypcontext_t *context, RibParser *parser)
{
    yysymbol_kind_t found = yypcontext_token(context);
    Location where = *yypcontext_location(context);
    const char *name = yysymbol_name(found);
    bool in_curve = parser->open_curve.line;
    Location opened = in_curve ? parser->open_curve : parser->open_array;

    if (opened.line && found == YYSYMBOL_YYEOF)
        parser_fault(parser, opened, "the file is cut short: it ends before this '%c' is closed", "[{"[in_curve]);
    else if (opened.line && (found == YYSYMBOL_REQUEST || (!in_curve && g_str_equal(name, "'['"))))
        parser_fault(parser, opened, "this '%c' is not closed before %s on line %d", "[{"[in_curve], name, where.line);
    else if (in_curve)
        fault_in_curve(context, parser, name);
    else if (g_str_equal(name, "','"))
        parser_fault(parser, where, "RIB has spaces between its values, not commas");
    else
        parser_fault(parser, where, "%s does not belong here", name);
    return 0;
}

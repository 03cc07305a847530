/* RenderMan Shading Language 3.2, and the looser forms that older compilers took. */
%require "3.8"
%define api.prefix {shader_sl_}
%define api.token.prefix {SL_}
%define api.pure full
%define api.value.type union
%define api.location.type {TokenSpan}
%define parse.error custom
%locations
%param {ShaderParser *parser}

%code requires {
#include "compiler/front/parser.h"
}

%code {
static int yylex(SHADER_SL_STYPE *value, TokenSpan *span, ShaderParser *parser);
static void yyerror(const TokenSpan *span, ShaderParser *parser, const char *message);
static void learn_words(ShaderParser *parser);
}

%initial-action { learn_words(parser); (void)yynerrs; }

%token <Syntax *> NAME "name" NUMBER "number" STRING "string"
%token <int> TYPE "type" QUALIFIER "qualifier" ASSIGN "'='" STEP "'++'" ORDER "'<'" EQUALITY "'=='"
%token <int> JUMP "'break'" LIGHTING "'illuminance'"
%token IF "'if'" ELSE "'else'" FOR "'for'" WHILE "'while'" RETURN "'return'" AND "'&&'" OR "'||'"

%type <Syntax *> definition function body statement action optional_expression
%type <Syntax *> optional_expressions declarator variable initialiser
%type <Syntax *> expression unary postfix place call formals arguments
%type <List> definitions statements formal_list variables expressions
%type <Specifiers *> specifiers qualifiers type
%type <int> assignment

%precedence THEN
%precedence ELSE
%precedence ASSIGN
%right '?' ':'
%left OR
%left AND
%left EQUALITY
%left ORDER
%left '+' '-'
%left '^'
%left '*' '/'
%left '.'

%%

file: definitions { parser->result = $1.head; };

definitions:
  %empty                    { $$ = EMPTY_LIST; }
| definitions definition    { $$ = list_append($1, $2); }
| definitions ';'           { $$ = $1; }
;

definition:
  function
| NAME '(' formals ')' body         { $$ = parser_function(parser, SYNTAX_FUNCTION, SPECIFIERS(0), $1, $3, $5); }
| NAME NAME '(' formals ')' body
                         { $$ = parser_function(parser, SYNTAX_SHADER, SPECIFIERS(.type_name = $1->name), $2, $4, $6); }
| specifiers variables ';'          { $$ = parser_declaration(parser, @$, $1, $2.head); }
;

function: specifiers NAME '(' formals ')' body { $$ = parser_function(parser, SYNTAX_FUNCTION, $1, $2, $4, $6); };

type: TYPE { $$ = SPECIFIERS(.type = type_get($1)); };

qualifiers:
  QUALIFIER             { $$ = SPECIFIERS(.qualifiers = $1); }
| qualifiers QUALIFIER  { $$ = $1; $$->qualifiers |= $2; }
;

specifiers:
  type
| qualifiers type       { $$ = parser_merge(parser, @2, $1, $2); }
| qualifiers            { $$ = $1; $$->type = type_get(TYPE_FLOAT); }
;

formals:
  %empty                    { $$ = NULL; }
| formal_list               { $$ = $1.head; }
| formal_list separators    { $$ = $1.head; }
;

separators: ',' | semicolons;
semicolons: ';' | semicolons ';';

formal_list:
  specifiers variable                           { $2->specifiers = $1; $$ = list_append(EMPTY_LIST, $2); }
| formal_list separators specifiers variable    { $4->specifiers = $3; $$ = list_append($1, $4); }
| formal_list ',' variable                      { $3->specifiers = $1.tail->specifiers; $$ = list_append($1, $3); }
;

variables:
  variable                  { $$ = list_append(EMPTY_LIST, $1); }
| variables ',' variable    { $$ = list_append($1, $3); }
;

variable:
  declarator
| declarator '=' initialiser    { $$ = parser_initialise(parser, $1, $3, @3); }
;

declarator:
  NAME                              { $$ = NODE(@1, SYNTAX_VARIABLE, .name = $1->name); }
| NAME '[' optional_expression ']'
                 { $$ = NODE(@1, SYNTAX_VARIABLE, .name = $1->name, .first = NODE(@3, SYNTAX_DIMENSION, .first = $3)); }
;

initialiser:
  expression
| '{' arguments '}'         { $$ = NODE(@1, SYNTAX_BRACES, .first = $2); }
| '{' expressions ',' '}'   { $$ = NODE(@1, SYNTAX_BRACES, .first = $2.head); }
;

body: '{' statements '}' { $$ = NODE(@1, SYNTAX_BLOCK, .first = $2.head); };

statements:
  %empty                { $$ = EMPTY_LIST; }
| statements statement  { $$ = list_append($1, $2); }
;

statement:
  body
| function
| ';'                                               { $$ = NODE(@1, SYNTAX_BLOCK); }
| action ';'
| specifiers variables ';'                          { $$ = parser_declaration(parser, @$, $1, $2.head); }
| IF '(' expression ')' statement %prec THEN        { $$ = NODE(@1, SYNTAX_IF, .first = $3, .second = $5); }
| IF '(' expression ')' statement ELSE statement
                            { $$ = NODE(@1, SYNTAX_IF, .first = $3, .second = $5, .third = $7); }
| WHILE '(' expression ')' statement                { $$ = NODE(@1, SYNTAX_FOR, .second = $3, .fourth = $5); }
| FOR '(' optional_expressions ';' optional_expression ';' optional_expressions ')' statement
                                    { $$ = NODE(@1, SYNTAX_FOR, .first = $3, .second = $5, .third = $7, .fourth = $9); }
| LIGHTING '(' arguments ')' statement              { $$ = NODE(@1, $1, .first = $3, .second = $5); }
| JUMP optional_expression ';'                      { $$ = NODE(@1, $1, .first = $2); }
| RETURN optional_expression ';'                    { $$ = NODE(@1, SYNTAX_RETURN, .first = $2); }
;

/* Not any expression: one that starts with a cast would look like a declaration. */
action:
  call
| place assignment expression   { $$ = parser_assignment(parser, @2, SYNTAX_ASSIGN, $2, $1, $3); }
| place STEP                    { $$ = parser_assignment(parser, @2, SYNTAX_POSTFIX, $2, $1, NULL); }
| STEP place                    { $$ = parser_assignment(parser, @1, SYNTAX_ASSIGN, $1, $2, NULL); }
| '(' expression ')'            { $$ = $2; }
;

assignment: '=' { $$ = OPERATOR_NONE; } | ASSIGN;

optional_expression: %empty { $$ = NULL; } | expression;
optional_expressions: arguments { $$ = NODE(@1, SYNTAX_BLOCK, .first = $1); };

expression:
  unary
| place assignment expression %prec ASSIGN  { $$ = parser_assignment(parser, @2, SYNTAX_ASSIGN, $2, $1, $3); }
| expression '?' expression ':' expression
                            { $$ = NODE(@2, SYNTAX_CONDITIONAL, .first = $1, .second = $3, .third = $5); }
| expression OR expression                  { $$ = NODE(@2, SYNTAX_OR, .first = $1, .second = $3); }
| expression AND expression                 { $$ = NODE(@2, SYNTAX_AND, .first = $1, .second = $3); }
| expression EQUALITY expression            { $$ = BINARY(@2, $2, $1, $3); }
| expression ORDER expression               { $$ = BINARY(@2, $2, $1, $3); }
| expression '+' expression                 { $$ = BINARY(@2, OPERATOR_ADD, $1, $3); }
| expression '-' expression                 { $$ = BINARY(@2, OPERATOR_SUBTRACT, $1, $3); }
| expression '^' expression                 { $$ = BINARY(@2, OPERATOR_CROSS, $1, $3); }
| expression '*' expression                 { $$ = BINARY(@2, OPERATOR_MULTIPLY, $1, $3); }
| expression '/' expression                 { $$ = BINARY(@2, OPERATOR_DIVIDE, $1, $3); }
| expression '.' expression                 { $$ = BINARY(@2, OPERATOR_DOT, $1, $3); }
;

unary:
  postfix
| STRING
| STRING '[' expression ']' { $$ = NODE(@2, SYNTAX_INDEX, .first = $1, .second = $3); }
;

/* Nothing here starts with a string, so one that follows a type names a space. */
postfix:
  NUMBER
| place
| call
| place STEP            { $$ = parser_assignment(parser, @2, SYNTAX_POSTFIX, $2, $1, NULL); }
| STEP place            { $$ = parser_assignment(parser, @1, SYNTAX_ASSIGN, $1, $2, NULL); }
| '(' expressions ')'   { $$ = $2.head->next ? NODE(@1, SYNTAX_TUPLE, .first = $2.head) : $2.head; }
| '-' postfix           { $$ = NODE(@1, SYNTAX_NEGATE, .first = $2); }
| '+' postfix           { $$ = $2; }
| '!' postfix           { $$ = NODE(@1, SYNTAX_NOT, .first = $2); }
| type postfix          { $$ = NODE(@1, SYNTAX_CAST, .specifiers = $1, .first = $2); }
| '(' type ')' postfix  { $$ = NODE(@1, SYNTAX_CAST, .specifiers = $2, .first = $4); }
| type STRING postfix   { $$ = NODE(@1, SYNTAX_CAST, .specifiers = $1, .first = $3, .second = $2); }
;

place:
  NAME
| place '[' expression ']' { $$ = NODE(@2, SYNTAX_INDEX, .first = $1, .second = $3); }
;

call: NAME '(' arguments ')' { $$ = NODE(@1, SYNTAX_CALL, .name = $1->name, .first = $3); };

arguments: %empty { $$ = NULL; } | expressions { $$ = $1.head; };

expressions:
  expression                    { $$ = list_append(EMPTY_LIST, $1); }
| expressions ',' expression    { $$ = list_append($1, $3); }
;

%%

static const Keyword words[] = {
    {"void", SL_TYPE, TYPE_VOID},
    {"float", SL_TYPE, TYPE_FLOAT},
    {"string", SL_TYPE, TYPE_STRING},
    {"color", SL_TYPE, TYPE_COLOR},
    {"point", SL_TYPE, TYPE_POINT},
    {"vector", SL_TYPE, TYPE_VECTOR},
    {"normal", SL_TYPE, TYPE_NORMAL},
    {"matrix", SL_TYPE, TYPE_MATRIX},
    {"extern", SL_QUALIFIER, QUALIFIER_EXTERN},
    {"output", SL_QUALIFIER, QUALIFIER_OUTPUT},
    {"uniform", SL_QUALIFIER, QUALIFIER_UNIFORM},
    {"varying", SL_QUALIFIER, QUALIFIER_VARYING},
    {"if", SL_IF, 0},
    {"else", SL_ELSE, 0},
    {"for", SL_FOR, 0},
    {"while", SL_WHILE, 0},
    {"return", SL_RETURN, 0},
    {"break", SL_JUMP, SYNTAX_BREAK},
    {"continue", SL_JUMP, SYNTAX_CONTINUE},
    {"illuminance", SL_LIGHTING, SYNTAX_ILLUMINANCE},
    {"illuminate", SL_LIGHTING, SYNTAX_ILLUMINATE},
    {"solar", SL_LIGHTING, SYNTAX_SOLAR},
    {"+=", SL_ASSIGN, OPERATOR_ADD},
    {"-=", SL_ASSIGN, OPERATOR_SUBTRACT},
    {"*=", SL_ASSIGN, OPERATOR_MULTIPLY},
    {"/=", SL_ASSIGN, OPERATOR_DIVIDE},
    {"++", SL_STEP, OPERATOR_ADD},
    {"--", SL_STEP, OPERATOR_SUBTRACT},
    {"<", SL_ORDER, OPERATOR_LESS},
    {"<=", SL_ORDER, OPERATOR_LESS_EQUAL},
    {">", SL_ORDER, OPERATOR_GREATER},
    {">=", SL_ORDER, OPERATOR_GREATER_EQUAL},
    {"==", SL_EQUALITY, OPERATOR_EQUAL},
    {"!=", SL_EQUALITY, OPERATOR_NOT_EQUAL},
    {"&&", SL_AND, 0},
    {"||", SL_OR, 0},
};

static void learn_words(ShaderParser *parser)
{
    parser_learn_words(parser, words, G_N_ELEMENTS(words));
}

static int yylex(SHADER_SL_STYPE *value, TokenSpan *span, ShaderParser *parser)
{
    const Token *token = parser_next(parser, span);
    const Keyword *word = g_hash_table_lookup(parser->words, token->text);
    if (word) {
        value->SL_TYPE = word->meaning;
        return word->token;
    }
    if (token->kind == TOKEN_END)
        return SL_YYEOF;
    if (token->kind == TOKEN_SYMBOL)
        return token->text[1] ? SL_SHADER_SL_UNDEF : token->text[0];
    if ((token_is(token, "class") || token_is(token, "struct")) && parser->brace_depth == 0 &&
        parser->bracket_depth == 0)
        parser_fail(parser, *span,
                    "classes and structs belong to Shading Language 2.0, and Ribtide reads the 3.2 language");
    value->SL_NAME = parser_leaf(parser, *span);
    return token->kind == TOKEN_NAME ? SL_NAME : token->kind == TOKEN_NUMBER ? SL_NUMBER : SL_STRING;
}

static int yyreport_syntax_error(const yypcontext_t *context, ShaderParser *parser)
{
    PARSER_REJECT(parser, context);
}

/* Bison calls this only when its stack is full. */
static void yyerror(const TokenSpan *span, ShaderParser *parser, const char *message G_GNUC_UNUSED)
{
    parser_fail(parser, *span, "the code nests too deeply");
}

/* Shader C: the part of C that a shader needs, with the words that <ribtide/shader.h> defines for other compilers. */
%require "3.8"
%define api.prefix {shader_c_}
%define api.token.prefix {C_}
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
static int yylex(SHADER_C_STYPE *value, TokenSpan *span, ShaderParser *parser);
static void yyerror(const TokenSpan *span, ShaderParser *parser, const char *message);
static void learn_words(ShaderParser *parser);
static const char *struct_name(ShaderParser *parser, const Syntax *tag);
}

%initial-action { learn_words(parser); (void)yynerrs; }

%token <Syntax *> NAME "name" TYPE_NAME "type name" NUMBER "number" STRING "string"
%token <int> TYPE "type" QUALIFIER "qualifier" ASSIGN "'+='" STEP "'++'" ORDER "'<'" EQUALITY "'=='" SHIFT "'<<'"
%token <int> JUMP "'break'" LIGHTING "'illuminance'"
%token IF "'if'" ELSE "'else'" FOR "'for'" WHILE "'while'" DO "'do'" RETURN "'return'" SIZEOF "'sizeof'"
%token STRUCT "'struct'" ENUM "'enum'" SLIDER "'slider'" PRIMITIVE "'primitive'" AND "'&&'" OR "'||'" ARROW "'->'"
%token UNSUPPORTED "unsupported word"

%type <Syntax *> definition declaration parameters parameter variable declarator initialiser braces item enumerator
%type <Syntax *> body statement expression_statement optional_sequence sequence expression unary postfix arguments
%type <List> definitions members parameter_list variables dimensions items enumerators statements expressions
%type <Specifiers *> specifiers specifier

%precedence THEN
%precedence ELSE
%precedence ASSIGN '='
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left ORDER
%left SHIFT
%left '+' '-'
%left '*' '/' '%'

%%

file: definitions { parser->result = $1.head; };

definitions:
  %empty                    { $$ = EMPTY_LIST; }
| definitions definition    { $$ = list_append($1, $2); }
| definitions ';'           { $$ = $1; }
;

definition:
  declaration
| specifiers NAME '(' parameters ')' body   { $$ = parser_function(parser, SYNTAX_FUNCTION, $1, $2, $4, $6); }
| specifiers NAME '(' parameters ')' ';'    { $$ = parser_function(parser, SYNTAX_FUNCTION, $1, $2, $4, NULL); }
| NAME NAME '(' parameters ')' body
                         { $$ = parser_function(parser, SYNTAX_SHADER, SPECIFIERS(.type_name = $1->name), $2, $4, $6); }
;

declaration:
  specifiers variables ';'  { $$ = parser_declaration(parser, @$, $1, $2.head); }
| specifiers ';'            { $$ = parser_declaration(parser, @$, $1, NULL); }
;

specifiers:
  specifier
| specifiers specifier { $$ = parser_merge(parser, @2, $1, $2); }
;

specifier:
  TYPE                                      { $$ = SPECIFIERS(.type = type_get($1)); }
| TYPE_NAME                                 { $$ = SPECIFIERS(.type_name = $1->name); }
| QUALIFIER                                 { $$ = SPECIFIERS(.qualifiers = $1); }
| STRUCT NAME                               { $$ = SPECIFIERS(.type_name = struct_name(parser, $2)); }
| STRUCT NAME '{' members '}'
                            { $$ = SPECIFIERS(.type_name = struct_name(parser, $2), .members = $4.head); }
| STRUCT '{' members '}'                    { $$ = SPECIFIERS(.members = $3.head); }
| ENUM NAME                                 { $$ = SPECIFIERS(.type = type_get(TYPE_INT)); }
| ENUM tag '{' enumerators comma '}'        { $$ = SPECIFIERS(.type = type_get(TYPE_INT), .enumerators = $4.head); }
| SLIDER '(' expression ',' expression ')'  { $3->next = $5; $$ = SPECIFIERS(.slider = $3); }
| PRIMITIVE '(' STRING ')'                  { $$ = SPECIFIERS(.primitive = $3->constant.s); }
;

tag: %empty | NAME;
comma: %empty | ',';

members:
  specifiers variables ';'          { $$ = list_append(EMPTY_LIST, parser_declaration(parser, @$, $1, $2.head)); }
| members specifiers variables ';'  { $$ = list_append($1, parser_declaration(parser, @2, $2, $3.head)); }
;

enumerators:
  enumerator                    { $$ = list_append(EMPTY_LIST, $1); }
| enumerators ',' enumerator    { $$ = list_append($1, $3); }
;

enumerator: NAME | NAME '=' expression { $$ = $1; $$->second = $3; };

parameters:
  %empty            { $$ = NULL; }
| parameter_list    { $$ = $1.head->specifiers->type == type_get(TYPE_VOID) && !$1.head->name ? NULL : $1.head; }
;

parameter_list:
  parameter                     { $$ = list_append(EMPTY_LIST, $1); }
| parameter_list ',' parameter  { $$ = list_append($1, $3); }
;

parameter:
  specifiers declarator { $$ = $2; $$->specifiers = $1; }
| specifiers            { $$ = NODE(@1, SYNTAX_VARIABLE, .specifiers = $1); }
| specifiers '*'        { $$ = NODE(@1, SYNTAX_VARIABLE, .specifiers = $1, .is_pointer = true); }
;

variables:
  variable                  { $$ = list_append(EMPTY_LIST, $1); }
| variables ',' variable    { $$ = list_append($1, $3); }
;

variable:
  declarator
| declarator '=' initialiser { $$ = parser_initialise(parser, $1, $3, @3); }
;

declarator:
  NAME dimensions       { $$ = NODE(@1, SYNTAX_VARIABLE, .name = $1->name, .first = $2.head); }
| '*' qualifiers NAME   { $$ = NODE(@3, SYNTAX_VARIABLE, .name = $3->name, .is_pointer = true); }
| '*' '*'               { $$ = NULL; parser_fail(parser, @1, "pointers to pointers are outside shader C"); }
;

qualifiers: %empty | qualifiers QUALIFIER;

dimensions:
  %empty                                { $$ = EMPTY_LIST; }
| dimensions '[' optional_sequence ']'  { $$ = list_append($1, NODE(@3, SYNTAX_DIMENSION, .first = $3)); }
;

initialiser: expression | braces;

braces:
  '{' '}'               { $$ = NODE(@1, SYNTAX_BRACES); }
| '{' items comma '}'   { $$ = NODE(@1, SYNTAX_BRACES, .first = $2.head); }
;

items:
  item              { $$ = list_append(EMPTY_LIST, $1); }
| items ',' item    { $$ = list_append($1, $3); }
;

item:
  initialiser
| '.' NAME '=' initialiser  { $$ = NODE(@2, SYNTAX_DESIGNATED, .name = $2->name, .first = $4); }
| '['                       { $$ = NULL; parser_fail(parser, @1, "designated array elements are outside shader C"); }
;

body: '{' statements '}' { $$ = NODE(@1, SYNTAX_BLOCK, .first = $2.head); };

statements:
  %empty                    { $$ = EMPTY_LIST; }
| statements statement      { $$ = list_append($1, $2); }
| statements declaration    { $$ = list_append($1, $2); }
;

statement:
  body
| expression_statement
| IF '(' sequence ')' statement %prec THEN      { $$ = NODE(@1, SYNTAX_IF, .first = $3, .second = $5); }
| IF '(' sequence ')' statement ELSE statement  { $$ = NODE(@1, SYNTAX_IF, .first = $3, .second = $5, .third = $7); }
| WHILE '(' sequence ')' statement              { $$ = NODE(@1, SYNTAX_FOR, .second = $3, .fourth = $5); }
| DO statement WHILE '(' sequence ')' ';'       { $$ = NODE(@1, SYNTAX_DO, .second = $5, .fourth = $2); }
| FOR '(' expression_statement optional_sequence ';' optional_sequence ')' statement
                                    { $$ = NODE(@1, SYNTAX_FOR, .first = $3, .second = $4, .third = $6, .fourth = $8); }
| FOR '(' declaration optional_sequence ';' optional_sequence ')' statement
                                    { $$ = NODE(@1, SYNTAX_FOR, .first = $3, .second = $4, .third = $6, .fourth = $8); }
| LIGHTING '(' arguments ')' statement          { $$ = NODE(@1, $1, .first = $3, .second = $5); }
| JUMP ';'                                      { $$ = NODE(@1, $1); }
| RETURN optional_sequence ';'                  { $$ = NODE(@1, SYNTAX_RETURN, .first = $2); }
;

expression_statement: optional_sequence ';' { $$ = $1 ? $1 : NODE(@2, SYNTAX_BLOCK); };

optional_sequence: %empty { $$ = NULL; } | sequence;

sequence:
  expression
| sequence ',' expression
                       { parser_check_comma(parser, @2.first); $$ = NODE(@2, SYNTAX_COMMA, .first = $1, .second = $3); }
;

expression:
  unary
| unary '=' expression
                            { $$ = parser_assignment(parser, @2, SYNTAX_ASSIGN, OPERATOR_NONE, $1, $3); }
| unary ASSIGN expression                   { $$ = parser_assignment(parser, @2, SYNTAX_ASSIGN, $2, $1, $3); }
| expression '?' sequence ':' expression
                            { $$ = NODE(@2, SYNTAX_CONDITIONAL, .first = $1, .second = $3, .third = $5); }
| expression OR expression                  { $$ = NODE(@2, SYNTAX_OR, .first = $1, .second = $3); }
| expression AND expression                 { $$ = NODE(@2, SYNTAX_AND, .first = $1, .second = $3); }
| expression '|' expression                 { $$ = BINARY(@2, OPERATOR_BIT_OR, $1, $3); }
| expression '^' expression                 { $$ = BINARY(@2, OPERATOR_BIT_XOR, $1, $3); }
| expression '&' expression                 { $$ = BINARY(@2, OPERATOR_BIT_AND, $1, $3); }
| expression EQUALITY expression            { $$ = BINARY(@2, $2, $1, $3); }
| expression ORDER expression               { $$ = BINARY(@2, $2, $1, $3); }
| expression SHIFT expression               { $$ = BINARY(@2, $2, $1, $3); }
| expression '+' expression                 { $$ = BINARY(@2, OPERATOR_ADD, $1, $3); }
| expression '-' expression                 { $$ = BINARY(@2, OPERATOR_SUBTRACT, $1, $3); }
| expression '*' expression                 { $$ = BINARY(@2, OPERATOR_MULTIPLY, $1, $3); }
| expression '/' expression                 { $$ = BINARY(@2, OPERATOR_DIVIDE, $1, $3); }
| expression '%' expression                 { $$ = BINARY(@2, OPERATOR_REMAINDER, $1, $3); }
;

unary:
  postfix
| STEP unary                { $$ = parser_assignment(parser, @1, SYNTAX_ASSIGN, $1, $2, NULL); }
| '+' unary                 { $$ = $2; }
| '-' unary                 { $$ = NODE(@1, SYNTAX_NEGATE, .first = $2); }
| '!' unary                 { $$ = NODE(@1, SYNTAX_NOT, .first = $2); }
| '~' unary                 { $$ = NODE(@1, SYNTAX_COMPLEMENT, .first = $2); }
| '*' unary                 { $$ = NODE(@1, SYNTAX_DEREFERENCE, .first = $2); }
| '&' unary                 { $$ = NODE(@1, SYNTAX_ADDRESS, .first = $2); parser_note_change(parser, $2); }
| SIZEOF postfix            { $$ = NODE(@1, SYNTAX_SIZEOF, .first = $2); }
| SIZEOF '*' postfix        { $$ = NODE(@1, SYNTAX_SIZEOF, .first = NODE(@2, SYNTAX_DEREFERENCE, .first = $3)); }
| SIZEOF '(' specifiers ')'
   { $$ = NODE(@1, SYNTAX_SIZEOF, .first = NODE(@2, SYNTAX_CAST, .specifiers = $3, .first = NODE(@2, SYNTAX_BRACES))); }
| '(' specifiers ')' unary  { $$ = NODE(@1, SYNTAX_CAST, .specifiers = $2, .first = $4); }
| '(' specifiers '*'        { $$ = NULL; parser_fail(parser, @1, "casts to pointers are outside shader C"); }
;

postfix:
  NAME
| NUMBER
| STRING
| '(' sequence ')'          { $$ = $2; }
| NAME '(' arguments ')'    { $$ = NODE(@1, SYNTAX_CALL, .name = $1->name, .first = $3); }
| TYPE '(' expressions ')'  {
                                Syntax *operand = $3.head->next ? NODE(@2, SYNTAX_TUPLE, .first = $3.head) : $3.head;
                                $$ = NODE(@1, SYNTAX_CAST, .specifiers = SPECIFIERS(.type = type_get($1)),
                                          .first = operand);
                            }
| '(' specifiers ')' braces { $$ = NODE(@1, SYNTAX_CAST, .specifiers = $2, .first = $4); }
| postfix '[' sequence ']'  { $$ = NODE(@2, SYNTAX_INDEX, .first = $1, .second = $3); }
| postfix '.' NAME          { $$ = NODE(@3, SYNTAX_MEMBER, .name = $3->name, .first = $1); }
| postfix ARROW NAME
                 { $$ = NODE(@3, SYNTAX_MEMBER, .name = $3->name, .first = NODE(@2, SYNTAX_DEREFERENCE, .first = $1)); }
| postfix STEP              { $$ = parser_assignment(parser, @2, SYNTAX_POSTFIX, $2, $1, NULL); }
;

arguments: %empty { $$ = NULL; } | expressions { $$ = $1.head; };

expressions:
  expression                    { $$ = list_append(EMPTY_LIST, $1); }
| expressions ',' expression    { $$ = list_append($1, $3); }
;

%%

static const Keyword words[] = {
    {"void", C_TYPE, TYPE_VOID},
    {"bool", C_TYPE, TYPE_BOOL},
    {"_Bool", C_TYPE, TYPE_BOOL},
    {"int", C_TYPE, TYPE_INT},
    {"int32_t", C_TYPE, TYPE_INT},
    {"unsigned", C_TYPE, TYPE_UNSIGNED},
    {"uint32_t", C_TYPE, TYPE_UNSIGNED},
    {"float", C_TYPE, TYPE_FLOAT},
    {"double", C_TYPE, TYPE_FLOAT},
    {"string", C_TYPE, TYPE_STRING},
    {"color", C_TYPE, TYPE_COLOR},
    {"point", C_TYPE, TYPE_POINT},
    {"vector", C_TYPE, TYPE_VECTOR},
    {"normal", C_TYPE, TYPE_NORMAL},
    {"matrix", C_TYPE, TYPE_MATRIX},
    {"const", C_QUALIFIER, QUALIFIER_CONST},
    {"static", C_QUALIFIER, QUALIFIER_STATIC},
    {"extern", C_QUALIFIER, QUALIFIER_EXTERN},
    {"typedef", C_QUALIFIER, QUALIFIER_TYPEDEF},
    {"param", C_QUALIFIER, QUALIFIER_PARAM},
    {"output", C_QUALIFIER, QUALIFIER_OUTPUT},
    {"uniform", C_QUALIFIER, QUALIFIER_UNIFORM},
    {"varying", C_QUALIFIER, QUALIFIER_VARYING},
    {"inline", C_QUALIFIER, 0},
    {"register", C_QUALIFIER, 0},
    {"restrict", C_QUALIFIER, 0},
    {"struct", C_STRUCT, 0},
    {"enum", C_ENUM, 0},
    {"slider", C_SLIDER, 0},
    {"sizeof", C_SIZEOF, 0},
    {"if", C_IF, 0},
    {"else", C_ELSE, 0},
    {"for", C_FOR, 0},
    {"while", C_WHILE, 0},
    {"do", C_DO, 0},
    {"return", C_RETURN, 0},
    {"break", C_JUMP, SYNTAX_BREAK},
    {"continue", C_JUMP, SYNTAX_CONTINUE},
    {"illuminance", C_LIGHTING, SYNTAX_ILLUMINANCE},
    {"illuminate", C_LIGHTING, SYNTAX_ILLUMINATE},
    {"solar", C_LIGHTING, SYNTAX_SOLAR},
    {"+=", C_ASSIGN, OPERATOR_ADD},
    {"-=", C_ASSIGN, OPERATOR_SUBTRACT},
    {"*=", C_ASSIGN, OPERATOR_MULTIPLY},
    {"/=", C_ASSIGN, OPERATOR_DIVIDE},
    {"%=", C_ASSIGN, OPERATOR_REMAINDER},
    {"&=", C_ASSIGN, OPERATOR_BIT_AND},
    {"|=", C_ASSIGN, OPERATOR_BIT_OR},
    {"^=", C_ASSIGN, OPERATOR_BIT_XOR},
    {"<<=", C_ASSIGN, OPERATOR_SHIFT_LEFT},
    {">>=", C_ASSIGN, OPERATOR_SHIFT_RIGHT},
    {"<<", C_SHIFT, OPERATOR_SHIFT_LEFT},
    {">>", C_SHIFT, OPERATOR_SHIFT_RIGHT},
    {"++", C_STEP, OPERATOR_ADD},
    {"--", C_STEP, OPERATOR_SUBTRACT},
    {"<", C_ORDER, OPERATOR_LESS},
    {"<=", C_ORDER, OPERATOR_LESS_EQUAL},
    {">", C_ORDER, OPERATOR_GREATER},
    {">=", C_ORDER, OPERATOR_GREATER_EQUAL},
    {"==", C_EQUALITY, OPERATOR_EQUAL},
    {"!=", C_EQUALITY, OPERATOR_NOT_EQUAL},
    {"&&", C_AND, 0},
    {"||", C_OR, 0},
    {"->", C_ARROW, 0},
};

static const Keyword library_words[] = {
    {"primitive", C_PRIMITIVE, 0},
    {"componentwise", C_QUALIFIER, QUALIFIER_COMPONENTWISE},
    {"contextual", C_QUALIFIER, QUALIFIER_CONTEXTUAL},
    {"outlined", C_QUALIFIER, QUALIFIER_OUTLINED},
};

static const char *const outside_the_subset[] = {
    "switch", "case", "default", "goto", "union", "char", "short", "long", "signed", "volatile", "size_t", "asm",
    "typeof", "_Generic", "_Complex", "__attribute__", "...", NULL,
};

static void learn_words(ShaderParser *parser)
{
    static const Keyword unsupported = {.token = C_UNSUPPORTED};
    parser_learn_words(parser, words, G_N_ELEMENTS(words));
    if (parser->language == LANGUAGE_LIBRARY)
        parser_learn_words(parser, library_words, G_N_ELEMENTS(library_words));
    for (const char *const *text = outside_the_subset; *text; text++)
        g_hash_table_insert(parser->words, (void *)intern(*text), (void *)&unsupported);
    for (const Keyword *word = words; word->token == C_TYPE; word++)
        g_hash_table_add(parser->type_names, (void *)intern(word->text));
}

static const char *struct_name(ShaderParser *parser, const Syntax *tag)
{
    return intern(compilation_printf(parser->compilation, "struct %s", tag->name));
}

/* These are function-like macros in the header, so they may name variables. The library defines two as functions. */
static bool is_plain_name(const ShaderParser *parser, const Keyword *word, const Token *token)
{
    if (parser->language == LANGUAGE_LIBRARY && word->token == C_LIGHTING)
        return word->meaning != SYNTAX_ILLUMINANCE;
    return (word->token == C_SLIDER || word->token == C_LIGHTING) && !token_is(token + 1, "(");
}

static int yylex(SHADER_C_STYPE *value, TokenSpan *span, ShaderParser *parser)
{
    const Token *token = parser_next(parser, span);
    const Keyword *word = g_hash_table_lookup(parser->words, token->text);
    bool is_type = token->kind == TOKEN_NAME && parser_is_type_name(parser, token);
    if (word && word->token == C_UNSUPPORTED)
        compilation_fail(parser->compilation, token->where, "'%s' is outside shader C", token->text);
    if (word && (word->token != C_TYPE || is_type) && !is_plain_name(parser, word, token)) {
        value->C_TYPE = word->meaning;
        return word->token;
    }
    if (token->kind == TOKEN_END)
        return C_YYEOF;
    if (token->kind == TOKEN_SYMBOL)
        return token->text[1] ? C_SHADER_C_UNDEF : token->text[0];
    value->C_NAME = parser_leaf(parser, *span);
    if (token->kind == TOKEN_NAME)
        return is_type ? C_TYPE_NAME : C_NAME;
    return token->kind == TOKEN_NUMBER ? C_NUMBER : C_STRING;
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

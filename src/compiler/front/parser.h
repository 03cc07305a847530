/* What the two grammars share. */
#pragma once

#include "compiler/front/syntax.h"

/* Bison's location: positions in ShaderParser.tokens. */
typedef struct TokenSpan {
    int first, end;
} TokenSpan;

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (TokenSpan){(count) ? YYRHSLOC(parts, 1).first : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})

/* A mistake jumps out of the parser, so its stack must not need freeing. */
#define YYMALLOC(size) arena_alloc(parser->compilation->arena, size)
#define YYFREE(memory) ((void)(memory))

typedef struct List {
    Syntax *head, *tail;
} List;

/* A keyword or symbol, with its token in one grammar, and the type, qualifier or operator that it stands for. */
typedef struct Keyword {
    const char *text;
    int token;
    int meaning;
} Keyword;

typedef struct ShaderParser {
    Compilation *compilation;
    Language language;
    Tokens tokens;
    int position;      /* of the next token */
    GHashTable *words; /* by interned text */
    Syntax *result;

    /* For C. */
    GHashTable *type_names;
    Syntax *changed; /* the names that this function assigns, or takes the address of */
    GArray *hidden;  /* type names that are now variables' names */
    int brace_depth, bracket_depth;
} ShaderParser;

int shader_c_parse(ShaderParser *parser);
int shader_sl_parse(ShaderParser *parser);

void parser_learn_words(ShaderParser *parser, const Keyword *words, size_t count);

/* Takes the next token. Strings that follow each other count as one. */
const Token *parser_next(ShaderParser *parser, TokenSpan *span);

/* The node for a name, a number or a string. */
Syntax *parser_leaf(ShaderParser *parser, TokenSpan span);

/* Whether the token just taken is a type's name here. C lets a variable hide one, as in `vector normal`. */
bool parser_is_type_name(ShaderParser *parser, const Token *token);

_Noreturn void parser_fail(ShaderParser *parser, TokenSpan span, const char *cause);

/* Fails if the token at `position` is a decimal comma. */
void parser_check_comma(ShaderParser *parser, int position);

/* At the token just taken. `expected` has the grammar's names for what would have fitted. */
_Noreturn void parser_reject(ShaderParser *parser, const char *const *expected, int count);

/* A grammar defines its error reporter with this. */
#define PARSER_REJECT(parser, context)                                   \
    yysymbol_kind_t symbols[YYNTOKENS];                                  \
    const char *names[YYNTOKENS];                                        \
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS); \
    for (int i = 0; i < count; i++)                                      \
        names[i] = yysymbol_name(symbols[i]);                            \
    parser_reject(parser, names, count)

Syntax *parser_node(ShaderParser *parser, TokenSpan span, Syntax node);
Syntax *parser_assignment(ShaderParser *parser, TokenSpan span, SyntaxKind kind, Operator operation, Syntax *place,
                          Syntax *value);
void parser_note_change(ShaderParser *parser, const Syntax *place);
Specifiers *parser_specifiers(ShaderParser *parser, Specifiers specifiers);
Specifiers *parser_merge(ShaderParser *parser, TokenSpan span, Specifiers *into, const Specifiers *more);
Syntax *parser_declaration(ShaderParser *parser, TokenSpan span, const Specifiers *specifiers, Syntax *variables);
Syntax *parser_initialise(ShaderParser *parser, Syntax *variable, Syntax *value, TokenSpan value_span);
Syntax *parser_function(ShaderParser *parser, SyntaxKind kind, const Specifiers *specifiers, Syntax *name,
                        Syntax *parameters, Syntax *body);

#define NODE(span, ...) parser_node(parser, span, (Syntax){.kind = __VA_ARGS__})
#define BINARY(span, which, left, right) \
    NODE(span, SYNTAX_BINARY, .operation = (which), .first = (left), .second = (right))
#define SPECIFIERS(...) parser_specifiers(parser, (Specifiers){__VA_ARGS__})
#define EMPTY_LIST ((List){0})

List list_append(List list, Syntax *node);

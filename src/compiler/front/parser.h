/* What the two grammars share. */
#pragma once

#include "compiler/front/syntax.h"

/* Bison's location: positions in Parser.tokens. */
typedef struct Span {
    int first, end;
} Span;

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (Span){(count) ? YYRHSLOC(parts, 1).first : YYRHSLOC(parts, 0).end, YYRHSLOC(parts, count).end})

/* A mistake jumps out of the parser, so its stack must not need freeing. */
#define YYMALLOC(size) arena_alloc(parser->compilation->arena, size)
#define YYFREE(memory) ((void)(memory))

typedef struct List {
    Node *head, *tail;
} List;

/* A keyword or symbol, with its token in one grammar, and the type, qualifier or operator that it stands for. */
typedef struct Word {
    const char *text;
    int token;
    int meaning;
} Word;

typedef struct Parser {
    Compilation *compilation;
    Language language;
    Tokens tokens;
    int position;      /* of the next token */
    GHashTable *words; /* by interned text */
    Node *result;

    /* For C. */
    GHashTable *type_names;
    Node *changed;  /* the names that this function assigns, or takes the address of */
    GArray *hidden; /* type names that are now variables' names */
    int brace_depth, bracket_depth;
} Parser;

int shader_c_parse(Parser *parser);
int shader_sl_parse(Parser *parser);

void parser_learn_words(Parser *parser, const Word *words, size_t count);

/* Takes the next token. Strings that follow each other count as one. */
const Token *parser_next(Parser *parser, Span *span);

/* The node for a name, a number or a string. */
Node *parser_leaf(Parser *parser, Span span);

/* Whether the token just taken is a type's name here. C lets a variable hide one, as in `vector normal`. */
bool parser_is_type_name(Parser *parser, const Token *token);

_Noreturn void parser_fail(Parser *parser, Span span, const char *cause);

/* Fails if the token at `position` is a decimal comma. */
void parser_check_comma(Parser *parser, int position);

/* At the token just taken. `expected` has the grammar's names for what would have fitted. */
_Noreturn void parser_reject(Parser *parser, const char *const *expected, int count);

/* A grammar defines its error reporter with this. */
#define PARSER_REJECT(parser, context)                                   \
    yysymbol_kind_t symbols[YYNTOKENS];                                  \
    const char *names[YYNTOKENS];                                        \
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS); \
    for (int i = 0; i < count; i++)                                      \
        names[i] = yysymbol_name(symbols[i]);                            \
    parser_reject(parser, names, count)

Node *parser_node(Parser *parser, Span span, Node node);
Node *parser_assignment(Parser *parser, Span span, NodeKind kind, Operator operation, Node *place, Node *value);
void parser_note_change(Parser *parser, const Node *place);
Specifiers *parser_specifiers(Parser *parser, Specifiers specifiers);
Specifiers *parser_merge(Parser *parser, Span span, Specifiers *into, const Specifiers *more);
Node *parser_declaration(Parser *parser, Span span, const Specifiers *specifiers, Node *variables);
Node *parser_initialise(Parser *parser, Node *variable, Node *value, Span value_span);
Node *parser_function(Parser *parser, NodeKind kind, const Specifiers *specifiers, Node *name, Node *parameters,
                      Node *body);

#define NODE(span, ...) parser_node(parser, span, (Node){.kind = __VA_ARGS__})
#define BINARY(span, which, left, right) \
    NODE(span, NODE_BINARY, .operation = (which), .first = (left), .second = (right))
#define SPECIFIERS(...) parser_specifiers(parser, (Specifiers){__VA_ARGS__})
#define EMPTY_LIST ((List){0})

List list_append(List list, Node *node);

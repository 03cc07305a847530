/* Both languages are made of C's tokens, and go through C's preprocessor. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/front/compilation.h"

#include <string.h>

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes and escapes */
    TOKEN_SYMBOL,
    TOKEN_STRAY, /* a mistake, unless the preprocessor skips it */
} TokenKind;

typedef struct Token {
    const char *text; /* interned */
    Location where;
    TokenKind kind;
    bool starts_line, follows_space;
    bool is_final; /* a macro's name within its own expansion */
} Token;

typedef struct Tokens {
    const Token *at;
    int count;
} Tokens;

static inline bool token_is(const Token *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}

static inline Tokens tokens_of(const GArray *array)
{
    return (Tokens){(const Token *)(void *)array->data, (int)array->len};
}

static inline Tokens tokens_slice(Tokens tokens, int first, int end)
{
    return (Tokens){tokens.at + first, end - first};
}

/* Tokens from these two functions are followed by a TOKEN_END, which `count` leaves out. */
Tokens tokens_scan(Compilation *compilation, const char *file, const char *text);

/* With no `text`, it reads `path`. Adds to `files` the interned path of each file that it tries to read. */
Tokens tokens_preprocess(Compilation *compilation, const char *path, const char *text, Language language,
                         const CompileOptions *options, GArray *files);

/* As written, with one space for each gap. */
const char *tokens_to_text(Compilation *compilation, Tokens tokens);

/* The truth of an #if line whose macros have been expanded. */
bool tokens_evaluate(Compilation *compilation, Tokens tokens, Location where);

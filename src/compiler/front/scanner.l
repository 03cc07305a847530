/* Splits shader source into the preprocessor's tokens. The grammars know the keywords. */
%option reentrant prefix="shader_scanner_" extra-type="struct Scan *"
%option 8bit batch never-interactive nodefault noinput nounput noyywrap warn

%top{
#include "compiler/front/token.h"
}

%{
struct Scan {
    GArray *tokens;
    Token next; /* what is known of it so far */
    Location here;
    bool in_comment;
};

static void advance(struct Scan *scan, const char *text)
{
    for (; *text; text++) {
        if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            scan->here.line++;
            scan->here.column = 1;
        } else if ((*text & 0xc0) != 0x80) {
            scan->here.column++;
        }
    }
}

/* False if there are too many. */
static bool add(struct Scan *scan, TokenKind kind, const char *text)
{
    scan->next.kind = kind;
    scan->next.text = intern(text);
    g_array_append_val(scan->tokens, scan->next);
    scan->next = (Token){0};
    return scan->tokens->len <= MAX_TOKENS;
}

#define YY_USER_ACTION                         \
    if (!yyextra->in_comment)                  \
        yyextra->next.where = yyextra->here;   \
    advance(yyextra, yytext);

#define ADD(kind) if (!add(yyextra, kind, yytext)) yyterminate()
%}

%x COMMENT

newline     \r\n|\r|\n
splice      \\[ \t]*{newline}
mark        \xef\xbb\xbf
space       [ \t\f\v\x1a]|\xc2\xa0|{splice}

%%

{mark}                                  yyextra->here.column--;
{newline}                               yyextra->next.starts_line = yyextra->next.follows_space = true;
{space}+                                |
"//"([^\r\n]|{splice})*                 yyextra->next.follows_space = true;

"/*"                                    yyextra->in_comment = yyextra->next.follows_space = true; BEGIN(COMMENT);
<COMMENT>"*/"                           yyextra->in_comment = false; BEGIN(INITIAL);
<COMMENT>[^*]+|"*"                      ;

[A-Za-z_][A-Za-z_0-9]*                  ADD(TOKEN_NAME);
\.?[0-9]([A-Za-z_0-9.]|[eEpP][+-])*     ADD(TOKEN_NUMBER);
\"([^"\\\r\n]|\\.|{splice})*\"          ADD(TOKEN_STRING);

"..."|"##"|"->"|"++"|"--"|"&&"|"||"     |
("<<"|">>"|[-+*/%&|^<>=!])=?            |
[][(){}.,;:?~#]                         ADD(TOKEN_SYMBOL);

[\xc0-\xff][\x80-\xbf]*|.               ADD(TOKEN_STRAY);

%%

Tokens tokens_scan(Compilation *compilation, const char *file, const char *text)
{
    struct Scan scan = {
        .tokens = compilation_array(compilation, sizeof(Token)),
        .next = {.starts_line = true},
        .here = {file, 1, 1},
    };
    yyscan_t scanner;
    yylex_init_extra(&scan, &scanner);
    yy_scan_string(text, scanner);
    yylex(scanner);
    yylex_destroy(scanner);

    if (scan.in_comment)
        compilation_fail(compilation, scan.next.where, "this comment is never closed");
    scan.next = (Token){.where = scan.here, .starts_line = true};
    if (!add(&scan, TOKEN_END, ""))
        compilation_fail(compilation, scan.here, "the shader has more than %d tokens", MAX_TOKENS);
    return tokens_slice(tokens_of(scan.tokens), 0, (int)scan.tokens->len - 1);
}

const char *tokens_to_text(Compilation *compilation, Tokens tokens)
{
    GString *text = compilation_string(compilation);
    for (int i = 0; i < tokens.count; i++) {
        g_string_append_printf(text, "%s%s", i > 0 && tokens.at[i].follows_space ? " " : "", tokens.at[i].text);
        if (text->len > MAX_SOURCE_BYTES)
            compilation_fail(compilation, tokens.at[0].where, "this text grows past %d bytes", MAX_SOURCE_BYTES);
    }
    return text->str;
}

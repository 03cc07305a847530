#include "compiler/front/parser.h"

#include <math.h>

typedef struct HiddenName {
    const char *name;
    int brace_depth;
} HiddenName;

Syntax *syntax_parse(Compilation *compilation, Tokens tokens, Language language)
{
    ShaderParser parser = {
        .compilation = compilation,
        .language = language,
        .tokens = tokens,
        .words = compilation_table(compilation, NULL, NULL),
        .type_names = compilation_table(compilation, NULL, NULL),
        .hidden = compilation_array(compilation, sizeof(HiddenName)),
    };
    (language == LANGUAGE_SL ? shader_sl_parse : shader_c_parse)(&parser);
    return parser.result;
}

void parser_learn_words(ShaderParser *parser, const Keyword *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(parser->words, (void *)intern(words[i].text), (void *)&words[i]);
}

static Location location_of(const ShaderParser *parser, TokenSpan span)
{
    return parser->tokens.at[MIN(span.first, parser->tokens.count)].where;
}

void parser_fail(ShaderParser *parser, TokenSpan span, const char *cause)
{
    compilation_fail(parser->compilation, location_of(parser, span), "%s", cause);
}

static void follow_scopes(ShaderParser *parser, const Token *token)
{
    parser->bracket_depth += token_is(token, "(") - token_is(token, ")");
    parser->brace_depth += token_is(token, "{") - token_is(token, "}");
    if (!token_is(token, "}") && !token_is(token, ";"))
        return;
    GArray *hidden = parser->hidden;
    while (hidden->len && g_array_index(hidden, HiddenName, hidden->len - 1).brace_depth > parser->brace_depth)
        g_array_set_size(hidden, hidden->len - 1);
}

const Token *parser_next(ShaderParser *parser, TokenSpan *span)
{
    span->first = MIN(parser->position, parser->tokens.count);
    const Token *token = &parser->tokens.at[span->first];
    parser->position = span->first + 1;
    while (token->kind == TOKEN_STRING && parser->tokens.at[parser->position].kind == TOKEN_STRING)
        parser->position++;
    span->end = parser->position;

    if (token_is(token, "\""))
        parser_fail(parser, *span, "this string is not closed on its line");
    if (token->kind == TOKEN_STRAY)
        compilation_fail(parser->compilation, token->where, "stray '%s' outside a string or comment", token->text);
    if (token->kind == TOKEN_SYMBOL)
        follow_scopes(parser, token);
    return token;
}

bool parser_is_type_name(ShaderParser *parser, const Token *token)
{
    if (!g_hash_table_contains(parser->type_names, token->text))
        return false;
    for (guint i = 0; i < parser->hidden->len; i++)
        if (g_array_index(parser->hidden, HiddenName, i).name == token->text)
            return false;

    const Token *first = parser->tokens.at;
    const Token *before = token > first ? token - 1 : token;
    if (token_is(before, ".") || token_is(before, "->") || token_is(before, "struct") || token_is(before, "enum"))
        return false;
    if (before > first && token_is(before, "*") && !token_is(token + 1, "("))
        before--;
    if (before == token || !g_hash_table_contains(parser->type_names, before->text) || token_is(token, "int"))
        return true;
    HiddenName hidden = {token->text, parser->brace_depth + (parser->brace_depth == 0 && parser->bracket_depth > 0)};
    g_array_append_val(parser->hidden, hidden);
    return false;
}

static void read_number(ShaderParser *parser, const Token *token, Syntax *node)
{
    const char *text = token->text;
    char *suffix = NULL;
    uint64_t whole = g_ascii_strtoull(text, &suffix, 0);
    if (parser->language != LANGUAGE_SL && suffix[strspn(suffix, "uUlL")] == '\0') {
        if (whole > UINT32_MAX)
            compilation_fail(parser->compilation, token->where, "%s does not fit in 32 bits", text);
        node->type = type_get(whole > INT32_MAX || strpbrk(suffix, "uU") ? TYPE_UNSIGNED : TYPE_INT);
        node->constant.i = (int32_t)whole;
        return;
    }
    node->type = type_get(TYPE_FLOAT);
    node->constant.f = (float)g_ascii_strtod(text, &suffix);
    if (*suffix && (suffix[1] || !strchr("fFlL", *suffix)))
        compilation_fail(parser->compilation, token->where, "'%s' is not a number", text);
    if (isinf(node->constant.f))
        compilation_fail(parser->compilation, token->where, "%s is too large for a float", text);
}

/* An unknown escape keeps its backslash, which suits regular expressions and Windows paths. */
static void append_unescaped(GString *text, const char *quoted)
{
    static const char letters[] = "ntr\"'\\";
    static const char meanings[] = "\n\t\r\"'\\";
    for (const char *c = quoted + 1; c[1]; c++) {
        const char *letter = *c == '\\' ? strchr(letters, c[1]) : NULL;
        const char *after_spaces = *c == '\\' ? c + 1 + strspn(c + 1, " \t") : "";
        if (letter) {
            g_string_append_c(text, meanings[letter - letters]);
            c++;
        } else if (*after_spaces == '\r' || *after_spaces == '\n') {
            c = after_spaces + g_str_has_prefix(after_spaces, "\r\n");
        } else {
            g_string_append_c(text, *c);
        }
    }
}

Syntax *parser_leaf(ShaderParser *parser, TokenSpan span)
{
    const Token *token = &parser->tokens.at[span.first];
    if (token->kind == TOKEN_NAME)
        return NODE(span, SYNTAX_NAME, .name = token->text);

    Syntax *node = NODE(span, SYNTAX_LITERAL, .type = type_get(TYPE_STRING));
    if (token->kind == TOKEN_NUMBER) {
        read_number(parser, token, node);
        return node;
    }
    GString *text = compilation_string(parser->compilation);
    for (int i = span.first; i < span.end && text->len <= MAX_SOURCE_BYTES; i++)
        append_unescaped(text, parser->tokens.at[i].text);
    if (text->len > MAX_SOURCE_BYTES)
        parser_fail(parser, span, "this string is too long");
    node->constant.s = intern(text->str);
    return node;
}

static bool is_among(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

/* Of the many tokens that would fit, these are the ones that people leave out. */
static const char *likely_missing(const char *const *expected, int count)
{
    static const char *const likely[] = {"')'", "']'", "':'", "';'", "'}'"};
    if (count == 1)
        return expected[0];
    if (is_among("'if'", expected, count))
        return NULL;
    if (is_among("number", expected, count))
        return "a value";
    for (size_t i = 0; i < G_N_ELEMENTS(likely); i++)
        if (is_among(likely[i], expected, count))
            return likely[i];
    return NULL;
}

void parser_check_comma(ShaderParser *parser, int position)
{
    const Token *comma = &parser->tokens.at[position];
    if (position > 0 && token_is(comma, ",") && comma[-1].kind == TOKEN_NUMBER && comma[1].kind == TOKEN_NUMBER &&
        !comma[1].follows_space)
        compilation_fail(parser->compilation, comma[-1].where, "numbers take a decimal point: write %s.%s",
                         comma[-1].text, comma[1].text);
}

/* As with `flaot x`. */
static bool is_misspelt_type(const ShaderParser *parser, int position)
{
    const Token *word = &parser->tokens.at[position];
    bool starts_declaration =
        position == 0 || strchr(";{}(,", word[-1].text[0]) || g_hash_table_contains(parser->words, word[-1].text);
    return starts_declaration && word->kind == TOKEN_NAME && !g_hash_table_contains(parser->words, word->text) &&
           !g_hash_table_contains(parser->type_names, word->text) && word[1].kind == TOKEN_NAME &&
           !word[1].starts_line && !token_is(word + 2, "(");
}

void parser_reject(ShaderParser *parser, const char *const *expected, int count)
{
    Compilation *compilation = parser->compilation;
    int position = parser->position - 1;
    const Token *token = &parser->tokens.at[position];
    const Token *before = position > 0 ? token - 1 : token;
    if (token->kind == TOKEN_END)
        compilation_fail(compilation, before->where, "the file ends too soon%s",
                         parser->brace_depth > 0 ? ": a '{' is never closed" : "");

    for (int i = MAX(position - 2, 0); i <= position; i++) {
        parser_check_comma(parser, i);
        if (is_misspelt_type(parser, i))
            compilation_fail(compilation, parser->tokens.at[i].where, "there is no type '%s'",
                             parser->tokens.at[i].text);
    }
    const char *missing = likely_missing(expected, count);
    if (!missing)
        compilation_fail(compilation, token->where, "unexpected '%s'", token->text);
    if (token->starts_line && before != token)
        compilation_fail(compilation, before->where, "expected %s after '%s'", missing, before->text);
    compilation_fail(compilation, token->where, "expected %s before '%s'", missing, token->text);
}

Syntax *parser_node(ShaderParser *parser, TokenSpan span, Syntax node)
{
    node.where = location_of(parser, span);
    return arena_copy(parser->compilation->arena, &node, sizeof node);
}

void parser_note_change(ShaderParser *parser, const Syntax *place)
{
    while (place->kind == SYNTAX_INDEX || place->kind == SYNTAX_MEMBER)
        place = place->first;
    if (place->kind == SYNTAX_NAME && !(parser->changed && parser->changed->name == place->name))
        parser->changed = NODE((TokenSpan){0}, SYNTAX_NAME, .name = place->name, .next = parser->changed);
}

/* With no `value`, it is ++ or --. */
Syntax *parser_assignment(ShaderParser *parser, TokenSpan span, SyntaxKind kind, Operator operation, Syntax *place,
                          Syntax *value)
{
    parser_note_change(parser, place);
    value = value ? value : NODE(span, SYNTAX_LITERAL, .type = type_get(TYPE_INT), .constant.i = 1);
    return NODE(span, kind, .operation = operation, .first = place, .second = value);
}

Specifiers *parser_specifiers(ShaderParser *parser, Specifiers specifiers)
{
    return arena_copy(parser->compilation->arena, &specifiers, sizeof specifiers);
}

static bool has_type(const Specifiers *specifiers)
{
    return specifiers->type || specifiers->type_name || specifiers->members;
}

Specifiers *parser_merge(ShaderParser *parser, TokenSpan span, Specifiers *into, const Specifiers *more)
{
    bool is_unsigned_int = into->type == type_get(TYPE_UNSIGNED) && more->type == type_get(TYPE_INT);
    if (has_type(more) && !is_unsigned_int) {
        if (has_type(into))
            parser_fail(parser, span, "a declaration has two types; is a ';' missing before this one?");
        into->type = more->type;
        into->type_name = more->type_name;
        into->members = more->members;
        into->enumerators = more->enumerators;
    }
    into->qualifiers |= more->qualifiers;
    into->slider = more->slider ? more->slider : into->slider;
    into->primitive = more->primitive ? more->primitive : into->primitive;
    return into;
}

Syntax *parser_declaration(ShaderParser *parser, TokenSpan span, const Specifiers *specifiers, Syntax *variables)
{
    for (Syntax *variable = variables; variable; variable = variable->next) {
        variable->specifiers = specifiers;
        if (specifiers->qualifiers & QUALIFIER_TYPEDEF)
            g_hash_table_add(parser->type_names, (void *)variable->name);
    }
    return NODE(span, SYNTAX_DECLARATION, .specifiers = specifiers, .first = variables);
}

Syntax *parser_initialise(ShaderParser *parser, Syntax *variable, Syntax *value, TokenSpan value_span)
{
    variable->second = value;
    variable->initialiser_text = tokens_slice(parser->tokens, value_span.first, value_span.end);
    return variable;
}

Syntax *parser_function(ShaderParser *parser, SyntaxKind kind, const Specifiers *specifiers, Syntax *name,
                        Syntax *parameters, Syntax *body)
{
    *name =
        (Syntax){kind, name->where, parameters, body, parser->changed, .name = name->name, .specifiers = specifiers};
    parser->changed = NULL;
    return name;
}

List list_append(List list, Syntax *node)
{
    if (!node)
        return list;
    if (list.tail)
        list.tail->next = node;
    return (List){list.head ? list.head : node, node};
}

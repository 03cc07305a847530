#include "compiler/front/macros.h"

enum { MAX_MACRO_PARAMETERS = 256, MAX_MADE_TOKEN_BYTES = 4096 };

typedef struct Macro {
    bool takes_arguments, is_variadic;
    const char **parameters;
    int parameter_count;
    Tokens body;
    bool is_expanding;
} Macro;

struct Macros {
    Compilation *compilation;
    bool forgives;
    GHashTable *by_name;
    int tokens_made, depth;
};

/* What is still to be read: the rest of a macro's expansion, and then what lies `below`. */
typedef struct Input {
    Tokens rest;
    Macro *macro;
    struct Input *below;
} Input;

Macros *macros_new(Compilation *compilation, Language language)
{
    Macros *macros = ARENA_NEW(compilation->arena, Macros, 1);
    *macros = (Macros){compilation, .forgives = language == LANGUAGE_SL,
                       .by_name = compilation_table(compilation, NULL, NULL)};
    return macros;
}

/* Gives the position after the closing bracket. */
static int read_parameters(Macros *macros, Macro *macro, Tokens line)
{
    macro->takes_arguments = true;
    macro->parameters = ARENA_NEW(macros->compilation->arena, const char *, line.count);
    if (line.count > 2 && token_is(&line.at[2], ")"))
        return 3;
    for (int i = 2; i + 1 < line.count && macro->parameter_count < MAX_MACRO_PARAMETERS; i += 2) {
        macro->is_variadic = token_is(&line.at[i], "...");
        if (!macro->is_variadic && line.at[i].kind != TOKEN_NAME)
            break;
        macro->parameters[macro->parameter_count++] = macro->is_variadic ? intern("__VA_ARGS__") : line.at[i].text;
        if (token_is(&line.at[i + 1], ")"))
            return i + 2;
        if (macro->is_variadic || !token_is(&line.at[i + 1], ","))
            break;
    }
    compilation_fail(macros->compilation, line.at[1].where,
                     "a macro's parameters must be at most %d names, separated by ',' and closed by ')'",
                     MAX_MACRO_PARAMETERS);
}

void macros_define(Macros *macros, Tokens line)
{
    Macro *macro = ARENA_NEW(macros->compilation->arena, Macro, 1);
    bool has_brackets = line.count > 1 && token_is(&line.at[1], "(") && !line.at[1].follows_space;
    macro->body = tokens_slice(line, has_brackets ? read_parameters(macros, macro, line) : 1, line.count);
    g_hash_table_insert(macros->by_name, (void *)line.at[0].text, macro);
}

void macros_undefine(Macros *macros, const char *name)
{
    g_hash_table_remove(macros->by_name, name);
}

bool macros_has(const Macros *macros, const char *name)
{
    return g_hash_table_contains(macros->by_name, name);
}

static void append(Macros *macros, GArray *output, Token token)
{
    if (++macros->tokens_made > MAX_TOKENS)
        compilation_fail(macros->compilation, token.where, "the shader expands to more than %d tokens", MAX_TOKENS);
    g_array_append_val(output, token);
}

/* NULL at the end. A macro becomes usable again as its expansion is left behind. */
static const Token *peek(Input **input)
{
    while ((*input)->rest.count == 0 && (*input)->below) {
        (*input)->macro->is_expanding = false;
        *input = (*input)->below;
    }
    return (*input)->rest.count ? (*input)->rest.at : NULL;
}

static Token take(Input *input)
{
    input->rest.count--;
    return *input->rest.at++;
}

/* Reads from the opening bracket to the closing one, and gives an array of tokens for each parameter. */
static GArray **read_arguments(Macros *macros, const Macro *macro, const Token *name, Input **input)
{
    int room = MAX(macro->parameter_count, 1);
    GArray **arguments = ARENA_NEW(macros->compilation->arena, GArray *, room);
    for (int i = 0; i < room; i++)
        arguments[i] = compilation_array(macros->compilation, sizeof(Token));
    macros->tokens_made += room;

    take(*input);
    int count = 1;
    for (int depth = 0;;) {
        if (!peek(input))
            compilation_fail(macros->compilation, name->where, "the arguments of '%s' have no closing ')'", name->text);
        Token token = take(*input);
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth < 0)
            break;
        bool separates = depth == 0 && token_is(&token, ",");
        if (!separates || count >= room)
            append(macros, arguments[MIN(count, room) - 1], token);
        count += separates;
    }
    if (count == 1 && macro->parameter_count == 0 && arguments[0]->len == 0)
        count = 0;
    bool has_too_many = count > macro->parameter_count && !macro->is_variadic;
    if (has_too_many && macros->forgives && macro->parameter_count)
        report_warning(macros->compilation->diagnostics, name->where,
                       "the macro '%s' has too many arguments, so its last parameter stands for all the rest",
                       name->text);
    else if (has_too_many || count < macro->parameter_count - macro->is_variadic)
        compilation_fail(macros->compilation, name->where, "the macro '%s' takes %d arguments, not %d", name->text,
                         macro->parameter_count, count);
    return arguments;
}

/* NULL unless the token at `position` in the body is a parameter. */
static const GArray *argument_at(const Macro *macro, GArray **arguments, int position)
{
    for (int i = 0; arguments && position < macro->body.count && i < macro->parameter_count; i++)
        if (macro->parameters[i] == macro->body.at[position].text)
            return arguments[i];
    return NULL;
}

static Token make_token(Macros *macros, const char *text, Location where)
{
    if (strlen(text) > MAX_MADE_TOKEN_BYTES)
        compilation_fail(macros->compilation, where, "a macro makes a token of over %d bytes", MAX_MADE_TOKEN_BYTES);
    Tokens scanned = tokens_scan(macros->compilation, where.file, text);
    if (scanned.count != 1)
        compilation_fail(macros->compilation, where, "a macro makes '%s', which is not one token", text);
    macros->tokens_made += (int)strlen(text);
    return (Token){.text = scanned.at[0].text, .kind = scanned.at[0].kind, .where = where};
}

static Token stringify(Macros *macros, Tokens tokens, Location where)
{
    const char *escaped =
        compilation_keep(macros->compilation, g_strescape(tokens_to_text(macros->compilation, tokens), NULL));
    return make_token(macros, compilation_printf(macros->compilation, "\"%s\"", escaped), where);
}

/* Joins the token at `position` to the one before it. */
static void paste(Macros *macros, GArray *output, guint position)
{
    Token *left = &g_array_index(output, Token, position - 1);
    *left =
        make_token(macros, compilation_printf(macros->compilation, "%s%s", left[0].text, left[1].text), left->where);
    g_array_remove_index(output, position);
}

static bool is_paste(const Macro *macro, int position)
{
    return position >= 0 && position < macro->body.count && token_is(&macro->body.at[position], "##");
}

static Tokens substitute(Macros *macros, const Macro *macro, GArray **arguments, const Token *name)
{
    GArray *output = compilation_array(macros->compilation, sizeof(Token));
    guint chain_start = 0; /* of the operands that ## is joining, any of which may be empty */
    for (int i = 0; i < macro->body.count; i++) {
        if (is_paste(macro, i))
            continue;
        bool joins = is_paste(macro, i - 1);
        guint start = output->len;
        chain_start = joins ? chain_start : start;

        Token token = macro->body.at[i];
        token.where = name->where;
        const GArray *argument = argument_at(macro, arguments, i);
        if (token_is(&token, "#") && argument_at(macro, arguments, i + 1))
            append(macros, output, stringify(macros, tokens_of(argument_at(macro, arguments, ++i)), name->where));
        else if (!argument)
            append(macros, output, token);
        else if (!joins && !is_paste(macro, i + 1))
            macros_expand(macros, tokens_of(argument), output);
        else
            for (guint j = 0; j < argument->len; j++)
                append(macros, output, g_array_index(argument, Token, j));

        if (start < output->len)
            g_array_index(output, Token, start).follows_space = start ? token.follows_space : name->follows_space;
        if (chain_start < start && start < output->len)
            paste(macros, output, start);
    }
    return tokens_of(output);
}

/* As in `float sqr(float x) {`, when some header has made sqr a macro. `rest` starts at the bracket. */
static bool is_being_defined(Macros *macros, const Token *name, Tokens rest)
{
    static const char *const types[] = {"float", "color", "point", "vector", "normal", NULL};
    if (!macros->forgives || rest.count < 2 || !g_strv_contains(types, rest.at[1].text))
        return false;
    int close = 2;
    while (close + 1 < rest.count && !token_is(&rest.at[close], ")") && !token_is(&rest.at[close], "("))
        close++;
    if (close + 1 >= rest.count || !token_is(&rest.at[close], ")") || !token_is(&rest.at[close + 1], "{"))
        return false;
    report_warning(macros->compilation->diagnostics, name->where, "the function '%s' is hidden by a macro of that name",
                   name->text);
    return true;
}

static bool is_invoked(Macros *macros, const Macro *macro, const Token *name, Input **input)
{
    if (!macro->takes_arguments)
        return true;
    const Token *next = peek(input);
    return next && token_is(next, "(") && !is_being_defined(macros, name, (*input)->rest);
}

void macros_expand(Macros *macros, Tokens tokens, GArray *output)
{
    if (++macros->depth > MAX_NESTING && tokens.count)
        compilation_fail(macros->compilation, tokens.at->where, "macros nest more than %d deep", MAX_NESTING);

    Input bottom = {.rest = tokens};
    for (Input *input = &bottom; peek(&input);) {
        Token token = take(input);
        Macro *macro = token.kind == TOKEN_NAME ? g_hash_table_lookup(macros->by_name, token.text) : NULL;
        token.is_final |= macro && macro->is_expanding;
        if (!macro || token.is_final || !is_invoked(macros, macro, &token, &input)) {
            append(macros, output, token);
            continue;
        }
        GArray **arguments = macro->takes_arguments ? read_arguments(macros, macro, &token, &input) : NULL;
        Input expansion = {substitute(macros, macro, arguments, &token), macro, input};
        input = arena_copy(macros->compilation->arena, &expansion, sizeof expansion);
        macro->is_expanding = true;
    }
    macros->depth--;
}

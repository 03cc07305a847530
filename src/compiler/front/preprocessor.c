/* Directives and included files. It runs within the process because that is quick, and farm nodes have no cpp. */
#include "base/snapshot.h"
#include "compiler/front/embedded.h"
#include "compiler/front/macros.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct Preprocessor {
    Compilation *compilation;
    const CompileOptions *options;
    Macros *macros;
    GArray *output, *files;
    GHashTable *once; /* canonical paths */
    int depth;
    size_t bytes_read;
} Preprocessor;

/* An #if whose #endif is still to come. */
typedef struct Conditional {
    Location where;
    bool is_active, was_taken, had_else;
    struct Conditional *outer;
} Conditional;

static Token process_text(Preprocessor *preprocessor, const char *path, const char *text, Location named_at);

static void note_file(Preprocessor *preprocessor, const char *path)
{
    for (guint i = 0; i < preprocessor->files->len; i++)
        if (g_array_index(preprocessor->files, const char *, i) == path)
            return;
    g_array_append_val(preprocessor->files, path);
}

static const char *read_file(Preprocessor *preprocessor, const char *path, Location named_at)
{
    Compilation *compilation = preprocessor->compilation;
    note_file(preprocessor, path);
    GStatBuf status;
    if (g_stat(snapshot_path(path), &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_BYTES))
        compilation_fail(compilation, named_at, "'%s' is not a file of at most %d bytes", path, MAX_SOURCE_BYTES);

    char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(snapshot_path(path), &text, &size, NULL))
        compilation_fail(compilation, named_at, "cannot read '%s': %s", path, g_strerror(errno));
    compilation_keep(compilation, text);
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        text = compilation_keep(compilation, g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL));
    if (!text || strlen(text) != size)
        compilation_fail(compilation, (Location){path, 1, 1}, "this is not a text file; save it as UTF-8");
    return text;
}

static const char *existing_path(Compilation *compilation, const char *folder, const char *name)
{
    bool stands_alone = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
    const char *path = stands_alone ? name : compilation_keep(compilation, g_build_filename(folder, name, NULL));
    return g_file_test(snapshot_path(path), G_FILE_TEST_EXISTS) ? intern(path) : NULL;
}

static const char *find_on_disk(Preprocessor *preprocessor, const char *name, const char *includer)
{
    Compilation *compilation = preprocessor->compilation;
    const char *path = existing_path(compilation, compilation_keep(compilation, g_path_get_dirname(includer)), name);
    for (const char *const *folder = preprocessor->options->include_folders; !path && folder && *folder; folder++)
        path = existing_path(compilation, *folder, name);
    return path;
}

static const char *canonical(Preprocessor *preprocessor, const char *path)
{
    return compilation_keep(preprocessor->compilation, g_canonicalize_filename(path, NULL));
}

/* All that these declare is built in. */
static bool is_built_in_header(const char *name)
{
    static const char *const names[] = {"ribtide/shader.h", "math.h",   "float.h",  "limits.h", "stdbool.h", "stdint.h",
                                        "stdio.h",          "stdlib.h", "string.h", "tgmath.h", NULL};
    return g_strv_contains(names, name);
}

static const char *included_name(Preprocessor *preprocessor, Tokens line, Location where)
{
    Compilation *compilation = preprocessor->compilation;
    if (line.count && line.at[0].kind == TOKEN_NAME) {
        GArray *expanded = compilation_array(compilation, sizeof(Token));
        macros_expand(preprocessor->macros, line, expanded);
        line = tokens_of(expanded);
    }
    const char *text = tokens_to_text(compilation, line);
    const char *end = *text == '"' || *text == '<' ? strchr(text + 1, *text == '<' ? '>' : '"') : NULL;
    if (!end)
        compilation_fail(compilation, where, "#include needs \"file\" or <file>");
    return g_strdelimit(compilation_keep(compilation, g_strndup(text + 1, (size_t)(end - text - 1))), "\\", '/');
}

static void include(Preprocessor *preprocessor, Tokens line, Location where)
{
    Compilation *compilation = preprocessor->compilation;
    const char *name = included_name(preprocessor, line, where);
    bool is_bundled = g_str_has_prefix(name, "ribtide/") || g_str_has_prefix(where.file, EMBEDDED_FOLDER);

    const char *bundled = is_bundled ? embedded_source(name) : NULL;
    const char *path = bundled      ? intern_and_free(g_strconcat(EMBEDDED_FOLDER, name, NULL))
                       : is_bundled ? NULL
                                    : find_on_disk(preprocessor, name, where.file);
    if (!path && is_built_in_header(name))
        return;
    if (!path)
        compilation_fail(compilation, where, "cannot find the included file '%s'", name);
    if (g_hash_table_contains(preprocessor->once, canonical(preprocessor, path)))
        return;
    if (++preprocessor->depth > MAX_INCLUDE_DEPTH)
        compilation_fail(compilation, where, "includes nest more than %d deep: does '%s' include itself?",
                         MAX_INCLUDE_DEPTH, name);
    process_text(preprocessor, path, bundled, where);
    preprocessor->depth--;
}

static const char *macro_name(Preprocessor *preprocessor, Tokens rest, const Token *directive)
{
    if (rest.count <= 0 || rest.at[0].kind != TOKEN_NAME)
        compilation_fail(preprocessor->compilation, directive->where, "'%s' needs a macro's name", directive->text);
    return rest.at[0].text;
}

static bool condition_holds(Preprocessor *preprocessor, const Token *directive, Tokens line)
{
    if (g_str_has_suffix(directive->text, "def"))
        return macros_has(preprocessor->macros, macro_name(preprocessor, line, directive)) ==
               token_is(directive, "ifdef");

    GArray *answered = compilation_array(preprocessor->compilation, sizeof(Token));
    for (int i = 0; i < line.count; i++) {
        Token token = line.at[i];
        if (token_is(&token, "defined")) {
            bool has_brackets = i + 3 < line.count && token_is(&line.at[i + 1], "(") && token_is(&line.at[i + 3], ")");
            const char *name = macro_name(preprocessor, tokens_slice(line, i + 1 + has_brackets, line.count), &token);
            token.kind = TOKEN_NUMBER;
            token.text = macros_has(preprocessor->macros, name) ? "1" : "0";
            i += has_brackets ? 3 : 1;
        }
        g_array_append_val(answered, token);
    }
    GArray *expanded = compilation_array(preprocessor->compilation, sizeof(Token));
    macros_expand(preprocessor->macros, tokens_of(answered), expanded);
    return tokens_evaluate(preprocessor->compilation, tokens_of(expanded), directive->where);
}

static bool is_active(const Conditional *conditional)
{
    return !conditional || conditional->is_active;
}

/* False if the directive is of another kind. */
static bool follow_conditional(Preprocessor *preprocessor, const Token *directive, Tokens line, Conditional **open)
{
    Compilation *compilation = preprocessor->compilation;
    if (token_is(directive, "if") || token_is(directive, "ifdef") || token_is(directive, "ifndef")) {
        Conditional opened = {directive->where, .was_taken = !is_active(*open), .outer = *open};
        *open = arena_copy(compilation->arena, &opened, sizeof opened);
    } else if (!token_is(directive, "elif") && !token_is(directive, "else") && !token_is(directive, "endif")) {
        return false;
    }

    Conditional *conditional = *open;
    if (!conditional)
        compilation_fail(compilation, directive->where, "#%s without #if", directive->text);
    if (token_is(directive, "endif")) {
        *open = conditional->outer;
        return true;
    }
    if (conditional->had_else)
        compilation_fail(compilation, directive->where, "#%s after #else", directive->text);
    conditional->had_else = token_is(directive, "else");
    conditional->is_active =
        !conditional->was_taken && (conditional->had_else || condition_holds(preprocessor, directive, line));
    conditional->was_taken |= conditional->is_active;
    return true;
}

static void obey(Preprocessor *preprocessor, const Token *directive, Tokens line)
{
    Compilation *compilation = preprocessor->compilation;
    if (token_is(directive, "define")) {
        macro_name(preprocessor, line, directive);
        macros_define(preprocessor->macros, line);
    } else if (token_is(directive, "undef")) {
        macros_undefine(preprocessor->macros, macro_name(preprocessor, line, directive));
    } else if (token_is(directive, "include")) {
        /* Code after the name, as in a file that has lost its line ends, still counts. */
        int name_length = line.count && line.at[0].kind == TOKEN_STRING ? 1 : line.count;
        include(preprocessor, tokens_slice(line, 0, name_length), line.count ? line.at[0].where : directive->where);
        macros_expand(preprocessor->macros, tokens_slice(line, name_length, line.count), preprocessor->output);
    } else if (token_is(directive, "error")) {
        compilation_fail(compilation, directive->where, "#error %s", tokens_to_text(compilation, line));
    } else if (token_is(directive, "warning")) {
        report_warning(compilation->diagnostics, directive->where, "%s", tokens_to_text(compilation, line));
    } else if (token_is(directive, "pragma")) {
        if (line.count && token_is(&line.at[0], "once"))
            g_hash_table_add(preprocessor->once, (void *)canonical(preprocessor, directive->where.file));
    } else if (!token_is(directive, "line") && !token_is(directive, "ident") && directive->kind != TOKEN_NUMBER) {
        compilation_fail(compilation, directive->where, "there is no directive #%s", directive->text);
    }
}

static bool starts_directive(const Token *token)
{
    return token->starts_line && token_is(token, "#");
}

/* Gives the token that ends the file. */
static Token process_text(Preprocessor *preprocessor, const char *path, const char *text, Location named_at)
{
    enum { COST_OF_A_FILE = 1024 }; /* so that a great many tiny ones are refused too */
    text = text ? text : read_file(preprocessor, path, named_at);
    preprocessor->bytes_read += strlen(text) + COST_OF_A_FILE;
    if (preprocessor->bytes_read > MAX_SOURCE_BYTES)
        compilation_fail(preprocessor->compilation, named_at, "the shader and its includes exceed %d bytes",
                         MAX_SOURCE_BYTES);

    Tokens tokens = tokens_scan(preprocessor->compilation, path, text);
    Conditional *open = NULL;
    for (int first = 0, end = 0; first < tokens.count; first = end) {
        bool is_directive = starts_directive(&tokens.at[first]);
        for (end = first + 1; end < tokens.count; end++)
            if (is_directive ? tokens.at[end].starts_line : starts_directive(&tokens.at[end]))
                break;

        if (!is_directive && is_active(open)) {
            macros_expand(preprocessor->macros, tokens_slice(tokens, first, end), preprocessor->output);
        } else if (is_directive && end > first + 1) {
            Tokens line = tokens_slice(tokens, first + 2, end);
            if (!follow_conditional(preprocessor, &tokens.at[first + 1], line, &open) && is_active(open))
                obey(preprocessor, &tokens.at[first + 1], line);
        }
    }
    if (open)
        compilation_fail(preprocessor->compilation, open->where, "this #if has no #endif");
    return tokens.at[tokens.count];
}

static void predefine(Preprocessor *preprocessor, const char *definition)
{
    int name_length = (int)strcspn(definition, "=");
    const char *value = definition[name_length] ? definition + name_length + 1 : "1";
    const char *line = compilation_printf(preprocessor->compilation, "#define %.*s %s", name_length, definition, value);
    process_text(preprocessor, intern("<command line>"), line, NOWHERE);
}

Tokens tokens_preprocess(Compilation *compilation, const char *path, const char *text, Language language,
                         const CompileOptions *options, GArray *files)
{
    Preprocessor preprocessor = {
        .compilation = compilation,
        .options = options,
        .macros = macros_new(compilation, language),
        .output = compilation_array(compilation, sizeof(Token)),
        .files = files,
        .once = compilation_table(compilation, g_str_hash, g_str_equal),
    };
    predefine(&preprocessor, "RIBTIDE");
    for (const char *const *definition = options->definitions; definition && *definition; definition++)
        predefine(&preprocessor, *definition);

    path = intern(path);
    Token end = process_text(&preprocessor, path, text, (Location){.file = path});
    g_array_append_val(preprocessor.output, end);
    return tokens_slice(tokens_of(preprocessor.output), 0, (int)preprocessor.output->len - 1);
}

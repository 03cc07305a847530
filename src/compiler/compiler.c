#include "compiler/compiler.h"

#include "compiler/front/embedded.h"
#include "compiler/front/lowering.h"
#include "compiler/front/tidy.h"

static void *parse_library(void *unused G_GNUC_UNUSED)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    Compilation compilation = {arena_new(), .diagnostics = diagnostics};
    if (setjmp(compilation.escape))
        g_assert_not_reached();

    const char *path = EMBEDDED_FOLDER "library/library.c", *text = embedded_source(path + strlen(EMBEDDED_FOLDER));
    Tokens tokens = tokens_preprocess(&compilation, path, text, LANGUAGE_LIBRARY, &(CompileOptions){0},
                                      compilation_array(&compilation, sizeof(const char *)));
    Library *library = g_new(Library, 1);
    *library = (Library){
        .arena = compilation.arena,
        .definitions = syntax_parse(&compilation, tokens, LANGUAGE_LIBRARY),
        .functions = compilation_table(&compilation, g_str_hash, g_str_equal),
    };
    for (const Syntax *node = library->definitions; node; node = node->next) {
        if (node->kind != SYNTAX_FUNCTION)
            continue;
        GPtrArray *overloads = g_hash_table_lookup(library->functions, node->name);
        if (!overloads)
            g_hash_table_insert(library->functions, (void *)node->name, overloads = g_ptr_array_new());
        g_ptr_array_add(overloads, (void *)node);
    }
    return library;
}

/* It never changes, so all compilations share it. */
static const Library *built_in_library(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, parse_library, NULL);
}

static bool is_sl(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && g_ascii_strcasecmp(extension, ".sl") == 0;
}

static bool translate(Compilation *compilation, const char *path, const char *text, const CompileOptions *options,
                      GArray *files, IrShader *shader)
{
    if (setjmp(compilation->escape))
        return false;
    Language language = is_sl(path) ? LANGUAGE_SL : LANGUAGE_C;
    const Syntax *definitions =
        syntax_parse(compilation, tokens_preprocess(compilation, path, text, language, options, files), language);
    Builder builder = builder_new(compilation);
    builder.where = (Location){intern(path), 1, 1};
    lower_file(&builder, built_in_library(), definitions, language, shader);

    /* The second time, loops are known not to change what only their dropped branches did. */
    tidy_simplify(&builder, shader);
    tidy_simplify(&builder, shader);
    tidy_prune(&builder, shader);
    return true;
}

IrShader *compile_text(const char *path, const char *text, const CompileOptions *options, Diagnostics *diagnostics)
{
    static const CompileOptions no_options;
    options = options ? options : &no_options;
    g_autoptr(Arena) scratch = arena_new();
    Compilation compilation = {scratch, .diagnostics = diagnostics};
    GArray *files = compilation_array(&compilation, sizeof(const char *));

    Arena *arena = arena_new();
    IrShader *shader = ARENA_NEW(arena, IrShader, 1);
    shader->arena = arena;
    bool is_sound = translate(&compilation, path, text, options, files, shader);

    const char **paths = ARENA_NEW(arena, const char *, files->len + 1);
    for (guint i = 0; i < files->len; i++)
        paths[i] = g_array_index(files, const char *, i);
    shader->files = paths;
    if (!is_sound)
        g_clear_pointer(&shader, ir_shader_free);
    return shader;
}

IrShader *compile_bundled(const char *name, Diagnostics *diagnostics)
{
    const char *text = bundled_shader_text(name);
    g_autofree char *path = g_strconcat(EMBEDDED_FOLDER, name, ".c", NULL);
    if (text)
        return compile_text(path, text, NULL, diagnostics);
    report_error(diagnostics, NOWHERE, "no bundled shader is named '%s'", name);
    return NULL;
}

/* A shader comes from the bundle, the cache or the compiler. Only the last step, cc, runs in the background. */
#include "base/snapshot.h"
#include "compiler/compiler.h"
#include "compiler/vector/bundle.h"
#include "compiler/vector/cache.h"
#include "shading/search.h"

#include <string.h>

struct ShaderLibrary {
    char *cache_folder;
    bool every_isa, always_parse;
    char **definitions;

    GMutex lock;
    GHashTable *by_request; /* a name with its folders -> Shader, or NULL if it has mistakes */
    GPtrArray *shaders, *sources;

    GThreadPool *compilers;
    int unfinished;
    GCond finished;
    GPtrArray *failures; /* messages */
};

typedef struct CompileJob {
    Shader *shader;
    VectorCode *code;
    char *libraries[ISA_COUNT]; /* in the cache */
} CompileJob;

static void source_free(ShaderSource *source)
{
    g_free(source->text);
    g_strfreev(source->include_folders);
    g_free(source);
}

static bool wants_isa(const ShaderLibrary *library, Isa isa)
{
#ifdef __x86_64__
    return library->every_isa || isa == isa_current();
#else
    return library && isa == ISA_BASELINE;
#endif
}

static void run_job(gpointer data, gpointer owner)
{
    g_autofree CompileJob *job = data;
    ShaderLibrary *library = owner;
    const CompiledShader *compiled = NULL;
    g_autoptr(GError) error = NULL;
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!error && wants_isa(library, isa))
            cache_build(job->libraries[isa], job->code, isa, isa == isa_current() ? &compiled : NULL, &error);
        g_free(job->libraries[isa]);
    }
    vector_code_free(job->code);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&library->lock);
    job->shader->compiled = compiled;
    if (error)
        g_ptr_array_add(library->failures, g_strdup_printf("cannot make machine code for the shader %s: %s",
                                                           job->shader->source->path, error->message));
    library->unfinished--;
    g_cond_broadcast(&library->finished);
}

ShaderLibrary *shader_library_new_with(const ShaderLibraryOptions *options)
{
    ShaderLibrary *library = g_new(ShaderLibrary, 1);
    *library = (ShaderLibrary){
        .cache_folder = options->cache_folder ? g_strdup(options->cache_folder) : cache_default_folder(),
        .every_isa = options->every_isa,
        .always_parse = options->always_parse || options->every_isa,
        .definitions = g_strdupv((char **)options->definitions),
        .by_request = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .shaders = g_ptr_array_new_with_free_func((GDestroyNotify)shader_free),
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .failures = g_ptr_array_new_with_free_func(g_free),
    };
    g_mutex_init(&library->lock);
    g_cond_init(&library->finished);
    return library;
}

ShaderLibrary *shader_library_new(void)
{
    return shader_library_new_with(&(ShaderLibraryOptions){0});
}

void shader_library_free(ShaderLibrary *library)
{
    if (!library)
        return;
    if (library->compilers)
        g_thread_pool_free(library->compilers, false, true);
    g_hash_table_unref(library->by_request);
    g_ptr_array_unref(library->shaders);
    g_ptr_array_unref(library->sources);
    g_ptr_array_unref(library->failures);
    g_mutex_clear(&library->lock);
    g_cond_clear(&library->finished);
    g_strfreev(library->definitions);
    g_free(library->cache_folder);
    g_free(library);
}

bool shader_library_wait(ShaderLibrary *library, Diagnostics *diagnostics)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&library->lock);
    while (library->unfinished)
        g_cond_wait(&library->finished, &library->lock);
    for (guint k = 0; k < library->failures->len; k++)
        report_error(diagnostics, NOWHERE, "%s", (const char *)library->failures->pdata[k]);
    return library->failures->len == 0;
}

/* The front end lists only what it read itself. */
static void list_source_first(IrShader *ir, const char *path)
{
    guint count = g_strv_length((char **)ir->files);
    const char **files = ARENA_NEW(ir->arena, const char *, count + 2);
    files[0] = path;
    memcpy(files + 1, ir->files, count * sizeof(char *));
    ir->files = files;
}

static IrShader *parse(const ShaderLibrary *library, const ShaderSource *source, Diagnostics *diagnostics)
{
    CompileOptions options = {
        .include_folders = (const char *const *)source->include_folders,
        .definitions = (const char *const *)library->definitions,
    };
    if (source->is_bundled)
        return compile_bundled(source->path, diagnostics);

    /* Text with a zero byte is UTF-16 or no shader, which only the front end's own reading can tell. */
    bool is_plain = strlen(source->text) == source->size;
    IrShader *ir = compile_text(source->path, is_plain ? source->text : NULL, &options, diagnostics);
    if (ir && ir->files[0] != source->path)
        list_source_first(ir, source->path);
    return ir;
}

static Shader *add_shader(ShaderLibrary *library, const ShaderSource *source, GBytes *description, GPtrArray *files)
{
    Shader *shader = shader_new(library, source, description, files);
    g_ptr_array_add(library->shaders, shader);
    return shader;
}

static Shader *add_ready(ShaderLibrary *library, const ShaderSource *source, const CompiledShader *compiled,
                         GPtrArray *files)
{
    g_autoptr(GBytes) description = g_bytes_new_static(compiled->description, compiled->description_size);
    Shader *shader = add_shader(library, source, description, files);
    shader->compiled = compiled;
    return shader;
}

static Shader *add_compiling(ShaderLibrary *library, const ShaderSource *source, CacheKey key, const bool *varying,
                             Diagnostics *diagnostics)
{
    g_autoptr(IrShader) ir = parse(library, source, diagnostics);
    VectorCode *code = ir ? vector_code_new(ir, varying, CACHE_SYMBOL, diagnostics) : NULL;
    if (!code)
        return NULL;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (const char *const *file = ir->files; file && *file; file++)
        g_ptr_array_add(files, (char *)*file);

    CompileJob *job = g_new(CompileJob, 1);
    Shader *shader = add_shader(library, source, code->description, files);
    *job = (CompileJob){.shader = shader, .code = code};
    for (key.isa = 0; key.isa < ISA_COUNT; key.isa++)
        if (wants_isa(library, key.isa))
            job->libraries[key.isa] = cache_reserve(&key, ir->files);
    shader->ir = g_steal_pointer(&ir);

    if (!library->compilers)
        library->compilers = g_thread_pool_new(run_job, library, (int)g_get_num_processors(), false, NULL);
    library->unfinished++;
    g_thread_pool_push(library->compilers, job, NULL);
    return shader;
}

static const CompiledShader *find_bundled(const char *name)
{
    const BundledShader *bundled = SIMD_PICK(bundle)->shaders;
    while (bundled->name && strcmp(bundled->name, name) != 0)
        bundled++;
    return bundled->compiled;
}

/* `flags` spells out `varying`, and is empty if that is NULL. */
static Shader *load(ShaderLibrary *library, const ShaderSource *source, const bool *varying, const char *flags,
                    Diagnostics *diagnostics)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    const CompiledShader *compiled = source->is_bundled && !varying ? find_bundled(source->path) : NULL;
    if (compiled)
        return add_ready(library, source, compiled, files);

    g_autoptr(GString) variant = g_string_new(flags);
    for (char **definition = library->definitions; definition && *definition; definition++)
        g_string_append_printf(variant, "\n%s", *definition);
    CacheKey key = {
        .folder = library->cache_folder,
        .path = source->path,
        .text = source->text,
        .text_size = source->size,
        .include_folders = (const char *const *)source->include_folders,
        .variant = variant->str,
        .isa = isa_current(),
    };
    if (!source->is_bundled)
        g_ptr_array_add(files, (char *)source->path);
    compiled = library->always_parse ? NULL : cache_find(&key, files);
    return compiled ? add_ready(library, source, compiled, files)
                    : add_compiling(library, source, key, varying, diagnostics);
}

static const ShaderSource *read_source(ShaderLibrary *library, const char *name, const char *const *folders,
                                       Diagnostics *diagnostics, Location where)
{
    ShaderSource source = {0};
    g_autofree char *path = shader_search(name, folders, &source.is_bundled);
    g_autoptr(GError) error = NULL;
    if (!path) {
        shader_report_missing(name, folders, diagnostics, where);
        return NULL;
    }
    if (source.is_bundled) {
        source.text = g_strdup(bundled_shader_text(path));
        source.size = strlen(source.text);
    } else if (!g_file_get_contents(snapshot_path(path), &source.text, &source.size, &error)) {
        report_error(diagnostics, where, "cannot read the shader \"%s\": %s", name, error->message);
        return NULL;
    }
    source.path = intern(path);
    source.include_folders = g_strdupv((char **)folders);
    ShaderSource *kept = g_memdup2(&source, sizeof source);
    g_ptr_array_add(library->sources, kept);
    return kept;
}

const Shader *shader_library_find(ShaderLibrary *library, const char *name, const char *const *folders,
                                  Diagnostics *diagnostics, Location where)
{
    g_autoptr(GString) request = g_string_new(name);
    for (const char *const *folder = folders; folder && *folder; folder++)
        g_string_append(g_string_append_c(request, '\n'), *folder);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&library->lock);
    gpointer shader = NULL;
    if (g_hash_table_lookup_extended(library->by_request, request->str, NULL, &shader)) {
        if (!shader)
            report_error(diagnostics, where, "the shader \"%s\" has mistakes, as reported", name);
        return shader;
    }
    const ShaderSource *source = read_source(library, name, folders, diagnostics, where);
    if (!source)
        return NULL;
    shader = load(library, source, NULL, "", diagnostics);
    if (!shader && where.file)
        report_note(diagnostics, where, "the scene names the shader \"%s\" here", name);
    g_hash_table_insert(library->by_request, g_strdup(request->str), shader);
    return shader;
}

const Shader *shader_variant(const Shader *shader, const bool *varying)
{
    ShaderLibrary *library = shader->library;
    g_autofree char *flags = g_strnfill(shader->parameter_count, 'u');
    for (int index = 0; index < shader->parameter_count; index++)
        flags[index] = varying[index] ? 'v' : 'u';
    g_autofree char *request = g_strdup_printf("\n%p %s", (const void *)shader->source, flags);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&library->lock);
    Shader *variant = g_hash_table_lookup(library->by_request, request);
    if (variant)
        return variant;
    g_autoptr(Diagnostics) quiet = diagnostics_new_silent();
    variant = load(library, shader->source, varying, flags, quiet);
    if (!variant || variant->value_count != shader->value_count ||
        variant->parameter_count != shader->parameter_count) {
        g_ptr_array_add(library->failures, g_strdup_printf("the shader %s changed while in use", shader->source->path));
        variant = (Shader *)shader;
    }
    g_hash_table_insert(library->by_request, g_steal_pointer(&request), variant);
    return variant;
}

const IrShader *shader_ir(const Shader *shader)
{
    IrShader **kept = &((Shader *)shader)->ir;
    if (g_atomic_pointer_get(kept))
        return g_atomic_pointer_get(kept);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shader->library->lock);
    g_autoptr(Diagnostics) quiet = diagnostics_new_silent();
    g_autoptr(IrShader) ir = *kept ? NULL : parse(shader->library, shader->source, quiet);
    if (ir && ir->parameter_count == shader->parameter_count)
        g_atomic_pointer_set(kept, g_steal_pointer(&ir));
    return *kept;
}

/*
 * Which files a shader includes is known only after reading it. So the source's checksum names a list of them, and the
 * checksum of the source with all that the list names leads to the library.
 */
#include "compiler/vector/cache.h"

#include "base/error.h"
#include "base/path.h"
#include "base/snapshot.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

char *cache_default_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "ribtide", "shaders", NULL);
}

static void add_text(GChecksum *sum, const char *text, size_t size)
{
    g_checksum_update(sum, (const guchar *)&size, sizeof size);
    g_checksum_update(sum, (const guchar *)text, (gssize)size);
}

/* The include folders count only for a shader that takes files from them, so any other is shared between scenes. */
static GChecksum *checksum_source(const CacheKey *key, bool with_folders)
{
    GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA256);
    const char *facts[] = {compiler_fingerprint, isa_name(key->isa), key->variant,
                           g_str_has_suffix(key->path, ".c") ? "c" : "sl"};
    for (size_t k = 0; k < G_N_ELEMENTS(facts); k++)
        add_text(sum, facts[k], strlen(facts[k]));
    add_text(sum, key->text, key->text_size);
    for (const char *const *folder = key->include_folders; with_folders && folder && *folder; folder++)
        add_text(sum, *folder, strlen(*folder));
    return sum;
}

static char *entry_path(const CacheKey *key, const GChecksum *sum, const char *suffix)
{
    g_autoptr(GChecksum) finished = g_checksum_copy(sum);
    return g_strdup_printf("%s/%.40s.%s", key->folder, g_checksum_get_string(finished), suffix);
}

/* The source's folder with its last slash, which may be nothing. */
static char *source_prefix(const CacheKey *key)
{
    return g_strndup(key->path, path_own_name(key->path) - key->path);
}

/* A new file of the same name, earlier in the search, would take an include's place. */
static void add_namesakes(GChecksum *sum, const CacheKey *key, const char *prefix, const char *include)
{
    g_autofree char *name = g_path_get_basename(include);
    const char *const *next = key->include_folders;
    for (const char *folder = prefix; folder; folder = next ? *next++ : NULL) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        add_text(sum, g_file_test(snapshot_path(path), G_FILE_TEST_EXISTS) ? "y" : "n", 1);
    }
}

/* The list has a line for each include. One that begins with a slash lies in the source's own folder. */
static char *library_path(const CacheKey *key, GChecksum *sum, const char *list, GPtrArray *files)
{
    g_autofree char *prefix = source_prefix(key);
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_autofree char *name = g_strcompress(*line + 1);
        g_autofree char *path = g_strconcat(**line == '/' ? prefix : "", name, NULL);
        g_autofree char *text = NULL;
        size_t size;
        if (!g_file_get_contents(snapshot_path(path), &text, &size, NULL))
            return NULL;
        add_text(sum, *line, strlen(*line));
        add_text(sum, text, size);
        if (**line != '/')
            add_namesakes(sum, key, prefix, path);
        if (files)
            g_ptr_array_add(files, (char *)intern(path));
    }
    return entry_path(key, sum, "so");
}

/* Libraries stay loaded: a name always means the same code, and frames that use it may still be rendering. */
static const CompiledShader *load(const char *library, GError **error)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    const CompiledShader *shader = handle ? dlsym(handle, CACHE_SYMBOL) : NULL;
    if (!shader)
        fail_because(error, "%s", dlerror());
    return shader;
}

static const CompiledShader *find(const CacheKey *key, bool with_folders, GPtrArray *files)
{
    g_autoptr(GChecksum) sum = checksum_source(key, with_folders);
    g_autofree char *list_path = entry_path(key, sum, "includes");
    g_autofree char *list = NULL;
    if (!g_file_get_contents(list_path, &list, NULL, NULL))
        return NULL;
    g_autofree char *library = library_path(key, sum, list, files);
    return library ? load(library, NULL) : NULL;
}

const CompiledShader *cache_find(const CacheKey *key, GPtrArray *files)
{
    guint known = files->len;
    for (int with_folders = 0; with_folders < 2; with_folders++) {
        const CompiledShader *shader = find(key, with_folders, files);
        if (shader)
            return shader;
        g_ptr_array_set_size(files, (int)known);
    }
    return NULL;
}

char *cache_reserve(const CacheKey *key, const char *const *files)
{
    g_autofree char *prefix = source_prefix(key);
    g_autoptr(GString) list = g_string_new("");
    bool all_beside = true;
    for (int k = 1; files && files[0] && files[k]; k++) {
        bool beside = g_str_has_prefix(files[k], prefix) && !strchr(files[k] + strlen(prefix), '/');
        g_autofree char *name = g_strescape(files[k] + (beside ? strlen(prefix) : 0), NULL);
        g_string_append_printf(list, "%c%s\n", beside ? '/' : '=', name);
        all_beside &= beside;
    }

    g_autoptr(GChecksum) sum = checksum_source(key, !all_beside);
    g_autofree char *list_path = entry_path(key, sum, "includes");
    g_mkdir_with_parents(key->folder, 0777);
    g_file_set_contents_full(list_path, list->str, (gssize)list->len, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
    return library_path(key, sum, list->str, NULL);
}

static bool run_compiler(const char *source, const char *output, Isa isa, GError **error)
{
    static const char *const machines[ISA_COUNT] = {NULL, "-march=x86-64-v3", "-march=x86-64-v4"};
    const char *program = g_getenv("RIBTIDE_CC") ? g_getenv("RIBTIDE_CC") : "cc";

    /*
     * The kernel passes have done nearly all that -O2 would add. But gcc emits vzeroupper only as an "expensive"
     * optimisation, and without it the plain code that runs afterwards crawls on Intel's cores.
     */
    g_autoptr(GSubprocess) compiler = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDERR_PIPE, error, program, "-std=gnu11", "-O1", "-fexpensive-optimizations",
        "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-w", "-pipe", "-fPIC", "-shared",
        "-nostartfiles", "-DSHADER_LINKAGE=", "-o", output, source, machines[isa], NULL);
    if (!compiler) {
        g_prefix_error(error, "a C compiler is needed: ");
        return false;
    }
    g_autoptr(GBytes) complaints = NULL;
    if (!g_subprocess_communicate(compiler, NULL, NULL, NULL, &complaints, error))
        return false;
    if (g_subprocess_get_successful(compiler))
        return true;
    int size = (int)MIN(g_bytes_get_size(complaints), 1000);
    return fail_because(error, "%s failed: %.*s", program, size,
                        size ? (const char *)g_bytes_get_data(complaints, NULL) : "");
}

/* The text goes by a file, since writing to the pipe of a compiler that has died would end this process too. */
static bool compile(const VectorCode *code, const char *output, Isa isa, GError **error)
{
    g_autofree char *source = g_strconcat(output, ".c", NULL), *prelude = vector_prelude();
    /* gcc hands the file's name to the assembler unescaped, where a quote in it would begin code. */
    g_autofree char *text = g_strconcat("#line 1 \"shader\"\n", prelude, code->text, NULL);
    bool compiled = g_file_set_contents_full(source, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error) &&
                    run_compiler(source, output, isa, error);
    g_unlink(source);
    return compiled;
}

/* Makes an empty file that is this caller's alone, with a name that begins with `start`. */
static char *claim_file(const char *start, GError **error)
{
    g_autofree char *path = g_strconcat(start, ".XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) {
        fail_because(error, "cannot write %s: %s", start, g_strerror(errno));
        return NULL;
    }
    g_close(file, NULL);
    return g_steal_pointer(&path);
}

/* A library cut short by a power failure would crash each later process that loads it. */
static bool publish(const char *draft, const char *library)
{
    int file = g_open(draft, O_RDONLY | O_CLOEXEC, 0);
    bool safe = file >= 0 && g_fsync(file) == 0;
    if (file >= 0)
        g_close(file, NULL);
    return safe && g_rename(draft, library) == 0;
}

bool cache_build(const char *library, const VectorCode *code, Isa isa, const CompiledShader **loaded, GError **error)
{
    if (library && (loaded ? (*loaded = load(library, NULL)) != NULL : g_file_test(library, G_FILE_TEST_EXISTS)))
        return true;

    g_autofree char *draft = library ? claim_file(library, loaded ? NULL : error) : NULL;
    bool is_cached = draft != NULL;
    if (!draft && loaded) {
        g_autofree char *elsewhere = g_build_filename(g_get_tmp_dir(), "ribtide-shader", NULL);
        draft = claim_file(elsewhere, error);
    }
    if (!draft)
        return false;

    bool built = compile(code, draft, isa, error) && (!loaded || (*loaded = load(draft, error)));
    if (built && is_cached && publish(draft, library))
        return true;
    if (built && !loaded)
        fail_because(error, "cannot write %s: %s", library, g_strerror(errno));
    g_unlink(draft);
    return built && loaded;
}

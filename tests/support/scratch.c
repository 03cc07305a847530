#include "scratch.h"

#include <ftw.h>
#include <gio/gio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HUNG_AFTER_SECONDS = 300, OPEN_FOLDERS = 16 };

struct Scratch {
    Arena *arena;
    const char *folder;
    GSubprocessLauncher *launcher;
};

static const char *keep(Scratch *scratch, char *text)
{
    arena_defer(scratch->arena, g_free, text);
    return text;
}

/* An alarm outlives exec, so a program that hangs fails its test and is not left behind. */
static void limit_time(void *data G_GNUC_UNUSED)
{
    alarm(HUNG_AFTER_SECONDS);
}

Scratch *scratch_new(void)
{
    g_autoptr(GError) error = NULL;
    char *folder = g_dir_make_tmp("ribtide-test-XXXXXX", &error);
    g_assert_no_error(error);

    Scratch *scratch = g_new0(Scratch, 1);
    scratch->arena = arena_new();
    scratch->folder = keep(scratch, folder);
    scratch->launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                                  G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(scratch->launcher, folder);
    g_subprocess_launcher_set_child_setup(scratch->launcher, limit_time, NULL, NULL);
    scratch_setenv(scratch, "XDG_CACHE_HOME", scratch_path(scratch, ".cache"));
    scratch_setenv(scratch, "DISPLAY", NULL);
    scratch_setenv(scratch, "WAYLAND_DISPLAY", NULL);
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *walk G_GNUC_UNUSED)
{
    return remove(path);
}

void scratch_free(Scratch *scratch)
{
    if (g_getenv("RIBTIDE_KEEP_SCRATCH"))
        g_test_message("kept %s", scratch->folder);
    else
        g_assert_no_errno(nftw(scratch->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS));
    g_object_unref(scratch->launcher);
    arena_free(scratch->arena);
    g_free(scratch);
}

Arena *scratch_arena(Scratch *scratch)
{
    return scratch->arena;
}

const char *scratch_path(Scratch *scratch, const char *name)
{
    return keep(scratch, g_canonicalize_filename(name, scratch->folder));
}

const char *scratch_source_path(Scratch *scratch, const char *name_in_source_tree)
{
    return keep(scratch, g_canonicalize_filename(name_in_source_tree, SOURCE_FOLDER));
}

const char *scratch_write_bytes(Scratch *scratch, const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(scratch, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0777));
    g_autoptr(GError) error = NULL;
    g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error);
    g_assert_no_error(error);
    return path;
}

const char *scratch_write(Scratch *scratch, const char *name, const char *text)
{
    return scratch_write_bytes(scratch, name, text, strlen(text));
}

const char *scratch_read(Scratch *scratch, const char *name)
{
    char *text = NULL;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(scratch_path(scratch, name), &text, NULL, &error);
    g_assert_no_error(error);
    return keep(scratch, text);
}

bool scratch_has(Scratch *scratch, const char *name)
{
    return g_file_test(scratch_path(scratch, name), G_FILE_TEST_EXISTS);
}

void scratch_setenv(Scratch *scratch, const char *variable, const char *value)
{
    if (value)
        g_subprocess_launcher_setenv(scratch->launcher, variable, value, true);
    else
        g_subprocess_launcher_unsetenv(scratch->launcher, variable);
}

static const char *keep_as_text(Scratch *scratch, GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return size ? keep(scratch, g_strndup(data, size)) : "";
}

Run scratch_run(Scratch *scratch, const char *input, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, BUILD_FOLDER "/ribtide");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(scratch->launcher, (const char **)command, &error);
    g_assert_no_error(error);

    g_autoptr(GBytes) sent = g_bytes_new_static(input, input ? strlen(input) : 0);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) errors = NULL;
    g_subprocess_communicate(process, sent, NULL, &output, &errors, &error);
    g_assert_no_error(error);
    return (Run){
        .status = g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process)
                                                      : 128 + g_subprocess_get_term_sig(process),
        .output = keep_as_text(scratch, output),
        .errors = keep_as_text(scratch, errors),
    };
}

void assert_succeeded(Run run)
{
    if (run.status != 0)
        g_error("ribtide ended with status %d:\n%s", run.status, run.errors);
}

void assert_failed_with(Run run, int status, const char *part_of_message)
{
    if (run.status != status || !strstr(run.errors, part_of_message))
        g_error("expected status %d and \"%s\", but ribtide ended with status %d:\n%s", status, part_of_message,
                run.status, run.errors);
}

#include "farm/job.h"

#include "base/error.h"
#include "base/pending_file.h"

#include <stdlib.h>

#define RECORD "job.ini"
#define GROUP "ribtide farm job"

/* Raise it when the record, or anything else in the folder, changes its meaning. */
enum { VERSION = 1 };

Job *job_new(void)
{
    Job *job = g_new0(Job, 1);
    job->pictures = g_array_new(FALSE, FALSE, sizeof(JobPicture));
    return job;
}

void job_free(Job *job)
{
    if (!job)
        return;
    g_strfreev(job->arguments);
    g_strfreev(job->sbatch_flags);
    g_strfreev(job->variants);
    g_strfreev(job->axes);
    g_array_unref(job->pictures);
    g_free(job);
}

const char *job_path(const Job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    return intern(path);
}

bool job_put(const Job *job, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    return pending_file_write(path, text, strlen(text), error);
}

/* A key file holds UTF-8 alone, and a path may be any bytes. */
static char *escape(const char *text)
{
    return g_uri_escape_string(text, "/=,:#+@$'", TRUE);
}

static void put_text(GKeyFile *record, const char *key, const char *text)
{
    g_autofree char *escaped = text ? escape(text) : NULL;
    if (escaped)
        g_key_file_set_value(record, GROUP, key, escaped);
}

static void put_texts(GKeyFile *record, const char *key, char *const *texts)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (; texts && *texts; texts++) {
        g_autofree char *escaped = escape(*texts);
        g_string_append_printf(list, "%s;", escaped);
    }
    g_key_file_set_value(record, GROUP, key, list->str);
}

static const char *get_text(GKeyFile *record, const char *key)
{
    g_autofree char *escaped = g_key_file_get_value(record, GROUP, key, NULL);
    g_autofree char *text = g_uri_unescape_string(escaped, NULL);
    return intern(text);
}

static char **get_texts(GKeyFile *record, const char *key)
{
    g_auto(GStrv) escaped = g_key_file_get_string_list(record, GROUP, key, NULL, NULL);
    char **texts = g_new0(char *, escaped ? g_strv_length(escaped) + 1 : 1);
    for (int i = 0; escaped && escaped[i]; i++)
        if (!(texts[i] = g_uri_unescape_string(escaped[i], NULL)))
            break;
    return texts;
}

static int get_count(GKeyFile *record, const char *key)
{
    int count = g_key_file_get_integer(record, GROUP, key, NULL);
    return MAX(count, 0);
}

bool job_write(const Job *job, GError **error)
{
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_set_integer(record, GROUP, "version", VERSION);
    put_text(record, "home", job->home);
    put_text(record, "user", job->user);
    put_text(record, "cluster", job->cluster);
    put_texts(record, "arguments", job->arguments);
    put_texts(record, "sbatch-flags", job->sbatch_flags);
    g_key_file_set_integer(record, GROUP, "crops", job->crops);
    put_texts(record, "variants", job->variants);
    put_texts(record, "axes", job->axes);
    put_text(record, "output", job->output);
    put_text(record, "result", job->result);
    g_key_file_set_boolean(record, GROUP, "drops-frames", job->drops_frames);
    g_key_file_set_double(record, GROUP, "frame-rate", job->frame_rate);
    g_key_file_set_integer(record, GROUP, "chunk", job->chunk);
    g_key_file_set_integer(record, GROUP, "at-once", job->at_once);
    g_key_file_set_integer(record, GROUP, "retries", job->retries);

    guint count = job->pictures->len;
    g_autofree int *numbers = g_new(int, count + 1);
    g_autofree char **paths = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++) {
        numbers[i] = g_array_index(job->pictures, JobPicture, i).number;
        paths[i] = (char *)g_array_index(job->pictures, JobPicture, i).path;
    }
    g_key_file_set_integer_list(record, GROUP, "frames", numbers, count);
    put_texts(record, "pictures", paths);

    g_autofree char *text = g_key_file_to_data(record, NULL, NULL);
    return job_put(job, RECORD, text, error);
}

static GKeyFile *load_record(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, RECORD, NULL);
    g_autoptr(GKeyFile) record = g_key_file_new();
    bool found = g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL) && g_key_file_has_group(record, GROUP);
    return found ? g_steal_pointer(&record) : NULL;
}

bool job_is_in(const char *folder)
{
    g_autoptr(GKeyFile) record = load_record(folder);
    return record != NULL;
}

static bool read_pictures(GKeyFile *record, GArray *pictures)
{
    gsize count = 0;
    g_autofree int *numbers = g_key_file_get_integer_list(record, GROUP, "frames", &count, NULL);
    g_auto(GStrv) paths = get_texts(record, "pictures");
    for (gsize i = 0; i < count && paths[i]; i++)
        g_array_append_vals(pictures, &(JobPicture){numbers[i], intern(paths[i])}, 1);
    return count == g_strv_length(paths);
}

Job *job_read(const char *folder, GError **error)
{
    g_autoptr(GKeyFile) record = load_record(folder);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (!record || !real_folder) {
        fail_because(error, "\"%s\" is not a farm job's folder: it has no readable " RECORD, folder);
        return NULL;
    }
    if (get_count(record, "version") != VERSION) {
        fail_because(error,
                     "the job's record has version %d, and this Ribtide reads version %d; run %s/ribtide instead",
                     get_count(record, "version"), VERSION, folder);
        return NULL;
    }
    g_autoptr(Job) job = job_new();
    *job = (Job){.folder = intern(real_folder),
                 .home = get_text(record, "home"),
                 .user = get_text(record, "user"),
                 .cluster = get_text(record, "cluster"),
                 .arguments = get_texts(record, "arguments"),
                 .sbatch_flags = get_texts(record, "sbatch-flags"),
                 .pictures = job->pictures,
                 .crops = get_count(record, "crops"),
                 .variants = get_texts(record, "variants"),
                 .axes = get_texts(record, "axes"),
                 .output = get_text(record, "output"),
                 .result = get_text(record, "result"),
                 .drops_frames = g_key_file_get_boolean(record, GROUP, "drops-frames", NULL),
                 .frame_rate = g_key_file_get_double(record, GROUP, "frame-rate", NULL),
                 .chunk = get_count(record, "chunk"),
                 .at_once = get_count(record, "at-once"),
                 .retries = get_count(record, "retries")};
    if (read_pictures(record, job->pictures) && job->home && job->user && *job->arguments &&
        (job->pictures->len || *job->variants))
        return g_steal_pointer(&job);
    fail_because(error, "%s/" RECORD " is damaged", folder);
    return NULL;
}

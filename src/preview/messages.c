#include "preview/messages.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SHOWN = 4, LONGEST_QUOTE = 200 };

struct Messages {
    Diagnostics *diagnostics;
    GString *texts[SEVERITY_ERROR + 1];
    int counts[SEVERITY_ERROR + 1];
    GPtrArray *files;
};

/* NULL if there is no such line, or it is not fit to show. */
static char *read_line(const char *path, gint64 number)
{
    g_autoptr(GIOChannel) file = g_io_channel_new_file(path, "r", NULL);
    char *line = NULL;
    size_t end = 0;
    if (file)
        g_io_channel_set_encoding(file, NULL, NULL);
    for (; file && number > 0; number--) {
        g_clear_pointer(&line, g_free);
        if (g_io_channel_read_line(file, &line, NULL, &end, NULL) != G_IO_STATUS_NORMAL)
            return NULL;
    }
    if (line && end <= LONGEST_QUOTE && g_utf8_validate(line, (gssize)end, NULL))
        return g_strstrip(line);
    g_free(line);
    return NULL;
}

static void quote_place(Messages *messages, const char *message, GString *text)
{
    g_auto(GStrv) parts = g_regex_split_simple(":(\\d+):\\d+: ", message, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return;
    g_ptr_array_add(messages->files, g_strdup(parts[0]));
    g_autofree char *line = read_line(parts[0], g_ascii_strtoll(parts[1], NULL, 10));
    if (line)
        g_string_append_printf(text, "%5s │ %s\n", parts[1], line);
}

static void take(Severity severity, const char *message, void *data)
{
    Messages *messages = data;
    fprintf(stderr, "%s\n", message);
    if (++messages->counts[severity] > MOST_SHOWN)
        return;
    g_string_append_printf(messages->texts[severity], "%s\n", message);
    if (severity == SEVERITY_ERROR)
        quote_place(messages, message, messages->texts[severity]);
}

Messages *messages_new(void)
{
    Messages *messages = g_new0(Messages, 1);
    messages->diagnostics = diagnostics_new(take, messages);
    messages->files = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(messages->texts); i++)
        messages->texts[i] = g_string_new("");
    return messages;
}

void messages_free(Messages *messages)
{
    for (size_t i = 0; i < G_N_ELEMENTS(messages->texts); i++)
        g_string_free(messages->texts[i], TRUE);
    g_ptr_array_unref(messages->files);
    diagnostics_free(messages->diagnostics);
    g_free(messages);
}

Diagnostics *messages_diagnostics(Messages *messages)
{
    return messages->diagnostics;
}

char *messages_text(const Messages *messages, Severity severity)
{
    int count = messages->counts[severity];
    g_autoptr(GString) text = g_string_new(messages->texts[severity]->str);
    if (count > MOST_SHOWN)
        g_string_append_printf(text, "and %d more, in the terminal", count - MOST_SHOWN);
    return count ? g_strchomp(g_utf8_make_valid(text->str, -1)) : NULL;
}

void messages_list_files(const Messages *messages, void (*visit)(const char *path, void *data), void *data)
{
    for (guint i = 0; i < messages->files->len; i++)
        visit(messages->files->pdata[i], data);
}

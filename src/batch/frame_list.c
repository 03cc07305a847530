#include "batch/frame_list.h"

#include <string.h>

typedef struct Range {
    gint64 first, last, step; /* the step is negative if the range runs downward */
} Range;

struct FrameList {
    Range *ranges;
    int count;
};

static bool read_number(const char **text, gint64 *number)
{
    if (!g_ascii_isdigit((*text)[**text == '-']))
        return false;
    *number = g_ascii_strtoll(*text, (char **)text, 10);
    return *number >= G_MININT && *number <= G_MAXINT;
}

static bool read_after(const char **text, char mark, gint64 *number)
{
    if (**text != mark)
        return true;
    ++*text;
    return read_number(text, number);
}

static bool read_range(const char *text, Range *range)
{
    if (!read_number(&text, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (!read_after(&text, '-', &range->last) || !read_after(&text, 'x', &range->step) || *text || !range->step)
        return false;
    range->step = range->last < range->first ? -ABS(range->step) : range->step;
    return range->step > 0 || range->last < range->first;
}

FrameList *frame_list_parse(const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    g_autoptr(FrameList) list = g_new0(FrameList, 1);
    list->ranges = g_new(Range, g_strv_length(parts));
    while (parts[list->count] && read_range(g_strstrip(parts[list->count]), &list->ranges[list->count]))
        list->count++;
    if (list->count && !parts[list->count])
        return g_steal_pointer(&list);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "cannot read the frames \"%s\"%s; write 1-100x5,120 for every fifth frame from 1 to 100, and frame 120",
                text, strchr(text, ':') ? ": a colon means different things to different tools" : "");
    return NULL;
}

void frame_list_free(FrameList *list)
{
    if (!list)
        return;
    g_free(list->ranges);
    g_free(list);
}

static bool range_spans(const Range *range, gint64 number)
{
    return number >= MIN(range->first, range->last) && number <= MAX(range->first, range->last);
}

bool frame_list_contains(const FrameList *list, int number)
{
    for (const Range *range = list->ranges; range < list->ranges + list->count; range++)
        if (range_spans(range, number) && (number - range->first) % range->step == 0)
            return true;
    return false;
}

bool frame_list_find_missing(const FrameList *list, GHashTable *numbers, int *missing)
{
    for (const Range *range = list->ranges; range < list->ranges + list->count; range++)
        for (gint64 number = range->first; range_spans(range, number); number += range->step) {
            *missing = (int)number;
            if (!g_hash_table_contains(numbers, GINT_TO_POINTER(*missing)))
                return true;
        }
    return false;
}

/* Fills in the templates in page/. The result is one file, which needs only the pictures beside it. */
#include "compare/report.h"
#include "compare/resources.h"

#include <string.h>

/* What takes the place of {{name}}. A list of them ends with a NULL name. */
typedef struct Field {
    const char *name, *value;
    bool is_markup; /* anything else is escaped */
} Field;

static gboolean put_field(const GMatchInfo *match, GString *page, void *fields)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    const Field *field = fields;
    while (!g_str_equal(field->name, name))
        field++;
    g_autofree char *valid = g_utf8_make_valid(field->value, -1);
    g_autofree char *escaped = field->is_markup ? NULL : g_markup_escape_text(valid, -1);
    g_string_append(page, escaped ? escaped : valid);
    return FALSE;
}

/* In one pass, so that braces in a user's text stay text. */
static char *fill_in(const char *template, Field *fields)
{
    g_autoptr(GRegex) blank = g_regex_new("{{(\\w+)}}", 0, 0, NULL);
    return g_regex_replace_eval(blank, resource_contents(template), -1, 0, 0, put_field, fields, NULL);
}

static char *join_frames(const GArray *frames)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < frames->len; i++)
        g_string_append_printf(text, "%s%d", i ? " " : "", g_array_index(frames, int, i));
    return g_string_free(text, FALSE);
}

static char *describe_variant(const Report *report, const ReportEntry *entry)
{
    const Result *result = entry->result;
    g_autofree char *number = g_strdup_printf("%d", entry->variant->number), *frames = join_frames(result->frames);
    g_autofree char *seconds = seconds_in_short(result->seconds), *shading = seconds_in_short(result->shader_seconds);
    g_autofree char *count = count_in_short(result->micropolygons), *flip = g_strdup_printf("%.4f", entry->flip);
    g_autofree char *costs = g_strdup_printf("%g %g %g %g", result->seconds, result->shader_seconds,
                                             (double)result->micropolygons, entry->flip);
    return fill_in("page/variant.html",
                   (Field[]){{"number", .value = number},
                             {"label", .value = entry->variant->label},
                             {"status", .value = result->error ? "failed" : "ok"},
                             {"error", .value = result->error ? result->error : ""},
                             {"frames", .value = frames},
                             {"seconds", .value = seconds},
                             {"shader_seconds", .value = shading},
                             {"micropolygons", .value = count},
                             {"difference", .value = entry == report->reference ? "reference" : flip},
                             {"costs", .value = costs},
                             {"command", .value = result->command},
                             {0}});
}

char *report_page(const Report *report)
{
    g_autoptr(GString) variants = g_string_new(NULL);
    for (int i = 0; i < report->count; i++) {
        g_autofree char *variant = describe_variant(report, &report->entries[i]);
        g_string_append(variants, variant);
    }
    g_autofree char *title = comparison_arguments(report->comparison), *frames = join_frames(report->frames);
    g_autofree char *rate = g_strdup_printf("%g", report->frame_rate);
    g_autofree char *aspect = g_strdup_printf("%g", report->pixel_aspect);
    return fill_in("page/index.html", (Field[]){{"title", .value = title},
                                                {"frames", .value = frames},
                                                {"frame_rate", .value = rate},
                                                {"pixel_aspect", .value = aspect},
                                                {"variants", variants->str, true},
                                                {"style", resource_contents("page/style.css"), true},
                                                {"script", resource_contents("page/script.js"), true},
                                                {0}});
}

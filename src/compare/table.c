/* The figures as text: for a spreadsheet, and for a terminal. */
#include "compare/report.h"

#include <inttypes.h>
#include <string.h>

char *count_in_short(int64_t count)
{
    if (count < 10000)
        return g_strdup_printf("%" PRId64, count);
    return count < 1000000 ? g_strdup_printf("%.0f k", (double)count / 1e3)
                           : g_strdup_printf("%.2f M", (double)count / 1e6);
}

char *seconds_in_short(double seconds)
{
    if (isnan(seconds))
        return g_strdup("-");
    if (seconds < 1)
        return g_strdup_printf("%.*f ms", seconds < 0.1, seconds * 1e3);
    return g_strdup_printf("%.*f s", seconds < 100 ? 2 : 0, seconds);
}

/* A spreadsheet takes a cell for a formula, a date or a time by how it starts, even in quotes. An apostrophe stops it.
 */
static void add_text(GString *csv, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) cell = g_string_new(valid);
    g_string_replace(cell, "\"", "\"\"", 0);
    bool is_risky = g_regex_match_simple("^([-=+@('\\s]|\\.?[0-9])", valid, G_REGEX_RAW, 0);
    g_string_append_printf(csv, ",\"%s%s\"", is_risky ? "'" : "", cell->str);
}

/* A plain number stays one, so that it can be plotted. */
static void add_value(GString *csv, const Axis *axis, const char *value)
{
    if (axis->parameter && g_regex_match_simple("^-?[0-9]*\\.?[0-9]+([eE][-+]?[0-9]+)?$", value, G_REGEX_RAW, 0))
        g_string_append_printf(csv, ",%s", value);
    else
        add_text(csv, value);
}

static void add_figure(GString *csv, double figure)
{
    g_string_append_c(csv, ',');
    if (!isnan(figure))
        g_string_append_printf(csv, "%.6g", figure);
}

static void add_row(GString *csv, const Variants *variants, const ReportEntry *entry)
{
    const Result *result = entry->result;
    g_string_append_printf(csv, "%d", entry->variant->number);
    add_text(csv, entry->variant->label);
    for (int i = 0; i < variants->axis_count; i++)
        add_value(csv, &variants->axes[i], entry->variant->values[i]);
    g_string_append(csv, result->error ? ",failed" : ",ok");
    add_figure(csv, result->error ? NAN : result->seconds);
    add_figure(csv, result->error ? NAN : result->shader_seconds);
    g_string_append_printf(csv, result->error ? "," : ",%" PRId64, result->micropolygons);
    add_figure(csv, entry->flip);
    add_figure(csv, entry->rms);
    add_figure(csv, entry->largest);
    add_text(csv, result->command);
    g_autofree char *error = g_strdelimit(g_strdup(result->error ? result->error : ""), "\r\n", ' ');
    add_text(csv, error);
    g_string_append(csv, "\r\n");
}

char *report_csv(const Report *report)
{
    const Variants *variants = report->comparison->variants;
    GString *csv = g_string_new("variant,label");
    for (int i = 0; i < variants->axis_count; i++)
        add_text(csv, variants->axes[i].name);
    g_string_append(csv, ",status,seconds,shader_seconds,micropolygons,difference_flip,difference_rms,difference_max,"
                         "command,error\r\n");
    for (int i = 0; i < report->count; i++)
        add_row(csv, variants, &report->entries[i]);
    if (!g_str_is_ascii(csv->str)) /* Excel reads UTF-8 only after a byte-order mark. */
        g_string_prepend(csv, "\xEF\xBB\xBF");
    return g_string_free(csv, FALSE);
}

char *report_table(const Report *report)
{
    static const char layout[] = "%4s %10s %10s %14s %11s  %s\n";
    GString *table = g_string_new(NULL);
    g_string_append_printf(table, layout, "", "time", "shaders", "micropolygons", "difference", "variant");
    for (const ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++) {
        const Result *result = entry->result;
        g_autofree char *number = g_strdup_printf("%d", entry->variant->number);
        g_autofree char *seconds = seconds_in_short(result->seconds),
                        *shading = seconds_in_short(result->shader_seconds);
        g_autofree char *count = count_in_short(result->micropolygons), *flip = g_strdup_printf("%.4f", entry->flip);
        if (result->error)
            g_string_append_printf(table, layout, number, "failed", "", "", "", entry->variant->label);
        else
            g_string_append_printf(table, layout, number, seconds, shading, count,
                                   entry == report->reference ? "reference" : flip, entry->variant->label);
    }
    return g_string_free(table, FALSE);
}

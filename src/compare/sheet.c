/* The contact sheet: a title, and a grid of pictures with their labels and figures. */
#include "compare/lettering.h"
#include "compare/report.h"

#include <stb_image_resize.h>
#include <string.h>

enum { GRID_WIDTH = 1920, NARROWEST_CELL = 320, WIDEST_CELL = 960, MOST_COLUMNS_FOR_AN_AXIS = 8, GAP = 16 };
enum { TITLE_SIZE = 22, LABEL_SIZE = 19, FIGURE_SIZE = 15, LABEL_LINES = 8 };

static const uint8_t paper = 24, blank = 40;
static const Pen plain_pen = {.size = LABEL_SIZE, .color = {240, 240, 240}};
static const Pen faint_pen = {.size = FIGURE_SIZE, .color = {170, 175, 182}};
static const Pen alarm_pen = {.size = FIGURE_SIZE, .color = {255, 135, 125}};

typedef struct ContactSheet {
    const Report *report;
    const Lettering *lettering;
    int columns, cell_width, picture_height;
    Image *image; /* NULL while the sheet is being measured */
} ContactSheet;

/* With several axes, a row runs through the last one. */
static int column_count(const Variants *variants)
{
    int last = (int)variants->axes[variants->axis_count - 1].values->len;
    if (last == 1 || last == variants->count || last > MOST_COLUMNS_FOR_AN_AXIS)
        return variants->count <= 3 ? variants->count : (int)ceil(sqrt(variants->count));
    return last * MAX(1, (int)(sqrt(variants->count) / last));
}

Image *sheet_thumbnail(const Variants *variants, const Image *picture, GError **error)
{
    const ImageSpec *from = &picture->spec;
    double width = (double)from->width * (from->pixel_aspect > 0 ? from->pixel_aspect : 1);
    double room = CLAMP(GRID_WIDTH / column_count(variants), NARROWEST_CELL, WIDEST_CELL);
    double scale = fmin(room, fmax(fmax(width, from->height), NARROWEST_CELL)) / fmax(width, from->height);
    ImageSpec spec = {MAX(1, (int)lround(width * scale)), MAX(1, (int)lround(from->height * scale)), .channels = 3};
    Image *thumbnail = image_new(&spec, error);
    if (thumbnail)
        stbir_resize_uint8_generic(picture->samples, from->width, from->height, 0, thumbnail->samples, spec.width,
                                   spec.height, 0, 3, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                                   STBIR_COLORSPACE_SRGB, NULL);
    return thumbnail;
}

static void fill(Image *image, int x, int y, int width, int height, uint8_t grey)
{
    for (int row = y; image && row < y + height; row++)
        memset(image_row(image, row) + 3 * (size_t)x, grey, 3 * (size_t)width);
}

/* Gives the top of the next line. */
static int write_at(const ContactSheet *sheet, Pen pen, int x, int y, int width, const char *text, int most_lines)
{
    pen.x = x;
    pen.y = y;
    pen.width = width;
    lettering_draw(sheet->lettering, sheet->image, &pen, text, most_lines);
    return pen.y;
}

static void draw_picture(const ContactSheet *sheet, const ReportEntry *entry, int x, int y)
{
    const Image *thumbnail = entry->thumbnail;
    fill(sheet->image, x, y, sheet->cell_width, sheet->picture_height, blank);
    if (thumbnail && sheet->image)
        image_copy(sheet->image, x + (sheet->cell_width - thumbnail->spec.width) / 2, y, thumbnail, 0, 0,
                   thumbnail->spec.width, thumbnail->spec.height);
    if (!thumbnail && entry->result->error)
        write_at(sheet, alarm_pen, x + GAP, y + GAP, sheet->cell_width - 2 * GAP, entry->result->error,
                 (sheet->picture_height - 2 * GAP) / line_height(FIGURE_SIZE));
}

static char *describe_figures(const Report *report, const ReportEntry *entry)
{
    const Result *result = entry->result;
    g_autofree char *seconds = seconds_in_short(result->seconds), *shading = seconds_in_short(result->shader_seconds);
    g_autofree char *count = count_in_short(result->micropolygons);
    g_autofree char *difference = g_strdup_printf("difference\u00a0%.4f", entry->flip);
    return g_strdup_printf("%s  ·  shaders %s  ·  %s micropolygons  ·  %s", seconds, shading, count,
                           entry == report->reference ? "reference" : difference);
}

/* Gives the cell's lower edge. */
static int draw_cell(const ContactSheet *sheet, const ReportEntry *entry, int x, int y)
{
    draw_picture(sheet, entry, x, y);
    g_autofree char *label = g_strdup_printf("%d   %s", entry->variant->number, entry->variant->label);
    y = write_at(sheet, plain_pen, x, y + sheet->picture_height + GAP / 2, sheet->cell_width, label, LABEL_LINES);
    if (entry->result->error)
        return write_at(sheet, alarm_pen, x, y, sheet->cell_width, "failed", 1);
    g_autofree char *figures = describe_figures(sheet->report, entry);
    return write_at(sheet, faint_pen, x, y, sheet->cell_width, figures, 2);
}

static char *make_title(const Report *report)
{
    g_autofree char *arguments = comparison_arguments(report->comparison);
    if (report->frames->len <= 1)
        return g_steal_pointer(&arguments);
    return g_strdup_printf("%s   (frame %d; the figures are for all %u)", arguments, report->sheet_frame,
                           report->frames->len);
}

static int sheet_width(const ContactSheet *sheet)
{
    return GAP + sheet->columns * (sheet->cell_width + GAP);
}

/* Gives the sheet's height. */
static int draw_sheet(const ContactSheet *sheet)
{
    g_autofree char *title = make_title(sheet->report);
    Pen title_pen = plain_pen;
    title_pen.size = TITLE_SIZE;
    int bottom = write_at(sheet, title_pen, GAP, GAP, sheet_width(sheet) - 2 * GAP, title, LABEL_LINES);
    for (int i = 0, top = 0; i < sheet->report->count; i++) {
        int column = i % sheet->columns;
        top = column == 0 ? bottom + GAP : top;
        int edge = draw_cell(sheet, &sheet->report->entries[i], GAP + column * (sheet->cell_width + GAP), top);
        bottom = MAX(bottom, edge);
    }
    return bottom + GAP;
}

Image *report_sheet(const Report *report, GError **error)
{
    g_autoptr(Lettering) lettering = lettering_new();
    ContactSheet sheet = {report, lettering, column_count(report->comparison->variants), .cell_width = NARROWEST_CELL};
    for (const ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++) {
        const ImageSpec *spec = entry->thumbnail ? &entry->thumbnail->spec : &(ImageSpec){.height = NARROWEST_CELL / 2};
        sheet.cell_width = MAX(sheet.cell_width, spec->width);
        sheet.picture_height = MAX(sheet.picture_height, spec->height);
    }

    ImageSpec spec = {sheet_width(&sheet), draw_sheet(&sheet), .channels = 3};
    sheet.image = image_new(&spec, error);
    fill(sheet.image, 0, 0, spec.width, spec.height, paper);
    draw_sheet(&sheet);
    return sheet.image;
}

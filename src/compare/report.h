/* What a comparison's folder holds, measured, and the three forms in which it is shown. */
#pragma once

#include "compare/comparison.h"
#include "compare/result.h"
#include "image/image.h"

typedef struct ReportEntry {
    const Variant *variant;
    Result *result; /* has an error if the variant is missing */

    /* From the reference, over all frames. NaN for a variant that failed. */
    double flip, rms, largest;
    Image *thumbnail; /* of the sheet's frame; NULL if it has no such picture */
} ReportEntry;

typedef struct Report {
    const Comparison *comparison;
    ReportEntry *entries;
    int count;
    ReportEntry *reference; /* the first that did not fail, or NULL */

    GArray *frames; /* that any variant has, in rising order */
    int sheet_frame;
    double frame_rate;
    float pixel_aspect;
} Report;

/* Reads the pictures, and writes the copies that the page shows. NULL if it was cancelled. */
Report *report_new(const Comparison *comparison);
void report_free(Report *report);

/* Writes sheet.png, results.csv and index.html. */
bool report_write(const Report *report, GError **error);

/* The parts of the above. The table is for a terminal. */
char *report_csv(const Report *report);
char *report_table(const Report *report);
char *report_page(const Report *report);
Image *report_sheet(const Report *report, GError **error);

/* `picture` is RGB in 8 bits. Gives it the size that it has on the sheet. */
Image *sheet_thumbnail(const Variants *variants, const Image *picture, GError **error);

/* A count such as "1.25 M", and a time such as "312 ms". */
char *count_in_short(int64_t count);
char *seconds_in_short(double seconds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Source text as a back end writes it: lines that indent themselves by their braces, and phrases to put in them. */
#pragma once

#include <glib.h>

typedef struct Listing {
    GString *text;
    int depth;
    GStringChunk *phrases;
} Listing;

/* `text` stays the caller's. */
Listing listing_start(GString *text, int depth);
void listing_finish(Listing *listing);

void listing_line(Listing *listing, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These last until the listing is finished. */
const char *listing_phrase(Listing *listing, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts the operands in place of $0, $1 and $2. */
enum { MOST_FORM_OPERANDS = 3 };
const char *listing_fill(Listing *listing, const char *form, const char *const *operands);

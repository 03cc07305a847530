#include "compiler/kernel/listing.h"

Listing listing_start(GString *text, int depth)
{
    return (Listing){text, depth, g_string_chunk_new(4096)};
}

void listing_finish(Listing *listing)
{
    g_string_chunk_free(listing->phrases);
}

void listing_line(Listing *listing, const char *format, ...)
{
    listing->depth -= format[0] == '}';
    g_string_append_printf(listing->text, "%*s", 4 * listing->depth, "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(listing->text, format, arguments);
    va_end(arguments);
    listing->depth += g_str_has_suffix(format, "{");
    g_string_append_c(listing->text, '\n');
}

const char *listing_phrase(Listing *listing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(listing->phrases, text);
}

const char *listing_fill(Listing *listing, const char *form, const char *const *operands)
{
    g_autoptr(GString) text = g_string_new("");
    for (; *form; form++) {
        if (*form == '$')
            g_string_append(text, operands[*++form - '0']);
        else
            g_string_append_c(text, *form);
    }
    return g_string_chunk_insert(listing->phrases, text->str);
}

#include "compare/lettering.h"

#include "compare/resources.h"

#include <stb_truetype.h>

enum { ELLIPSIS = 0x2026 };

struct Lettering {
    stbtt_fontinfo font;
    int ascent;
};

Lettering *lettering_new(void)
{
    Lettering *lettering = g_new0(Lettering, 1);
    stbtt_InitFont(&lettering->font, (const unsigned char *)resource_contents("font"), 0);
    stbtt_GetFontVMetrics(&lettering->font, &lettering->ascent, NULL, NULL);
    return lettering;
}

void lettering_free(Lettering *lettering)
{
    g_free(lettering);
}

static float scale_of(const Lettering *lettering, const Pen *pen)
{
    return stbtt_ScaleForPixelHeight(&lettering->font, (float)pen->size);
}

static float advance_of(const Lettering *lettering, const Pen *pen, gunichar letter)
{
    int advance = 0;
    stbtt_GetCodepointHMetrics(&lettering->font, (int)letter, &advance, NULL);
    return (float)advance * scale_of(lettering, pen);
}

static void draw_letter(const Lettering *lettering, Image *image, const Pen *pen, float offset, gunichar letter)
{
    float scale = scale_of(lettering, pen);
    int width = 0, height = 0, left = 0, top = 0;
    uint8_t *coverage = stbtt_GetCodepointBitmapSubpixel(&lettering->font, scale, scale, offset - floorf(offset), 0,
                                                         (int)letter, &width, &height, &left, &top);
    left += pen->x + (int)offset;
    top += pen->y + (int)lroundf((float)lettering->ascent * scale);
    for (int y = MAX(top, 0); coverage && y < MIN(top + height, image->spec.height); y++) {
        for (int x = MAX(left, 0); x < MIN(left + width, image->spec.width); x++) {
            uint8_t *pixel = image_row(image, y) + 3 * (size_t)x;
            for (int c = 0; c < 3; c++)
                pixel[c] += (pen->color[c] - pixel[c]) * coverage[(y - top) * width + x - left] / UINT8_MAX;
        }
    }
    stbtt_FreeBitmap(coverage, NULL);
}

/* Where the next line starts: after the last space that fits, if there is one. A line takes at least one letter. */
static const gunichar *end_of_line(const Lettering *lettering, const Pen *pen, const gunichar *start, float room,
                                   bool keeps_words)
{
    const gunichar *after_space = NULL, *end = start;
    for (; *end; end++) {
        room -= advance_of(lettering, pen, *end);
        if (room < 0 && end > start)
            return keeps_words && after_space ? after_space : end;
        if (*end == ' ')
            after_space = end + 1;
    }
    return end;
}

void lettering_draw(const Lettering *lettering, Image *image, Pen *pen, const char *text, int most_lines)
{
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(text, -1), "\t\r\n", ' ');
    g_autofree gunichar *letters = g_utf8_to_ucs4_fast(valid, -1, NULL);
    const gunichar *letter = letters;
    for (int line = 1; *letter && line <= most_lines; line++, pen->y += line_height(pen->size)) {
        const gunichar *end = end_of_line(lettering, pen, letter, (float)pen->width, true);
        bool is_cut = *end && line == most_lines;
        if (is_cut)
            end = end_of_line(lettering, pen, letter, (float)pen->width - advance_of(lettering, pen, ELLIPSIS), false);

        float offset = 0;
        for (; image && letter < end; offset += advance_of(lettering, pen, *letter++))
            draw_letter(lettering, image, pen, offset, *letter);
        if (image && is_cut)
            draw_letter(lettering, image, pen, offset, ELLIPSIS);
        letter = end;
    }
}

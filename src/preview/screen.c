#include "preview/screen.h"

#include "image/writer.h"
#include "output/develop.h"

void screen_develop(const Display *display, const PixelTile *tile, uint8_t *corner, size_t row_size)
{
    const DisplayChannel *red = display->channels;
    ptrdiff_t step = display->channel_count >= 3;
    const DisplayChannel channels[SCREEN_PIXEL_SIZE] = {red[2 * step], red[step], *red, {.source = red->source}};
    Display shown = *display;
    shown.channels = channels;
    shown.channel_count = SCREEN_PIXEL_SIZE;
    Development development = {
        .display = &shown, .type = SAMPLE_UINT8, .quantization = {.one = UINT8_MAX, .max = UINT8_MAX, .dither = 0.5F}};

    DevelopRow *develop = SIMD_PICK(develop_row);
    for (int y = tile->rect.y_min; y < tile->rect.y_end; y++, corner += row_size) {
        develop(&development, tile, y, corner);
        for (int x = 0; x < tile->rect.x_end - tile->rect.x_min; x++)
            corner[x * SCREEN_PIXEL_SIZE + 3] = UINT8_MAX;
    }
}

static char *unused_name(const char *stem)
{
    char *name = g_strconcat(stem, ".preview.png", NULL);
    for (int number = 2; g_file_test(name, G_FILE_TEST_EXISTS); number++) {
        g_free(name);
        name = g_strdup_printf("%s.preview-%d.png", stem, number);
    }
    return name;
}

char *screen_save(const uint8_t *pixels, int width, int height, const char *stem, GError **error)
{
    g_autoptr(Image) image = image_new(&(ImageSpec){.width = width, .height = height, .channels = 3}, error);
    if (!image)
        return NULL;
    uint8_t *samples = image->samples;
    for (size_t i = 0; i < (size_t)width * height; i++)
        for (int c = 0; c < 3; c++)
            samples[3 * i + c] = pixels[SCREEN_PIXEL_SIZE * i + 2 - c];
    g_autofree char *name = unused_name(stem);
    return image_write(image, name, &(WriteOptions){.format = FORMAT_PNG}, error) ? g_steal_pointer(&name) : NULL;
}

#include "picture.h"

#include "image/image.h"

static size_t sample_count(Picture picture)
{
    return (size_t)picture.width * picture.height * picture.channels;
}

Picture picture_read(Scratch *scratch, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_read(scratch_path(scratch, name), &error);
    g_assert_no_error(error);

    Picture picture = {.width = image->spec.width, .height = image->spec.height, .channels = image->spec.channels};
    float *values = ARENA_NEW(scratch_arena(scratch), float, sample_count(picture));
    for (int y = 0; y < picture.height; y++)
        image_get_row(image, y, values + (size_t)y * picture.width * picture.channels);
    picture.values = values;
    return picture;
}

Picture picture_render(Scratch *scratch, const char *scene, const char *const *flags)
{
    /* No line end follows, so that messages give the line numbers of `scene`. */
    g_autofree char *text =
        g_strconcat("Display \"picture.tif\" \"file\" \"rgba\" Quantize \"rgba\" 0 0 0 0 ", scene, NULL);
    scratch_write(scratch, "picture.rib", text);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "render", "picture.rib", NULL);
    g_strv_builder_addv(builder, (const char **)flags);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    assert_succeeded(scratch_run(scratch, NULL, (const char *const *)arguments));
    return picture_read(scratch, "picture.tif");
}

const float *picture_pixel(Picture picture, int x, int y)
{
    g_assert_true(x >= 0 && x < picture.width && y >= 0 && y < picture.height);
    return picture.values + ((size_t)y * picture.width + x) * picture.channels;
}

double picture_mean(Picture picture, int channel)
{
    g_assert_cmpint(channel, <, picture.channels);
    double sum = 0;
    for (size_t i = channel; i < sample_count(picture); i += picture.channels)
        sum += picture.values[i];
    return sum / picture.width / picture.height;
}

float picture_largest_difference(Picture a, Picture b)
{
    g_assert_cmpint(a.width, ==, b.width);
    g_assert_cmpint(a.height, ==, b.height);
    g_assert_cmpint(a.channels, ==, b.channels);
    float largest = 0;
    for (size_t i = 0; i < sample_count(a); i++) {
        if (a.values[i] != b.values[i]) {
            float difference = fabsf(a.values[i] - b.values[i]);
            largest = isnan(difference) ? INFINITY : float_max(largest, difference);
        }
    }
    return largest;
}

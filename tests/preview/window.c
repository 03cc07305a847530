/* The windows, under a real X server, with real input. What they show is read from the screen. */
#include "../support/picture.h"
#include "desk.h"
#include "image/writer.h"

#include <stdlib.h>
#include <string.h>

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, YELLOW = 0xffff00, MAGENTA = 0xff00ff };
enum { SLIDER = 0x3d9be9, ERROR_BOX = 0x8c1c24, WIRE = 0xffcc1a };

/* In a view of 400x200, the square is 100 pixels a side. */
#define VIEW "--size", "400x200", "--device", "cpu"
#define CAMERA "Format 200 100 1\nProjection \"perspective\" \"fov\" 90\nTranslate 0 0 2\n"
#define SQUARE "Patch \"bilinear\" \"P\" [-1 -1 0  1 -1 0  -1 1 0  1 1 0]\n"
#define WORLD(requests) "WorldBegin\n" requests SQUARE "WorldEnd\n"
#define PLAIN(color) CAMERA WORLD("Color " color "\nSurface \"constant\"\n")

enum { SIDE = 100, MOST_OF_SQUARE = SIDE * SIDE * 9 / 10 };

static bool shows(Desk *desk, unsigned color)
{
    return desk_find(desk, color).area > MOST_OF_SQUARE;
}

/* The filter blends the outermost pixels. */
static bool is_about(int measured, int expected)
{
    return abs(measured - expected) <= 3;
}

static int width_of(Patch patch)
{
    return patch.area ? patch.right - patch.left + 1 : 0;
}

static void drag(Desk *desk, int button, int x, int y, int right, int down)
{
    desk_input(desk, "mousemove %d %d mousedown %d mousemove %d %d mousemove %d %d mouseup %d", x, y, button,
               x + right / 2, y + down / 2, x + right, y + down, button);
}

static void quit(Desk *desk)
{
    desk_input(desk, "key q");
    desk_finish(desk);
}

#define AT_A_DESK                               \
    g_autoptr(Scratch) scratch = scratch_new(); \
    g_autoptr(Desk) desk = desk_new(scratch);   \
    if (!desk)                                  \
    return

static void test_playing(void)
{
    AT_A_DESK;
    scratch_write(scratch, "a.key", PLAIN("{1: 1 0 0, step 2: 0 1 0, 12: 0 0 1}"));
    OPEN(desk, "a.key", "preview", "a.key", VIEW);
    AWAIT(shows(desk, RED));
    desk_input(desk, "key l key space");
    AWAIT(shows(desk, BLUE));
    desk_input(desk, "key Left");
    AWAIT(shows(desk, GREEN));

    Patch timeline = desk_find(desk, SLIDER);
    drag(desk, 1, timeline.right, timeline.bottom - 1, -timeline.right, 0);
    AWAIT(shows(desk, RED));

    /* Only a loop brings the first frame back. */
    scratch_write(scratch, "a.key", PLAIN("{1: 1 1 0, step 7: 0 1 0, 12: 0 1 0}"));
    AWAIT(shows(desk, YELLOW));
    desk_input(desk, "key l key space");
    AWAIT(shows(desk, GREEN));
    AWAIT(shows(desk, YELLOW));
    quit(desk);
}

static void open_tinted(Scratch *scratch, Desk *desk, const char *parameter, const char *color)
{
    g_autofree char *shader = g_strdup_printf(
        "#include <ribtide/shader.h>\n%s\nsurface tint(void) { Oi = color(1, 1, 1); Ci = %s; }\n", parameter, color);
    scratch_write(scratch, "tint.c", shader);
    scratch_write(scratch, "a.rib", CAMERA WORLD("Surface \"tint\"\n"));
    OPEN(desk, "a.rib", "preview", "a.rib", VIEW);
}

static void test_slider(void)
{
    AT_A_DESK;
    open_tinted(scratch, desk, "param slider(-1, 1) float red = 0;", "color(red, 1, 0)");
    AWAIT(shows(desk, GREEN) && desk_find(desk, SLIDER).area > 0);
    Patch slider = desk_find(desk, SLIDER);
    drag(desk, 1, slider.right, slider.top + 1, 140, 0);
    AWAIT(shows(desk, YELLOW));

    desk_input(desk, "key f");
    AWAIT(g_str_equal(desk_clipboard(desk), "--set tint.red=1"));
    desk_input(desk, "key b");
    AWAIT(g_str_equal(desk_clipboard(desk), "Surface \"tint\" \"float red\" [1]\n"));

    /* A value that is then typed into the scene takes over. */
    scratch_write(scratch, "a.rib", CAMERA WORLD("Surface \"tint\" \"float red\" 0.4\n"));
    AWAIT(shows(desk, 0x66ff00));
    quit(desk);
}

static void test_color_button(void)
{
    AT_A_DESK;
    open_tinted(scratch, desk, "param color ink = {0, 0, 1};", "ink + color(1, 0, 0)");
    AWAIT(shows(desk, MAGENTA) && desk_find(desk, BLUE).area > 0);
    Patch button = desk_find(desk, BLUE);
    desk_input(desk, "mousemove %d %d click 1", button.left + 2, button.top + 2);
    AWAIT(desk_find(desk, BLUE).area > 2 * button.area);
    desk_input(desk, "type #00ff00");
    desk_input(desk, "key Return");
    AWAIT(shows(desk, YELLOW));
    desk_input(desk, "key Escape");
    AWAIT((desk_input(desk, "key f"), g_str_equal(desk_clipboard(desk), "--set tint.ink=0,1,0")));
    quit(desk);
}

static void write_texture(Scratch *scratch, uint8_t red, uint8_t green, uint8_t blue)
{
    Image image = {{.width = 1, .height = 1, .channels = 3}, (uint8_t[]){red, green, blue}};
    g_assert_true(image_write(&image, scratch_path(scratch, "map.png"), &(WriteOptions){.format = FORMAT_PNG}, NULL));
}

#define SHADER(body) \
    "#include <ribtide/shader.h>\n#include \"paint.h\"\nsurface paint(void) { Oi = color(1, 1, 1); " body " }\n"
#define LATE_SQUARE(requests) CAMERA "Frames 9\n" WORLD("Translate {1: 100, 9: 0} 0 0\n" requests)

static void test_saved_and_broken_edits(void)
{
    AT_A_DESK;
    scratch_write(scratch, "paint.h", "#define PAINT color(0, 1, 0)\n");
    scratch_write(scratch, "paint.c", SHADER("Ci = PAINT;"));
    write_texture(scratch, 255, 0, 255);
    scratch_write(scratch, "a.key", LATE_SQUARE("Color 1 0 0\nSurface \"constant\"\n"));
    OPEN(desk, "a.key", "preview", "a.key", VIEW);
    AWAIT((desk_input(desk, "key End"), shows(desk, RED)));
    Patch before = desk_find(desk, RED);
    drag(desk, 2, before.left, before.top, 80, 0);
    AWAIT(is_about(desk_find(desk, RED).left, before.left + 80));

    scratch_write(scratch, "a.key", LATE_SQUARE("Surface \"paint\"\n"));
    AWAIT(shows(desk, GREEN));
    scratch_write(scratch, "paint.h", "#define PAINT color(0, 0, 1)\n");
    AWAIT(shows(desk, BLUE));

    scratch_write(scratch, "paint.c", SHADER("Ci = PIANT;"));
    AWAIT(desk_find(desk, ERROR_BOX).area > 1000);
    g_assert_nonnull(strstr(desk_errors(desk), "paint.c:3:"));
    g_assert_cmpint(desk_find(desk, BLUE).area, >, 1000);

    scratch_write(scratch, "paint.c", SHADER("Ci = color_texture(\"map.png\", 0.5f, 0.5f);"));
    AWAIT(shows(desk, MAGENTA) && desk_find(desk, ERROR_BOX).area == 0);
    write_texture(scratch, 255, 255, 0);
    AWAIT(shows(desk, YELLOW));

    scratch_write(scratch, "a.key", LATE_SQUARE("ReadArchive \"later.rib\"\n"));
    AWAIT(desk_find(desk, ERROR_BOX).area > 1000);
    scratch_write(scratch, "later.rib", "Color 0 1 0\nSurface \"constant\"\n");
    AWAIT(shows(desk, GREEN) && is_about(desk_find(desk, GREEN).left, before.left + 80));
    quit(desk);
}

static void test_camera_and_saving(void)
{
    AT_A_DESK;
    scratch_write(scratch, "a.rib", PLAIN("1 0 0"));
    OPEN(desk, "a.rib", "preview", "a.rib", VIEW);
    AWAIT(is_about(width_of(desk_find(desk, RED)), SIDE));
    Patch square = desk_find(desk, RED);
    desk_input(desk, "mousemove %d %d click --repeat 2 --delay 20 4", square.left, square.top);
    AWAIT(is_about(width_of(desk_find(desk, RED)), 125));
    desk_input(desk, "key r");
    AWAIT(is_about(width_of(desk_find(desk, RED)), SIDE));

    /* Turned by 54 degrees, its edges are at 100 * 0.588 / (2 -+ 0.809). */
    drag(desk, 1, square.left, square.top, 80, 0);
    AWAIT(is_about(width_of(desk_find(desk, RED)), 70));
    desk_input(desk, "key v key s");
    AWAIT(g_str_has_prefix(desk_clipboard(desk), "Transform") && scratch_has(scratch, "a.preview.png"));

    g_autofree char *pasted =
        g_strconcat(CAMERA, desk_clipboard(desk), WORLD("Color 1 0 0\nSurface \"constant\"\n"), NULL);
    scratch_write(scratch, "pasted.rib", pasted);
    scratch_write(scratch, "display.rib", "Display \"pasted.png\" \"file\" \"rgb\"\n");
    assert_succeeded(RIBTIDE(scratch, "render", "display.rib", "pasted.rib", "--size", "400x200"));
    g_assert_cmpfloat(
        picture_largest_difference(picture_read(scratch, "pasted.png"), picture_read(scratch, "a.preview.png")), ==, 0);
    quit(desk);
}

static void test_wireframe_and_devices(void)
{
    AT_A_DESK;
    scratch_write(scratch, "a.rib", "PixelSamples 1 1\nPixelFilter \"box\" 1 1\n" PLAIN("1 0 0"));
    if (RIBTIDE(scratch, "render", "a.rib", "--device", "gl").status != 0) {
        g_test_skip("there is no OpenGL");
        return;
    }
    OPEN(desk, "a.rib", "preview", "a.rib", "--size", "400x200", "--device", "gl");
    AWAIT(shows(desk, RED));
    desk_input(desk, "key w");
    AWAIT(desk_find(desk, WIRE).area > SIDE);
    desk_input(desk, "key c");
    AWAIT(shows(desk, RED) && desk_find(desk, WIRE).area == 0);
    quit(desk);
}

static void test_framebuffer(void)
{
    AT_A_DESK;
    scratch_write(scratch, "a.rib", "Display \"shown.png\" \"framebuffer\" \"rgb\"\n" PLAIN("0 0 1"));
    OPEN(desk, "shown.png .finished", "render", "a.rib", "--size", "400x200");
    desk_finish(desk);
    AWAIT(shows(desk, BLUE));
    g_assert_cmpfloat(picture_pixel(picture_read(scratch, "shown.png"), 200, 100)[2], ==, 1);
    desk_input(desk, "key q");
    AWAIT(!shows(desk, BLUE));
}

static void test_without_a_screen(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.rib", "Display \"shown.png\" \"it\" \"rgb\"\n" PLAIN("0 0 1"));
    assert_failed_with(RIBTIDE(scratch, "preview"), 2, "name a .rib or .key file");
    assert_failed_with(RIBTIDE(scratch, "preview", "b.rib"), 1, "b.rib: error");

    /* A window that cannot open takes nothing from the render. */
    scratch_setenv(scratch, "GDK_BACKEND", "x11");
    scratch_setenv(scratch, "DISPLAY", "no display");
    assert_failed_with(RIBTIDE(scratch, "preview", "a.rib"), 1, "there is no screen");
    assert_succeeded(RIBTIDE(scratch, "render", "a.rib", "--size", "2000x1000"));
    g_assert_true(scratch_has(scratch, "shown.png"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/preview/window/playing", test_playing);
    g_test_add_func("/preview/window/slider", test_slider);
    g_test_add_func("/preview/window/color_button", test_color_button);
    g_test_add_func("/preview/window/saved_and_broken_edits", test_saved_and_broken_edits);
    g_test_add_func("/preview/window/camera_and_saving", test_camera_and_saving);
    g_test_add_func("/preview/window/wireframe_and_devices", test_wireframe_and_devices);
    g_test_add_func("/preview/window/framebuffer", test_framebuffer);
    g_test_add_func("/preview/window/without_a_screen", test_without_a_screen);
    return g_test_run();
}

/* Habits of scenes and shaders that were written for other renderers. */
#include "../support/picture.h"

#include <string.h>

#define VIEW "Format 16 16 1\nPixelFilter \"box\" 1 1\n"
#define LEFT_HALF "Patch \"bilinear\" \"P\" [-2 2 1  0 2 1  -2 -2 1  0 -2 1]\n"
#define RIGHT_HALF "Patch \"bilinear\" \"P\" [0 2 1  2 2 1  0 -2 1  2 -2 1]\n"

static void assert_color(Picture picture, int x, int y, float red, float green, float blue)
{
    const float *pixel = picture_pixel(picture, x, y);
    g_assert_cmpfloat_with_epsilon(pixel[0], red, 1e-4);
    g_assert_cmpfloat_with_epsilon(pixel[1], green, 1e-4);
    g_assert_cmpfloat_with_epsilon(pixel[2], blue, 1e-4);
}

static void test_imager_opacity_is_alpha(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "veil.sl", "imager veil() { Oi = color(0.2, 0.5, 0.8); Ci = Oi; }");
    scratch_write(scratch, "both.sl", "imager both() { Oi = 1; alpha = 0.25; }");
    Picture picture = RENDER(scratch, VIEW "Imager \"veil\" WorldBegin WorldEnd");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 3), 0.5, 1e-6);
    picture = RENDER(scratch, VIEW "Imager \"both\" WorldBegin WorldEnd");
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 3), 0.25, 1e-6);
}

/* The edge runs through the middle of column 8, and a quarter of the way through row 4. */
static void test_imager_has_derivatives(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "edges.sl",
                  "imager edges() { Ci = color(filterstep(8.5, xcomp(P), \"filter\", \"box\"),"
                  "filterstep(4.25 / 16, t, \"filter\", \"box\"), comp(Ci, 2) * s); }");
    Picture picture = RENDER(scratch, VIEW "Imager \"edges\" WorldBegin Surface \"constant\"\n" RIGHT_HALF "WorldEnd");
    assert_color(picture, 7, 3, 0, 0, 0);
    assert_color(picture, 8, 4, 0.5f, 0.75f, 8.5f / 16);
    assert_color(picture, 9, 5, 1, 1, 9.5f / 16);
    g_assert_cmpfloat_with_epsilon(picture_mean(picture, 3), 0.5, 1e-6);
}

/* The surface also changes N, which must not happen twice. */
static void test_light_reads_surface_output(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "asker.sl",
                  "light asker() { float told = 0; surface(\"told\", told); solar(vector(0, 0, 1), 0) Cl = told; }");
    scratch_write(scratch, "teller.sl",
                  "surface teller(output varying float told = 0.125) {"
                  "    told += xcomp(P) < 0 ? 0.25 : 0.5; N *= 0.5;"
                  "    Ci = diffuse(normal(0, 0, -1)) * color(1, length(N), told); }");
    Picture picture =
        RENDER(scratch, VIEW "WorldBegin LightSource \"asker\" 1 Surface \"teller\"\n" LEFT_HALF RIGHT_HALF "WorldEnd");
    assert_color(picture, 3, 8, 0.375f, 0.375f / 2, 0.375f * 0.375f);
    assert_color(picture, 12, 8, 0.625f, 0.625f / 2, 0.625f * 0.625f);
}

#define MARK(x) "TransformBegin Translate " #x " 0 0 ScopedCoordinateSystem \"mark\" TransformEnd\n"
#define WHERE "xcomp(point \"mark\" (0, 0, 0))"

static void test_scoped_spaces(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "lamp.sl", "light lamp() { Cl = " WHERE "; }");
    scratch_write(scratch, "show.sl",
                  "surface show() { Ci = color(" WHERE ", comp(ambient(), 0), xcomp(point \"object\" (0, 0, 0))); }");
    Picture picture = RENDER(scratch, VIEW "WorldBegin Surface \"show\"\n" MARK(0.25) "AttributeBegin\n" MARK(
                                          3) "LightSource \"lamp\" 1 AttributeEnd Illuminate 1 1\n"
                                             "AttributeBegin\n" MARK(0.5) LEFT_HALF
                             "AttributeEnd\n"
                             "CoordSysTransform \"mark\"\n" RIGHT_HALF MARK(7) "WorldEnd");
    assert_color(picture, 3, 8, 0.5f, 3, 0);
    assert_color(picture, 12, 8, 0.25f, 3, 0.25f);
}

/* A rod points straight at the eye from 45 degrees to the side, so it covers nothing. Its box in camera space would. */
static void test_detail_of_a_turned_box(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, VIEW "Projection \"perspective\" WorldBegin Surface \"constant\"\n"
                                           "TransformBegin Rotate 45 1 1 0 Detail [0 0 0 0 1 9] TransformEnd\n"
                                           "DetailRange [0 0 1 1] Color [1 0 0]\n" LEFT_HALF
                                           "DetailRange [1 1 1e38 1e38] Color [0 1 0]\n" LEFT_HALF "WorldEnd");
    assert_color(picture, 3, 8, 1, 0, 0);
}

static void test_built_in_imagers(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, VIEW "Imager \"background\" \"color\" [0 0.5 1] WorldBegin WorldEnd");
    assert_color(picture, 3, 8, 0, 0.5f, 1);
    picture = RENDER(scratch, VIEW "Imager \"clamptoalpha\" WorldBegin Surface \"constant\"\n"
                                   "Color [4 0.5 -1] Opacity [0.5 0.5 0.5]\n" LEFT_HALF "WorldEnd");
    assert_color(picture, 3, 8, 0.5f, 0.25f, 0);
}

static void test_foreign_lines(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    Picture picture = RENDER(scratch, VIEW "Option \"texture\" \"enable lerp\" [1] WorldBegin Surface \"constant\"\n"
                                           "GeometricRepresentation \"primitive\"\n" LEFT_HALF "WorldEnd");
    assert_color(picture, 3, 8, 1, 1, 1);
}

static void test_program_beside_shader(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "ball.c", "/* Writes the scene. */\r\n#include <ri.h>\r\nmain() { RiBegin(RI_NULL); }\r\n");
    scratch_write(scratch, "ball.SL", "surface ball() { Ci = color(0, 1, 0); }");
    assert_color(RENDER(scratch, VIEW "WorldBegin Surface \"ball\"\n" LEFT_HALF "WorldEnd"), 3, 8, 0, 1, 0);
}

static void test_pixar_texture_is_named(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "old.tx", "\xCE\xFA\x03 and so on");
    scratch_write(scratch, "a.rib",
                  VIEW "WorldBegin Surface \"paintedplastic\" \"texturename\" \"old.tx\"\n" LEFT_HALF "WorldEnd");
    assert_failed_with(RIBTIDE(scratch, "a.rib"), 1, "Pixar's private texture format");
}

static void test_windows_map_in_a_shader(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "map.rib",
                  VIEW "Display \"maps/red.tif\" \"file\" \"rgb\" WorldBegin Surface \"constant\"\n"
                       "Color [1 0 0]\n" LEFT_HALF "WorldEnd");
    assert_succeeded(RIBTIDE(scratch, "map.rib"));
    scratch_write(scratch, "old.sl", "surface old() { Ci = color texture(\"C:/job/maps/red.tif\", 0.25, 0.5); }");
    assert_color(RENDER(scratch, VIEW "WorldBegin Surface \"old\"\n" LEFT_HALF "WorldEnd"), 3, 8, 1, 0, 0);
}

static void test_capital_extension(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "OLD.RIB", VIEW "WorldBegin WorldEnd");
    assert_succeeded(RIBTIDE(scratch, "OLD.RIB"));
    g_assert_true(scratch_has(scratch, "OLD.tif"));
}

static void test_eye_space(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "old.sl", "surface old() { Ci = zcomp(point \"eye\" (0, 0, 0.25)); }");
    Picture picture = RENDER(scratch, VIEW "Translate 0 0 2 WorldBegin Surface \"old\"\n" LEFT_HALF "WorldEnd");
    assert_color(picture, 3, 8, 0.25f, 0.25f, 0.25f);
    picture = RENDER(scratch,
                     VIEW "Translate 0 0 2 WorldBegin CoordinateSystem \"eye\" Surface \"old\"\n" LEFT_HALF "WorldEnd");
    assert_color(picture, 3, 8, 2.25f, 2.25f, 2.25f);
}

static void test_printing_spares_json(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "chatty.sl", "surface chatty() { printf(\"hello\\n\"); }");
    scratch_write(scratch, "a.rib", VIEW "WorldBegin Surface \"chatty\"\n" LEFT_HALF "WorldEnd");
    g_assert_true(g_str_has_prefix(RIBTIDE(scratch, "a.rib").output, "hello\n"));
    Run run = RIBTIDE(scratch, "a.rib", "--stats=json");
    g_assert_true(run.output[0] == '{' && !strstr(run.output, "hello"));
    g_assert_true(g_str_has_prefix(run.errors, "hello\n"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/classics/imager-opacity", test_imager_opacity_is_alpha);
    g_test_add_func("/classics/imager-derivatives", test_imager_has_derivatives);
    g_test_add_func("/classics/light-reads-surface", test_light_reads_surface_output);
    g_test_add_func("/classics/scoped-spaces", test_scoped_spaces);
    g_test_add_func("/classics/detail", test_detail_of_a_turned_box);
    g_test_add_func("/classics/built-in-imagers", test_built_in_imagers);
    g_test_add_func("/classics/foreign-lines", test_foreign_lines);
    g_test_add_func("/classics/program-beside-shader", test_program_beside_shader);
    g_test_add_func("/classics/pixar-texture", test_pixar_texture_is_named);
    g_test_add_func("/classics/windows-map-in-a-shader", test_windows_map_in_a_shader);
    g_test_add_func("/classics/capital-extension", test_capital_extension);
    g_test_add_func("/classics/eye-space", test_eye_space);
    g_test_add_func("/classics/printing", test_printing_spares_json);
    return g_test_run();
}

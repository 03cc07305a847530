/* One renderer across frames, at the qualities that a preview asks for. */
#include "../support/scratch.h"
#include "gl/gl.h"
#include "image/writer.h"
#include "scene/scene.h"

#include <string.h>

enum { SIDE = 64 };

typedef struct Viewer {
    Scratch *scratch;
    GlRenderer *renderer;
    ShaderLibrary *shaders;
    TextureStore *textures;
    Diagnostics *diagnostics;
    GlQuality quality;
    ReyesStats stats;
    float pixels[4][SIDE][SIDE];
} Viewer;

static void set_up(Viewer *viewer, G_GNUC_UNUSED const void *data)
{
    g_autoptr(GError) error = NULL;
    viewer->renderer = gl_renderer_new(&error);
    g_assert_no_error(error);
    viewer->scratch = scratch_new();
    viewer->shaders = shader_library_new();
    viewer->textures = texture_store_new(0);
    viewer->diagnostics = diagnostics_new(NULL, NULL);
}

static void tear_down(Viewer *viewer, G_GNUC_UNUSED const void *data)
{
    gl_renderer_free(viewer->renderer);
    shader_library_free(viewer->shaders);
    texture_store_free(viewer->textures);
    diagnostics_free(viewer->diagnostics);
    scratch_free(viewer->scratch);
}

static void keep(const PixelTile *tile, void *data)
{
    Viewer *viewer = data;
    for (int c = 0; c < 4; c++)
        for (long y = tile->rect.y_min; y < tile->rect.y_end; y++)
            memcpy(&viewer->pixels[c][y][tile->rect.x_min], tile->planes[c] + (y - tile->rect.y_min) * tile->row_stride,
                   sizeof(float) * (size_t)(tile->rect.x_end - tile->rect.x_min));
}

static void draw(G_GNUC_UNUSED const SceneStep *step, Frame *built, void *data)
{
    Viewer *viewer = data;
    g_autoptr(Frame) frame = built;
    g_assert_true(frame && shader_library_wait(viewer->shaders, viewer->diagnostics));
    ReyesOptions options = {.threads = 3, .deliver = keep, .data = viewer, .stats = &viewer->stats};
    g_assert_cmpint(gl_render(viewer->renderer, frame, &options, viewer->quality, viewer->diagnostics), ==,
                    OUTCOME_DRAWN);
}

static void show(Viewer *viewer, GlQuality quality, const char *world)
{
    g_autofree char *text = g_strconcat(
        "Display \"x.tif\" \"file\" \"rgba\" Format 64 64 1 Translate 0 0 3 WorldBegin ", world, " WorldEnd", NULL);
    SceneOptions options = {
        .shaders = viewer->shaders, .textures = viewer->textures, .listener = {.end_world = draw, .data = viewer}};
    g_autoptr(Scene) scene = scene_new(&options, viewer->diagnostics);
    viewer->quality = quality;
    scene_read_memory(scene, "view.rib", text, strlen(text));
    scene_finish(scene);
}

static double mean(const Viewer *viewer, int channel)
{
    double sum = 0;
    for (int k = 0; k < SIDE * SIDE; k++)
        sum += viewer->pixels[channel][k / SIDE][k % SIDE];
    return sum / (SIDE * SIDE);
}

static void test_drafts(Viewer *viewer, G_GNUC_UNUSED const void *data)
{
    /* The near side alone is red, and covers the blue disc. */
    const char *ball = "Surface \"constant\" Color [0 0 1] Disk 0 0.5 360 Sides 1 Color [1 0 0] Sphere 0.8 -0.8 0 360 "
                       "Color [0 1 0] Sphere 0.8 0 0.8 360";
    show(viewer, (GlQuality){0}, ball);
    int64_t fine = viewer->stats.micropolygons_diced;
    show(viewer, (GlQuality){.coarseness = 9, .draft = true}, ball);
    g_assert_cmpint(viewer->stats.micropolygons_diced, <, fine / 5);
    g_assert_cmpfloat_with_epsilon(mean(viewer, CHANNEL_RED), G_PI * 0.8 * 0.8 / 4, 0.005);
    g_assert_cmpfloat(mean(viewer, CHANNEL_GREEN) + mean(viewer, CHANNEL_BLUE), <, 1e-3);
    int partly_covered = 0;
    for (int k = 0; k < SIDE * SIDE; k++)
        partly_covered += fabsf(viewer->pixels[CHANNEL_ALPHA][k / SIDE][k % SIDE] - 0.5f) < 0.4f;
    g_assert_cmpint(partly_covered, >, 60);

    show(viewer, (GlQuality){.draft = true}, "Surface \"constant\" Opacity [0.5 0.5 0.5] Sphere 0.8 -0.8 0.8 360");
    g_assert_cmpfloat_with_epsilon(viewer->pixels[CHANNEL_ALPHA][30][20], 0.75, 1e-5);
}

static void test_wireframe(Viewer *viewer, G_GNUC_UNUSED const void *data)
{
    show(viewer, (GlQuality){.wireframe = true},
         "Surface \"constant\" Color [0 0 1] Patch \"bilinear\" \"P\" [-0.25 0.25 0  0.25 0.25 0  -0.25 -0.25 0  0.25 "
         "-0.25 0]");
    g_assert_cmpfloat(viewer->pixels[CHANNEL_RED][32][24], >, 0.2);
    g_assert_cmpfloat(viewer->pixels[CHANNEL_RED][32][32], ==, 0);
    g_assert_cmpfloat_with_epsilon(viewer->pixels[CHANNEL_BLUE][32][32], 1, 1e-5);
}

/* Each is so large that two do not fit, and each has the name of the last. */
static void test_changing_textures(Viewer *viewer, G_GNUC_UNUSED const void *data)
{
    enum { WIDTH = 700 };
    const char *path = scratch_path(viewer->scratch, "map.tif");
    g_autofree char *world = g_strdup_printf(
        "LightSource \"ambientlight\" 1 Surface \"paintedplastic\" \"texturename\" \"%s\" Disk 0 2 360", path);
    for (int level = 50; level <= 150; level += 50) {
        g_autoptr(Image) image = image_new(&(ImageSpec){.width = WIDTH, .height = WIDTH, .channels = 3}, NULL);
        memset(image->samples, level, image_row_size(&image->spec) * WIDTH);
        g_assert_true(image_write(image, path, &(WriteOptions){.format = FORMAT_TIFF}, NULL));
        show(viewer, (GlQuality){.coarseness = 16}, world);
        g_assert_cmpfloat_with_epsilon(mean(viewer, CHANNEL_RED), level / 255.0, 1e-3);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *cache = g_test_build_filename(G_TEST_BUILT, "mesa-cache", NULL);
    g_setenv("MESA_SHADER_CACHE_DIR", cache, true);
    g_setenv("RIBTIDE_GL_MEMORY", "16", true);
    g_test_add("/gl/previewing/drafts", Viewer, NULL, set_up, test_drafts, tear_down);
    g_test_add("/gl/previewing/wireframe", Viewer, NULL, set_up, test_wireframe, tear_down);
    g_test_add("/gl/previewing/changing_textures", Viewer, NULL, set_up, test_changing_textures, tear_down);
    return g_test_run();
}

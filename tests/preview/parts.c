/* The parts of the preview that need no window. */
#include "../support/picture.h"
#include "base/intern.h"
#include "base/snapshot.h"
#include "preview/engine.h"
#include "preview/screen.h"

#include <glib/gstdio.h>
#include <string.h>

#define CAMERA "Format 200 100 1\nProjection \"perspective\" \"fov\" 90\n"
#define SQUARE "Patch \"bilinear\" \"P\" [-1 -1 0  1 -1 0  -1 1 0  1 1 0]\n"

/* An engine, in a scratch folder, with its showings in a queue. */
typedef struct Rig {
    Scratch *scratch;
    GAsyncQueue *showings;
    const char *files[2];
    Engine *engine;
    Wish wish;
} Rig;

static void enqueue(Showing *showing, void *queue)
{
    g_async_queue_push(queue, showing);
}

static void rig_start(Rig *rig, const char *name, const char *scene)
{
    *rig = (Rig){.scratch = scratch_new(),
                 .showings = g_async_queue_new_full((GDestroyNotify)showing_free),
                 .files = {name},
                 .wish.shot = {.width = 80, .height = 80, .edits = controls_new()}};
    scratch_write(rig->scratch, name, scene);
    g_assert_no_errno(g_chdir(scratch_path(rig->scratch, ".")));
    rig->engine = engine_new(&(BatchOptions){.files = rig->files, .threads = 1}, enqueue, rig->showings);
}

static void rig_clear(Rig *rig)
{
    engine_free(rig->engine);
    g_async_queue_unref(rig->showings);
    g_array_unref(rig->wish.shot.edits);
    g_assert_no_errno(g_chdir("/"));
    scratch_free(rig->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

/* The finished picture, or the error. It lasts as long as the rig. */
static const Showing *settle(Rig *rig)
{
    engine_wish(rig->engine, &rig->wish);
    for (;;) {
        Showing *showing = g_async_queue_pop(rig->showings);
        arena_defer(scratch_arena(rig->scratch), (GDestroyNotify)showing_free, showing);
        if (!showing->pixels || !showing->quality.samples)
            return showing;
    }
}

static int red_at(const Showing *showing, int x, int y)
{
    g_assert_cmpstr(showing->errors, ==, NULL);
    return ((const uint8_t *)g_bytes_get_data(showing->pixels, NULL))[(y * showing->width + x) * SCREEN_PIXEL_SIZE + 2];
}

static void edit(Rig *rig, const Showing *showing, const char *owner, const char *name, const char *value)
{
    Control control = *controls_find(showing->controls, &(Control){.owner = intern(owner), .name = intern(name)});
    g_assert_true(control_set_text(&control, value));
    g_autoptr(GArray) old = rig->wish.shot.edits;
    rig->wish.shot.edits = g_array_copy(old);
    g_array_append_val(rig->wish.shot.edits, control);
}

static void test_draft_comes_first_and_keeps_the_shape(void)
{
    g_auto(Rig) rig;
    rig_start(&rig, "a.rib", "Format 100 100 2\nWorldBegin\nWorldEnd\n");
    engine_wish(rig.engine, &rig.wish);
    g_autoptr(Showing) first = g_async_queue_pop(rig.showings), second = g_async_queue_pop(rig.showings);
    g_assert_cmpfloat(first->quality.coarseness, >, 1);
    g_assert_true(second->quality.coarseness == 1 && second->quality.samples == 0);
    g_assert_true(first->width == 80 && first->height == 40 && second->width == 80 && second->height == 40);
}

#define TWO_LIGHTS                                                                                                 \
    CAMERA                                                                                                         \
    "WorldBegin\nLightSource \"ambientlight\" 1 \"intensity\" 0.2 \"lightcolor\" [1 1 0.5]\n"                      \
    "LightSource \"ambientlight\" \"a b\" \"intensity\" 0.2\nSurface \"paintedplastic\"\nTranslate 0 0 2\n" SQUARE \
    "WorldEnd\n"

static void test_each_light_has_its_controls(void)
{
    g_auto(Rig) rig;
    rig_start(&rig, "a.rib", TWO_LIGHTS);
    const Showing *showing = settle(&rig);
    g_assert_cmpint(red_at(showing, 40, 20), ==, 102);
    edit(&rig, showing, "ambientlight@1", "intensity", "0.6");
    g_assert_cmpint(red_at(settle(&rig), 40, 20), ==, 204);

    edit(&rig, showing, "ambientlight@a b", "lightcolor", "1 0 0.25");
    edit(&rig, showing, "paintedplastic", "texturename", "it's \"x\"");
    g_autofree char *flags = edits_as_flags(rig.wish.shot.edits),
                    *rib = edits_as_rib(rig.wish.shot.edits, showing->controls);
    g_assert_cmpstr(flags, ==,
                    "--set ambientlight@1.intensity=0.6 --set 'ambientlight@a b.lightcolor=1,0,0.25' "
                    "--set 'paintedplastic.texturename=it'\\''s \"x\"'");
    g_assert_cmpstr(rib, ==,
                    "LightSource \"ambientlight\" 1 \"float intensity\" [0.6] \"color lightcolor\" [1 1 0.5]\n"
                    "LightSource \"ambientlight\" \"a b\" \"float intensity\" [0.2] \"color lightcolor\" [1 0 0.25]\n"
                    "Surface \"paintedplastic\" \"string texturename\" [\"it's \\\"x\\\"\"]\n");

    Picture picture = RENDER(rig.scratch, TWO_LIGHTS, "--set", "ambientlight@1.intensity=0.6");
    g_assert_cmpfloat_with_epsilon(picture_pixel(picture, 100, 50)[0], 0.8, 1e-5);
    assert_failed_with(RIBTIDE(rig.scratch, "a.rib", "--set", "ambientlight@2.intensity=1"), 2, "ambientlight@1, ");
}

/* Each frame paints a map, and then looks at it. */
#define FRAME(number, red)                                                                                             \
    "FrameBegin " number "\nDisplay \"map.tif\" \"file\" \"rgb\"\nFormat 8 8 1\nWorldBegin\nColor " red " 0 0\n"       \
    "Surface \"constant\"\nTranslate 0 0 1\nScale 2 2 2\n" SQUARE "WorldEnd\nFrameEnd\n"                               \
    "FrameBegin " number "\nDisplay \"out" number ".tif\" \"file\" \"rgb\"\n" CAMERA "WorldBegin\n"                    \
    "LightSource \"ambientlight\" 1\nSurface \"paintedplastic\" \"texturename\" \"map.tif\"\nTranslate 0 0 2\n" SQUARE \
    "WorldEnd\nFrameEnd\n"

static void test_passes_follow_the_frame_and_stay_private(void)
{
    g_auto(Rig) rig;
    rig_start(&rig, "a.rib", FRAME("5", "0.2") FRAME("9", "0.8"));
    scratch_write(rig.scratch, "map.tif", "the user's own");
    for (int turn = 0; turn < 3; turn++) {
        rig.wish.shot.index = turn % 2;
        const Showing *showing = settle(&rig);
        g_assert_cmpint(red_at(showing, 40, 20), ==, turn % 2 ? 204 : 51);
        g_assert_true(showing->picture_count == 2 && showing->number == (turn % 2 ? 9 : 5));
    }
    g_assert_cmpstr(scratch_read(rig.scratch, "map.tif"), ==, "the user's own");
    g_assert_false(scratch_has(rig.scratch, "out5.tif"));
}

static void test_errors_quote_their_line(void)
{
    g_auto(Rig) rig;
    rig_start(&rig, "a.rib", "WorldBegin\r\n  Spere 1 -1 1 360\r\nWorldEnd\r\n");
    const char *errors = settle(&rig)->errors;
    g_assert_true(g_str_has_prefix(errors, "a.rib:2:3: error: ") && g_str_has_suffix(errors, "2 │ Spere 1 -1 1 360"));

    scratch_write(rig.scratch, "a.rib", "");
    rig.wish.revision++;
    g_assert_nonnull(strstr(settle(&rig)->errors, "no WorldBegin"));
}

static void test_only_the_latest_value_is_blamed(void)
{
    g_auto(Rig) rig;
    rig_start(&rig, "a.rib", TWO_LIGHTS);
    const Showing *good = settle(&rig);
    edit(&rig, good, "paintedplastic", "texturename", "first.tif");
    g_assert_nonnull(strstr(settle(&rig)->errors, "first.tif"));
    edit(&rig, good, "paintedplastic", "texturename", "second.tif");
    const char *errors = settle(&rig)->errors;
    g_assert_true(strstr(errors, "second.tif") && !strstr(errors, "first.tif"));
}

static void assert_near(Vec3 a, Vec3 b)
{
    g_assert_cmpfloat(vec3_length(vec3_sub(a, b)), <, 1e-4);
}

static void test_orbit(void)
{
    g_auto(Rig) rig;
    rig_start(&rig, "a.rib",
              CAMERA "Translate 0 0 5\nRotate -120 1 0 0\nRotate 30 0 0 1\nWorldBegin\nSphere 1 -1 1 360\nWorldEnd\n");
    Orbit orbit = settle(&rig)->orbit;
    assert_near(orbit.up, (Vec3){0, 0, 1});

    Matrix to_world;
    g_assert_true(matrix_invert(&orbit.world_to_camera, &to_world));
    Vec3 front = matrix_transform_point(&to_world, (Vec3){0, 0, 4});
    orbit_turn(&orbit, 0.1F, 0.1F);
    Vec3 dragged = matrix_transform_point(&orbit.world_to_camera, front);
    g_assert_true(dragged.x > 0 && dragged.y < 0);
    assert_near(matrix_transform_point(&orbit.world_to_camera, (Vec3){0}), (Vec3){0, 0, 5});
    g_assert_cmpfloat_with_epsilon(matrix_transform_vector(&orbit.world_to_camera, orbit.up).x, 0, 1e-5);

    orbit_zoom(&orbit, 2);
    orbit_pan(&orbit, 0.5F, 0.5F); /* to the corner, where the screen window is 2 by -1 */
    assert_near(matrix_transform_point(&orbit.world_to_camera, (Vec3){0}), (Vec3){5, -2.5F, 2.5F});

    /* With no origin in view, the pivot lies on the surface. */
    scratch_write(rig.scratch, "a.rib", CAMERA "WorldBegin\nDisk 7 100 360\nWorldEnd\n");
    rig.wish.revision++;
    g_assert_cmpfloat_with_epsilon(settle(&rig)->orbit.distance, 7, 1e-3);
}

/* On a machine where each level takes two thirds of the time of the one before. */
static int settled_level(double final_seconds)
{
    Pace pace = {.level = FIRST_LEVEL};
    for (int frame = 0; frame < 200; frame++)
        pace_note(&pace, final_seconds * pow(2. / 3, pace.level), 1);
    return pace.level;
}

static void test_pace(void)
{
    g_assert_cmpint(settled_level(0.1), ==, FINAL_LEVEL);
    g_assert_cmpint(settled_level(4), ==, 4);
    g_assert_cmpint(quality_at(settled_level(1000)).shrink, >, 1);

    Pace pace = {.level = FIRST_LEVEL};
    for (int frame = 0; frame < 100; frame++)
        pace_note(&pace, frame % 5 ? 0.8 : 1.5, 1);
    g_assert_cmpint(pace.level, ==, FIRST_LEVEL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(Scratch) own = scratch_new();
    g_setenv(PASSES_VARIABLE, scratch_path(own, "passes"), TRUE);
    g_setenv("XDG_CACHE_HOME", scratch_path(own, "cache"), TRUE);
    g_test_add_func("/preview/draft_comes_first_and_keeps_the_shape", test_draft_comes_first_and_keeps_the_shape);
    g_test_add_func("/preview/each_light_has_its_controls", test_each_light_has_its_controls);
    g_test_add_func("/preview/passes_follow_the_frame_and_stay_private", test_passes_follow_the_frame_and_stay_private);
    g_test_add_func("/preview/errors_quote_their_line", test_errors_quote_their_line);
    g_test_add_func("/preview/only_the_latest_value_is_blamed", test_only_the_latest_value_is_blamed);
    g_test_add_func("/preview/orbit", test_orbit);
    g_test_add_func("/preview/pace", test_pace);
    return g_test_run();
}

/* The look-up kernels of every instruction set, against values known by calculation. */
#include "../image/samples.h"
#include "texture/lookup.h"

#include <string.h>

typedef enum Kind { TEXTURE, ENVIRONMENT, SHADOW } Kind;

typedef struct Bench {
    Isa isa;
    Scratch *scratch;
    TileCache cache;
    Texels texels;
    Kind kind;
    LookupOptions options;
    const float *blurs; /* of each point; or NULL */
    GRand *random;
} Bench;

typedef struct Point {
    float at[3], across[3], down[3];
} Point;

typedef struct Result {
    float channels[4];
} Result;

enum { BATCH = 48 };

static void set_up(Bench *bench, const void *isa)
{
    *bench = (Bench){(Isa)GPOINTER_TO_INT(isa), scratch_new(), .cache.stats.limit = 64 << 20,
                     .options = LOOKUP_DEFAULTS, .random = g_rand_new_with_seed(1)};
}

static void tear_down(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    texels_clear(&bench->texels);
    scratch_free(bench->scratch);
    g_rand_free(bench->random);
}

static void use_file(Bench *bench, Kind kind, const char *path, TexelEncoding encoding)
{
    g_autoptr(GError) error = NULL;
    texels_clear(&bench->texels);
    texels_open(&bench->texels, &bench->cache, path, encoding, &error);
    g_assert_no_error(error);
    bench->kind = kind;
}

static void use_image(Bench *bench, Kind kind, ImageSpec spec, Painter *painter)
{
    use_file(bench, kind, paint_file(bench->scratch, "image.tif", spec, painter), TEXELS_AS_STORED);
}

/* The lanes past `count` hold NaN. */
static void look_up_all(Bench *bench, const Point *points, int count, Result *results)
{
    float planes[3][3][BATCH], out[4][BATCH] = {0};
    memset(planes, 0xff, sizeof planes);
    LookupPoints batch = {.count = count, .blur = {bench->blurs, bench->blurs}};
    for (int axis = 0; axis < 3; axis++) {
        batch.at[axis] = planes[0][axis];
        batch.across[axis] = planes[1][axis];
        batch.down[axis] = planes[2][axis];
        for (int i = 0; i < count; i++) {
            planes[0][axis][i] = points[i].at[axis];
            planes[1][axis][i] = points[i].across[axis];
            planes[2][axis][i] = points[i].down[axis];
        }
    }
    Matrix identity = matrix_identity();
    if (bench->kind == SHADOW)
        SIMD_VARIANT(lookup_shadow, bench->isa)(&bench->texels, &batch, &identity, &bench->options, out[0]);
    else if (bench->kind == ENVIRONMENT)
        SIMD_VARIANT(lookup_environment, bench->isa)(&bench->texels, &batch, &bench->options, (float *)out, BATCH);
    else
        SIMD_VARIANT(lookup_texture, bench->isa)(&bench->texels, &batch, &bench->options, (float *)out, BATCH);
    for (int i = 0; i < count; i++)
        results[i] = (Result){{out[0][i], out[1][i], out[2][i], out[3][i]}};
}

static Result look_up(Bench *bench, Point point)
{
    Result result;
    look_up_all(bench, &point, 1, &result);
    return result;
}

#define VALUE(bench, ...) (look_up(bench, (Point){.at = __VA_ARGS__}).channels[0])
#define assert_near(value, expected, limit) g_assert_cmpfloat(fabs((double)(value) - (expected)), <=, limit)

static void test_texel_centres(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    for (SampleType type = SAMPLE_UINT8; type <= SAMPLE_FLOAT; type++) {
        use_image(bench, TEXTURE, (ImageSpec){150, 70, 5, .type = type}, speckle);
        for (int first = 0; first < 3; first++) {
            bench->options.first_channel = first;
            bench->options.channel_count = 3;
            for (int x = 0, y = 0; x < 150; x += 7, y = (y + 23) % 70) {
                Result result = look_up(bench, (Point){.at = {((float)x + 0.5f) / 150, ((float)y + 0.5f) / 70}});
                for (int c = 0; c < 3; c++)
                    assert_near(result.channels[c], speckle(x, y, first + c), 1e-4);
            }
        }
    }
}

static float column_ramp(int x, G_GNUC_UNUSED int y, int channel)
{
    return channel == 0 ? (float)(x + 1) / 5 : 0.4f;
}

static void test_wrap_modes(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    use_image(bench, TEXTURE, (ImageSpec){4, 4, .channels = 1}, column_ramp);
    assert_near(VALUE(bench, {0.25f, 0.5f}), 0.3, 1e-6);
    assert_near(VALUE(bench, {0, 0.5f}), 0.5, 1e-6);
    assert_near(VALUE(bench, {-2.625f, 7}), 0.4, 1e-6);
    bench->options.wrap[0] = WRAP_CLAMP;
    assert_near(VALUE(bench, {-3, 0.5f}), 0.2, 1e-6);
    assert_near(VALUE(bench, {1e9f, 0.5f}), 0.8, 1e-6);
    bench->options.wrap[0] = WRAP_BLACK;
    assert_near(VALUE(bench, {1, 0.5f}), 0.4, 1e-6);
    assert_near(VALUE(bench, {1.2f, 0.5f}), 0, 0);
}

static void test_grey_and_fill(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    bench->options.channel_count = 4;
    bench->options.fill = 7;
    for (int channels = 1; channels <= 2; channels++) {
        use_image(bench, TEXTURE, (ImageSpec){4, 4, channels, .has_alpha = channels == 2}, column_ramp);
        Result result = look_up(bench, (Point){.at = {0.625f, 0.5f}});
        for (int c = 0; c < 3; c++)
            assert_near(result.channels[c], 0.6, 1e-6);
        assert_near(result.channels[3], channels == 2 ? 0.4 : 7, 1e-6);
    }
    bench->options.first_channel = INT_MAX;
    assert_near(VALUE(bench, {0, 0}), 7, 0);
}

static float stripes(int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED int channel)
{
    return (float)(x / 8 % 2);
}

static void test_minified(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    use_image(bench, TEXTURE, (ImageSpec){240, 100, .channels = 1}, stripes);
    assert_near(VALUE(bench, {0.3f, 0.3f}, {400, 0}, {0, 400}), 0.5, 0.005);
    assert_near(VALUE(bench, {12.f / 240, 0.3f}, {64.f / 240, 0}), 0.5, 0.06);
    bench->options.width[0] = 0;
    assert_near(VALUE(bench, {12.f / 240, 0.3f}, {64.f / 240, 0}), 1, 1e-5);
    bench->options.blur[0] = bench->options.blur[1] = 0.5f;
    assert_near(VALUE(bench, {12.f / 240, 0.3f}), 0.5, 0.03);
}

static void test_blur_of_each_point(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    use_image(bench, TEXTURE, (ImageSpec){256, 256, .channels = 1}, stripes);
    bench->blurs = (const float[BATCH]){0, 0.5f};
    Result results[2];
    look_up_all(bench, (Point[]){{.at = {12.f / 256}}, {.at = {12.f / 256}}}, 2, results);
    assert_near(results[0].channels[0], 1, 1e-5);
    assert_near(results[1].channels[0], 0.5, 0.03);
}

static float diagonal_stripes(int x, int y, G_GNUC_UNUSED int channel)
{
    return (float)((x + y) / 16 % 2);
}

/* A footprint that runs along a stripe keeps it; one of the same length across the stripes does not. */
static void test_grazing(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    use_image(bench, TEXTURE, (ImageSpec){256, 256, .channels = 1}, diagonal_stripes);
    const float texel = 1.f / 256;
    assert_near(VALUE(bench, {76 * texel, 76 * texel}, {16 * texel, -16 * texel}, {texel, texel}), 1, 0.01);
    assert_near(VALUE(bench, {76 * texel, 76 * texel}, {16 * texel, 16 * texel}, {texel, -texel}), 0.5, 0.05);
}

static void test_srgb(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    const char *path = paint_file(bench->scratch, "a.png", (ImageSpec){4, 4, 2, .has_alpha = true}, column_ramp);
    use_file(bench, TEXTURE, path, TEXELS_FROM_SRGB);
    bench->options.channel_count = 2;
    Result result = look_up(bench, (Point){.at = {0.625f, 0.5f}});
    assert_near(result.channels[0], 0.318547, 2e-5);
    assert_near(result.channels[1], 0.4, 1e-6);

    /* Light is averaged, not its code. */
    use_file(bench, TEXTURE, paint_file(bench->scratch, "b.png", (ImageSpec){64, 8, .channels = 1}, stripes),
             TEXELS_FROM_SRGB);
    assert_near(VALUE(bench, {0, 0}, {4, 0}, {0, 4}), 0.5, 1e-3);
}

static float random_between(Bench *bench, double low, double high)
{
    return (float)g_rand_double_range(bench->random, low, high);
}

static Point random_point(Bench *bench)
{
    Point point;
    float across = exp2f(random_between(bench, -12, 0)),
          down = exp2f(random_between(bench, -12, 0)) * (float)g_rand_boolean(bench->random);
    for (int axis = 0; axis < 3; axis++) {
        point.at[axis] = random_between(bench, -1.2, 1.2);
        point.across[axis] = random_between(bench, -across, across);
        point.down[axis] = random_between(bench, -down, down);
    }
    return point;
}

static void use_any(Bench *bench, int which, Painter *painter)
{
    ImageSpec spec = {90, 60, 3, .type = which == 1 ? SAMPLE_UINT16 : SAMPLE_UINT8};
    if (which == 3)
        spec.map = (MapTags){MAP_CUBE, .face_cotangent = 1};
    if (which == 4)
        spec = (ImageSpec){90, 60, 1, SAMPLE_FLOAT, .map = {.has_camera = true, matrix_identity(), matrix_identity()}};
    use_image(bench, which < 2 ? TEXTURE : which < 4 ? ENVIRONMENT : SHADOW, spec, painter);
    bench->options.channel_count = which == 4 ? 1 : 3;
}

/* Two grids share an edge only if its points get the same bits in both, whatever their other points are. */
static void test_points_stand_alone(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    static const float junk[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e20f, 1e-42f, 0};
    for (int which = 0; which < 5; which++) {
        use_any(bench, which, speckle);
        for (int round = 0; round < 30; round++) {
            Point points[BATCH];
            Result together[BATCH];
            for (int i = 0; i < BATCH; i++) {
                points[i] = random_point(bench);
                for (int spoiled = 0; i % 3 == 0 && spoiled < round % 10; spoiled++)
                    ((float *)&points[i])[g_rand_int_range(bench->random, 0, 9)] =
                        junk[g_rand_int_range(bench->random, 0, G_N_ELEMENTS(junk))];
            }
            look_up_all(bench, points, BATCH, together);
            for (int i = 0; i < BATCH; i++) {
                Result alone = look_up(bench, points[i]);
                g_assert_cmpmem(&alone, sizeof alone, &together[i], sizeof alone);
                assert_near(alone.channels[0], 0.5, 0.501);
            }
        }
    }
}

/* Walks in small steps between random points and footprints, over texels as unlike their neighbours as can be. */
static void test_continuity(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    enum { STEPS = 4000 };
    for (int which = 0; which < 4; which++) {
        use_any(bench, which, speckle);
        for (int walk = 0; walk < 6; walk++) {
            Point from = random_point(bench), to = random_point(bench), point;
            from.at[0] = to.at[0] = -1; /* away from the poles, but across the seams */
            float previous = 0;
            for (int step = 0; step <= STEPS; step++) {
                for (int i = 0; i < 9; i++) {
                    float start = ((float *)&from)[i], way = (float)step / STEPS;
                    ((float *)&point)[i] = i < 3
                                               ? start + (((float *)&to)[i] - start) * way * (which < 2 ? 0.05f : 0.4f)
                                               : start * way * way * way;
                }
                float value = look_up(bench, point).channels[0];
                if (step > 0)
                    assert_near(value, previous, 0.02);
                previous = value;
            }
        }
    }
}

/* Both maps hold the direction that each texel lies in. */
static float latlong_compass(int x, int y, int channel)
{
    double longitude = ((x + 0.5) / 256 - 0.5) * 2 * M_PI, latitude = (0.5 - (y + 0.5) / 128) * M_PI;
    return (float)(double[]){cos(longitude) * cos(latitude), sin(longitude) * cos(latitude), sin(latitude)}[channel];
}

/* The views of the RenderMan specification, +x -x +y -y +z -z, at a field of view of 100 degrees. */
static int painted_face;
static float face_compass(int x, int y, int channel)
{
    static const Vec3 forward[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    static const Vec3 up[] = {{0, 1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {0, 1, 0}, {0, 1, 0}};
    float reach = tanf(50 * (float)M_PI / 180);
    Vec3 right = vec3_scale(vec3_cross(up[painted_face], forward[painted_face]), (((float)x + 0.5f) / 25 - 1) * reach);
    Vec3 rise = vec3_scale(up[painted_face], (1 - ((float)y + 0.5f) / 25) * reach);
    Vec3 direction = vec3_normalize(vec3_add(forward[painted_face], vec3_add(right, rise)));
    return (float[]){direction.x, direction.y, direction.z}[channel];
}

static void assert_is_compass(Bench *bench, float limit)
{
    bench->options.channel_count = 3;
    for (int i = 0; i < 500; i++) {
        Point point = {
            .at = {random_between(bench, -3, 3), random_between(bench, -3, 3), random_between(bench, -3, 3)}};
        float length = vec3_length((Vec3){point.at[0], point.at[1], point.at[2]});
        point.across[0] = point.down[1] = length * (i % 2 ? 0.03f : 0);
        Result result = look_up(bench, point);
        for (int c = 0; c < 3; c++)
            assert_near(result.channels[c], point.at[c] / length, limit);
    }
}

static void test_latlong(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    const char *map = scratch_path(bench->scratch, "a.env");
    const char *image =
        paint_file(bench->scratch, "a.exr", (ImageSpec){256, 128, 3, .type = SAMPLE_FLOAT}, latlong_compass);
    g_assert_true(make_latlong_environment(image, map, &(MakeOptions){0}, NULL));
    use_file(bench, ENVIRONMENT, map, TEXELS_AS_STORED);
    assert_is_compass(bench, 0.03f);
}

static void test_cube(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    const char *faces[] = {"px", "nx", "py", "ny", "pz", "nz"}, *map = scratch_path(bench->scratch, "a.env");
    for (painted_face = 0; painted_face < CUBE_FACES; painted_face++)
        faces[painted_face] =
            paint_file(bench->scratch, faces[painted_face], (ImageSpec){50, 50, 3, .type = SAMPLE_FLOAT}, face_compass);
    g_assert_true(make_cube_environment(faces, map, 100, &(MakeOptions){0}, NULL));
    use_file(bench, ENVIRONMENT, map, TEXELS_AS_STORED);
    assert_is_compass(bench, 0.01f);
}

/* A light at z = -2 looks along z at 90 degrees. A card at z = 0 hides the top left quarter of its view. */
static float card(int x, int y, G_GNUC_UNUSED int channel)
{
    return x < 50 && y < 50 ? 2 : INFINITY;
}

/* The plane z = 2 + x, which is depth = 4 + x. */
static float slope(int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED int channel)
{
    return 4 / (1 - (((float)x + 0.5f) / 50 - 1));
}

static void use_shadow(Bench *bench, Painter *painter)
{
    Matrix to_camera = matrix_translation((Vec3){0, 0, 2});
    Matrix lens = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}, {0, 0, -0.1f, 0}}};
    ImageSpec spec = {100, 100, 1, SAMPLE_FLOAT,
                      .map = {.has_camera = true, to_camera, matrix_multiply(&to_camera, &lens)}};
    const char *map = scratch_path(bench->scratch, "a.shd");
    g_assert_true(make_shadow(paint_file(bench->scratch, "a.z", spec, painter), map, &(MakeOptions){0}, NULL));
    use_file(bench, SHADOW, map, TEXELS_AS_STORED);
}

static void test_shadow(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    use_shadow(bench, card);
    assert_near(VALUE(bench, {-1, 1, 3}), 1, 0);
    assert_near(VALUE(bench, {1, 1, 3}), 0, 0);
    assert_near(VALUE(bench, {-1, -1, 3}), 0, 0);
    assert_near(VALUE(bench, {0, 0, 3}), 0.25, 1e-4);
    assert_near(VALUE(bench, {-0.5f, 0.5f, 0}), 0, 0); /* on the card */
    assert_near(VALUE(bench, {-9, 1, 3}), 0, 0);       /* outside the view */
    assert_near(VALUE(bench, {1, -1, -7}), 0, 0);      /* behind the light */
    bench->options.bias = 4;
    assert_near(VALUE(bench, {-1, 1, 3}), 0, 0);

    /* The map is 10 wide at z = 3, so this penumbra runs from x = -1.25 to 1.25. */
    bench->options.bias = 0.1f;
    bench->options.blur[0] = 0.25f;
    assert_near(VALUE(bench, {-5, 2, 3}), 1, 1e-4); /* no light leaks in at the map's edge */
    for (int step = -15; step <= 15; step++)
        assert_near(VALUE(bench, {(float)step / 10, 2, 3}), CLAMP(0.5 - step / 25.0, 0, 1), 1e-3);
}

static void test_slope_does_not_shade_itself(Bench *bench, G_GNUC_UNUSED const void *isa)
{
    use_shadow(bench, slope);
    bench->options.bias = 0.05f;
    bench->options.blur[0] = bench->options.blur[1] = 0.06f;
    for (int step = -10; step <= 10; step++) {
        float x = (float)step / 10;
        assert_near(VALUE(bench, {x, 0, 2 + x}, {0.01f, 0, 0.01f}, {0, 0.01f, 0}), 0, 0);
        assert_near(VALUE(bench, {x, 0, 3 + x}, {0.01f, 0, 0.01f}, {0, 0.01f, 0}), 1, 0);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(Bench *bench, const void *isa);
    } tests[] = {{"texel-centres", test_texel_centres},
                 {"wrap-modes", test_wrap_modes},
                 {"grey-and-fill", test_grey_and_fill},
                 {"minified", test_minified},
                 {"blur-of-each-point", test_blur_of_each_point},
                 {"grazing", test_grazing},
                 {"srgb", test_srgb},
                 {"points-stand-alone", test_points_stand_alone},
                 {"continuity", test_continuity},
                 {"latlong", test_latlong},
                 {"cube", test_cube},
                 {"shadow", test_shadow},
                 {"slope-does-not-shade-itself", test_slope_does_not_shade_itself}};
    g_test_init(&argc, &argv, NULL);
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        for (size_t i = 0; isa_is_supported(isa) && i < G_N_ELEMENTS(tests); i++) {
            g_autofree char *name = g_strdup_printf("/lookups/%s/%s", isa_name(isa), tests[i].name);
            g_test_add(name, Bench, GINT_TO_POINTER(isa), set_up, tests[i].run, tear_down);
        }
    }
    return g_test_run();
}

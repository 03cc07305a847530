/* A closed, one-sided surface under a continuous displacement lets no sample through. */
#include "../support/picture.h"

#define CUBE_FACES "[4 4 4 4 4 4] [0 2 3 1  4 5 7 6  0 1 5 4  2 6 7 3  0 4 6 2  1 3 7 5]"
#define CUBE_POINTS "[-1 -1 -1  1 -1 -1  -1 1 -1  1 1 -1  -1 -1 1  1 -1 1  -1 1 1  1 1 1]"

typedef struct Named {
    const char *name, *text;
    bool smooth; /* a shape that is, or a displacement that needs one */
} Named;

/* Each surrounds the ball of radius 0.6 at the origin. */
static const Named shapes[] = {
    {"sphere", "Sphere 1 -1 1 360", true},
    {"torus", "Translate -2 0 0\nTorus 2 1 0 360 360", true},
    {"mesh", "PointsPolygons " CUBE_FACES " \"P\" " CUBE_POINTS " \"N\" " CUBE_POINTS, false},
    {"triangles",
     "Scale 1.5 1.5 1.5\nPointsPolygons [3 3 3 3 3 3 3 3] [0 2 4  2 1 4  1 3 4  3 0 4  2 0 5  1 2 5  3 1 5  0 3 5]"
     " \"P\" [1 0 0  -1 0 0  0 1 0  0 -1 0  0 0 1  0 0 -1] \"N\" [1 0 0  -1 0 0  0 1 0  0 -1 0  0 0 1  0 0 -1]",
     false},
    {"subdivision", "Scale 1.3 1.3 1.3\nSubdivisionMesh \"catmull-clark\" " CUBE_FACES " \"P\" " CUBE_POINTS, true},
    {"hemispheres", "Sphere 1 0 1 360\nSphere 1 -1 0 360", true},
};

static const Named displacements[] = {
    {"none", "0", false},
    {"noise", "noise(5 * p) + 0.3 * noise(23 * p)", false},
    {"texture", "float texture(\"grain.tif\", xcomp(p) * 0.3 + 0.5, (ycomp(p) + zcomp(p)) * 0.2 + 0.5)", false},
    {"faded", "noise(9 * p) * (1 - smoothstep(0.1, 0.9, 9 * sqrt(area(P))))", false},
    {"layered", "layers(p, Km)", true},
};

static const char *const rates[] = {"0.3", "1", "6", "90"};

/* The second layer follows the first's normal, which is continuous only on a smooth shape. */
static const char layers[] = "float layers(point p; float Km)\n{\n    extern point P;\n    extern normal N;\n"
                             "    P += normalize(N) * Km * float noise(3 * p);\n    N = calculatenormal(P);\n"
                             "    return 0.4 * noise(11 * p);\n}\n";

typedef struct Case {
    const Named *shape, *displacement;
} Case;

static void make_grain(Scratch *scratch)
{
    scratch_write(scratch, "grain.sl",
                  "surface grain() { Oi = 1; Ci = 0.6 * noise(9 * s, 9 * t) + 0.4 * noise(70 * s, 70 * t); }");
    scratch_write(scratch, "grain.rib",
                  "Display \"grain.tif\" \"file\" \"rgb\"\nFormat 256 256 1\nWorldBegin\nSurface \"grain\"\n"
                  "Patch \"bilinear\" \"P\" [-1 1 1  1 1 1  -1 -1 1  1 -1 1]\nWorldEnd\n");
    assert_succeeded(RIBTIDE(scratch, "render", "grain.rib"));
}

static int count_leaks(Picture picture)
{
    int leaks = 0;
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            leaks += !(picture_pixel(picture, x, y)[3] > 0.999f);
    return leaks;
}

/* From inside, the surface fills any view and crosses the eye plane. From outside, the view is kept within the ball. */
static void assert_closed(Scratch *scratch, const Case *test, GRand *random, const char *rate, bool inside)
{
    g_autofree char *scene = g_strdup_printf(
        "Format 160 160 1\nPixelSamples 4 4\nPixelFilter \"box\" 1 1\nShadingRate %s\n%s\n"
        "Rotate %d 1 0 0\nRotate %d 0 1 0\nRotate %d 0 0 1\n"
        "WorldBegin\nSides 1\nSurface \"constant\"\nDisplacement \"push\" \"Km\" %s\n%s\n%s\nWorldEnd\n",
        rate,
        inside ? "Projection \"perspective\" \"fov\" 130" : "Projection \"perspective\" \"fov\" 9\nTranslate 0 0 5",
        g_rand_int_range(random, 0, 360), g_rand_int_range(random, 0, 360), g_rand_int_range(random, 0, 360),
        inside ? "-0.2" : "0.2", inside ? "ReverseOrientation" : "", test->shape->text);
    int leaks = count_leaks(RENDER(scratch, scene));
    if (leaks)
        g_test_fail_printf("%d pixels leak in:\n%s", leaks, scene);
}

static void test_closed(const void *data)
{
    const Case *test = data;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *shader = g_strdup_printf(
        "%sdisplacement push(float Km = 0)\n{\n    point p = transform(\"object\", P);\n"
        "    float height = %s;\n    P += normalize(N) * Km * height;\n    N = calculatenormal(P);\n}\n",
        layers, test->displacement->text);
    scratch_write(scratch, "push.sl", shader);
    if (strstr(shader, "grain.tif"))
        make_grain(scratch);

    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(test->shape->text));
    for (int round = 0; round < (g_test_thorough() ? 20 : 1); round++)
        for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
            assert_closed(scratch, test, random, rates[i], true);
            assert_closed(scratch, test, random, rates[i], false);
        }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    static Case cases[G_N_ELEMENTS(shapes)][G_N_ELEMENTS(displacements)];
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(displacements); j++) {
            if (displacements[j].smooth && !shapes[i].smooth)
                continue;
            cases[i][j] = (Case){&shapes[i], &displacements[j]};
            g_autofree char *path = g_strdup_printf("/closed/%s/%s", shapes[i].name, displacements[j].name);
            g_test_add_data_func(path, &cases[i][j], test_closed);
        }
    return g_test_run();
}

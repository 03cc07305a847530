/* Shaders together with their scene: parameters, spaces, lights, messages, maps and stages. */
#include "rig.h"

#include "image/writer.h"

#include <string.h>

static void test_parameters(void)
{
    g_autoptr(Rig) rig = rig_new();
    RIG_ADD(rig,
            "surface a(float gain = 1; point given = 0, placed = point \"shader\" (0, 0, 5); vector way = 0) {"
            "  Ci = color(gain + zcomp(way), zcomp(given), zcomp(placed)); }",
            FLOATS("gain", 9), FLOATS("gain", 2), FLOATS("given", 0, 0, 8), FLOATS("way", 0, 0, 1), FLOATS("gian", 1),
            FLOATS("placed", 1));
    rig_shade(rig);
    ASSERT_COLOR(rig, 3, 7, 4);
    rig_assert_told(rig, 1,
                    "*no parameter \"gian\"; did you mean \"gain\"?*\"placed\"*takes 3 numbers*given 1 number\n");
}

static void test_primitive_variables(void)
{
    g_autoptr(Rig) rig = rig_new();
    rig_add(rig, "surface a(float plain = 1, whole = 2; varying float unset = 3) { Ci = color(plain, whole, unset); }",
            NULL, 0);
    NamedValue variables[] = {FLOATS("plain", 0, 1, 0, 1), FLOATS("whole", 5)};
    const Material *general = material_new(rig->world, &rig->shaders);
    g_assert_true(material_for_variables(rig->world, general, &variables[1], 1) == general);

    rig->material = material_for_variables(rig->world, general, variables, 2);
    const MaterialInput *inputs = material_traits(rig->material)->inputs;
    g_assert_true(inputs[0].varying && !inputs[1].varying && inputs[2].varying);
    rig->grid.inputs = (GridInput[]){{.floats = rig->grid.variables[GRID_U]}, {.floats = variables[1].floats}, {0}};
    rig_shade(rig);
    ASSERT_COLOR(rig, u, 5, 3);
}

static void test_spaces(void)
{
    g_autoptr(Rig) rig = rig_new();
    Matrix stage = matrix_translation((Vec3){0, 3, 0});
    shading_world_name_space(rig->world, intern("stage"), &stage);
    rig_add(rig,
            "surface a(string unused = \"nowhere\") {"
            "  Ci = color(xcomp(transform(\"object\", \"world\", P)), ycomp(transform(\"stage\", P)),"
            "             xcomp(transform(\"raster\", P)));"
            "  if (u > 2) Ci = color transform(unused, P); }",
            NULL, 0);
    rig_shade(rig);
    ASSERT_COLOR(rig, u / 2 - 10, v - 3, 50 * u);
    rig_assert_told(rig, 0, "");
}

static void test_unknown_space(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() {\n Ci = xcomp(transform(\"nowhere\", P)); }");
    rig_assert_told(rig, 1, "*.sl:2:*coordinate system \"nowhere\"*");
}

static void test_settings(void)
{
    g_autoptr(Rig) rig = rig_new();
    NamedValue sides = FLOATS("Sides", 2);
    rig->shaders.attributes = &sides;
    rig->shaders.attribute_count = 1;
    rig_add(rig,
            "surface a() { float sides = 0, kept = 4; string shot = \"\";"
            "  float found = attribute(\"Sides\", sides) + option(\"user:shot\", shot) + option(\"user:none\", kept);"
            "  Ci = color(found + 10 * sides, shot == \"dawn\" ? kept : 0, time + dtime); }",
            NULL, 0);
    rig_shade(rig);
    ASSERT_COLOR(rig, 22, 4, 1.75);
}

static void add_lights(Rig *rig)
{
    rig_add(rig, "light glow() { Cl = 0.125; }", NULL, 0);
    rig_add(rig, "light ramp() { Cl = xcomp(Ps); }", NULL, 0);
    rig_add(rig,
            "light sun(string __category = \"key,warm\"; output float __nondiffuse = 0) {"
            "  solar(vector(0, 0, 1), 0) Cl = 2; }",
            NULL, 0);
    rig_add(rig,
            "light lamp(output varying float tag = 0) {"
            "  if (ycomp(Ps) > 0.4) illuminate(point(0, 0, 0)) { Cl = xcomp(L); tag = ycomp(L); } }",
            NULL, 0);
}

static void test_lights(void)
{
    g_autoptr(Rig) rig = rig_new();
    add_lights(rig);
    rig_add(
        rig,
        "surface a() { float all = 0, count = 0, tags = 0, moved = 0, cool = 0;"
        "  illuminance(P) { float tag = 10; lightsource(\"tag\", tag); tags += tag; all += comp(Cl, 0); count += 1; }"
        "  illuminance(P + vector(5, 1, 0)) moved += comp(Cl, 0);"
        "  illuminance(\"-warm\", P) cool += zcomp(L);"
        "  Ci = color(all, count, tags); Oi = color(comp(ambient(), 0), moved, cool); }",
        NULL, 0);
    for (int columns = 3; columns < 30; columns += 20) {
        rig_lay(rig, (const int[][2]){{columns, 5}}, 1);
        rig_shade(rig);
        ASSERT_COLOR(rig, 2 + (v > 0.4) * u, 1 + (v > 0.4), 10 + (v > 0.4) * v);
        ASSERT_EVERYWHERE(rig, GRID_OI, 1e-5, 0.125 + u, 7 + u, v > 0.4 ? -2 : 0);
    }
}

static int64_t points_shaded(Rig *rig, const char *name)
{
    g_clear_pointer(&rig->shading, shading_free);
    g_autoptr(GArray) times = shading_world_times(rig->world);
    for (guint k = 0; k < times->len; k++)
        if (strcmp(g_array_index(times, ShaderTime, k).name, name) == 0)
            return g_array_index(times, ShaderTime, k).points;
    return 0;
}

static void test_lights_run_once(void)
{
    g_autoptr(Rig) rig = rig_new();
    add_lights(rig);
    rig_add(rig, "surface a() { Ci = diffuse(N); if (u > 0.5) Ci += specular(N, -I, 0.1); Ci += diffuse(-N); }", NULL,
            0);
    rig_shade(rig);
    rig_shade(rig);
    g_assert_cmpint(points_shaded(rig, "lamp"), ==, 2 * (int64_t)rig->grid.count);
    g_assert_cmpint(points_shaded(rig, "sun"), ==, rig->grid.count);
    g_assert_cmpint(points_shaded(rig, "glow"), ==, 0);
}

static void test_messages_and_outputs(void)
{
    g_autoptr(Rig) rig = rig_new();
    RIG_ADD(rig, "displacement d(float Km = 1; output varying float height = 0) { height = Km * u; }", FLOATS("Km", 3));
    rig_add(rig,
            "surface a(output varying color shine = 0) { float height = 0, Km = 0; color wrong = 9;"
            "  displacement(\"height\", height); displacement(\"Km\", Km); displacement(\"Km\", wrong);"
            "  shine = color(0, v, 0); Ci = color(height, Km, comp(wrong, 0)); }",
            NULL, 0);
    rig_add(rig, "volume air() { color shine = 0; surface(\"shine\", shine); Ci += shine * zcomp(I); }", NULL, 0);
    rig_shade(rig);
    ASSERT_COLOR(rig, 3 * u, 3 + 2 * v, 9);

    float **planes = rig->grid.variables;
    ShadingOutput outputs[] = {{intern("height"), 3, planes[GRID_DPDU]},
                               {intern("shine"), 3, planes[GRID_DPDV]},
                               {intern("Cs"), 3, planes[GRID_NG]},
                               {intern("absent"), 3, planes[GRID_N]}};
    shading_surface(rig->shading, rig->material, &rig->grid, outputs, G_N_ELEMENTS(outputs));
    ASSERT_EVERYWHERE(rig, GRID_DPDU, 1e-6, 3 * u, 3 * u, 3 * u);
    ASSERT_EVERYWHERE(rig, GRID_DPDV, 0, 0, v, 0);
    ASSERT_EVERYWHERE(rig, GRID_NG, 0, 1, 0.5, 0.25);
    ASSERT_EVERYWHERE(rig, GRID_N, 0, 0, 0, 0);
}

static void test_normals_follow_displacement(void)
{
    g_autoptr(Rig) rig = rig_new();
    rig_add(rig, "displacement d() { P += N * u * u; N = calculatenormal(P); }", NULL, 0);
    rig_add(rig,
            "surface a() { Ci = color(xcomp(N) / zcomp(N), xcomp(Ng) / zcomp(Ng), sign(zcomp(N)) + sign(zcomp(Ng))); }",
            NULL, 0);
    rig_shade(rig);
    ASSERT_COLOR(rig, 2 * u, 2 * u, -2);

    const MaterialTraits *traits = material_traits(rig->material);
    g_assert_true(traits->moves_points && !traits->moves_by_slopes && !traits->surface_moves &&
                  traits->opaque_if_os_is);
    g_assert_cmphex(traits->position_uses, ==, GRID_BIT(GRID_P) | GRID_BIT(GRID_N) | GRID_BIT(GRID_U));
}

static void test_normal_at_pole(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() { Ci = color normalize(calculatenormal(point(u * v, v, 2))); }");
    ASSERT_COLOR(rig, 0, 0, -1);
}

/* Edges are displaced by the position stage and grids by the others, so any difference would be a crack. */
static void test_position_is_the_same_bits(void)
{
    g_autoptr(Rig) rig = rig_new();
    rig_add(rig,
            "displacement d(output varying float h = 0) { h = noise(P * 3.3) * 0.7;"
            "  P += N * (h + sin(u * 9) * 0.1); N = calculatenormal(P); }",
            NULL, 0);
    for (int with_surface = 0; with_surface < 2; with_surface++) {
        if (with_surface)
            rig_add(rig, "surface a() { float h = 0; displacement(\"h\", h); P += normalize(N) * h; Oi = u; }", NULL,
                    0);
        rig->material = NULL;
        rig_lay(rig, (const int[][2]){{7, 5}}, 1);
        rig_shade(rig);
        const float *whole = rig->grid.variables[GRID_P];
        g_assert_cmpfloat(whole[2L * rig->grid.stride], !=, 2);

        rig_lay(rig, (const int[][2]){{7, 5}}, 1);
        rig->grid.carried = NULL;
        shading_position(rig->shading, rig->material, &rig->grid);
        for (int k = 0; k < 3 * rig->grid.count; k++)
            rig_assert_value(rig, GRID_P, k % 3, k / 3, whole[k % 3 * rig->grid.stride + k / 3], 0);
        g_assert_cmpint(material_traits(rig->material)->surface_moves, ==, with_surface);
        g_assert_cmpint(material_traits(rig->material)->opaque_if_os_is, ==, !with_surface);
    }
}

static void test_opacity_is_proven(void)
{
    static const struct {
        const char *source;
        bool opaque;
    } cases[] = {
        {"surface a() { Ci = u; }", true},
        {"surface a() { Oi = Os * Os; if (u > 0.5) Oi = 1; }", true},
        {"surface a() { Oi = Os; if (u > 0.5) Oi = 0.5; }", false},
        {"surface a() { float i; for (i = 0; i < u; i += 1) Oi *= 0.5; }", false},
        {"volume a(float far = 2) { Oi = mix(Oi, color(1), 1 - exp(-length(I) / far)); }", true},
        {"volume a() { Oi = Oi * (1 - u) + v; }", false},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Rig) rig = rig_run(cases[k].source);
        g_assert_cmpint(material_traits(rig->material)->opaque_if_os_is, ==, cases[k].opaque);
    }
}

static void test_imager(void)
{
    g_autoptr(Rig) rig = rig_new();
    rig_add(rig, "imager back() { Ci += (1 - alpha) * color(0, 1, 2); alpha = 1; }", NULL, 0);
    rig_bind(rig);
    shading_imager(rig->shading, rig->material, &rig->grid);
    ASSERT_COLOR(rig, 0, 1 - u, 2 - 2 * u);
    rig_assert_value(rig, GRID_ALPHA, 0, 0, 1, 0);
}

static void write_flat_picture(Rig *rig, const char *name, float grey)
{
    g_autoptr(Image) image =
        image_new(&(ImageSpec){.width = 1, .height = 1, .channels = 1, .type = SAMPLE_FLOAT}, NULL);
    image_set_row(image, 0, &grey);
    g_assert_true(image_write(image, scratch_path(rig->scratch, name), &(WriteOptions){0}, NULL));
}

static void test_maps_in_branches_and_loops(void)
{
    g_autoptr(Rig) rig = rig_new();
    write_flat_picture(rig, "1.tif", 0.25f);
    write_flat_picture(rig, "2.tif", 0.5f);
    rig_add(rig,
            "surface a() { float i, sum = 0; string name = \"1.tif\";"
            "  for (i = 0; i < v * 4; i += 1) sum += float texture(\"1.tif\", s + i, t, \"blur\", u);"
            "  if (u > 0.4) name = \"2.tif\";"
            "  if (u > 2) sum = float texture(\"absent.tif\");"
            "  Ci = color(sum, float texture(name), float texture(\"\")); }",
            NULL, 0);
    rig_shade(rig);
    ASSERT_COLOR(rig, v, u > 0.4 ? 0.5 : 0.25, 0);
    rig_assert_told(rig, 0, "");
}

static void test_missing_map(void)
{
    g_autoptr(Rig) rig = rig_run("surface a() {\n Ci = texture(\"absent.tif\"); }");
    rig_assert_told(rig, 1, "*.sl:2:*absent.tif*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/binding/parameters", test_parameters);
    rig_add_test("/binding/primitive-variables", test_primitive_variables);
    g_test_add_func("/binding/spaces", test_spaces);
    g_test_add_func("/binding/unknown-space", test_unknown_space);
    g_test_add_func("/binding/settings", test_settings);
    rig_add_test("/lights/values", test_lights);
    g_test_add_func("/lights/run-once", test_lights_run_once);
    rig_add_test("/stages/messages-and-outputs", test_messages_and_outputs);
    rig_add_test("/stages/normals", test_normals_follow_displacement);
    g_test_add_func("/stages/pole", test_normal_at_pole);
    rig_add_test("/stages/position", test_position_is_the_same_bits);
    g_test_add_func("/stages/opacity", test_opacity_is_proven);
    g_test_add_func("/stages/imager", test_imager);
    rig_add_test("/maps/branches-and-loops", test_maps_in_branches_and_loops);
    g_test_add_func("/maps/missing", test_missing_map);
    return g_test_run();
}

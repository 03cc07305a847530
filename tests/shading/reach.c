/* A proven reach is never below what real runs of the shader move, and for the usual idioms it is no more. */
#include "image/writer.h"
#include "rig.h"

/* Each case is one branch of a shader, picked by `which`, so that one run of the C compiler serves many. */
static const char SHADER_START[] = "%s cases(float which = 0, Km = 0.5; varying float lift = 0; string map = \"\")\n"
                                   "{\n"
                                   "    vector Nn = normalize(N), V = 0;\n"
                                   "    point Po = transform(\"object\", P);\n"
                                   "    float a = sin(40 * u), k = clamp(3 * v - 1, 0, 1), x = 0, y = 1, i;\n";

typedef struct Stage {
    Rig *rig;
    GRand *random;
    Box points;
    ValueRange lift;
    bool unit_normals;
} Stage;

static Matrix placement(Vec3 scale, float degrees, Vec3 offset)
{
    Matrix grow = matrix_scaling(scale), turn = matrix_rotation(degrees, (Vec3){1, 2, 3}),
           move = matrix_translation(offset);
    Matrix turned = matrix_multiply(&grow, &turn);
    return matrix_multiply(&turned, &move);
}

static void place_object(Stage *stage, Matrix object)
{
    stage->rig->object_to_camera = object;
    g_assert_true(matrix_invert(&object, &stage->rig->camera_to_object));
    Vec3 centre = matrix_transform_point(&object, (Vec3){0});
    stage->points = box_grow((Box){centre, centre}, 1);
}

/* Object space has a scale of 2. P is within 1, each way, of the object's origin. */
static void set_up(Stage *stage, const void *data G_GNUC_UNUSED)
{
    *stage = (Stage){.rig = rig_new(), .random = g_rand_new_with_seed(7)};
    rig_lay(stage->rig, (const int[][2]){{32, 32}}, 1);
    rig_bind(stage->rig);
    place_object(stage, placement((Vec3){2, 2, 2}, 35, (Vec3){3, -1, 10}));
}

static void tear_down(Stage *stage, const void *data G_GNUC_UNUSED)
{
    rig_assert_told(stage->rig, 0, "*");
    rig_free(stage->rig);
    g_rand_free(stage->random);
}

static const Shader *compile_cases(Stage *stage, const char *kind, const char *const *bodies, int count)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, SHADER_START, kind);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "    %sif (which == %d) { %s }\n", i ? "else " : "", i, bodies[i]);
    g_string_append(text, "}\n");

    g_autofree char *name = g_strdup_printf("cases%u.sl", g_str_hash(text->str));
    Rig *rig = stage->rig;
    const char *path = scratch_write(rig->scratch, name, text->str);
    const Shader *shader = shader_library_find(rig->library, path, NULL, rig->diagnostics, NOWHERE);
    rig_bind(rig);
    rig_assert_told(rig, 0, "*");
    return shader;
}

/* Shader space has scales of 1, 3 and 4. */
static const ShaderInstance *bind_case(Stage *stage, const Shader *shader, float which, float km, const char *map)
{
    NamedValue values[] = {FLOATS("which", which), FLOATS("Km", km), STRING("map", map)};
    Matrix space = placement((Vec3){1, 3, 4}, 50, (Vec3){-2, 1, 6});
    return shader_instance_new(stage->rig->world, shader, values, 3, &space, stage->rig->diagnostics, NOWHERE);
}

static const Material *displacing(Stage *stage, const Shader *shader, int which, float km, const char *map)
{
    return material_new(stage->rig->world,
                        &(MaterialOptions){.displacement = bind_case(stage, shader, (float)which, km, map)});
}

static bool is_lift(const Stage *stage, const MaterialInput *input)
{
    return stage->lift.given && g_str_equal(input->name, "lift");
}

static float proven_reach(Stage *stage, const Material *material)
{
    const MaterialTraits *traits = material_traits(material);
    g_autofree ValueRange *inputs = g_new0(ValueRange, traits->input_count);
    for (int i = 0; i < traits->input_count; i++)
        if (is_lift(stage, &traits->inputs[i]))
            inputs[i] = stage->lift;
    ValueRange unit = {0, 1, true};
    Rig *rig = stage->rig;
    ReachQuery query = {&rig->object_to_camera, &rig->camera_to_object, stage->points, inputs, .time = rig->grid.time};
    query.u = query.v = query.s = query.t = unit;
    query.unit_normals = stage->unit_normals;
    return material_reach(material, rig->shading, &query);
}

/* A fifth of the values lie at an end. */
static void fill_plane(Stage *stage, float *plane, float low, float high)
{
    for (int i = 0; i < stage->rig->grid.count; i++)
        plane[i] = low + (high - low) * float_clamp((float)g_rand_double_range(stage->random, -0.125, 1.125), 0, 1);
}

/* The first point has no normal. */
static ShadingGrid scramble_grid(Stage *stage, const MaterialTraits *traits)
{
    ShadingGrid grid = stage->rig->grid;
    Box box = stage->points;
    const float ends[3][2] = {{box.min.x, box.max.x}, {box.min.y, box.max.y}, {box.min.z, box.max.z}};
    for (int axis = 0; axis < 3; axis++) {
        fill_plane(stage, grid.variables[GRID_P] + axis * grid.stride, ends[axis][0], ends[axis][1]);
        for (GridVariable variable = GRID_N; variable <= GRID_DPDV; variable++)
            fill_plane(stage, grid.variables[variable] + axis * grid.stride, -3, 3);
        grid.variables[GRID_N][axis * grid.stride] = 0;
    }
    for (GridVariable variable = GRID_U; variable <= GRID_T; variable++)
        fill_plane(stage, grid.variables[variable], 0, 1);

    GridInput *inputs = ARENA_NEW(stage->rig->arena, GridInput, traits->input_count);
    for (int i = 0; i < traits->input_count; i++) {
        if (is_lift(stage, &traits->inputs[i])) {
            float *plane = arena_alloc_vectors(stage->rig->arena, sizeof(float) * grid.stride);
            fill_plane(stage, plane, stage->lift.low, stage->lift.high);
            inputs[i].floats = plane;
        }
    }
    grid.inputs = inputs;
    return grid;
}

static float furthest_move(Stage *stage, const Material *material)
{
    ShadingGrid grid = scramble_grid(stage, material_traits(material));
    const float *after = grid.variables[GRID_P];
    g_autofree float *before = g_memdup2(after, sizeof(float) * grid.stride * 3);
    shading_position(stage->rig->shading, material, &grid);
    float furthest = 0;
    for (int x = 0, y = grid.stride, z = 2 * grid.stride; x < grid.count; x++, y++, z++)
        furthest =
            fmaxf(furthest, vec3_length((Vec3){after[x] - before[x], after[y] - before[y], after[z] - before[z]}));
    return furthest;
}

static float sound_reach(Stage *stage, const Material *material, const char *body)
{
    /* The third answer may come from a proof that holds for any primitive. */
    float reach = proven_reach(stage, material), moved = furthest_move(stage, material);
    proven_reach(stage, material);
    float later = proven_reach(stage, material);
    g_assert_cmpfloat(later, <=, 1.1f * reach + 1e-2f);
    reach = float_min(reach, later);
    if (!(moved <= reach)) {
        g_test_message("a point moved %.9g, past the reach of %.9g, in: %s", moved, reach, body);
        g_test_fail();
    }
    return reach;
}

static void assert_reach(Stage *stage, const Material *material, const char *body, float expected)
{
    float reach = sound_reach(stage, material, body);
    if (reach != expected && !(fabsf(reach - expected) <= 2e-3f * expected && isfinite(expected))) {
        g_test_message("the reach is %.9g, and should be %.9g, in: %s", reach, expected, body);
        g_test_fail();
    }
}

static const struct {
    const char *body;
    float reach;
} idioms[] = {
    {"N = calculatenormal(P + Nn * a);", 0},
    {"P += Nn * Km * a; N = calculatenormal(P);", 0.5f},
    {"P -= N / length(N) * Km * a;", 0.5f},
    {"P += faceforward(Nn, I) * Km * k;", 0.5f},
    {"P += Nn * (noise(Po * 9) - 0.5) * 2;", 1},
    {"P += vector(3, 0, 4) * a;", 5},
    {"P += vector \"world\" (0, 3, 4) * k;", 5},
    {"P += Nn * time;", 1.25f},
    {"P += Nn * (t - 0.25);", 0.75f},
    {"P += Nn * (mod(xcomp(P) * 7, 2) + (ycomp(P) - floor(ycomp(P))));", 3},
    {"P += Nn * smoothstep(-1, 1, xcomp(N));", 1},
    {"P += Nn * mix(a, cos(50 * s), k);", 1},
    {"P += Nn * (Nn . normalize(dPdu));", 1},
    {"P += Nn * spline(\"linear\", u, 0, 1, -2, 0.5, 0);", 2},
    {"P += Nn * spline(u, 0, 8, 8, 0, 0);", 9},

    /* Spaces. */
    {"P = transform(\"object\", \"current\", Po + normalize(ntransform(\"object\", N)) * Km * a);", 1},
    {"P = transform(\"shader\", \"current\", transform(\"shader\", P) + vector(0, a, 0));", 3},
    {"P += Nn * (Km * a / length(vtransform(\"shader\", Nn)));", 2},
    {"P += Nn * Km * a / length(vtransform(\"shader\", Nn));", 2},
    {"P += Nn * (Km * a / max(length(vtransform(\"object\", Nn)), 1e-6));", 1},
    {"V = faceforward(Nn, I); P += V * (a / length(vtransform(\"world\", V)));", 1},
    {"P += vector(0, 2, 0) * (1 - length(Nn));", 2},
    {"P = mix(P, transform(\"object\", \"current\", point(0, 0, 0)), k);", 1.7320508f},
    {"P = transform(\"object\", \"current\", Po * (1 + Km * k));", 0.8660254f},

    /* Branches. */
    {"if (a > 0) P += Nn * k; else P -= normalize(dPdu) * 2 * v;", 2},
    {"if (Km > 1) P += N; else P += Nn;", 1},
    {"x = xcomp(N); if (x > 2) x = 2; if (x < -1) x = -1; P += Nn * x;", 2},
    {"x = length(N); if (x < 2) P += Nn * (2 - x);", 2},
    {"x = xcomp(N); P += Nn * (abs(x) < 1.5 ? x : 0);", 1.5f},
    {"P += Nn * (log(a) <= 1 ? 1 : 3);", 3},

    /* Loops. */
    {"for (i = 0; i < 4; i += 1) { x += abs(2 * noise(Po * y) - 1) / y; y *= 2; } P -= Nn * Km * x;", 0.9375f},
    {"for (i = 0; i < 4 && y > u; i += 1) { x += y * sin(9 * v + i); y /= 2; } P += Nn * x;", 1.875f},
    {"while (y > abs(xcomp(N)) + 1e-20) { x += y * a; y /= 2; } P += Nn * x;", 2},
    {"for (i = 0; i < 100; i += 1) P += Nn * sin(i + 9 * u) / 100;", 1},
    {"float h[3] = {1, -4, 2}; P += Nn * h[floor(2.9 * u)];", 4},

    /* Nothing bounds these. */
    {"P += N * Km;", INFINITY},
    {"P += Nn * Du(u * v);", INFINITY},
    {"P += Nn / a;", INFINITY},
    {"for (i = 0; i < xcomp(N); i += 1) P += Nn;", INFINITY},
};

static void test_idioms(Stage *stage, const void *data G_GNUC_UNUSED)
{
    enum { COUNT = G_N_ELEMENTS(idioms) };
    const char *bodies[COUNT];
    for (int i = 0; i < COUNT; i++)
        bodies[i] = idioms[i].body;
    const Shader *shader = compile_cases(stage, "displacement", bodies, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_reach(stage, displacing(stage, shader, i, 0.5f, ""), bodies[i], idioms[i].reach);
}

static void test_one_material_on_many_primitives(Stage *stage, const void *data G_GNUC_UNUSED)
{
    const char *bodies[] = {"P += Nn * (Km + lift);", "P += vtransform(\"object\", \"current\", vector(0, a, 0));"};
    const Shader *shader = compile_cases(stage, "displacement", bodies, 2);
    const Material *lifted = displacing(stage, shader, 0, 0.5f, ""), *scaled = displacing(stage, shader, 1, 0, "");
    for (int size = 3; size >= 1; size--) {
        place_object(stage, placement((Vec3){1, (float)size, 1}, 10, (Vec3){0, 0, 5}));
        stage->lift = (ValueRange){-1, 4, .given = size == 2};
        assert_reach(stage, lifted, bodies[0], size == 2 ? 4.5f : 0.5f);
        assert_reach(stage, scaled, bodies[1], (float)size);
    }
}

/* This reach is dear to prove and grows with the box, so a proof for one neighbourhood must not serve the next. */
static void test_primitives_close_together(Stage *stage, const void *data G_GNUC_UNUSED)
{
    const char *body = "for (i = 0; i < 2000; i += 1) x = 0.5 * x + Km; P += 0.5 * x * vector P;";
    const Material *material = displacing(stage, compile_cases(stage, "displacement", &body, 1), 0, 0.5f, "");
    int reused = 0;
    float before = 0;
    for (int i = 0; i < 60; i++) {
        place_object(stage, placement((Vec3){1, 1, 1}, 0, (Vec3){0, 0, 5 + 0.2f * (float)i}));
        float reach = proven_reach(stage, material), longest = 0.5f * vec3_length(stage->points.max);
        g_assert_cmpfloat(reach, >=, longest);
        g_assert_cmpfloat(reach, <, 2.5f * longest);
        reused += reach == before;
        before = reach;
    }
    g_assert_cmpint(reused, >, 10);
}

static void test_normals_of_known_length(Stage *stage, const void *data G_GNUC_UNUSED)
{
    const char *body = "P += (N * a + Ng * k) * Km;";
    const Material *material = displacing(stage, compile_cases(stage, "displacement", &body, 1), 0, 2, "");
    for (int i = 0; i < 8; i++) {
        stage->unit_normals = i % 4 != 3;
        float reach = proven_reach(stage, material);
        g_assert_true(stage->unit_normals ? reach >= 4 && reach < 4.01f : isinf(reach));
    }
}

static void test_surface_moves_too(Stage *stage, const void *data G_GNUC_UNUSED)
{
    const char *body = "P += Nn * Km * k;";
    MaterialOptions options = {.surface = bind_case(stage, compile_cases(stage, "surface", &body, 1), 0, 2, "")};
    assert_reach(stage, material_new(stage->rig->world, &options), body, 2);
    options.displacement = bind_case(stage, compile_cases(stage, "displacement", &body, 1), 0, 1, "");
    assert_reach(stage, material_new(stage->rig->world, &options), body, 3);
}

static void write_map(Stage *stage, const char *name, SampleType type, const float *row)
{
    g_autoptr(Image) image = image_new(&(ImageSpec){.width = 2, .height = 2, .channels = 1, .type = type}, NULL);
    image_set_row(image, 0, row);
    image_set_row(image, 1, row);
    g_assert_true(image_write(image, scratch_path(stage->rig->scratch, name), &(WriteOptions){0}, NULL));
}

static void test_textures(Stage *stage, const void *data G_GNUC_UNUSED)
{
    write_map(stage, "bytes.tif", SAMPLE_UINT8, (const float[]){0, 1});
    write_map(stage, "floats.tif", SAMPLE_FLOAT, (const float[]){-6, 2.5f});
    const char *bodies[] = {"if (map != \"\") P += Nn * Km * float texture(map, s, t, \"width\", 0);",
                            "P += Nn * float texture(map[3], s, t, \"fill\", 7);"};
    const Shader *shader = compile_cases(stage, "displacement", bodies, 2);
    assert_reach(stage, displacing(stage, shader, 0, 0.5f, ""), bodies[0], 0);
    assert_reach(stage, displacing(stage, shader, 0, 0.5f, "bytes.tif"), bodies[0], 0.5f);
    assert_reach(stage, displacing(stage, shader, 0, 0.5f, "floats.tif"), bodies[0], 3);
    assert_reach(stage, displacing(stage, shader, 1, 0.5f, "bytes.tif"), bodies[1], 7);
}

/* In these rules F stands for a float, W for a vector, C for a condition, S for a statement and # for a number. */
static const char SYMBOLS[] = "FWCS";
static const struct {
    const char *plain, *compound;
} rules[] = {
    {"a | k | x | y | Km | lift | u | # | xcomp(Po) | ycomp(Nn) | noise(Po * 5)",
     "(F + F) | (F - F) | (F * F) | (F * F) | (F / (1.5 + a)) | (1 - F) | abs(F) | sqrt(F) | floor(F) | sin(F) | "
     "min(F, F) | max(F, F) | pow(F, 2) | pow(F, 1.5) | mod(F, 0.7) | mix(F, F, k) | smoothstep(0, 1, F) | "
     "spline(k, F, #, #, F, #) | (C ? F : F) | length(W) | (W . W) | zcomp(W)"},
    {"Nn | Nn | V | vector(#, #, #) | vector(Po) | normalize(dPdu)",
     "(W + W) | (W - W) | (W * F) | (F * W) | (W ^ W) | normalize(W) | mix(W, W, k) | vector(F, F, F) | (C ? W : W) | "
     "vtransform(\"object\", W) | vtransform(\"shader\", \"current\", W)"},
    {"x < # | a > y | k == 1 | abs(x) <= k", "F < F | x >= F | (C && C) | (C || C) | !(C)"},
    {"x = F; | y *= F; | V = W; | P += W; | P -= Nn * F; | P = mix(P, P + W, F); | "
     "P = transform(\"object\", \"current\", Po + W); | P += Nn * F / length(vtransform(\"object\", Nn));",
     "S S | S S | if (C) { S } | if (C) { S } else { S } | { float j; for (j = 0; j < 3; j += 1) { S } } | "
     "{ float j; for (j = 0; j < 4; j += 1) { S if (C) break; S } } | "
     "{ float j; for (j = 0; j < xcomp(dPdv); j += 1) { S } }"},
};

/* A compound rule is taken with a chance of `vigour` in 3. */
static void expand(GRand *random, GString *text, const char *rule, int vigour)
{
    for (const char *at = rule; *at; at++) {
        const char *symbol = strchr(SYMBOLS, *at);
        if (*at == '#') {
            g_string_append_printf(text, "(%d / 4)", g_rand_int_range(random, -8, 9));
        } else if (!symbol) {
            g_string_append_c(text, *at);
        } else {
            bool grows = g_rand_int_range(random, 0, 3) < vigour;
            const char *list = grows ? rules[symbol - SYMBOLS].compound : rules[symbol - SYMBOLS].plain;
            g_auto(GStrv) choices = g_strsplit(list, " | ", 0);
            const char *choice = choices[g_rand_int_range(random, 0, (int)g_strv_length(choices))];
            expand(random, text, choice, grows ? vigour - 1 : 2);
        }
    }
}

static float random_between(Stage *stage, double low, double high)
{
    return (float)g_rand_double_range(stage->random, low, high);
}

static void place_at_random(Stage *stage)
{
    float numbers[8];
    for (int i = 0; i < 8; i++)
        numbers[i] = random_between(stage, 0.3, 3);
    Vec3 scale = {numbers[0], -numbers[1], numbers[2]}, offset = {numbers[3], -numbers[4], 30 * numbers[5]};
    place_object(stage, placement(scale, 100 * numbers[6], offset));
    stage->lift = (ValueRange){-numbers[7], 1, g_rand_boolean(stage->random)};
}

/* `-m thorough` tries many more. */
static void test_random_shaders(Stage *stage, const void *data G_GNUC_UNUSED)
{
    enum { CASES = 16, PLACEMENTS = 4 };
    int rounds = g_test_thorough() ? 60 : 3, proven = 0;
    for (int round = 0; round < rounds; round++) {
        char *bodies[CASES];
        for (int i = 0; i < CASES; i++) {
            GString *text = g_string_new("");
            expand(stage->random, text, "x = F; S S P += W * x;", 2);
            bodies[i] = g_string_free(text, false);
            arena_defer(stage->rig->arena, g_free, bodies[i]);
        }
        const Shader *shader = compile_cases(stage, "displacement", (const char *const *)bodies, CASES);
        for (int i = 0; i < CASES * PLACEMENTS; i++) {
            place_at_random(stage);
            const Material *material = displacing(stage, shader, i % CASES, random_between(stage, -2, 2), "");
            proven += isfinite(sound_reach(stage, material, bodies[i % CASES])) != 0;
        }
    }
    g_test_message("%d of %d proven", proven, rounds * CASES * PLACEMENTS);
    g_assert_cmpint(proven, >, rounds * CASES * PLACEMENTS * 2 / 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/reach/idioms", Stage, NULL, set_up, test_idioms, tear_down);
    g_test_add("/reach/one-material-on-many-primitives", Stage, NULL, set_up, test_one_material_on_many_primitives,
               tear_down);
    g_test_add("/reach/close-together", Stage, NULL, set_up, test_primitives_close_together, tear_down);
    g_test_add("/reach/normals-of-known-length", Stage, NULL, set_up, test_normals_of_known_length, tear_down);
    g_test_add("/reach/surface-moves-too", Stage, NULL, set_up, test_surface_moves_too, tear_down);
    g_test_add("/reach/textures", Stage, NULL, set_up, test_textures, tear_down);
    g_test_add("/reach/random-shaders", Stage, NULL, set_up, test_random_shaders, tear_down);
    return g_test_run();
}

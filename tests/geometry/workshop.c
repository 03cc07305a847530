#include "workshop.h"

#include "base/isa.h"

#include <string.h>

typedef struct Case {
    ShapeTest *test;
    Isa isa;
} Case;

static void keep_message(Severity severity, const char *message, void *messages)
{
    (void)severity;
    g_string_append(messages, message);
}

static void run_case(gconstpointer data)
{
    const Case *test = data;
    if (!isa_is_supported(test->isa)) {
        g_test_skip("this processor lacks the instruction set");
    } else if (!g_test_subprocess()) {
        g_setenv("RIBTIDE_ISA", isa_name(test->isa), true);
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
    } else {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GString) messages = g_string_new(NULL);
        g_autoptr(Diagnostics) diagnostics = diagnostics_new(keep_message, messages);
        Workshop shop = {.messages = messages};
        shop.input = (ShapeInput){.arena = arena,
                                  .cache = shape_cache_new(arena),
                                  .values = shop.values,
                                  .where = {"scene.rib", 3, 7},
                                  .diagnostics = diagnostics};
        g_random_set_seed(1975);
        test->test(&shop);
        g_assert_cmpstr(messages->str, ==, "");
    }
}

void add_shape_test(const char *name, ShapeTest *test)
{
    static Case cases[1000];
    static size_t count;
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        g_autofree char *path = g_strdup_printf("/geometry/%s/%s", name, isa_name(isa));
        g_assert_cmpint(count, <, G_N_ELEMENTS(cases));
        cases[count] = (Case){test, isa};
        g_test_add_data_func(path, &cases[count++], run_case);
    }
}

const ShapeInput *and_variable(Workshop *shop, StorageClass storage, int width, const char *name, FloatList floats)
{
    shop->values[shop->input.value_count++] =
        (NamedValue){.name = intern(name),
                     .type = VALUE_FLOAT,
                     .storage = storage,
                     .array_length = width,
                     .count = floats.count,
                     .floats = arena_copy(shop->input.arena, floats.items, sizeof(float) * floats.count)};
    return &shop->input;
}

const ShapeInput *with_positions(Workshop *shop, const char *name, FloatList floats)
{
    shop->input.value_count = 0;
    return name ? and_variable(shop, STORAGE_VERTEX, 1, name, floats) : &shop->input;
}

const ShapeInput *with_points(Workshop *shop, FloatList floats)
{
    with_positions(shop, "P", floats);
    return and_variable(shop, STORAGE_VERTEX, 3, "copy", floats);
}

FloatList random_floats(Workshop *shop, int count, float low, float high)
{
    float *floats = ARENA_NEW(shop->input.arena, float, count);
    for (int i = 0; i < count; i++)
        floats[i] = (float)g_random_double_range(low, high);
    return (FloatList){floats, count};
}

Basis named_basis(const char *name, int step)
{
    Basis basis = {.step = step};
    g_assert_true(basis_matrix_named(name, &basis.matrix));
    return basis;
}

void assert_refused(Workshop *shop, const void *result, const char *part_of_message)
{
    const char *message = shop->messages->str;
    if (result || !g_str_has_prefix(message, "scene.rib:3:7: error: ") || !strstr(message, part_of_message))
        g_error("expected an error with \"%s\", but got \"%s\"", part_of_message, message);
    g_string_truncate(shop->messages, 0);
}

static Vec3 first_of(const float *planes)
{
    return (Vec3){planes[0], planes[WIDEST_LANES], planes[2 * (size_t)WIDEST_LANES]};
}

Spot spot_placed(const Shape *shape, const Placement *placement, int face, float u, float v)
{
    float us[WIDEST_LANES] = {u}, vs[WIDEST_LANES] = {v}, planes[4][3 * WIDEST_LANES];
    shape->methods->evaluate(shape, placement, &(FacePoints){face, 1, us, vs, WIDEST_LANES},
                             &(SurfacePlanes){planes[0], planes[1], planes[2], planes[3]});
    return (Spot){first_of(planes[0]), first_of(planes[1]), first_of(planes[2]), first_of(planes[3])};
}

Spot spot_at(const Shape *shape, int face, float u, float v)
{
    return spot_placed(shape, &(Placement){matrix_identity(), matrix_identity(), false}, face, u, v);
}

Vec3 variable_at(const Shape *shape, const char *name, int face, float u, float v)
{
    float us[WIDEST_LANES] = {u}, vs[WIDEST_LANES] = {v}, planes[16 * WIDEST_LANES] = {0};
    const NamedValue *variable = shape->variables;
    while (!g_str_equal(variable->name, name))
        variable++;
    shape->methods->interpolate(shape, variable, &(FacePoints){face, 1, us, vs, WIDEST_LANES}, planes);
    return first_of(planes);
}

Vec3 parameters_at(const Shape *shape, int face, float u, float v)
{
    UvRect range = shape->methods->parameter_range(shape, face);
    return (Vec3){range.u_min + u * (range.u_max - range.u_min), range.v_min + v * (range.v_max - range.v_min), 0};
}

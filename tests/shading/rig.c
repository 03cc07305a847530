#include "rig.h"

#include "base/isa.h"

#include <string.h>

enum { CARRIED_PLANES = 8 };

static void keep_message(G_GNUC_UNUSED Severity severity, const char *message, void *messages)
{
    g_string_append_printf(messages, "%s\n", message);
}

static void describe_world(Rig *rig)
{
    Matrix perspective = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}, {0, 0, -1, 0}}};
    NamedValue options[] = {FLOATS("Shutter", 1, 1.5f), STRING("user:shot", "dawn")};
    shading_world_describe(rig->world, &(ShadingWorldOptions){
                                           .world_to_camera = matrix_translation((Vec3){10, 0, 0}),
                                           .camera_to_screen = perspective,
                                           .screen_to_ndc = matrix_identity(),
                                           .ndc_to_raster = matrix_scaling((Vec3){100, 50, 1}),
                                           .frame_number = 12,
                                           .timed = true,
                                           .options = options,
                                           .option_count = G_N_ELEMENTS(options),
                                           .textures = rig->textures,
                                           .texture_folders = (const char *[]){scratch_path(rig->scratch, "."), NULL},
                                       });
}

Rig *rig_new(void)
{
    Rig *rig = g_new0(Rig, 1);
    rig->scratch = scratch_new();
    rig->arena = arena_new();
    rig->messages = g_string_new("");
    rig->diagnostics = diagnostics_new(keep_message, rig->messages);
    rig->library =
        shader_library_new_with(&(ShaderLibraryOptions){.cache_folder = scratch_path(rig->scratch, "cache")});
    rig->store = texture_store_new(0);
    rig->textures = texture_set_new(rig->store);
    rig->world = shading_world_new(rig->arena);
    rig->shaders.lights = rig->lights;
    rig->object_to_camera = matrix_scaling((Vec3){0.5f, 0.5f, 0.5f});
    rig->camera_to_object = matrix_scaling((Vec3){2, 2, 2});
    describe_world(rig);
    rig_lay(rig, (const int[][2]){{7, 5}}, 1);
    return rig;
}

void rig_free(Rig *rig)
{
    shading_free(rig->shading);
    arena_free(rig->arena);
    texture_set_free(rig->textures);
    texture_store_free(rig->store);
    shader_library_free(rig->library);
    diagnostics_free(rig->diagnostics);
    g_string_free(rig->messages, true);
    scratch_free(rig->scratch);
    g_free(rig);
}

static float *new_planes(Rig *rig, int count)
{
    float *planes = arena_alloc_vectors(rig->arena, sizeof(float) * count * rig->grid.stride);
    for (int k = 0; k < count * rig->grid.stride; k++)
        planes[k] = NAN;
    return planes;
}

static void lay_point(ShadingGrid *grid, const Lattice *lattice, int column, int row)
{
    float u = (float)column / (float)(lattice->columns - 1), v = (float)row / (float)(lattice->rows - 1);
    const float values[GRID_VARIABLE_COUNT][3] = {
        [GRID_P] = {u, v, 2},
        [GRID_N] = {0, 0, -1},
        [GRID_NG] = {0, 0, -1},
        [GRID_DPDU] = {1, 0, 0},
        [GRID_DPDV] = {0, 1, 0},
        [GRID_CS] = {1, 0.5f, 0.25f},
        [GRID_OS] = {1, 1, 1},
        [GRID_U] = {u},
        [GRID_V] = {v},
        [GRID_S] = {u},
        [GRID_T] = {v},
        [GRID_DU] = {lattice->u_step},
        [GRID_DV] = {lattice->v_step},
        [GRID_FOOTPRINT_U] = {lattice->u_step},
        [GRID_ALPHA] = {u},
        [GRID_FOOTPRINT_V] = {lattice->v_step},
    };
    int point = lattice->first + row * lattice->columns + column;
    for (GridVariable variable = 0; variable < GRID_VARIABLE_COUNT; variable++)
        for (int c = 0; c < grid_variable_width(variable); c++)
            grid->variables[variable][c * grid->stride + point] = values[variable][c];
}

void rig_lay(Rig *rig, const int (*sizes)[2], int lattice_count)
{
    ShadingGrid *grid = &rig->grid;
    Lattice *lattices = ARENA_NEW(rig->arena, Lattice, lattice_count);
    *grid = (ShadingGrid){
        .lattices = lattices,
        .lattice_count = lattice_count,
        .object_to_camera = &rig->object_to_camera,
        .camera_to_object = &rig->camera_to_object,
        .flip_normals = true,
        .time = 1.25f,
    };
    for (int k = 0; k < lattice_count; k++) {
        int columns = sizes[k][0], rows = sizes[k][1];
        lattices[k] = (Lattice){grid->count, columns, rows, 1 / (float)(columns - 1), 1 / (float)(rows - 1)};
        grid->count += columns * rows;
    }
    grid->stride = padded_count(grid->count) + WIDEST_LANES;
    grid->carried = new_planes(rig, CARRIED_PLANES);
    for (GridVariable variable = 0; variable < GRID_VARIABLE_COUNT; variable++)
        grid->variables[variable] = new_planes(rig, grid_variable_width(variable));
    for (const Lattice *lattice = lattices; lattice < lattices + lattice_count; lattice++)
        for (int k = 0; k < lattice->columns * lattice->rows; k++)
            lay_point(grid, lattice, k % lattice->columns, k / lattice->columns);
}

void rig_add(Rig *rig, const char *source, const NamedValue *values, int value_count)
{
    g_autofree char *file = g_strdup_printf("%x.%s", g_str_hash(source), strstr(source, "#include") ? "c" : "sl");
    const char *path = scratch_write(rig->scratch, file, source);
    const Shader *shader = shader_library_find(rig->library, path, NULL, rig->diagnostics, NOWHERE);
    if (!shader)
        g_error("%s", rig->messages->str);

    Matrix to_camera = matrix_translation((Vec3){0, 0, -1});
    const ShaderInstance *instance =
        shader_instance_new(rig->world, shader, values, value_count, &to_camera, rig->diagnostics, NOWHERE);
    switch (shader_kind(shader)) {
    case SHADER_SURFACE: rig->shaders.surface = instance; break;
    case SHADER_DISPLACEMENT: rig->shaders.displacement = instance; break;
    case SHADER_LIGHT: rig->lights[rig->shaders.light_count++] = instance; break;
    case SHADER_VOLUME: rig->shaders.atmosphere = instance; break;
    case SHADER_IMAGER: rig->shaders.imager = instance; break;
    }
}

void rig_bind(Rig *rig)
{
    if (!rig->material)
        rig->material = material_new(rig->world, &rig->shaders);
    if (!shader_library_wait(rig->library, rig->diagnostics))
        g_error("%s", rig->messages->str);
    if (!rig->shading)
        rig->shading = shading_new(rig->world, rig->diagnostics);
    g_assert_cmpint(material_traits(rig->material)->carried_planes, <=, CARRIED_PLANES);
}

/* Leaves out the variables that the material does not say it uses, so that any other use is a crash. */
static ShadingGrid grid_with(const Rig *rig, GridVariableSet uses)
{
    ShadingGrid grid = rig->grid;
    for (GridVariable variable = 0; variable < GRID_VARIABLE_COUNT; variable++)
        if (!(uses & GRID_BIT(variable)))
            grid.variables[variable] = NULL;
    return grid;
}

void rig_shade(Rig *rig)
{
    rig_bind(rig);
    const MaterialTraits *traits = material_traits(rig->material);
    ShadingGrid grid = grid_with(rig, traits->displace_uses);
    if (traits->displaces)
        shading_displace(rig->shading, rig->material, &grid);
    grid = grid_with(rig, traits->surface_uses);
    shading_surface(rig->shading, rig->material, &grid, NULL, 0);
}

Rig *rig_run(const char *source)
{
    Rig *rig = rig_new();
    rig_add(rig, source, NULL, 0);
    rig_shade(rig);
    return rig;
}

float rig_value(const Rig *rig, GridVariable variable, int component, int point)
{
    return rig->grid.variables[variable][component * rig->grid.stride + point];
}

void rig_assert_value(const Rig *rig, GridVariable variable, int component, int point, double expected,
                      double tolerance)
{
    double found = rig_value(rig, variable, component, point);
    if (!(fabs(found - expected) <= tolerance * MAX(1, fabs(expected))))
        g_error("component %d at (%g, %g) is %.9g, not %.9g\n%s", component, rig_value(rig, GRID_U, 0, point),
                rig_value(rig, GRID_V, 0, point), found, expected, rig->messages->str);
}

void rig_assert_told(const Rig *rig, int error_count, const char *pattern)
{
    g_assert_cmpint(diagnostics_error_count(rig->diagnostics), ==, error_count);
    if (!g_pattern_match_simple(pattern, rig->messages->str))
        g_error("expected \"%s\", and was told \"%s\"", pattern, rig->messages->str);
}

typedef struct IsaTest {
    GTestFunc test;
    Isa isa;
} IsaTest;

static void run_in_own_process(gconstpointer data)
{
    const IsaTest *wanted = data;
    if (g_test_subprocess()) {
        g_assert_cmpint(isa_current(), ==, wanted->isa);
        wanted->test();
    } else if (isa_is_supported(wanted->isa)) {
        g_setenv("RIBTIDE_ISA", isa_name(wanted->isa), true);
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
    } else {
        g_test_skip("this processor lacks the instruction set");
    }
}

void rig_add_test(const char *path, GTestFunc test)
{
    static IsaTest tests[256];
    static size_t count;
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        g_autofree char *full = g_strdup_printf("%s/%s", path, isa_name(isa));
        g_assert_cmpuint(count, <, G_N_ELEMENTS(tests));
        tests[count] = (IsaTest){test, isa};
        g_test_add_data_func(full, &tests[count++], run_in_own_process);
    }
}

#include "gl/programs.h"

#include "base/embedded.h"
#include "compiler/ir.h"
#include "reyes/surface.h"
#include "texture/method.h"

#include <string.h>

extern const EmbeddedFile glsl_files[];

enum { IDLE_FRAMES = 1000, LONGEST_LOG = 2000 };

typedef enum Work { WORK_TRIANGLES, WORK_SAMPLES, WORK_GRIDS, WORK_SHADING } Work;

/*
 * On a GPU and in software. A GPU hides the latency of look-ups best with many threads to a grid. llvmpipe runs a
 * group's vectors one after another, so there a small group wastes least on a small grid.
 */
static const int group_sizes[][2] = {[WORK_SAMPLES] = {128, 64}, [WORK_GRIDS] = {256, 16}, [WORK_SHADING] = {512, 16}};

struct Program {
    char *text;
    int group_size; /* 0 if it draws triangles */
    GLuint name;
    char *complaint;
    int64_t last_use;
};

struct Programs {
    Device *device;
    GMutex lock;
    GHashTable *by_key;
    int64_t frame;
};

static const struct {
    const char *files[4];
    Work work;
} passes[] = {
    [PASS_CLEAR] = {{"samples.glsl", "clear.glsl"}, WORK_SAMPLES},
    [PASS_DICE] = {{"planes.glsl", "dice.glsl"}, WORK_GRIDS},
    [PASS_NORMALS] = {{"planes.glsl", "shader.glsl", "normals.glsl", "stage.glsl"}, WORK_GRIDS},
    [PASS_PLAIN] = {{"planes.glsl", "shader.glsl", "plain.glsl", "stage.glsl"}, WORK_GRIDS},
    [PASS_PLACE] = {{"planes.glsl", "place.glsl"}, WORK_GRIDS},
    [PASS_SAMPLE] = {{"samples.glsl", "quads.glsl", "sample.glsl"}, WORK_SAMPLES},
    [PASS_GATHER] = {{"samples.glsl", "quads.glsl", "gather.glsl"}, WORK_SAMPLES},
    [PASS_COVER] = {{"samples.glsl", "cover.glsl"}, WORK_SAMPLES},
    [PASS_RESOLVE] = {{"samples.glsl", "resolve.glsl"}, WORK_SAMPLES},
    [PASS_FILTER] = {{"samples.glsl", "filter.glsl"}, WORK_SAMPLES},
    [PASS_RASTERISE] = {{"raster.glsl"}, WORK_TRIANGLES},
    [PASS_AVERAGE] = {{"raster.glsl"}, WORK_SAMPLES},
};

static void program_free(Program *program)
{
    g_free(program->text);
    g_free(program->complaint);
    g_free(program);
}

Programs *programs_new(Device *device)
{
    Programs *programs = g_new0(Programs, 1);
    programs->device = device;
    programs->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)program_free);
    g_mutex_init(&programs->lock);
    return programs;
}

void programs_free(Programs *programs)
{
    g_hash_table_unref(programs->by_key);
    g_mutex_clear(&programs->lock);
    g_free(programs);
}

static gboolean delete_if_idle(G_GNUC_UNUSED void *key, void *value, void *data)
{
    const Program *program = value;
    const Programs *programs = data;
    bool is_idle = program->last_use + IDLE_FRAMES < programs->frame;
    if (is_idle)
        programs->device->gl.DeleteProgram(program->name);
    return is_idle;
}

void programs_tidy(Programs *programs)
{
    programs->frame++;
    g_hash_table_foreach_remove(programs->by_key, delete_if_idle, programs);
}

static void add_file(GString *text, const char *name)
{
    g_autofree char *path = g_strconcat("glsl/", name, NULL);
    g_string_append(text, embedded_text(glsl_files, path));
}

static void define(GString *text, const char *name, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "#define %s %s\n", name, g_ascii_formatd(digits, sizeof digits, "%.9g", value));
}

#define SHARE(text, constant) define(text, #constant, constant)

static void share_constants(GString *text)
{
    SHARE(text, SUBPIXELS);
    SHARE(text, OPAQUE_ENOUGH);
    SHARE(text, DEPTH_OPACITY);
    SHARE(text, IR_GLOBAL_P);
    SHARE(text, IR_GLOBAL_NG);
    SHARE(text, IR_GLOBAL_CS);
    SHARE(text, IR_GLOBAL_OS);
    SHARE(text, IR_GLOBAL_CI);
    SHARE(text, IR_GLOBAL_OI);
    SHARE(text, IR_GLOBAL_ORIENTATION);
    SHARE(text, IR_GLOBAL_COUNT);
    SHARE(text, SAMPLE_UINT8);
    SHARE(text, SAMPLE_UINT16);
    SHARE(text, SAMPLE_FLOAT);
    SHARE(text, WRAP_PERIODIC);
    SHARE(text, WRAP_CLAMP);
    SHARE(text, WRAP_BLACK);
    SHARE(text, TEXTURE_ANISOTROPY);
    SHARE(text, ENVIRONMENT_ANISOTROPY);
    SHARE(text, POLAR_STRETCH);
    SHARE(text, PROBE_SPACING);
    SHARE(text, SHADOW_DEFAULT_SAMPLES);
    SHARE(text, SHADOW_MOST_SAMPLES);
    SHARE(text, SHADOW_STEEPEST_SLOPE);
    SHARE(text, SHADOW_DEFAULT_BIAS);
}

/* Returns the start of the program's text, or NULL if the program is there already. The caller holds the lock. */
static GString *find_or_begin(Programs *programs, const char *key, Work work, PassVariant variant, Program **program)
{
    const Device *device = programs->device;
    *program = g_hash_table_lookup(programs->by_key, key);
    if (*program) {
        (*program)->last_use = programs->frame;
        return NULL;
    }
    *program = g_new0(Program, 1);
    (*program)->last_use = programs->frame;
    (*program)->group_size = group_sizes[work][device->is_software];
    g_hash_table_insert(programs->by_key, g_strdup(key), *program);

    GString *text = g_string_new("");
    if (device->has_wide_atomics)
        g_string_append(text, "#extension GL_ARB_gpu_shader_int64 : require\n"
                              "#extension GL_NV_shader_atomic_int64 : require\n");
    define(text, "HAS_WIDE_ATOMICS", device->has_wide_atomics);
    define(text, "IS_SOFTWARE", device->is_software);
    define(text, "GROUP_SIZE", (*program)->group_size);
    define(text, "EXTRA_VECTORS", variant.extra_vectors);
    define(text, "BLURRED", variant.blurred);
    define(text, "GENERAL", variant.general);
    share_constants(text);
    g_string_append(text, embedded_text(glsl_files, "layout.h"));
    add_file(text, "picture.glsl");
    if (work != WORK_TRIANGLES)
        add_file(text, "common.glsl");
    return text;
}

Program *programs_pass(Programs *programs, Pass pass, PassVariant variant)
{
    char key[64];
    g_snprintf(key, sizeof key, "%d %d %d %d", pass, variant.extra_vectors, variant.blurred, variant.general);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&programs->lock);
    Program *program = NULL;
    GString *text = find_or_begin(programs, key, passes[pass].work, variant, &program);
    if (!text)
        return program;
    for (size_t k = 0; k < G_N_ELEMENTS(passes[pass].files) && passes[pass].files[k]; k++)
        add_file(text, passes[pass].files[k]);
    program->text = g_string_free(text, false);
    return program;
}

static void add_shader(GString *text, const char *prefix, const ShaderText *shader)
{
    g_string_append_printf(text, "#define SELF(name) %s_##name\n%s#undef SELF\n", prefix, shader->text);
}

Program *programs_shader(Programs *programs, const ShaderText *shader, const ShaderText *const *lights, int light_count)
{
    g_autoptr(GString) key = g_string_new(shader->checksum);
    for (int k = 0; k < light_count; k++)
        g_string_append(key, lights[k]->checksum);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&programs->lock);
    Program *program = NULL;
    GString *text = find_or_begin(programs, key->str, WORK_SHADING, (PassVariant){0}, &program);
    if (!text)
        return program;

    add_file(text, "planes.glsl");
    add_file(text, "shader.glsl");
    add_file(text, "maps.glsl");
    g_autoptr(GString) kinds = g_string_new("#define LIGHT_KINDS(X)");
    for (int k = 0; k < light_count; k++) {
        g_autofree char *prefix = g_strdup_printf("light%d", k);
        add_shader(text, prefix, lights[k]);
        g_string_append_printf(kinds, " X(%d, %s_run)", k, prefix);
    }
    g_string_append_printf(text, "%s\n", kinds->str);
    add_file(text, "lights.glsl");
    add_shader(text, "shader", shader);
    add_file(text, "stage.glsl");
    program->text = g_string_free(text, false);
    return program;
}

int program_group_size(const Program *program)
{
    return program->group_size;
}

static void attach(const Gl *gl, const Program *program, GLenum stage, const char *definition, char log[LONGEST_LOG])
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 3, (const char *[]){"#version 430\n", definition, program->text}, NULL);
    gl->CompileShader(shader);
    if (!*log)
        gl->GetShaderInfoLog(shader, LONGEST_LOG, NULL, log);
    gl->AttachShader(program->name, shader);
    gl->DeleteShader(shader);
}

static void compile(const Gl *gl, Program *program)
{
    char log[LONGEST_LOG] = "";
    program->name = gl->CreateProgram();
    if (program->group_size) {
        attach(gl, program, GL_COMPUTE_SHADER, "", log);
    } else {
        attach(gl, program, GL_VERTEX_SHADER, "#define VERTEX_STAGE\n", log);
        attach(gl, program, GL_FRAGMENT_SHADER, "#define FRAGMENT_STAGE\n", log);
    }
    gl->LinkProgram(program->name);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked && !*log)
        gl->GetProgramInfoLog(program->name, LONGEST_LOG, NULL, log);
    if (!linked)
        program->complaint = g_strconcat("the driver cannot compile a program: ", g_strstrip(log), NULL);
    g_clear_pointer(&program->text, g_free);
}

const char *program_use(Programs *programs, Program *program)
{
    if (program->text)
        compile(&programs->device->gl, program);
    if (!program->complaint)
        programs->device->gl.UseProgram(program->name);
    return program->complaint;
}

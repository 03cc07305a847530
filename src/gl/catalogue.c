#include "gl/entries.h"

#include "texture/method.h"
#include "texture/pyramid.h"

#include <string.h>

typedef struct Warning {
    const Shader *shader;
    int site;
    Word argument;
    int number;
} Warning;

struct Catalogue {
    const ShadingWorld *world;
    Programs *programs;
    Maps *maps;
    Program *normals, *plain;

    GRWLock lock;
    GHashTable *entries; /* a LinkedShader -> StageProgram, a Texture -> its words, or a CodeSite -> Warning */
    GPtrArray *warnings;
    atomic_bool lacks_room;
};

Catalogue *catalogue_new(const ShadingWorld *world, Programs *programs, Maps *maps)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){
        .world = world,
        .programs = programs,
        .maps = maps,
        .normals = programs_pass(programs, PASS_NORMALS, (PassVariant){0}),
        .plain = programs_pass(programs, PASS_PLAIN, (PassVariant){0}),
        .entries = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .warnings = g_ptr_array_new(),
    };
    g_rw_lock_init(&catalogue->lock);
    return catalogue;
}

void catalogue_free(Catalogue *catalogue)
{
    g_hash_table_unref(catalogue->entries);
    g_ptr_array_unref(catalogue->warnings);
    g_rw_lock_clear(&catalogue->lock);
    g_free(catalogue);
}

typedef void *MakeEntry(Catalogue *catalogue, const void *key, const void *data);

static void *find_entry(Catalogue *catalogue, const void *key, MakeEntry *make, const void *data)
{
    void *entry = NULL;
    g_rw_lock_reader_lock(&catalogue->lock);
    bool is_known = g_hash_table_lookup_extended(catalogue->entries, key, NULL, &entry);
    g_rw_lock_reader_unlock(&catalogue->lock);
    if (is_known)
        return entry;
    G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) locked = g_rw_lock_writer_locker_new(&catalogue->lock);
    if (!g_hash_table_lookup_extended(catalogue->entries, key, NULL, &entry)) {
        entry = make(catalogue, key, data);
        g_hash_table_insert(catalogue->entries, (void *)key, entry);
    }
    return entry;
}

/* Shaders. */

static void translation_free(void *data)
{
    Translation *translation = data;
    shader_free(translation->described);
    glsl_code_free(translation->code);
    g_free((char *)translation->text.checksum);
    g_free(translation);
}

static Translation *translate(const Shader *shader)
{
    const IrShader *ir = shader_ir(shader);
    g_autofree bool *varying = g_new(bool, shader->parameter_count + 1);
    for (int k = 0; k < shader->parameter_count; k++)
        varying[k] = shader->parameters[k].is_varying;
    GlslCode *code = ir ? glsl_code_new(ir, varying) : NULL;
    if (!code)
        return NULL;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (const char *const *file = shader->files; *file; file++)
        g_ptr_array_add(files, (char *)*file);
    Translation translation = {
        .code = code,
        .text = {code->text, g_compute_checksum_for_string(G_CHECKSUM_SHA256, code->text, -1)},
        .described = shader_new(shader->library, shader->source, code->description, files),
    };
    return g_memdup2(&translation, sizeof translation);
}

static const Translation *translation_of(const Shader *shader)
{
    GData **attachments = &((Shader *)shader)->attachments;
    Translation *made = g_datalist_get_data(attachments, "glsl") ? NULL : translate(shader);
    if (made && !g_datalist_id_replace_data(attachments, g_quark_from_static_string("glsl"), NULL, made,
                                            translation_free, NULL))
        translation_free(made);
    return g_datalist_get_data(attachments, "glsl");
}

static int by_checksum(const void *a, const void *b)
{
    return strcmp((*(const ShaderText *const *)a)->checksum, (*(const ShaderText *const *)b)->checksum);
}

static void *make_stage(Catalogue *catalogue, const void *key, const void *data)
{
    const Linkage *linkage = data;
    const Shader *shader = ((const LinkedShader *)key)->shader;
    int light_count = shader->header->runs_lights ? linkage->light_count : 0;
    g_autofree StageProgram *stage = g_malloc0(sizeof *stage + sizeof(StageLight) * (size_t)light_count);
    stage->translation = translation_of(shader);
    stage->light_count = light_count;
    if (!stage->translation)
        return NULL;

    /* One program serves any number of each kind of light, in any order. */
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (int k = 0; k < light_count; k++) {
        const Translation *light = translation_of(linkage->light_instances[k]->shader);
        if (!light)
            return NULL;
        stage->lights[k].translation = light;
        if (!g_ptr_array_find(kinds, &light->text, NULL))
            g_ptr_array_add(kinds, (void *)&light->text);
    }
    g_ptr_array_sort(kinds, by_checksum);
    for (StageLight *light = stage->lights; light < stage->lights + light_count; light++)
        g_ptr_array_find(kinds, &light->translation->text, (guint *)&light->kind);
    stage->program = programs_shader(catalogue->programs, &stage->translation->text,
                                     (const ShaderText *const *)kinds->pdata, (int)kinds->len);
    return g_steal_pointer(&stage);
}

const StageProgram *catalogue_stage(Catalogue *catalogue, const Linkage *linkage, ShaderKind kind)
{
    return find_entry(catalogue, &linkage->shaders[kind], make_stage, linkage);
}

Program *catalogue_stand_in(const Catalogue *catalogue, Pass pass)
{
    return pass == PASS_NORMALS ? catalogue->normals : catalogue->plain;
}

/* Maps. */

static void *make_map(Catalogue *catalogue, const void *key, G_GNUC_UNUSED const void *data)
{
    Texture *texture = (Texture *)key;
    const ImageSpec *spec = texture_spec(texture);
    int place = maps_place(catalogue->maps, texture);
    if (place < 0) {
        catalogue->lacks_room = true;
        return NULL;
    }
    Word *words = g_new0(Word, MAP_WORDS);
    words[MAP_TEXELS].i = place;
    words[MAP_LEVELS].i = texture_level_count(texture);
    for (int axis = 0; axis < 2; axis++) {
        words[MAP_FACE_SIZE + axis].i = face_size(spec, axis, 0);
        words[MAP_WRAP + axis].i = (int)map_wrap(spec, axis);
    }
    words[MAP_CHANNELS].i = spec->channels;
    words[MAP_IS_GREY].i = map_is_grey(spec);
    words[MAP_SAMPLE_TYPE].i = (int)spec->type;
    words[MAP_ZOOM].f = spec->map.kind == MAP_CUBE ? spec->map.face_cotangent / 2 : 0;
    if (spec->map.has_camera) {
        Projection projection = shadow_projection(spec, &catalogue->world->camera_to_world);
        words[MAP_TEXEL_PER_W].f = projection.texel_per_w;
        words[MAP_BIAS].f = catalogue->world->shadow_bias;
        memcpy(&words[MAP_PROJECTION], &projection.matrix, sizeof projection.matrix);
    }
    return words;
}

const Word *catalogue_map(Catalogue *catalogue, Texture *texture)
{
    return find_entry(catalogue, texture, make_map, NULL);
}

bool catalogue_lacks_room(const Catalogue *catalogue)
{
    return catalogue->lacks_room;
}

/* Warnings. */

static void *make_warning(Catalogue *catalogue, G_GNUC_UNUSED const void *key, const void *data)
{
    if (catalogue->warnings->len == MOST_WARNINGS)
        return NULL;
    Warning *warning = g_memdup2(data, sizeof(Warning));
    warning->number = (int)catalogue->warnings->len;
    g_ptr_array_add(catalogue->warnings, warning);
    return warning;
}

int catalogue_warning(Catalogue *catalogue, const Translation *translation, int site, Word argument)
{
    const Shader *shader = translation->described;
    const Warning *warning =
        find_entry(catalogue, &shader->sites[site], make_warning, &(Warning){shader, site, argument, 0});
    return warning ? warning->number : -1;
}

void catalogue_report_warnings(const Catalogue *catalogue, const int *flags, Shading *shading)
{
    for (guint k = 0; k < catalogue->warnings->len; k++) {
        const Warning *warning = catalogue->warnings->pdata[k];
        Run run = {.shading = shading, .shader = warning->shader};
        if (flags[k])
            serve_ask(&run.call, warning->site, &warning->argument, NULL);
    }
}

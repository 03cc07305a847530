/* Passes a kernel's texture, environment and shadow calls on to the maps. */
#include "base/search_path.h"
#include "base/snapshot.h"
#include "shading/run.h"

#include <string.h>

/* Skipping fewer idle points than this costs more than looking them up. */
enum { SHORTEST_GAP = 2 * WIDEST_LANES };

static Texture *open_texture(const ShadingWorld *world, const char *name, TexelEncoding encoding, GError **error)
{
    const char *path = search_path_find(world->options.texture_folders, name);
    return texture_open(world->options.textures, snapshot_path(path ? path : name), encoding, error);
}

Texture *shading_find_texture(Shading *shading, Word name, TexelEncoding encoding, GError **error)
{
    gpointer texture = NULL;
    if (!name.i || g_hash_table_lookup_extended(shading->textures[encoding], GINT_TO_POINTER(name.i), NULL, &texture))
        return texture;
    texture = open_texture(shading->world, word_to_string(name), encoding, error);
    if (texture || error)
        g_hash_table_insert(shading->textures[encoding], GINT_TO_POINTER(name.i), texture);
    return texture;
}

TexelEncoding encoding_named(Word color_space)
{
    bool is_srgb = color_space.i && g_ascii_strcasecmp(word_to_string(color_space), "srgb") == 0;
    return is_srgb ? TEXELS_FROM_SRGB : TEXELS_AS_STORED;
}

static Word operand_at(const CutOperand *operand, int point)
{
    return operand->plane ? (Word){operand->plane[point]} : operand->value;
}

static LookupOptions options_at(const CutOperand *operands, int point, int channel_count)
{
    LookupOptions options = LOOKUP_DEFAULTS;
    options.first_channel = (int)float_clamp(operand_at(&operands[IR_LOOKUP_CHANNEL], point).f, 0, IMAGE_MOST_CHANNELS);
    options.channel_count = channel_count;
    options.fill = operand_at(&operands[IR_LOOKUP_FILL], point).f;
    options.blur[0] = operand_at(&operands[IR_LOOKUP_S_BLUR], point).f;
    options.blur[1] = operand_at(&operands[IR_LOOKUP_T_BLUR], point).f;
    options.samples = (int)float_clamp(operand_at(&operands[IR_LOOKUP_SAMPLES], point).f, 0, 1 << 16);
    options.bias = operand_at(&operands[IR_LOOKUP_BIAS], point).f;
    return options;
}

static LookupPoints points_from(const LookupPoints *all, int first, int end)
{
    LookupPoints part = {.count = end - first};
    for (int c = 0; c < 3; c++) {
        part.at[c] = all->at[c] ? all->at[c] + first : NULL;
        part.across[c] = all->across[c] ? all->across[c] + first : NULL;
        part.down[c] = all->down[c] ? all->down[c] + first : NULL;
    }
    for (int c = 0; c < 2; c++)
        part.blur[c] = all->blur[c] ? all->blur[c] + first : NULL;
    return part;
}

static void look_up_shadow(const Run *run, Texture *texture, const LookupPoints *points, const LookupOptions *options,
                           float *result)
{
    const Matrix *camera_to_world = &run->shading->world->camera_to_world;
    texture_shadow(texture, points, camera_to_world, options, result);
    for (int c = 1; c < options->channel_count; c++)
        memcpy(result + (size_t)c * run->call.stride, result, points->count * sizeof(float));
}

/* The points from `first` up to `end` agree in all but their coordinates. */
static void look_up_part(const Run *run, const CodeSite *site, const CutOperand *operands, const LookupPoints *all,
                         int first, int end, float *result)
{
    Word name = operand_at(&operands[IR_LOOKUP_FILE], first),
         space = operand_at(&operands[IR_LOOKUP_COLOR_SPACE], first);
    g_autoptr(GError) error = NULL;
    Texture *texture = shading_find_texture(run->shading, name, encoding_named(space), &error);
    if (error) {
        report_error(run->shading->diagnostics, shader_site_location(run->shader, site),
                     "the shader \"%s\" cannot use a map: %s", shader_name(run->shader), error->message);
        report_note(run->shading->diagnostics, run->instance->where, "the scene gives it its parameters here");
    }
    if (texture && site->op == IR_SHADOW && !texture_spec(texture)->map.has_camera) {
        run_report(run, site, SEVERITY_ERROR, "\"%s\" is not a shadow map or a depth file", word_to_string(name));
        texture = NULL;
    }

    LookupPoints points = points_from(all, first, end);
    LookupOptions options = options_at(operands, first, site->result_count);
    if (options.bias < 0)
        options.bias = run->shading->world->shadow_bias;
    result += first;
    if (!texture) {
        for (int c = 0; c < site->result_count; c++)
            memset(result + (size_t)c * run->call.stride, 0, points.count * sizeof(float));
    } else if (site->op == IR_SHADOW) {
        look_up_shadow(run, texture, &points, &options, result);
    } else {
        (site->op == IR_TEXTURE ? texture_lookup : texture_environment)(texture, &points, &options, result,
                                                                        run->call.stride);
    }
}

/* NULL stands for zero. */
static const float *side_plane(Shading *shading, const CutOperand *operand)
{
    return operand->plane || operand->value.f != 0 ? shading_operand_plane(shading, operand) : NULL;
}

static bool is_active(const float *active, int point)
{
    return !active || ((Word){active[point]}).i;
}

/* Where the part that begins at `first` ends: before a setting changes, or before a long gap. */
static int part_end(const float *const *settings, int setting_count, const float *active, int first, int count)
{
    int last = first;
    for (int point = first + 1; point < count && point - last < SHORTEST_GAP; point++) {
        if (!is_active(active, point))
            continue;
        for (int k = 0; k < setting_count; k++)
            if (((Word){settings[k][point]}).i != ((Word){settings[k][first]}).i)
                return last + 1;
        last = point;
    }
    return last + 1;
}

void serve_look_up(KernelCall *call, int site, const CutOperand *operands, const float *active, float *result)
{
    const Run *run = run_of(call);
    const CodeSite *place = &run->shader->sites[site];
    LookupPoints points = {.count = call->count,
                           .blur = {operands[IR_LOOKUP_S_BLUR].plane, operands[IR_LOOKUP_T_BLUR].plane}};
    for (int c = 0; c < (place->op == IR_TEXTURE ? 2 : 3); c++) {
        points.at[c] = shading_operand_plane(run->shading, &operands[IR_LOOKUP_CENTRE + c]);
        points.across[c] = side_plane(run->shading, &operands[IR_LOOKUP_ACROSS_U + c]);
        points.down[c] = side_plane(run->shading, &operands[IR_LOOKUP_ACROSS_V + c]);
    }

    const float *settings[IR_LOOKUP_ARGUMENT_COUNT];
    int setting_count = 0;
    for (int k = 0; k < IR_LOOKUP_ARGUMENT_COUNT; k++)
        if (operands[k].plane && (k < IR_LOOKUP_CENTRE || k > IR_LOOKUP_T_BLUR))
            settings[setting_count++] = operands[k].plane;

    for (int first = 0, end; first < call->count; first = end) {
        end = first + 1;
        if (!is_active(active, first))
            continue;
        end = active || setting_count ? part_end(settings, setting_count, active, first, call->count) : call->count;
        look_up_part(run, place, operands, &points, first, end, result);
    }
}

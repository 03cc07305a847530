/*
 * Most shaders move a point no further on one primitive than on another. So when an instance is met a second time, a
 * general proof is tried, with nothing known of the primitive. If it is about as tight, it serves from then on. If it
 * is not, proofs are dear, and primitives lie together as the parts of one body do, a proof for that neighbourhood is
 * tried.
 */
#include "compiler/range/range.h"
#include "shading/run.h"

enum {
    REMEMBERED_INSTANCES = 61,
    /* Failed proofs in a row, after which an instance is left unproven. Failing can take milliseconds. */
    PATIENCE = 64,
    /* Proofs of this many steps take a tenth of a millisecond each, which is worth a looser bound to save. */
    DEAR_PROOF = 4000,
    PROOFS_BEFORE_NEARBY = 3,
};

/* A general proof may be this much looser, and may grow with distance from the camera only as rounding does. */
static const double GENERAL_LOOSENESS = 1.05, ROUNDING_PER_LENGTH = 2e-5;
/* All are multiples of a particular primitive's reach. */
static const float NEARBY = 0.5f, NEARBY_MARGIN = 0.15f, NEARBY_LOOSENESS = 2.5f;
static const double SAFETY = 1 + 1e-4;

typedef struct Remembered {
    const ShaderInstance *instance;
    float time;
    bool unit_normals;
    const RangeSlice *slice;
    int proofs, failures;
    int steps; /* of the latest proof */
    Reach general;
    Box general_within; /* empty if there is no general proof */
    Box neighbourhood;  /* of the primitives that were proven last */
} Remembered;

struct ReachCache {
    Arena *scratch;
    GHashTable *slices; /* by IrShader */
    Remembered instances[REMEMBERED_INSTANCES];
};

/* One shader on one primitive or, if the query has no matrices, on any that gives it no values. */
typedef struct Case {
    Shading *shading;
    BoundShader bound;
    const ReachQuery *query;
} Case;

static ReachCache *cache_of(Shading *shading)
{
    if (!shading->reaches) {
        shading->reaches = ARENA_NEW(shading->lasting, ReachCache, 1);
        shading->reaches->scratch = arena_new();
        shading->reaches->slices = g_hash_table_new(NULL, NULL);
        arena_defer(shading->lasting, (GDestroyNotify)arena_free, shading->reaches->scratch);
        arena_defer(shading->lasting, (GDestroyNotify)g_hash_table_unref, shading->reaches->slices);
    }
    return shading->reaches;
}

static Interval interval_of(ValueRange range)
{
    return range.given && range.low <= range.high ? interval_between(range.low, range.high) : interval_any(IR_FLOAT);
}

/* NULL unless the primitive overrides the parameter. */
static const ValueRange *primitive_value(const Case *c, int parameter)
{
    const ValueRange *range = c->query->inputs ? &c->query->inputs[c->bound.inputs[parameter]] : NULL;
    return range && range->given ? range : NULL;
}

static Interval parameter_number(void *data, int parameter, int index)
{
    const Case *c = data;
    const ValueRange *own = primitive_value(c, parameter);
    Interval range = own ? interval_of(*own)
                         : interval_of_constant(IR_FLOAT, shader_instance_value(c->bound.instance, parameter, index));
    bool is_int = shader_ir(c->bound.shader)->parameters[parameter].type == VALUE_INT;
    return is_int ? interval_apply(IR_TO_INT, IR_FLOAT, range, range) : range;
}

static const char *parameter_string(void *data, int parameter, int index)
{
    const Case *c = data;
    return primitive_value(c, parameter) ? NULL : shader_instance_value(c->bound.instance, parameter, index).s;
}

static bool parameter_was_given(void *data, int parameter)
{
    const Case *c = data;
    return primitive_value(c, parameter) || shader_instance_was_given(c->bound.instance, parameter);
}

static bool space_matrix(void *data, const char *from, const char *to, Matrix *matrix)
{
    const Case *c = data;
    const ReachQuery *query = c->query;
    if (!query->object_to_camera && (g_str_equal(from, "object") || g_str_equal(to, "object")))
        return false;
    return shader_instance_space(c->bound.instance, query->object_to_camera, query->camera_to_object, from, to, matrix);
}

static Interval texel_range(void *data, const char *file, const char *color_space)
{
    const Case *c = data;
    TexelEncoding encoding = encoding_named(word_from_string(color_space));
    Texture *texture = shading_find_texture(c->shading, word_from_string(file), encoding, NULL);
    float low = 0, high = 1;
    if (texture)
        texture_value_range(texture, &low, &high);
    return interval_of((ValueRange){low, high, true});
}

static Reach prove(Case *c, Remembered *memory)
{
    RangeSetting setting = {
        .points = c->query->points,
        .unit_normals = c->query->unit_normals,
        .number = parameter_number,
        .string = parameter_string,
        .was_given = parameter_was_given,
        .space = space_matrix,
        .texels = texel_range,
        .data = c,
    };
    for (int i = 0; i < IR_GLOBAL_COUNT; i++)
        setting.globals[i] = interval_any(IR_FLOAT);
    setting.globals[IR_GLOBAL_U] = interval_of(c->query->u);
    setting.globals[IR_GLOBAL_V] = interval_of(c->query->v);
    setting.globals[IR_GLOBAL_S] = interval_of(c->query->s);
    setting.globals[IR_GLOBAL_T] = interval_of(c->query->t);
    setting.globals[IR_GLOBAL_E] = interval_exactly(0);
    setting.globals[IR_GLOBAL_TIME] = interval_exactly(c->query->time);
    setting.globals[IR_GLOBAL_FRAME] = interval_exactly(c->shading->frame);
    setting.globals[IR_GLOBAL_ORIENTATION] = interval_between(-1, 1);
    memory->steps = 0;
    return range_prove_reach(memory->slice, &setting, c->shading->reaches->scratch, &memory->steps);
}

static Remembered *recall(const Case *c)
{
    ReachCache *cache = cache_of(c->shading);
    Remembered wanted = {.instance = c->bound.instance, .time = c->query->time, .unit_normals = c->query->unit_normals};
    Remembered *memory =
        &cache->instances[(GPOINTER_TO_SIZE(wanted.instance) + wanted.unit_normals) % REMEMBERED_INSTANCES];
    if (memory->instance == wanted.instance && memory->time == wanted.time &&
        memory->unit_normals == wanted.unit_normals)
        return memory;

    const IrShader *ir = shader_ir(c->bound.shader);
    wanted.slice = g_hash_table_lookup(cache->slices, ir);
    if (!wanted.slice) {
        wanted.slice = range_slice_new(c->shading->lasting, ir);
        g_hash_table_insert(cache->slices, (void *)ir, (void *)wanted.slice);
    }
    wanted.general_within = wanted.neighbourhood = box_empty();
    *memory = wanted;
    return memory;
}

static bool reads_primitive_values(const Case *c, const RangeSlice *slice)
{
    for (int i = 0; i < slice->shader->parameter_count; i++)
        if (primitive_value(c, i) && range_slice_reads(slice, &slice->shader->parameters[i]))
            return true;
    return false;
}

static float distance_in_box(Reach reach, Box box)
{
    Vec3 furthest = {float_max(-box.min.x, box.max.x), float_max(-box.min.y, box.max.y),
                     float_max(-box.min.z, box.max.z)};
    double distance = reach.distance + bound_product(reach.per_length, vec3_length(furthest));
    return isfinite(distance) ? (float)(distance * SAFETY) : INFINITY;
}

static bool box_holds(Box outer, Box inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

static void try_general_proof(const Case *c, Remembered *memory, Box within, double longest)
{
    ReachQuery anywhere = {.points = within, .time = c->query->time, .unit_normals = c->query->unit_normals};
    Reach reach = prove(&(Case){c->shading, c->bound, &anywhere}, memory);
    if (reach.distance <= longest && reach.per_length <= ROUNDING_PER_LENGTH) {
        memory->general = reach;
        memory->general_within = within;
    }
}

static void generalise(const Case *c, Remembered *memory, float particular)
{
    static const Box everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    bool is_near = box_holds(box_grow(c->query->points, NEARBY * particular), memory->neighbourhood);
    memory->neighbourhood = is_near ? box_union(memory->neighbourhood, c->query->points) : c->query->points;
    if (++memory->proofs == 2)
        try_general_proof(c, memory, everywhere, particular * GENERAL_LOOSENESS);
    else if (memory->steps >= DEAR_PROOF && memory->proofs % PROOFS_BEFORE_NEARBY == 0 && is_near)
        try_general_proof(c, memory, box_grow(memory->neighbourhood, NEARBY_MARGIN * particular),
                          particular * NEARBY_LOOSENESS);
}

static float shader_reach(Case *c)
{
    if (!shader_ir(c->bound.shader))
        return INFINITY;
    Remembered *memory = recall(c);
    bool is_plain = !reads_primitive_values(c, memory->slice);
    if (is_plain && box_holds(memory->general_within, c->query->points))
        return distance_in_box(memory->general, c->query->points);
    if (memory->failures == PATIENCE)
        return INFINITY;

    float reach = distance_in_box(prove(c, memory), c->query->points);
    memory->failures = isinf(reach) ? memory->failures + 1 : 0;
    if (is_plain && isfinite(reach))
        generalise(c, memory, reach);
    return reach;
}

float material_reach(const Material *material, Shading *shading, const ReachQuery *query)
{
    const MaterialTraits *traits = material_traits(material);
    BoundShader displacement = material_shader(material, SHADER_DISPLACEMENT);
    float reach = traits->moves_points && displacement.shader ? shader_reach(&(Case){shading, displacement, query}) : 0;
    if (!traits->surface_moves || isinf(reach))
        return reach;

    /* The displacement shader has had its way with these. */
    ReachQuery later = *query;
    later.points = box_grow(query->points, reach);
    if (displacement.shader) {
        later.u = later.v = later.s = later.t = (ValueRange){0};
        later.unit_normals = false;
    }
    return reach + shader_reach(&(Case){shading, material_shader(material, SHADER_SURFACE), &later});
}

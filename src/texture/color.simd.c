/* Texture and environment look-ups: from a shader's points to footprints on a map, and from sums to results. */
#include "base/simd_math.h"
#include "texture/filter.simd.h"

#define PI ((float)M_PI)

/* A grey file answers for red, green and blue, and its alpha then comes fourth, as in a colour file. */
static int stored_channel(const ImageSpec *spec, const LookupOptions *options, int result)
{
    int64_t channel = (int64_t)options->first_channel + result;
    if (map_is_grey(spec) && channel >= 0 && channel <= 3 && (options->channel_count >= 3 || channel == 3))
        channel /= 3;
    return channel >= 0 && channel < spec->channels ? (int)channel : -1;
}

static WrapMode wrap_mode(const ImageSpec *spec, MapKind kind, const LookupOptions *options, int axis)
{
    if (kind != MAP_PLAIN)
        return kind == MAP_LATLONG && axis == 0 ? WRAP_PERIODIC : WRAP_CLAMP;
    return options->wrap[axis] != WRAP_UNSTATED ? options->wrap[axis] : map_wrap(spec, axis);
}

/* `sources` says which of the reading's sums each result is, or -1 for the fill. */
static Reading plan_reading(Texels *texels, MapKind kind, const LookupOptions *options, int sources[MOST_RESULTS])
{
    const ImageSpec *spec = &texels->spec;
    Reading reading = {.texels = texels,
                       .wrap = {wrap_mode(spec, kind, options, 0), wrap_mode(spec, kind, options, 1)},
                       .face_size = {face_size(spec, 0, 0), face_size(spec, 1, 0)},
                       .anisotropy = kind == MAP_PLAIN ? TEXTURE_ANISOTROPY : ENVIRONMENT_ANISOTROPY};
    for (int result = 0; result < options->channel_count; result++) {
        int channel = stored_channel(spec, options, result);
        if (channel >= 0 && (reading.count == 0 || reading.channels[reading.count - 1] != channel))
            reading.channels[reading.count++] = channel;
        sources[result] = channel >= 0 ? reading.count - 1 : -1;
    }
    reading.is_rgb8 = spec->type == SAMPLE_UINT8 && reading.count == 3 && reading.channels[0] == 0;
    return reading;
}

SIMD_INLINE void plain_footprint(const LookupPoints *points, const LookupOptions *options, int first,
                                 Footprint *footprint)
{
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++)
        set_extent(&footprint->extents[axis], load_plane(points->at[axis], first, points->count),
                   load_plane(points->across[axis], first, points->count) * options->width[axis],
                   load_plane(points->down[axis], first, points->count) * options->width[axis],
                   load_blur(points, options, axis, first), v_splat(0));
    footprint->weight = v_splat(1);
}

/* A direction and its footprint, scaled so that its largest component is 1 or -1. */
typedef struct Beam {
    vvec3 at, across, down;
    vfloat blur[2];
} Beam;

SIMD_INLINE Beam load_beam(const LookupPoints *directions, const LookupOptions *options, int first)
{
    vvec3 at = load_planes(directions->at, first, directions->count);
    vfloat largest = v_max(v_max(v_abs(at.x), v_abs(at.y)), v_abs(at.z));
    vmask is_zero = v_less(largest, v_splat(1e-18f));
    at.x = v_select(is_zero, v_splat(1), at.x);
    vfloat scale = 1 / v_select(is_zero, v_splat(1), largest);
    return (Beam){v3_scale(at, scale),
                  v3_scale(load_planes(directions->across, first, directions->count), scale),
                  v3_scale(load_planes(directions->down, first, directions->count), scale),
                  {load_blur(directions, options, 0, first), load_blur(directions, options, 1, first)}};
}

/* Blur is a fraction of the full circle, at every latitude. */
SIMD_INLINE void latlong_footprint(const LookupOptions *options, const Beam *beam, Footprint *footprint)
{
    vvec3 at = beam->at;
    vfloat flat2 = at.x * at.x + at.y * at.y, flat = v_sqrt(flat2), length2 = flat2 + at.z * at.z;
    vfloat per_flat = 1 / v_max(flat, v_splat(1e-15f));
    vfloat cosine = at.x * per_flat, sine = at.y * per_flat, length = v_sqrt(length2);

    vfloat per_radius = 1 / v_max(flat, length * (1.f / POLAR_STRETCH));
    vvec3 east = v3_scale((vvec3){-sine, cosine, v_splat(0)}, per_radius * (options->width[0] / (2 * PI)));
    vvec3 south = v3_scale((vvec3){cosine * at.z, sine * at.z, -flat}, (options->width[1] / PI) / length2);
    set_extent(&footprint->extents[0], 0.5f + v_atan2(at.y, at.x) * (1 / (2 * PI)), v3_dot(east, beam->across),
               v3_dot(east, beam->down), beam->blur[0] * length * per_radius, v_splat(0));
    set_extent(&footprint->extents[1], v_atan2(flat, at.z) * (1 / PI), v3_dot(south, beam->across),
               v3_dot(south, beam->down), 2 * beam->blur[1], v_splat(0));
    footprint->weight = v_splat(1);
}

SIMD_INLINE vfloat component(vvec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* Right, down and forward, as seen on the face that lies along `axis`, on the side given by `sign`. */
SIMD_INLINE vvec3 on_face(vvec3 v, int axis, vfloat sign)
{
    return axis == 0   ? (vvec3){-sign * v.z, -v.y, sign * v.x}
           : axis == 1 ? (vvec3){v.x, sign * v.z, sign * v.y}
                       : (vvec3){sign * v.x, -v.y, sign * v.z};
}

SIMD_INLINE void cube_footprint(const Reading *reading, const LookupOptions *options, const Beam *beam, int axis,
                                vfloat weight, Footprint *footprint)
{
    vmask is_negative = v_less(component(beam->at, axis), v_splat(0));
    vfloat sign = v_select(is_negative, v_splat(-1), v_splat(1));
    vvec3 at = on_face(beam->at, axis, sign), across = on_face(beam->across, axis, sign);
    vvec3 down = on_face(beam->down, axis, sign);
    vfloat per_depth = 1 / v_max(at.z, v_splat(0.1f));
    float zoom = reading->texels->spec.map.face_cotangent / 2;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        vfloat place = component(at, i) * per_depth, scale = per_depth * (zoom * options->width[i]);
        set_extent(&footprint->extents[i], 0.5f + place * zoom, (component(across, i) - place * across.z) * scale,
                   (component(down, i) - place * down.z) * scale, beam->blur[i] * (2 * PI * zoom),
                   i == 0 ? v_splat((float)axis) : 0.5f - 0.5f * sign);
    }
    footprint->weight = weight;
}

/* Near an edge the faces are blended, over the width of the footprint, so that no seam shows on any level. */
SIMD_INLINE vfloat cube_face_share(const Reading *reading, const LookupOptions *options, const Beam *beam, int axis)
{
    vfloat footprint = v_sqrt(v3_dot(beam->across, beam->across) + v3_dot(beam->down, beam->down));
    vfloat least = 2 * PI * v_max(beam->blur[0], v_splat(0)) + 1 / (float)reading->face_size[0];
    vfloat per_margin = 1 / v_clamp(footprint * options->width[0] + least, 1e-5f, 0.9f), shares[3];
    for (int i = 0; i < 3; i++)
        shares[i] = v_clamp(1 + (v_abs(component(beam->at, i)) - 1) * per_margin, 0, 1);
    return shares[axis] / (shares[0] + shares[1] + shares[2]);
}

/* A cube is read once for each axis. */
SIMD_INLINE void find_footprint(const Reading *reading, MapKind kind, const LookupPoints *points,
                                const LookupOptions *options, int first, int axis, Footprint *footprint)
{
    if (kind == MAP_PLAIN) {
        plain_footprint(points, options, first, footprint);
        return;
    }
    Beam beam = load_beam(points, options, first);
    if (kind == MAP_LATLONG)
        latlong_footprint(options, &beam, footprint);
    else
        cube_footprint(reading, options, &beam, axis, cube_face_share(reading, options, &beam, axis), footprint);
}

SIMD_INLINE void look_up(Texels *texels, MapKind kind, const LookupPoints *points, const LookupOptions *options,
                         float *result, int stride)
{
    static const float units[] = {
        [SAMPLE_UINT8] = 1.f / UINT8_MAX, [SAMPLE_UINT16] = 1.f / UINT16_MAX, [SAMPLE_FLOAT] = 1};
    int sources[MOST_RESULTS];
    Reading reading = plan_reading(texels, kind, options, sources);
    for (int first = 0; first < points->count; first += BATCH_VECTORS * LANES) {
        int count = MIN(BATCH_VECTORS, (points->count - first + LANES - 1) / LANES);
        Footprint footprints[BATCH_VECTORS];
        Sums sums[BATCH_VECTORS];
        for (int axis = 0; axis < (kind == MAP_CUBE ? 3 : 1); axis++) {
            for (int i = 0; i < count; i++) {
                find_footprint(&reading, kind, points, options, first + i * LANES, axis, &footprints[i]);
#pragma GCC unroll 4
                for (int c = 0; c < MOST_RESULTS; c++)
                    sums[i].channels[c] = axis == 0 ? v_splat(0) : sums[i].channels[c];
            }
            add_footprints(&reading, footprints, count, sums);
        }
        for (int c = 0; c < options->channel_count; c++) {
            float *to = result + (ptrdiff_t)c * stride + first;
            for (int i = 0; i < count; i++, to += LANES)
                v_store(to, sources[c] < 0 ? v_splat(options->fill)
                                           : sums[i].channels[sources[c]] * units[texels->spec.type]);
        }
    }
}

void SIMD_NAME(lookup_texture)(Texels *texels, const LookupPoints *points, const LookupOptions *options, float *result,
                               int stride)
{
    look_up(texels, MAP_PLAIN, points, options, result, stride);
}

void SIMD_NAME(lookup_environment)(Texels *texels, const LookupPoints *points, const LookupOptions *options,
                                   float *result, int stride)
{
    if (texels->spec.map.kind == MAP_CUBE)
        look_up(texels, MAP_CUBE, points, options, result, stride);
    else
        look_up(texels, MAP_LATLONG, points, options, result, stride);
}

/* Texture and environment look-ups: from a shader's points to footprints on a map, and from sums to results. */
#include "base/simd_math.h"
#include "texture/filter.simd.h"

/* Reflections have wilder footprints than surfaces, and less meaning in their exact shape. */
enum { TEXTURE_ANISOTROPY = 16, ENVIRONMENT_ANISOTROPY = 8 };

#define PI ((float)M_PI)

/* A grey file answers for red, green and blue, and its alpha then comes fourth, as in a colour file. */
static int stored_channel(const ImageSpec *spec, const LookupOptions *options, int result)
{
    int64_t channel = (int64_t)options->first_channel + result;
    bool is_grey = spec->channels - spec->has_alpha == 1;
    if (is_grey && channel >= 0 && channel <= 3 && (options->channel_count >= 3 || channel == 3))
        channel /= 3;
    return channel >= 0 && channel < spec->channels ? (int)channel : -1;
}

/* `sources` says which of the reading's sums each result is, or -1 for the fill. */
static Reading plan_reading(Texels *texels, const LookupOptions *options, int sources[MOST_RESULTS])
{
    const ImageSpec *spec = &texels->spec;
    Reading reading = {texels, .face_size = {face_size(spec, 0, 0), face_size(spec, 1, 0)}};
    for (int result = 0; result < options->channel_count; result++) {
        int channel = stored_channel(spec, options, result);
        if (channel >= 0 && (reading.count == 0 || reading.channels[reading.count - 1] != channel))
            reading.channels[reading.count++] = channel;
        sources[result] = channel >= 0 ? reading.count - 1 : -1;
    }
    reading.is_rgb8 = spec->type == SAMPLE_UINT8 && reading.count == 3 && reading.channels[0] == 0;
    return reading;
}

SIMD_INLINE void store_results(const Reading *reading, const LookupOptions *options, const int *sources,
                               const Sums *sums, float *result, int stride)
{
    static const float units[] = {
        [SAMPLE_UINT8] = 1.f / UINT8_MAX, [SAMPLE_UINT16] = 1.f / UINT16_MAX, [SAMPLE_FLOAT] = 1};
    float unit = units[reading->texels->spec.type];
    for (int c = 0; c < options->channel_count; c++, result += stride)
        v_store(result, sources[c] < 0 ? v_splat(options->fill) : sums->channels[sources[c]] * unit);
}

void SIMD_NAME(lookup_texture)(Texels *texels, const LookupPoints *points, const LookupOptions *options, float *result,
                               int stride)
{
    int sources[MOST_RESULTS], count = points->count;
    Reading reading = plan_reading(texels, options, sources);
    reading.anisotropy = TEXTURE_ANISOTROPY;
    for (int axis = 0; axis < 2; axis++) {
        WrapMode wrap = options->wrap[axis] != WRAP_UNSTATED ? options->wrap[axis] : texels->spec.map.wrap[axis];
        reading.wrap[axis] = wrap != WRAP_UNSTATED ? wrap : WRAP_PERIODIC;
    }
    for (int first = 0; first < count; first += LANES) {
        Extent extents[2];
#pragma GCC unroll 2
        for (int axis = 0; axis < 2; axis++)
            extents[axis] = (Extent){.centre = load_plane(points->at[axis], first, count),
                                     .across = load_plane(points->across[axis], first, count) * options->width[axis],
                                     .down = load_plane(points->down[axis], first, count) * options->width[axis],
                                     .blur = v_splat(options->blur[axis])};
        Sums sums = {0};
        add_footprint(&reading, extents, v_splat(1), &sums);
        store_results(&reading, options, sources, &sums, result + first, stride);
    }
}

/* A direction and its footprint, scaled so that its largest component is 1 or -1. */
typedef struct Beam {
    vvec3 at, across, down;
} Beam;

SIMD_INLINE Beam load_beam(const LookupPoints *directions, int first)
{
    vvec3 at = load_planes(directions->at, first, directions->count);
    vfloat largest = v_max(v_max(v_abs(at.x), v_abs(at.y)), v_abs(at.z));
    vmask is_zero = v_less(largest, v_splat(1e-18f));
    at.x = v_select(is_zero, v_splat(1), at.x);
    vfloat scale = 1 / v_select(is_zero, v_splat(1), largest);
    return (Beam){v3_scale(at, scale), v3_scale(load_planes(directions->across, first, directions->count), scale),
                  v3_scale(load_planes(directions->down, first, directions->count), scale)};
}

/* Blur is a fraction of the full circle, at every latitude. */
SIMD_INLINE void add_latlong(const Reading *reading, const LookupOptions *options, const Beam *beam, Sums *sums)
{
    vvec3 at = beam->at;
    vfloat flat2 = at.x * at.x + at.y * at.y, flat = v_sqrt(flat2), length2 = flat2 + at.z * at.z;
    vfloat per_flat = 1 / v_max(flat, v_splat(1e-15f));
    vfloat cosine = at.x * per_flat, sine = at.y * per_flat, length = v_sqrt(length2);

    /* Longitudes crowd without limit at a pole. Following them there would blur the latitudes too. */
    vfloat per_radius = 1 / v_max(flat, length * (1.f / ENVIRONMENT_ANISOTROPY));
    vvec3 east = v3_scale((vvec3){-sine, cosine, v_splat(0)}, per_radius * (options->width[0] / (2 * PI)));
    vvec3 south = v3_scale((vvec3){cosine * at.z, sine * at.z, -flat}, (options->width[1] / PI) / length2);
    Extent extents[2] = {
        {0.5f + v_atan2(at.y, at.x) * (1 / (2 * PI)), v3_dot(east, beam->across), v3_dot(east, beam->down),
         .blur = options->blur[0] * length * per_radius},
        {v_atan2(flat, at.z) * (1 / PI), v3_dot(south, beam->across), v3_dot(south, beam->down),
         .blur = v_splat(2 * options->blur[1])},
    };
    add_footprint(reading, extents, v_splat(1), sums);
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

SIMD_INLINE void add_cube_face(const Reading *reading, const LookupOptions *options, const Beam *beam, int axis,
                               vfloat weight, Sums *sums)
{
    vmask is_negative = v_less(component(beam->at, axis), v_splat(0));
    vfloat sign = v_select(is_negative, v_splat(-1), v_splat(1));
    vvec3 at = on_face(beam->at, axis, sign), across = on_face(beam->across, axis, sign);
    vvec3 down = on_face(beam->down, axis, sign);
    vfloat per_depth = 1 / v_max(at.z, v_splat(0.1f));
    float zoom = reading->texels->spec.map.face_cotangent / 2;
    Extent extents[2];
    for (int i = 0; i < 2; i++) {
        vfloat place = component(at, i) * per_depth, scale = per_depth * (zoom * options->width[i]);
        extents[i] = (Extent){0.5f + place * zoom, (component(across, i) - place * across.z) * scale,
                              (component(down, i) - place * down.z) * scale, v_splat(options->blur[i] * 2 * PI * zoom),
                              i == 0 ? v_splat_int(axis) : v_select_int(is_negative, v_splat_int(1), v_splat_int(0))};
    }
    add_footprint(reading, extents, weight, sums);
}

/* Near an edge the faces are blended, over the width of the footprint, so that no seam shows on any level. */
SIMD_INLINE void add_cube(const Reading *reading, const LookupOptions *options, const Beam *beam, Sums *sums)
{
    vfloat footprint = v_sqrt(v3_dot(beam->across, beam->across) + v3_dot(beam->down, beam->down));
    vfloat margin = v_clamp(footprint * options->width[0] +
                                (2 * PI * float_max(options->blur[0], 0) + 1 / (float)reading->face_size[0]),
                            1e-5f, 0.9f);
    vfloat shares[3], total = v_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        shares[axis] = v_clamp(1 + (v_abs(component(beam->at, axis)) - 1) / margin, 0, 1);
        total += shares[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        if (v_any(v_less(v_splat(0), shares[axis])))
            add_cube_face(reading, options, beam, axis, shares[axis] / total, sums);
}

void SIMD_NAME(lookup_environment)(Texels *texels, const LookupPoints *points, const LookupOptions *options,
                                   float *result, int stride)
{
    int sources[MOST_RESULTS];
    bool is_cube = texels->spec.map.kind == MAP_CUBE;
    Reading reading = plan_reading(texels, options, sources);
    reading.anisotropy = ENVIRONMENT_ANISOTROPY;
    reading.wrap[0] = is_cube ? WRAP_CLAMP : WRAP_PERIODIC;
    reading.wrap[1] = WRAP_CLAMP;
    for (int first = 0; first < points->count; first += LANES) {
        Beam beam = load_beam(points, first);
        Sums sums = {0};
        if (is_cube)
            add_cube(&reading, options, &beam, &sums);
        else
            add_latlong(&reading, options, &beam, &sums);
        store_results(&reading, options, sources, &sums, result + first, stride);
    }
}

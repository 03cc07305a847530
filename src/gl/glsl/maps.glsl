/*
 * Look-ups. A GPU's own filtering differs from one make to the next, so these filter as src/texture does, where the
 * methods are explained. Texels lie as in an Image, but up to four 8-bit channels take a word.
 */

READ_ONLY_WORDS(TEXELS, Texels, texels);

uint texel_word(int index)
{
    return uint(READ(texels, index));
}

#define NO_MAP (-1)
#define PI 3.14159265

struct Lookup {
    int map, result_count;
    float channel;
    vec3 at, across, down;
    vec2 blur;
    float fill, samples, bias;
};

/* The empty name gives zero. A map that the record lacks is missing, or has a name that is made while shading. */
int find_map(int address, int name, bool is_wanted)
{
    int found = NO_MAP;
    for (int map = word(address), left = word(address + 1); left > 0; left--, map += MAP_WORDS)
        found = word(map + MAP_NAME) == name ? map : found;
    give_up_if(is_wanted && name != 0 && found == NO_MAP, TROUBLE_MAP);
    return is_wanted ? found : NO_MAP;
}

vec3 tamed(vec3 v)
{
    bvec3 is_number = lessThanEqual(bits(v) & 0x7fffffff, ivec3(0x7f800000));
    return mix(vec3(0), clamp(v, -1e18, 1e18), is_number);
}

ivec2 word_pair(int address)
{
    return ivec2(word(address), word(address + 1));
}

struct Reading {
    int texels, levels, type, channel_count, result_count;
    ivec2 face_size, faces, wrap;
    ivec3 channels; /* -1 for the fill */
    float anisotropy;
};

Reading reading_of(Lookup lookup, ivec2 wrap, float anisotropy)
{
    int map = lookup.map, channel_count = word(map + MAP_CHANNELS);
    ivec3 channels = int(clamp(lookup.channel, 0, 64)) + ivec3(0, 1, 2);
    for (int c = 0; c < 3; c++) {
        if (word(map + MAP_IS_GREY) != 0 && channels[c] <= 3 && (lookup.result_count == 3 || channels[c] == 3))
            channels[c] = int(channels[c] == 3);
        channels[c] = channels[c] < channel_count ? channels[c] : -1;
    }
    return Reading(word(map + MAP_TEXELS), word(map + MAP_LEVELS), word(map + MAP_SAMPLE_TYPE), channel_count,
                   lookup.result_count, word_pair(map + MAP_FACE_SIZE), ivec2(1), wrap, channels, anisotropy);
}

/* Sums are of all four bytes of a word, or else of the channels that are wanted. */
bool is_one_word(Reading reading)
{
    return reading.type == SAMPLE_UINT8 && reading.channel_count <= 4;
}

vec3 results_of(Reading reading, Lookup lookup, vec4 sum)
{
    vec3 results = sum.rgb * (reading.type == SAMPLE_UINT8 ? 1.0 / 255 : reading.type == SAMPLE_UINT16 ? 1.0 / 65535 : 1);
    for (int c = 0; c < 3 && is_one_word(reading); c++)
        results[c] = dot(sum, vec4(equal(ivec4(reading.channels[c]), ivec4(0, 1, 2, 3))));
    return mix(results, vec3(lookup.fill), lessThan(reading.channels, ivec3(0)));
}

vec4 texel(Reading reading, int start, int index)
{
    if (is_one_word(reading))
        return unpackUnorm4x8(texel_word(start + index));
    vec4 value = vec4(0);
    for (int c = 0; c < 3; c++) {
        int byte = index * reading.channel_count + max(reading.channels[c], 0) << reading.type;
        uint stored = c < reading.result_count ? texel_word(start + (byte >> 2)) : 0;
        uint level = stored >> 8 * (byte & 3) & (reading.type == SAMPLE_UINT8 ? 255u : 65535u);
        value[c] = reading.type == SAMPLE_FLOAT ? uintBitsToFloat(stored) : float(int(level));
    }
    return value;
}

vec4 probe(Reading reading, int start, ivec2 size, ivec2 face, vec2 place)
{
    bvec2 repeats = equal(reading.wrap, ivec2(WRAP_PERIODIC)), ends = equal(reading.wrap, ivec2(WRAP_BLACK));
    vec2 at = clamp(mix(place, fract(place), repeats), -1, 2) * size - 0.5;
    vec4 near = floor(at).xyxy + vec4(0, 0, 1, 1), weights = 1 - abs(at.xyxy - near), last = size.xyxy - 1;
    near += vec4(repeats.xyxy) * size.xyxy * (vec4(lessThan(near, vec4(0))) - vec4(greaterThan(near, last)));
    vec4 inside = clamp(near, vec4(0), last);
    weights *= 1 - vec4(ends.xyxy) * vec4(notEqual(near, inside));
    ivec4 parts = (ivec4(inside) + (face * size).xyxy) * ivec2(1, size.x * reading.faces.x).xyxy;
    return weights.y * (weights.x * texel(reading, start, parts.x + parts.y) + weights.z * texel(reading, start, parts.z + parts.y)) +
           weights.w * (weights.x * texel(reading, start, parts.x + parts.w) + weights.z * texel(reading, start, parts.z + parts.w));
}

/* With a face from 0 to 1. */
struct Footprint {
    vec2 centre, across, down, blur;
    ivec2 face;
};

vec4 average(Reading reading, Footprint footprint)
{
    const float widest = 4;
    vec2 size = reading.face_size, blur = clamp(footprint.blur, 0, widest) * size;
    vec2 across = clamp(footprint.across, -widest, widest) * size, down = clamp(footprint.down, -widest, widest) * size;
    vec2 variance = across * across + down * down + blur * blur;
    float covariance = across.x * across.y + down.x * down.y;
    float mean = (variance.x + variance.y) / 2, lean = (variance.x - variance.y) / 2;
    float spread = length(vec2(lean, covariance));
    vec2 line = sqrt(max(spread + vec2(lean, -lean), 0)) / size * vec2(1, covariance < 0 ? -1 : 1);
    float width = sqrt(max(mean - spread, (mean + spread) / (reading.anisotropy * reading.anisotropy)));

    int scale = bits(clamp(width, 1, float(1 << reading.levels - 1)));
    float blend = float(scale & 0x7fffff) / 8388608;
    vec4 sum = vec4(0);
    for (int pass = 0; pass < (blend > 0 ? 2 : 1); pass++) {
        int level = clamp((scale >> 23) - 127 + pass, 0, reading.levels - 1);
        int start = reading.texels + int(texel_word(reading.texels + level));
        float span = clamp(sqrt(2 * spread) / (PROBE_SPACING * float(1 << level)), 1, 2 * reading.anisotropy);
        int probes = span == 1 ? 1 : 2 * clamp(int(ceil(span / 2)), 1, int(reading.anisotropy));
        for (int k = 0; k < probes; k++) {
            float pair = k >> 1, share = span == 1 ? 1 : clamp(span / 2 - pair, 0, 1) / span;
            float offset = min(pair + 0.5, (span - 1) / 2) / span * ((k & 1) == 0 ? 1 : -1);
            sum += (pass == 0 ? 1 - blend : blend) * share *
                   probe(reading, start, max(reading.face_size >> level, 1), footprint.face, footprint.centre + offset * line);
        }
    }
    return sum;
}

vec3 look_up_texture(Lookup lookup)
{
    Reading reading = reading_of(lookup, word_pair(lookup.map + MAP_WRAP), TEXTURE_ANISOTROPY);
    Footprint footprint = Footprint(tamed(lookup.at).xy, tamed(lookup.across).xy, tamed(lookup.down).xy, lookup.blur, ivec2(0));
    return results_of(reading, lookup, average(reading, footprint));
}

Footprint on_latlong(vec3 at, vec3 across, vec3 down, vec2 blur)
{
    float radius = length(at.xy), size = length(at), per_radius = 1 / max(radius, size / POLAR_STRETCH);
    vec2 heading = at.xy / max(radius, 1e-15);
    mat2x3 axes = mat2x3(vec3(-heading.y, heading.x, 0) * (per_radius / (2 * PI)),
                         vec3(heading * at.z, -radius) / (PI * size * size));
    vec2 centre = vec2(0.5 + arctangent(at.y, at.x) / (2 * PI), arctangent(radius, at.z) / PI);
    return Footprint(centre, across * axes, down * axes, blur * vec2(size * per_radius, 2), ivec2(0));
}

/* Right, down and forward. */
vec3 seen_on_face(vec3 v, int axis, float side)
{
    return axis == 0 ? vec3(-side * v.z, -v.y, side * v.x) : axis == 1 ? vec3(v.x, side * v.zy) : vec3(side * v.x, -v.y, side * v.z);
}

Footprint on_cube(vec3 at, vec3 across, vec3 down, vec2 blur, int axis, float zoom)
{
    float side = (axis == 0 ? at.x : axis == 1 ? at.y : at.z) < 0 ? -1 : 1;
    at = seen_on_face(at, axis, side);
    across = seen_on_face(across, axis, side);
    down = seen_on_face(down, axis, side);
    float per_depth = 1 / max(at.z, 0.1);
    vec2 place = at.xy * per_depth;
    return Footprint(0.5 + place * zoom, (across.xy - place * across.z) * per_depth * zoom,
                     (down.xy - place * down.z) * per_depth * zoom, blur * 2 * PI * zoom, ivec2(axis, side < 0));
}

vec3 look_up_environment(Lookup lookup)
{
    float zoom = real_word(lookup.map + MAP_ZOOM);
    bool is_cube = zoom > 0;
    Reading reading = reading_of(lookup, ivec2(is_cube ? WRAP_CLAMP : WRAP_PERIODIC, WRAP_CLAMP), ENVIRONMENT_ANISOTROPY);
    reading.faces = is_cube ? ivec2(3, 2) : ivec2(1);

    vec3 at = tamed(lookup.at);
    float largest = max(max(abs(at.x), abs(at.y)), abs(at.z));
    if (largest < 1e-18)
        at.x = largest = 1;
    at /= largest;
    vec3 across = tamed(lookup.across) / largest, down = tamed(lookup.down) / largest;

    float margin = sqrt(dot(across, across) + dot(down, down)) + 2 * PI * max(lookup.blur.x, 0) + 1.0 / reading.face_size.x;
    vec3 shares = is_cube ? clamp(1 + (abs(at) - 1) / clamp(margin, 1e-5, 0.9), 0, 1) : vec3(1, 0, 0);
    vec4 sum = vec4(0);
    shares /= shares.x + shares.y + shares.z;
    for (int axis = 0; axis < (is_cube ? 3 : 1); axis++, shares = shares.yzx)
        if (shares.x > 0)
            sum += shares.x * average(reading, is_cube ? on_cube(at, across, down, lookup.blur, axis, zoom)
                                                       : on_latlong(at, across, down, lookup.blur));
    return results_of(reading, lookup, sum);
}

vec3 look_up_shadow(Lookup lookup)
{
    mat4 projection;
    for (int k = 0; k < 16; k++)
        projection[k >> 2][k & 3] = real_word(lookup.map + MAP_PROJECTION + k);
    vec4 place = projection * vec4(tamed(lookup.at), 1);
    if (!(place.w > 0))
        return vec3(0);
    place.xy /= place.w;
    vec4 across = projection * vec4(tamed(lookup.across), 0), down = projection * vec4(tamed(lookup.down), 0);
    across.xy = (across.xy - place.xy * across.w) / place.w;
    down.xy = (down.xy - place.xy * down.w) / place.w;

    float texel_width = place.w * real_word(lookup.map + MAP_TEXEL_PER_W), steepest = texel_width * SHADOW_STEEPEST_SLOPE;
    vec3 normal = cross(across.xyz, down.xyz);
    vec2 slopes = clamp(tamed(normal / -normal.z).xy, -steepest, steepest);
    float bias = lookup.bias >= 0 ? lookup.bias : real_word(lookup.map + MAP_BIAS);
    float depth = place.z - (bias >= 0 ? bias : texel_width * SHADOW_DEFAULT_BIAS);

    vec2 size = word_pair(lookup.map + MAP_FACE_SIZE), blur = lookup.blur * size;
    vec2 width = clamp(sqrt(across.xy * across.xy + down.xy * down.xy + blur * blur), vec2(1), size);
    vec2 centre = clamp(place.xy, -2 * size, 3 * size), low = centre - width / 2, high = centre + width / 2;
    float most_cells = ceil(sqrt(clamp(floor(lookup.samples), SHADOW_DEFAULT_SAMPLES, SHADOW_MOST_SAMPLES)) - 1e-4) + 1;
    vec2 cell = ceil(width / most_cells), first = floor(low / cell) * cell;
    ivec2 cells = min(ivec2(ceil((high - first) / cell + 1e-4)), int(most_cells) + 2);

    int start = word(lookup.map + MAP_TEXELS);
    start += int(texel_word(start));
    float total = 0, shadowed = 0;
    for (int j = 0; j < cells.y; j++)
        for (int k = 0; k < cells.x; k++) {
            vec2 corner = first + vec2(k, j) * cell, from = max(corner, low), to = min(corner + cell, high);
            vec2 weights = max(to - from, 0), inside = max(min(to, size) - max(from, 0), 0);
            vec2 found = clamp(floor(corner + cell / 2), vec2(0), size - 1);
            float nearest = uintBitsToFloat(texel_word(start + int(found.y) * int(size.x) + int(found.x)));
            if (nearest < depth + min(dot(found + 0.5 - centre, slopes), 0))
                shadowed += inside.x * inside.y;
            total += weights.x * weights.y;
        }
    return vec3(shadowed / total);
}

/*
 * Each thread tests one micropolygon against the samples near it. A job is a grid, its first point, and how many
 * work groups share the rows or slices, since a large micropolygon is too much for one thread.
 *
 * An opaque hit leaves only a key: its depth above its name, so that the least key wins. Without 64-bit atomics that
 * takes two passes, one for the least depth and one for the least name at that depth.
 */

#if HAS_WIDE_ATOMICS
layout(std430, binding = KEYS) restrict buffer Keys { uint64_t keys[]; };
#define IS_LAST_PASS true
#else
layout(std430, binding = KEYS) restrict buffer Keys { uvec2 keys[]; };
#define IS_LAST_PASS (launch.y != 0)
#endif

ivec4 job;

#define SHARE int(gl_WorkGroupID.y)

void offer_key(int index, uint depth, uint name)
{
#if HAS_WIDE_ATOMICS
    atomicMin(keys[index], uint64_t(depth) << 32 | uint64_t(name));
#else
    uint least = keys[index].y;
    if (!IS_LAST_PASS && depth < least)
        atomicMin(keys[index].y, depth);
    if (IS_LAST_PASS && depth == least)
        atomicMin(keys[index].x, name);
#endif
}

uint keyed_depth(int index)
{
#if HAS_WIDE_ATOMICS
    return uint(keys[index] >> 32);
#else
    return keys[index].y;
#endif
}

void add_fragment(int index, Quad quad, vec2 uv, float z)
{
    if (!IS_LAST_PASS || uint(bits(z)) > keyed_depth(index) || !is_in_front(ivec2(bits(z), grid.rank), depths[index]))
        return;
    uint number = uint(atomicAdd(feedback[FEEDBACK_FRAGMENTS], 1));
    if (number >= uint(picture.fragment_capacity))
        return;
    int link = SAMPLE_COUNT + int(number), start = fragment_start(link);
    links[link] = atomicExchange(links[index], link);
    fragments[start] = bits(vec4(with_wires(value_at(quad, 0, uv, true).rgb, quad, uv), z));
    for (int vector = 1; vector < VALUE_VECTORS; vector++)
        fragments[start + vector] = bits(value_at(quad, vector, uv, true));
    vec3 opacity = grid_is(MAY_BE_CLEAR) ? clamp(value_at(quad, VALUE_VECTORS, uv, true).rgb, 0, 1) : vec3(1);
    fragments[start + VALUE_VECTORS] = ivec4(bits(opacity), grid.rank);
}

/* A number in [0, 1) that depends on the sample alone. */
float lot_of(Sample s)
{
    uint mixed = floatBitsToUint(s.at.x) * 0x9e3779b1u + floatBitsToUint(s.at.y);
    mixed = (mixed ^ mixed >> 16) * 0x7feb352du;
    mixed = (mixed ^ mixed >> 15) * 0x846ca68bu;
    return float(mixed >> 8) / 16777216;
}

bool survives(Quad quad, Sample s, vec2 uv)
{
    return lot_of(s) >= grid.presence_low && lot_of(s) < grid.presence_high &&
           !(grid_is(IS_TRIMMED) && value_at(quad, 0, uv, false).w < 0);
}

/* A sample on an edge belongs to just one side of it. */
bool takes_ties(vec2 edge)
{
    return edge.y < 0 || edge.y == 0 && edge.x > 0;
}

bool covers(mat3x2 triangle, float hem_share, out vec3 weights)
{
    weights = weights_in(triangle);
    float area = weights.x + weights.y + weights.z, side = sign(area);
    weights = (weights + area * hem_share) * side;
    float least = min(min(weights.x, weights.y), weights.z);
    if (!(least >= 0) || area == 0 || side == -grid.facing)
        return false;
    return least > 0 || (weights.x > 0 || takes_ties((triangle[2] - triangle[1]) * side)) &&
                            (weights.y > 0 || takes_ties((triangle[0] - triangle[2]) * side)) &&
                            (weights.z > 0 || takes_ties((triangle[1] - triangle[0]) * side));
}

void test(Quad quad, ivec2 stratum, float hem_share)
{
    Sample s = sample_at(stratum);
    Seen seen = see(quad, s, BLURRED != 0);
    vec3 weights, in_second;
    bool second = !covers(triangle_of(seen, false), hem_share, weights);
    bool is_hit = covers(triangle_of(seen, true), hem_share, in_second) || !second;
    if (!is_hit || BLURRED != 0 && !(s.time >= quad.times.x && s.time < quad.times.y))
        return;
    vec2 uv = uv_from(second ? in_second : weights, second);
    float z = seen.depths.x + dot(seen.depths - seen.depths.x, corner_shares(uv));
    if (!(z >= picture.near && z < picture.far) || GENERAL != 0 && !survives(quad, s, uv))
        return;
    if (GENERAL != 0 && grid_is(IS_LAYERED))
        add_fragment(sample_index(stratum), quad, uv, z);
    else
        offer_key(sample_index(stratum), uint(bits(z)), uint((job.x << KEY_POINT_BITS | quad.point) << 1 | int(second)));
}

/* Boxes are low x and y, then high. */

float hem_share_of(vec4 box)
{
    float hem = grid_is(IS_LAYERED) ? 0 : grid.hem;
    return min(hem / max(box.z - box.x + box.w - box.y, 1e-9), min(3 * hem, 0.25));
}

vec4 box_include(vec4 box, vec2 point)
{
    return vec4(min(box.xy, point), max(box.zw, point));
}

const vec4 no_box = vec4(1e30, 1e30, -1e30, -1e30);

/* The cells that a box touches, of those from `first` to `last`. */
ivec4 cells_under(vec4 box, vec2 scale, vec2 offset, ivec2 first, ivec2 last)
{
    box = floor((box + vec2(-grid.margin, grid.margin).xxyy) * scale.xyxy + offset.xyxy);
    return ivec4(clamp(box, vec4(first, first - 1), vec4(last + 1, last)));
}

bool is_whole(vec3 corners[4])
{
    return is_finite(dot(corners[0] + corners[1] + corners[2] + corners[3], vec3(1)));
}

void sample_sharp(Quad quad)
{
    vec4 box = no_box;
    for (int k = 0; k < 4; k++)
        box = box_include(box, quad.corners[k].xy);
    ivec4 strata = cells_under(box, picture.samples, picture.filter_reach, picture.first_stratum,
                               picture.first_stratum + picture.strata - 1);
    float hem_share = hem_share_of(box);
    /* One loop, not two nested, keeps threads with different boxes in step. */
    for (ivec2 at = ivec2(strata.x, strata.y + SHARE); at.y <= strata.w && strata.x <= strata.z;) {
        test(quad, at, hem_share);
        at = at.x < strata.z ? ivec2(at.x + 1, at.y) : ivec2(strata.x, at.y + job.z);
    }
}

vec4 box_product(vec4 box, vec2 factors)
{
    vec4 a = box * factors.x, b = box * factors.y;
    return box_include(box_include(box_include(box_include(no_box, a.xy), a.zw), b.xy), b.zw);
}

/* Where a micropolygon can be seen between two times and through a part of the lens. */
vec4 find_reach(Quad quad, vec2 times, vec4 lens)
{
    vec2 shares = clamp((times - quad.times.x) / (quad.times.y - quad.times.x), 0, 1), z = no_box.xz;
    vec4 raster = no_box, space = no_box;
    for (int k = 0; k < 8; k++) {
        vec3 corner = quad.corners[k & 3] + shares[k >> 2] * quad.travel[k & 3];
        z = vec2(min(z.x, corner.z), max(z.y, corner.z));
        space = box_include(space, corner.xy);
        raster = box_include(raster, corner.xy / corner.z);
    }
    if (z.y < picture.near)
        return no_box;
    if (picture.perspective == 0)
        return space;
    vec2 over_z = 1 / max(z, picture.near);
    return (z.x < picture.near ? box_product(space, over_z) : raster) +
           box_product(lens * picture.lens.xyxy, picture.per_focal_distance - over_z);
}

/* Each slice of the pattern has one sample of every pixel, within a short time and a small part of the lens. */
void sample_slice(Quad quad, int slice)
{
    vec2 times = tables[picture.tables.slices + 2 * slice].xy;
    if (times.y < quad.times.x || times.x >= quad.times.y)
        return;
    vec4 box = find_reach(quad, times, tables[picture.tables.slices + 2 * slice + 1]);
    ivec2 apron = picture.filter_reach;
    ivec4 pixels = cells_under(box, vec2(1), picture.raster_offset, picture.first_pixel - apron,
                               picture.first_pixel + picture.pixels - 1 + apron);
    float hem_share = hem_share_of(box);
    for (ivec2 at = pixels.xy; at.y <= pixels.w && pixels.x <= pixels.z;) {
        ivec2 within = at & picture.tables.period - 1;
        vec4 found = tables[picture.tables.slice_strata + (slice * picture.tables.period + within.y) * picture.tables.period + within.x];
        ivec2 stratum = at * picture.samples + ivec2(found.xy) + picture.filter_reach;
        if (all(lessThan(uvec2(stratum - picture.first_stratum), uvec2(picture.strata))))
            test(quad, stratum, hem_share);
        at = at.x < pixels.z ? ivec2(at.x + 1, at.y) : ivec2(pixels.x, at.y + 1);
    }
}

void sample_blurred(Quad quad)
{
    for (int pose = 0; pose < max(grid.pose_count - 1, 1); pose++) {
        begin_sweep(quad, pose);
        for (int slice = SHARE; slice < picture.tables.slice_count && is_whole(quad.travel); slice += job.z)
            sample_slice(quad, slice);
    }
}

void main()
{
    job = jobs[GROUP];
    grid = heads[job.x];
    if (job.y + LANE < grid.count && SHARE < job.z && !grid_is(IS_HELD)) {
        Quad quad = quad_at(job.y + LANE);
        if (quad.columns != 0 && is_whole(quad.corners)) {
            if (BLURRED != 0)
                sample_blurred(quad);
            else
                sample_sharp(quad);
        }
    }
    finish();
}

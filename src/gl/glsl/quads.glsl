/* Where a sample meets a micropolygon. Its corners are at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1). */

layout(std430, binding = VERTICES) restrict readonly buffer Vertices { vec4 vertices[]; };

struct Sample {
    vec2 at, lens;
    float time;
};

Sample sample_at(ivec2 stratum)
{
    ivec2 size = picture.tables.period * picture.samples, repeats = ivec2((stratum + 0.5) * (1.0 / size));
    ivec2 within = stratum - repeats * size;
    int index = within.y * size.x + within.x;
    vec4 spot = tables[index];
    return Sample(spot.xy + repeats * picture.tables.period, BLURRED != 0 ? tables[picture.tables.lenses + index].xy : vec2(0), spot.z);
}

struct Quad {
    int point, columns;
    vec3 corners[4]; /* in the raster; or if it is blurred in camera space, scaled to pixels at a depth of 1 */
    vec3 travel[4];  /* from one pose to the next */
    vec2 times;
};

int corner_point(Quad quad, int corner)
{
    return quad.point + (corner & 1) + (corner >> 1) * quad.columns;
}

Quad quad_at(int point)
{
    Quad quad;
    vec4 first = vertices[positions_start(0) + point];
    quad.point = point;
    quad.columns = columns_from(first.w);
    quad.corners[0] = first.xyz;
    for (int k = 1; k < 4; k++)
        quad.corners[k] = vertices[positions_start(0) + (quad.columns == 0 ? point : corner_point(quad, k))].xyz;
    return quad;
}

vec2 sweep_times(int pose)
{
    int at = grid.poses + POSE_WORDS * pose;
    return grid.pose_count == 1 ? vec2(0, 1) : vec2(real_word(at), real_word(at + POSE_WORDS));
}

void begin_sweep(inout Quad quad, int pose)
{
    vec3 scale = vec3(picture.raster_scale, 1);
    quad.times = sweep_times(pose);
    for (int k = 0; k < 4; k++) {
        vec3 from = vertices[positions_start(pose) + corner_point(quad, k)].xyz;
        vec3 to = vertices[positions_start(min(pose + 1, grid.pose_count - 1)) + corner_point(quad, k)].xyz;
        quad.corners[k] = from * scale;
        quad.travel[k] = (to - from) * scale;
    }
}

/* The corners as a sample sees them, with itself at the origin. */
struct Seen {
    vec2 at[4];
    vec4 depths;
};

Seen see(Quad quad, Sample s, bool is_blurred)
{
    vec2 raster = s.at - picture.raster_offset, lens = s.lens * picture.lens;
    vec2 origin = picture.perspective != 0 ? lens : raster;
    vec2 slope = picture.perspective != 0 ? raster - lens * picture.per_focal_distance : vec2(0);
    Seen seen;
    for (int k = 0; k < 4; k++) {
        vec3 corner = quad.corners[k];
        if (is_blurred)
            corner += (s.time - quad.times.x) / (quad.times.y - quad.times.x) * quad.travel[k];
        seen.at[k] = is_blurred ? corner.xy - origin - corner.z * slope : corner.xy - s.at;
        seen.depths[k] = corner.z;
    }
    return seen;
}

/* With no fused arithmetic, the triangles on the two sides of an edge get exactly opposite values. */
float side_of(vec2 from, vec2 to)
{
    precise float side = from.x * to.y - from.y * to.x;
    return side;
}

/* The first triangle has the corners 0, 1 and 3, and the second 0, 3 and 2. */
mat3x2 triangle_of(Seen seen, bool second)
{
    return second ? mat3x2(seen.at[0], seen.at[3], seen.at[2]) : mat3x2(seen.at[0], seen.at[1], seen.at[3]);
}

vec3 weights_in(mat3x2 triangle)
{
    return vec3(side_of(triangle[1], triangle[2]), side_of(triangle[2], triangle[0]), side_of(triangle[0], triangle[1]));
}

vec2 uv_from(vec3 weights, bool second)
{
    weights /= weights.x + weights.y + weights.z;
    return clamp(second ? vec2(weights.y, 1 - weights.x) : vec2(1 - weights.x, weights.z), 0, 1);
}

vec4 corner_shares(vec2 uv)
{
    return vec2(1 - uv.x, uv.x).xyxy * vec2(1 - uv.y, uv.y).xxyy;
}

/* Exact where the corners are equal. */
vec4 value_at(Quad quad, int vector, vec2 uv, bool may_be_flat)
{
    int start = values_start(vector);
    vec4 first = vertices[start + quad.point], value = first;
    vec4 shares = may_be_flat && grid_is(IS_FLAT) ? vec4(0.25) : corner_shares(uv);
    for (int k = 1; k < 4; k++)
        value += shares[k] * (vertices[start + corner_point(quad, k)] - first);
    return value;
}

/* The borders of lattices are bright, and micropolygons are outlined if they are large enough. */
vec3 with_wires(vec3 color, Quad quad, vec2 uv)
{
    if (picture.wireframe == 0)
        return color;
    int borders = int(vertices[positions_start(0) + quad.point].w) >> OUTLINE_SHIFT;
    vec2 along_u = quad.corners[1].xy - quad.corners[0].xy, along_v = quad.corners[2].xy - quad.corners[0].xy;
    float area = abs(determinant(mat2(quad.corners[3].xy - quad.corners[0].xy, along_v - along_u))) / 2;
    vec2 widths = area / max(vec2(length(along_v), length(along_u)), 1e-6);
    vec4 near = vec4(lessThan(vec4(uv, 1 - uv) * widths.xyxy, vec4(0.5)));
    if (dot(near, vec4(ivec4(borders) >> ivec4(0, 1, 2, 3) & 1)) > 0)
        return vec3(1, 0.8, 0.1);
    return dot(near, vec4(greaterThan(widths.xyxy, vec4(3)))) > 0 ? color * 0.4 + 0.1 : color;
}

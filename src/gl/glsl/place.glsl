/* From a shaded grid's planes to the vertices that are sampled: stitched, posed and projected. */

layout(std430, binding = VERTICES) restrict coherent buffer Vertices { vec4 vertices[]; };

shared bool is_clear;
shared vec4 shapes[GROUP_SIZE];

/* A point behind the eye becomes NaN. */
vec3 to_raster(vec3 P)
{
    float factor = picture.perspective == 0 ? 1 : 1 / P.z;
    precise vec2 raster = P.xy * factor * picture.raster_scale + picture.raster_offset;
    return vec3(factor > 0 ? floor(raster * SUBPIXELS + 0.5) / SUBPIXELS : vec2(real(0x7fc00000)), P.z);
}

/* `snap` is the address of the point's Snap, or -1. */
vec3 position_of(int pose, int point, int snap)
{
    if (snap >= 0)
        return real_words(snap + SNAP_WORDS + 3 * pose);
    int at = grid.poses + POSE_WORDS * pose, first = plane(word(at + 1)) + point;
    vec3 P = real(ivec3(planes[first], planes[first + grid.stride], planes[first + 2 * grid.stride]));
    return pose == 0 ? P : mat4x3(real_words(at + 2), real_words(at + 5), real_words(at + 8), real_words(at + 11)) * vec4(P, 1);
}

float outline_of(int point)
{
    Place place = place_of(point);
    ivec4 borders = ivec4(equal(place.at.xyxy, ivec4(0, 0, place.size - 2))) << ivec4(0, 1, 2, 3) + OUTLINE_SHIFT;
    return all(lessThan(place.at, place.size - 1)) ? place.size.x | borders.x | borders.y | borders.z | borders.w : 0;
}

void place_vertex(int point)
{
    int number = planes[plane(SNAP_PLANE) + point];
    int snap = number < 0 ? -1 : grid.snaps + number * (SNAP_WORDS + 3 * grid.pose_count);
    int from = point, to = point;
    float weight = 0;
    if (number >= 0) {
        from = word(snap + 1);
        to = word(snap + 2);
        weight = real_word(snap + 3);
    }
    for (int vector = 0; vector < VALUE_VECTORS + int(grid_is(MAY_BE_CLEAR)); vector++) {
        vec4 values;
        for (int c = 0; c < 4; c++) {
            ivec2 source = source_at(grid.channels + 2 * (4 * vector + c));
            float value = real(fetch(source, from));
            if (weight != 0)
                value += weight * (real(fetch(source, to)) - value);
            values[c] = is_finite(value) ? value : 0;
        }
        for (int at = grid.cuts; vector == 0 && at < grid.cuts + 4 * grid.cut_count; at += 4)
            values.w = min(values.w, real_word(at + 3) - dot(real_words(at), position_of(0, point, snap)));
        vertices[values_start(vector) + point] = values;
        if (vector == VALUE_VECTORS && min(min(values.r, values.g), values.b) < OPAQUE_ENOUGH)
            is_clear = true;
    }
    float outline = outline_of(point);
    for (int pose = 0; pose < grid.pose_count; pose++) {
        vec3 P = position_of(pose, point, snap);
        P = grid_is(IS_BLURRED) ? P : to_raster(P);
        vertices[positions_start(pose) + point] = vec4(P, outline);
    }
}

/* As in a GridShape. */
vec4 measure(int point)
{
    int first = positions_start(0) + point, columns = columns_from(vertices[first].w);
    if (columns == 0)
        return vec4(0);
    vec2 at[4];
    for (int k = 0; k < 4; k++) {
        vec3 P = vertices[first + (k & 1) + (k >> 1) * columns].xyz;
        at[k] = grid_is(IS_BLURRED) ? to_raster(P).xy : P.xy;
    }
    vec2 low = min(min(at[0], at[1]), min(at[2], at[3])), high = max(max(at[0], at[1]), max(at[2], at[3]));
    float area = abs(determinant(mat2(at[3] - at[0], at[2] - at[1]))) / 2;
    bool shows = is_finite(area) && all(greaterThan(high, vec2(0))) && all(lessThan(low, vec2(picture.size)));
    return shows ? vec4(1, area, distance(at[0], at[1]), distance(at[0], at[2])) : vec4(0);
}

void main()
{
    grid = heads[GROUP];
    is_clear = false;
    meet();
    for (int i = LANE; i < grid.count; i += GROUP_SIZE)
        place_vertex(i);
    meet();
    vec4 shape = vec4(0);
    for (int i = LANE; i < grid.count && grid_is(IS_MEASURED); i += GROUP_SIZE)
        shape += measure(i);
    shapes[LANE] = shape;
    meet();
    if (LANE == 0) {
        for (int k = 1; k < GROUP_SIZE && grid_is(IS_MEASURED); k++)
            shape += shapes[k];
        bool is_held = shape.x > 0 && shape.y > grid.coarsest * shape.x;
        heads[GROUP].flags = grid.flags | (is_clear ? IS_LAYERED : 0) | (is_held ? IS_HELD : 0);
        shape.x *= is_held ? -1 : 1;
        for (int c = 0; c < 4; c++)
            feedback[picture.shapes + 4 * GROUP + c] = bits(shape[c]);
    }
    finish();
}

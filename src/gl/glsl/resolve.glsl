/* Composites each sample's fragments over its opaque hit. */

#define SORTED 16

ivec3 sorted[SORTED]; /* depth, rank and link */

bool precedes(ivec3 a, ivec3 b)
{
    return a.xy == b.xy ? a.z < b.z : is_in_front(a.xy, b.xy);
}

/* Sorts the farthest of the fragments that precede `limit`, farthest first, and returns how many. */
int sort_farthest(int index, ivec3 limit)
{
    int count = 0;
    for (int link = links[index]; link != 0; link = links[link]) {
        int start = fragment_start(link), place = count;
        ivec3 order = ivec3(fragments[start].w, fragments[start + VALUE_VECTORS].w, link);
        if (!precedes(order, limit))
            continue;
        for (; place > 0 && precedes(sorted[place - 1], order); place--)
            if (place < SORTED)
                sorted[place] = sorted[place - 1];
        if (place < SORTED)
            sorted[place] = order;
        count = min(count + 1, SORTED);
    }
    return count;
}

void resolve(int index)
{
    vec4 value = values[index];
    vec3 alpha = value.aaa;
    float opaque = real(depths[index].x), nearest = opaque, second = opaque;
    ivec3 limit = ivec3(depths[index], 0);
    for (int count = SORTED; count == SORTED;) {
        count = sort_farthest(index, limit);
        for (int k = 0; k < count; k++) {
            limit = sorted[k];
            int start = fragment_start(limit.z);
            vec4 color = real(fragments[start]);
            ivec4 last = fragments[start + VALUE_VECTORS];
            vec3 opacity = real(last.rgb);
            value.rgb = color.rgb + (1 - opacity) * value.rgb;
            alpha += opacity * (alpha_of(last.w) - alpha);
            for (int vector = 1; vector < VALUE_VECTORS; vector++)
                values[vector * SAMPLE_COUNT + index] = real(fragments[start + vector]);
            if (min(min(opacity.r, opacity.g), opacity.b) >= DEPTH_OPACITY) {
                second = nearest;
                nearest = color.w;
            }
        }
    }
    values[index] = vec4(value.rgb, (alpha.r + alpha.g + alpha.b) / 3);
    depths[index].x = bits(picture.takes_midpoint != 0 && second < opaque ? (nearest + second) / 2 : nearest);
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    int index = at.y * picture.strata.x + at.x;
    if (at.x < picture.strata.x && links[index] != 0)
        resolve(index);
    finish();
}

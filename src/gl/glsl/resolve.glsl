/* Composites each sample's fragments over its opaque hit. */

ivec2 order_of(int link)
{
    int start = fragment_start(link);
    return ivec2(fragments[start].w, fragments[start + VALUE_VECTORS].w);
}

/* Returns the farthest of those that show, with the rest linked behind it in order. */
int sort_fragments(int index)
{
    ivec2 opaque = depths[index];
    int farthest = 0;
    for (int link = links[index], following; link != 0; link = following) {
        following = links[link];
        ivec2 order = order_of(link);
        if (!is_in_front(order, opaque))
            continue;
        int before = 0, after = farthest;
        while (after != 0 && is_in_front(order, order_of(after))) {
            before = after;
            after = links[after];
        }
        links[link] = after;
        if (before == 0)
            farthest = link;
        else
            links[before] = link;
    }
    return farthest;
}

void resolve(int index)
{
    vec4 value = values[index];
    vec3 alpha = value.aaa;
    float opaque = real(depths[index].x), nearest = opaque, second = opaque;
    for (int link = sort_fragments(index); link != 0; link = links[link]) {
        int start = fragment_start(link);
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

/*
 * Gives each sample that a batch has hit the values of that hit, unless it has a nearer one, and clears the key.
 * Work groups cover rows of strata, from launch.yz on, launch.w wide.
 */

layout(std430, binding = KEYS) restrict buffer Keys { ivec2 keys[]; };

/* The tie_break of the grid that each sample shows, so that it does not matter which batch came first. */
layout(std430, binding = TIES) restrict buffer Ties { int ties[]; };

void gather(ivec2 stratum)
{
    int index = sample_index(stratum);
    ivec2 key = keys[index];
    if (key.y == -1)
        return;
    keys[index] = ivec2(-1);
    if (key.x == -1)
        return;
    grid = heads[key.x >> KEY_POINT_BITS + 1];
    ivec2 hit = ivec2(key.y, grid.rank), other = depths[index];
    if (hit == other ? ties[index] < grid.tie_break : !is_in_front(hit, other))
        return;
    ties[index] = grid.tie_break;
    depths[index] = hit;

    Quad quad = quad_at(key.x >> 1 & (1 << KEY_POINT_BITS) - 1);
    Sample s = sample_at(stratum);
    bool is_blurred = BLURRED != 0 && grid_is(IS_BLURRED), second = (key.x & 1) != 0;
    if (is_blurred) {
        int pose = 0;
        while (pose < grid.pose_count - 2 && s.time >= sweep_times(pose).y)
            pose++;
        begin_sweep(quad, pose);
    }
    vec2 uv = uv_from(weights_in(triangle_of(see(quad, s, is_blurred), second)), second);
    uv = is_finite(uv.x + uv.y) ? uv : vec2(0.5);
    values[index] = vec4(with_wires(value_at(quad, 0, uv, true).rgb, quad, uv), alpha_of(grid.rank));
    for (int vector = 1; vector < VALUE_VECTORS; vector++)
        values[vector * SAMPLE_COUNT + index] = value_at(quad, vector, uv, true);
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x < launch.w)
        gather(launch.yz + at);
}

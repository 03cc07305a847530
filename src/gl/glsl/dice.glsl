/* Spreads the values in a grid's packet over its planes. */

int lattice_of(int point)
{
    int low = 0;
    for (int step = 1 << findMSB(grid.lattice_count); step > 0; step >>= 1)
        if (low + step < grid.lattice_count && word(grid.lattices + LATTICE_WORDS * (low + step)) <= point)
            low += step;
    return low;
}

/* Exact at both ends, and all along if they are equal. */
float between(float a, float b, float share)
{
    precise float from_nearer = share < 0.5 ? a + share * (b - a) : b - (1 - share) * (b - a);
    return from_nearer;
}

void main()
{
    grid = heads[GROUP];
    FOR_POINTS {
        int point = min(i, grid.count - 1), number = lattice_of(point), lattice = grid.lattices + LATTICE_WORDS * number;
        ivec2 size = ivec2(word(lattice + 1), word(lattice + 2));
        int within = point - word(lattice), row = int((within + 0.5) / size.x);
        ivec2 at = ivec2(within - row * size.x, row);
        planes[plane(PLACE_PLANE) + i] = number << 16 | at.y << 8 | at.x;
        planes[plane(SNAP_PLANE) + i] = -1;

        vec2 uv = mix(vec2(at) / vec2(size - 1), vec2(1), equal(at, size - 1));
        for (int k = 0; k < grid.fill_count; k++) {
            int fill = grid.fills + FILL_WORDS * k, form = word(fill + 1);
            int from = word(fill + 2) + (form == FILL_POINTS ? point : form == FILL_CORNERS ? 4 * number : 0);
            int value = word(from);
            if (form == FILL_CORNERS) {
                vec3 others = real_words(from + 1);
                value = bits(between(between(real(value), others.x, uv.x), between(others.y, others.z, uv.x), uv.y));
            }
            planes[plane(word(fill)) + i] = value;
        }
    }
    meet();
    for (int snap = LANE; snap < grid.snap_count; snap += GROUP_SIZE)
        atomicMax(planes[plane(SNAP_PLANE) + word(grid.snaps + snap * (SNAP_WORDS + 3 * grid.pose_count))], snap);
    finish();
}

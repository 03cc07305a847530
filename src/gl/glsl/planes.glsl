/* For programs in which a work group takes one grid. */

layout(std430, binding = PLANES) restrict coherent buffer Planes { int planes[]; };

/* A thread with no point of its own takes the spare one after the last, so that it works out uniform values too. */
#define FOR_POINTS for (int i = min(LANE, grid.count), end = max(grid.count, i + 1); i < end; i += GROUP_SIZE)

int plane(int number)
{
    return grid.planes + number * grid.stride;
}

/* All threads wait here, and then see what the others wrote. */
void meet()
{
    groupMemoryBarrier();
    barrier();
}

ivec2 source_at(int address)
{
    return ivec2(word(address), word(address + 1));
}

int fetch(ivec2 source, int point)
{
    return source.x == NO_PLANE ? source.y : planes[plane(source.x) + (point & source.y)];
}

struct Place {
    int lattice; /* its address */
    ivec2 at, size;
};

Place place_of(int point)
{
    int code = planes[plane(PLACE_PLANE) + point], lattice = grid.lattices + LATTICE_WORDS * (code >> 16);
    return Place(lattice, ivec2(code, code >> 8) & 255, ivec2(word(lattice + 1), word(lattice + 2)));
}

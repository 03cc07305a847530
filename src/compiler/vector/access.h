/* How generated code reaches planes, arrays and the renderer. Macros use the kernel's own `i`, `stride` and so on. */
#ifndef RIBTIDE_ACCESS_H
#define RIBTIDE_ACCESS_H

#define AT(address) (*(vf *)(address))
#define PLANE(number) (scratch + (number)*stride)
#define LINKED(planes, c) AT((planes).first + (long)(c) * (planes).step + (i & (planes).point_mask))

/* Counts down the turns that loops have left, and ends the run when there are none. */
#define COUNT_TURN(left, site)             \
    if (__builtin_expect(--(left) < 0, 0)) \
    return call->host->ask(call, site, 0, 0)

#define KERNEL_LOCALS                                                                 \
    __attribute__((unused)) long count = call->count, stride = call->stride;          \
    __attribute__((unused)) int turns = MOST_TURNS, grid_turns = MOST_GRID_TURNS;     \
    __attribute__((unused)) float *scratch = call->scratch, *exports = call->exports; \
    __attribute__((unused)) const Word *values = call->values;                        \
    __attribute__((unused)) const int *strings = call->strings;                       \
    __attribute__((unused)) const Planes *links = call->links

OUTLINE int any_point(const float *plane, long count)
{
    for (long i = 0; i < count; i += LANES)
        if (any(bits_to_bool(AT(plane + i)) & first_lanes((int)(count - i))))
            return 1;
    return 0;
}

/* An index outside the array is reported elsewhere. Here it only must not reach other memory. */
INLINE long element(int index, int length, long step)
{
    return ((unsigned)index < (unsigned)length ? index : 0) * step;
}

OUTLINE vf gather(const float *array, vi index, int length, long step)
{
    vf result = {0};
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = array[element(index[lane], length, step) + lane];
    return result;
}

OUTLINE void scatter(float *array, vi index, int length, long step, vf value, vb mask)
{
    vi active = (vi)bool_to_bits(mask);
    for (int lane = 0; lane < LANES; lane++)
        if (active[lane])
            array[element(index[lane], length, step) + lane] = value[lane];
}

INLINE vb outside(vi index, int length)
{
    return less_int(index, splat_int(0)) | less_int(splat_int(length - 1), index);
}

OUTLINE void ask_each(KernelCall *call, int site, vb mask, const vf *arguments, int argument_count, vf *results,
                      int result_count)
{
    vi active = (vi)bool_to_bits(mask);
    Word asked[argument_count + 1], answers[result_count + 1];
    for (int k = 0; k < result_count; k++)
        results[k] = splat(0);
    for (int lane = 0; lane < LANES; lane++) {
        if (!active[lane])
            continue;
        for (int k = 0; k < argument_count; k++)
            asked[k].f = arguments[k][lane];
        call->host->ask(call, site, asked, answers);
        for (int k = 0; k < result_count; k++)
            results[k][lane] = answers[k].f;
    }
}

#endif

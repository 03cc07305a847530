/* What the text of a shader calls on: see compiler/glsl/glsl.h. */

int stage;

int global(int number)
{
    return word(stage + STAGE_GLOBALS + number);
}

int written(int number)
{
    return global(IR_GLOBAL_COUNT + number);
}

void warn(int address)
{
    feedback[FEEDBACK_WARNINGS + word(address)] = 1;
}

/* Arithmetic, as in C. */

float divide(float a, float b)
{
#if IS_SOFTWARE
    return a / b;
#else
    /* A GPU's quotient may be a little off, and floor(6 / 3) must be 2. */
    precise float rough = a / b, better = fma(fma(-rough, b, a), 1 / b, rough);
    return is_finite(better) ? better : rough;
#endif
}

int divide_unsigned(int a, int b)
{
    return b == 0 ? 0 : int(uint(a) / uint(b));
}

int divide(int a, int b)
{
    int size = divide_unsigned(abs(a), abs(b));
    return (a ^ b) < 0 ? -size : size;
}

float arctangent(float y, float x)
{
    return x == 0 && y == 0 ? 0 : atan(y, x);
}

float power(float x, float y)
{
    float size = x == 0 ? (y > 0 ? 0 : INFINITY) : exp2(y * log2(abs(x)));
    bool is_whole = y == floor(y);
    if (is_whole && x == floor(x) && y > 0 && size < 4194304)
        size = roundEven(size);
    float of_negative = !is_whole ? real(0x7fc00000) : (int(y) & 1) != 0 ? -size : size;
    return y == 0 ? 1 : x < 0 ? of_negative : size;
}

/* Loops. A GPU cannot be interrupted, so the limits are far below the CPU's, which takes over. */

int point_turns = 1 << 18, grid_turns = 1 << 14;

bool point_may_turn()
{
    give_up_if(--point_turns < 0, TROUBLE_TURNS);
    return point_turns >= 0;
}

bool grid_may_turn()
{
    give_up_if(--grid_turns < 0, TROUBLE_TURNS);
    return grid_turns >= 0;
}

/* The whole grid. */

shared bool some_point;

bool any_point(int mask)
{
    some_point = false;
    meet();
    for (int i = LANE; i < grid.count; i += GROUP_SIZE)
        if (planes[mask + i] != 0)
            some_point = true;
    meet();
    bool found = some_point;
    meet();
    return found;
}

void clear_planes(int first, int count)
{
    for (int k = 0; k < count; k++)
        FOR_POINTS planes[plane(first + k) + i] = 0;
}

float sum_sources(int address, int point)
{
    float sum = 0;
    for (int k = word(address + 1) - 1, first = word(address); k >= 0; k--)
        sum += real(fetch(source_at(first + 2 * k), point));
    return sum;
}

/* Derivatives: central where a point has both neighbours, and otherwise one-sided, of second order if that can be. */

#define EVERY_POINT (-1)

struct Stencil {
    ivec2 offsets;
    vec2 weights;
};

Stencil stencil_at(int point, int axis, int mask)
{
    Place place = place_of(point);
    int step = axis == 0 ? 1 : place.size.x, at = place.at[axis], last = place.size[axis] - 1;
    bvec4 has = point < grid.count ? bvec4(at < last, at > 0, at < last - 1, at > 1) : bvec4(false);
    if (mask != EVERY_POINT) {
        ivec4 others = mask + point + ivec4(1, -1, 2, -2) * ivec4(has) * step;
        has = bvec4(ivec4(has) & ivec4(planes[others.x], planes[others.y], planes[others.z], planes[others.w]));
    }
    float length = real_word(place.lattice + 3 + axis), per_step = length != 0 ? 1 / length : 0;
    if (has.x && has.y)
        return Stencil(ivec2(step, -step), vec2(0.5, -0.5) * per_step);
    int way = int(has.x) - int(has.y);
    bool has_two = has.x && has.z || has.y && has.w;
    return Stencil(ivec2(1, has_two ? 2 : 0) * way * step, (has_two ? vec2(2, -0.5) : vec2(1, 0)) * way * per_step);
}

float slope(Stencil stencil, int at)
{
    vec2 others = vec2(real(planes[at + stencil.offsets.x]), real(planes[at + stencil.offsets.y]));
    precise vec2 changes = others - real(planes[at]);
    return dot(changes, stencil.weights);
}

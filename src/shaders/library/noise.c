/*
 * Gradient noise on the integer lattice, with no tables. Each axis hashes its two planes, and a corner's hash is one
 * multiplication of their combination. Bit fields of that, read as signed numbers, are the gradient.
 */

/* Where a coordinate lies between two lattice planes. */
typedef struct {
    float offset, fade;
    unsigned below, above; /* the planes' hashes */
} LatticeAxis;

#define STRIDE_X 0x9e3779b1u
#define STRIDE_Y 0x85ebca77u
#define STRIDE_Z 0xc2b2ae3du
#define STRIDE_W 0x27d4eb2fu

/* One for each component of a vector. */
#define SEED_0 0x7feb352du
#define SEED_1 0x846ca68bu
#define SEED_2 0x2c1b3c6du

/* A product's low bits are poor, so the high ones are folded onto them. */
static unsigned fold_bits(unsigned bits)
{
    return bits ^ bits >> 15;
}

static LatticeAxis lattice_axis_between(float offset, unsigned below, unsigned above)
{
    return (LatticeAxis){offset, offset * offset * offset * (offset * (offset * 6 - 15) + 10), fold_bits(below),
                         fold_bits(above)};
}

/* The hashes mirror each other about the plane that gives zero, so the offset puts that one far out of sight. */
static unsigned plane_number(float cell, unsigned stride)
{
    return (int)cell * stride + stride * stride;
}

static LatticeAxis lattice_axis(float x, unsigned stride)
{
    unsigned below = plane_number(floor(x), stride);
    return lattice_axis_between(x - floor(x), below, below + stride);
}

/* A period of less than one means none. */
static LatticeAxis periodic_axis(float x, float period, unsigned stride)
{
    float whole = round(period);
    float below = whole >= 1 ? mod(floor(x), whole) : floor(x);
    float above = whole >= 1 && below + 1 >= whole ? 0 : below + 1;
    return lattice_axis_between(x - floor(x), plane_number(below, stride), plane_number(above, stride));
}

static float blend(LatticeAxis axis, float below, float above)
{
    return below + (above - below) * axis.fade;
}

/* From -2^31 to 2^31. The fields overlap, but only in bits that hardly count. */
static float gradient(unsigned hash, int axis, int dimensions)
{
    return (int)(hash << axis * (32 / dimensions));
}

/* A corner's offset from the point, and all that has been hashed so far. Dimensions that are not there are zero. */
static float corner_slope(unsigned planes, unsigned seed, int dimensions, float x, float y, float z, float w)
{
    unsigned hash = planes * seed;
    return gradient(hash, 0, dimensions) * x + gradient(hash, 1, dimensions) * y + gradient(hash, 2, dimensions) * z +
           gradient(hash, 3, dimensions) * w;
}

static float blend_edge(LatticeAxis a, unsigned planes, unsigned seed, int dimensions, float y, float z, float w)
{
    return blend(a, corner_slope(a.below ^ planes, seed, dimensions, a.offset, y, z, w),
                 corner_slope(a.above ^ planes, seed, dimensions, a.offset - 1, y, z, w));
}

static float blend_face(LatticeAxis a, LatticeAxis b, unsigned planes, unsigned seed, int dimensions, float z, float w)
{
    return blend(b, blend_edge(a, b.below ^ planes, seed, dimensions, b.offset, z, w),
                 blend_edge(a, b.above ^ planes, seed, dimensions, b.offset - 1, z, w));
}

static float blend_cube(LatticeAxis a, LatticeAxis b, LatticeAxis c, unsigned planes, unsigned seed, int dimensions,
                        float w)
{
    return blend(c, blend_face(a, b, c.below ^ planes, seed, dimensions, c.offset, w),
                 blend_face(a, b, c.above ^ planes, seed, dimensions, c.offset - 1, w));
}

/* The gains give RenderMan's usual standard deviation of about 0.13, at which the clamp almost never acts. */
static float about_half(float sum, float gain)
{
    return clamp(0.5f + sum * (gain * 0x1p-31f), 0, 1);
}

static float lattice_noise(unsigned seed, LatticeAxis a)
{
    LatticeAxis stirred = {a.offset, a.fade, fold_bits(a.below * STRIDE_Y), fold_bits(a.above * STRIDE_Y)};
    return about_half(blend_edge(stirred, 0, seed, 1, 0, 0, 0), 0.92f);
}

static float lattice_noise(unsigned seed, LatticeAxis a, LatticeAxis b)
{
    return about_half(blend_face(a, b, 0, seed, 2, 0, 0), 0.74f);
}

static float lattice_noise(unsigned seed, LatticeAxis a, LatticeAxis b, LatticeAxis c)
{
    return about_half(blend_cube(a, b, c, 0, seed, 3, 0), 0.68f);
}

static float lattice_noise(unsigned seed, LatticeAxis a, LatticeAxis b, LatticeAxis c, LatticeAxis d)
{
    return about_half(
        blend(d, blend_cube(a, b, c, d.below, seed, 4, d.offset), blend_cube(a, b, c, d.above, seed, 4, d.offset - 1)),
        0.66f);
}

#define LIST(...) __VA_ARGS__

/* Defines name() and vector_name(), around functions that stay whole in the IR. */
#define DEFINE_NOISE(name, dimensions, parameters, arguments, ...)                            \
    outlined static float name##dimensions(LIST parameters)                                   \
    {                                                                                         \
        return lattice_noise(SEED_0, __VA_ARGS__);                                            \
    }                                                                                         \
    outlined static vector vector_##name##dimensions(LIST parameters)                         \
    {                                                                                         \
        return vector(lattice_noise(SEED_0, __VA_ARGS__), lattice_noise(SEED_1, __VA_ARGS__), \
                      lattice_noise(SEED_2, __VA_ARGS__));                                    \
    }                                                                                         \
    float name(LIST parameters)                                                               \
    {                                                                                         \
        return within(name##dimensions(LIST arguments), 0, 1);                                \
    }                                                                                         \
    vector vector_##name(LIST parameters)                                                     \
    {                                                                                         \
        return within(vector_##name##dimensions(LIST arguments), 0, 1);                       \
    }

#define AXES(p) lattice_axis(p[0], STRIDE_X), lattice_axis(p[1], STRIDE_Y), lattice_axis(p[2], STRIDE_Z)
#define PERIODIC_AXES(p, period)                                                        \
    periodic_axis(p[0], period[0], STRIDE_X), periodic_axis(p[1], period[1], STRIDE_Y), \
        periodic_axis(p[2], period[2], STRIDE_Z)

DEFINE_NOISE(noise, 1, (float x), (x), lattice_axis(x, STRIDE_X))
DEFINE_NOISE(noise, 2, (float x, float y), (x, y), lattice_axis(x, STRIDE_X), lattice_axis(y, STRIDE_Y))
DEFINE_NOISE(noise, 3, (point p), (p), AXES(p))
DEFINE_NOISE(noise, 4, (point p, float w), (p, w), AXES(p), lattice_axis(w, STRIDE_W))
DEFINE_NOISE(pnoise, 1, (float x, float period), (x, period), periodic_axis(x, period, STRIDE_X))
DEFINE_NOISE(pnoise, 2, (float x, float y, float x_period, float y_period), (x, y, x_period, y_period),
             periodic_axis(x, x_period, STRIDE_X), periodic_axis(y, y_period, STRIDE_Y))
DEFINE_NOISE(pnoise, 3, (point p, point period), (p, period), PERIODIC_AXES(p, period))
DEFINE_NOISE(pnoise, 4, (point p, float w, point period, float w_period), (p, w, period, w_period),
             PERIODIC_AXES(p, period), periodic_axis(w, w_period, STRIDE_W))

static unsigned stir(unsigned hash, unsigned more)
{
    return fold_bits((hash + more) * STRIDE_X + STRIDE_W);
}

static float to_fraction(unsigned hash, unsigned seed)
{
    return within((int)(fold_bits(hash * seed) * STRIDE_Z >> 8) * 0x1p-24f, 0, 1);
}

static vector to_fractions(unsigned hash)
{
    return vector(to_fraction(hash, SEED_0), to_fraction(hash, SEED_1), to_fraction(hash, SEED_2));
}

static unsigned stir_cell(unsigned hash, float x)
{
    return stir(hash, (int)floor(x));
}

#define DEFINE_CELL_NOISE(parameters, hash)  \
    float cellnoise(LIST parameters)         \
    {                                        \
        return to_fraction(hash, SEED_0);    \
    }                                        \
    vector vector_cellnoise(LIST parameters) \
    {                                        \
        return to_fractions(hash);           \
    }

DEFINE_CELL_NOISE((float x), stir_cell(0, x))
DEFINE_CELL_NOISE((float x, float y), stir_cell(stir_cell(0, x), y))
DEFINE_CELL_NOISE((point p), stir_cell(stir_cell(stir_cell(0, p[0]), p[1]), p[2]))
DEFINE_CELL_NOISE((point p, float w), stir_cell(stir_cell(stir_cell(stir_cell(0, p[0]), p[1]), p[2]), w))

unsigned ribtide_draws = 0;

/* It depends on the point and on how many came before, so a picture is the same however the work is shared out. */
static unsigned next_draw(void)
{
    return stir(stir(stir(stir(ribtide_draws++, 0), bits_of(P[0])), bits_of(P[1])), bits_of(P[2]));
}

float random(void)
{
    return to_fraction(next_draw(), SEED_0);
}

color color_random(void)
{
    return to_fractions(next_draw());
}

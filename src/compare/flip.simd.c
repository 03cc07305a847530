#include "compare/flip.h"

#include "base/simd_math.h"

#include <glib.h>

#define PIXELS_PER_DEGREE 67.0206f

enum { TAPS = 2 * FLIP_REACH + 1, FEATURE_REACH = 9 };

typedef enum FlipKernel {
    /* The eye's blur for each opponent channel. That for blue and yellow is the sum of two. */
    KERNEL_LUMINANCE,
    KERNEL_RED_GREEN,
    KERNEL_BLUE_WIDE,
    KERNEL_BLUE_NARROW,
    /* A Gaussian and its derivatives, which find edges and points. */
    KERNEL_SMOOTH,
    KERNEL_EDGE,
    KERNEL_POINT,
    KERNEL_COUNT,
} FlipKernel;

typedef struct Kernels {
    float taps[KERNEL_COUNT][TAPS];
    float wide_share;
} Kernels;

/* Makes the positive taps sum to 1 and the negative to -1. Returns the positive sum as it was. */
static float normalize_taps(float taps[TAPS])
{
    float sums[2] = {0, 0};
    for (int i = 0; i < TAPS; i++)
        sums[taps[i] < 0] += fabsf(taps[i]);
    for (int i = 0; i < TAPS; i++)
        taps[i] /= sums[taps[i] < 0];
    return sums[0];
}

static Kernels make_kernels(void)
{
    static const float spreads[] = {0.0047f, 0.0053f, 0.04f, 0.025f}, wide_gain = 34.1f, narrow_gain = 13.5f;
    const float deviation = 0.5f * 0.082f * PIXELS_PER_DEGREE;
    Kernels kernels;
    for (int i = 0; i < TAPS; i++) {
        float x = (float)(i - FLIP_REACH), angle = (float)M_PI * x / PIXELS_PER_DEGREE, z = x / deviation;
        for (FlipKernel kernel = KERNEL_LUMINANCE; kernel <= KERNEL_BLUE_NARROW; kernel++)
            kernels.taps[kernel][i] = expf(-angle * angle / spreads[kernel]);
        float bell = fabsf(x) <= FEATURE_REACH ? expf(-z * z / 2) : 0;
        kernels.taps[KERNEL_SMOOTH][i] = bell;
        kernels.taps[KERNEL_EDGE][i] = -x * bell;
        kernels.taps[KERNEL_POINT][i] = (z * z - 1) * bell;
    }
    float sums[KERNEL_COUNT];
    for (FlipKernel kernel = 0; kernel < KERNEL_COUNT; kernel++)
        sums[kernel] = normalize_taps(kernels.taps[kernel]);
    float wide = wide_gain / sqrtf(spreads[KERNEL_BLUE_WIDE]) * sums[KERNEL_BLUE_WIDE] * sums[KERNEL_BLUE_WIDE];
    float narrow =
        narrow_gain / sqrtf(spreads[KERNEL_BLUE_NARROW]) * sums[KERNEL_BLUE_NARROW] * sums[KERNEL_BLUE_NARROW];
    kernels.wide_share = wide / (wide + narrow);
    return kernels;
}

/* XYZ is relative to the white point throughout. */
SIMD_INLINE vvec3 rgb_to_xyz(vvec3 c)
{
    return (vvec3){(0.4123866f * c.x + 0.3575915f * c.y + 0.1804505f * c.z) * (1 / 0.9504285f),
                   0.2126368f * c.x + 0.7151830f * c.y + 0.0721802f * c.z,
                   (0.0193306f * c.x + 0.1191972f * c.y + 0.9503726f * c.z) * (1 / 1.0889004f)};
}

SIMD_INLINE vvec3 xyz_to_clamped_rgb(vvec3 c)
{
    vfloat x = c.x * 0.9504285f, z = c.z * 1.0889004f;
    return (vvec3){v_clamp(3.2410033f * x - 1.5373989f * c.y - 0.4986159f * z, 0, 1),
                   v_clamp(-0.9692243f * x + 1.8759300f * c.y + 0.0415542f * z, 0, 1),
                   v_clamp(0.0556394f * x - 0.2040112f * c.y + 1.0571489f * z, 0, 1)};
}

SIMD_INLINE vfloat decode_srgb(vfloat value)
{
    value = v_clamp(value, 0, 1);
    return v_select(v_less(v_splat(0.04045f), value), v_pow((value + 0.055f) * (1 / 1.055f), v_splat(2.4f)),
                    value * (1 / 12.92f));
}

SIMD_INLINE vfloat lab_curve(vfloat value)
{
    const float knee = 6.f / 29;
    return v_select(v_less(v_splat(knee * knee * knee), value), v_pow(value, v_splat(1.f / 3)),
                    value * (1 / (3 * knee * knee)) + 4.f / 29);
}

/* L*a*b*, with colours fading in the dark (the Hunt effect). */
SIMD_INLINE vvec3 rgb_to_lab(vvec3 rgb)
{
    vvec3 xyz = rgb_to_xyz(rgb);
    vfloat y = lab_curve(xyz.y), lightness = 116 * y - 16;
    return (vvec3){lightness, 5 * lightness * (lab_curve(xyz.x) - y), 2 * lightness * (y - lab_curve(xyz.z))};
}

SIMD_INLINE vfloat hypotenuse(vfloat a, vfloat b)
{
    return v_sqrt(a * a + b * b);
}

SIMD_INLINE vfloat color_distance(vvec3 a, vvec3 b)
{
    return v_pow(v_abs(a.x - b.x) + hypotenuse(a.y - b.y, a.z - b.z), v_splat(0.7f));
}

SIMD_INLINE vfloat convolve(const float *values, ptrdiff_t step, const float taps[TAPS])
{
    vfloat sums[3] = {{0}};
#pragma GCC unroll 21
    for (int i = 0; i < TAPS; i++)
        sums[i % 3] += taps[i] * v_load(values + i * step);
    return sums[0] + sums[1] + sums[2];
}

/* Turns one image to Y, X - Y and Y - Z, and runs each kernel along its rows into a plane of `blurred`. */
static void blur_rows(const FlipBlock *block, float *const planes[3], const Kernels *kernels, float *blurred)
{
    static const int sources[KERNEL_COUNT] = {[KERNEL_RED_GREEN] = 1, [KERNEL_BLUE_WIDE] = 2, [KERNEL_BLUE_NARROW] = 2};
    ptrdiff_t size = (ptrdiff_t)block->stride * (block->height + 2 * FLIP_REACH);
    for (ptrdiff_t row = 0; row < size; row += block->stride) {
        for (ptrdiff_t i = row; i < row + block->width + (TAPS - 1); i += LANES) {
            vvec3 xyz = rgb_to_xyz((vvec3){decode_srgb(v_load(planes[0] + i)), decode_srgb(v_load(planes[1] + i)),
                                           decode_srgb(v_load(planes[2] + i))});
            v_store(planes[0] + i, xyz.y);
            v_store(planes[1] + i, xyz.x - xyz.y);
            v_store(planes[2] + i, xyz.y - xyz.z);
        }
        for (FlipKernel kernel = 0; kernel < KERNEL_COUNT; kernel++)
            for (ptrdiff_t i = row; i < row + block->width; i += LANES)
                v_store(blurred + kernel * size + i, convolve(planes[sources[kernel]] + i, 1, kernels->taps[kernel]));
    }
}

typedef struct Percept {
    vvec3 lab;
    vfloat edge, point;
} Percept;

/* One function serves both images, so that equal pixels round alike and give exactly zero. */
static __attribute__((noinline)) void perceive(const float *blurred, ptrdiff_t size, int stride, const Kernels *kernels,
                                               Percept *percept)
{
#define BLUR(across, down) convolve(blurred + (across)*size, stride, kernels->taps[down])
    vfloat y = BLUR(KERNEL_LUMINANCE, KERNEL_LUMINANCE);
    vfloat blue = BLUR(KERNEL_BLUE_WIDE, KERNEL_BLUE_WIDE) * kernels->wide_share +
                  BLUR(KERNEL_BLUE_NARROW, KERNEL_BLUE_NARROW) * (1 - kernels->wide_share);
    percept->lab = rgb_to_lab(xyz_to_clamped_rgb((vvec3){y + BLUR(KERNEL_RED_GREEN, KERNEL_RED_GREEN), y, y - blue}));
    percept->edge = hypotenuse(BLUR(KERNEL_EDGE, KERNEL_SMOOTH), BLUR(KERNEL_SMOOTH, KERNEL_EDGE));
    percept->point = hypotenuse(BLUR(KERNEL_POINT, KERNEL_SMOOTH), BLUR(KERNEL_SMOOTH, KERNEL_POINT));
#undef BLUR
}

/* The first 40% of the distance from green to blue takes up 95% of the scale. Edges and points then amplify it. */
SIMD_INLINE vfloat visible_error(const Percept *a, const Percept *b, vfloat green_to_blue)
{
    const float knee = 0.4f, at_knee = 0.95f;
    vfloat distance = color_distance(a->lab, b->lab) / green_to_blue;
    vfloat color = v_min(distance * (at_knee / knee), at_knee + (distance - knee) * ((1 - at_knee) / (1 - knee)));
    vfloat feature = v_sqrt(v_max(v_abs(a->edge - b->edge), v_abs(a->point - b->point)) * (float)M_SQRT1_2);
    return v_pow(color, 1 - feature);
}

void SIMD_NAME(flip_measure)(const FlipBlock *block, float *errors)
{
    Kernels kernels = make_kernels();
    ptrdiff_t size = (ptrdiff_t)block->stride * (block->height + 2 * FLIP_REACH);
    g_autofree float *blurred = g_malloc_n((size_t)size * KERNEL_COUNT, 2 * sizeof(float));
    for (int image = 0; image < 2; image++)
        blur_rows(block, block->rgb[image], &kernels, blurred + size * KERNEL_COUNT * image);

    vfloat zero = v_splat(0), one = v_splat(1);
    vfloat green_to_blue = color_distance(rgb_to_lab((vvec3){zero, one, zero}), rgb_to_lab((vvec3){zero, zero, one}));
    for (int x = 0; x < block->width; x += LANES) {
        for (int i = x; i < block->height * block->stride; i += block->stride) {
            Percept a, b;
            perceive(blurred + i, size, block->stride, &kernels, &a);
            perceive(blurred + size * KERNEL_COUNT + i, size, block->stride, &kernels, &b);
            v_store(errors + i, visible_error(&a, &b, green_to_blue));
        }
    }
}

/* Single points and boxes. Code that runs on whole grids uses simd.h. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct Box {
    Vec3 min, max;
} Box;

/* fminf and fmaxf are library calls, for the sake of their NaN rules. These are one instruction. */
static inline float float_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float float_max(float a, float b)
{
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline float float_clamp(float x, float low, float high)
{
    return float_min(float_max(x, low), high);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 a, float factor)
{
    return (Vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline float vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length(Vec3 a)
{
    return sqrtf(vec3_dot(a, a));
}

/* The zero vector stays zero. */
static inline Vec3 vec3_normalize(Vec3 a)
{
    float length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline Box box_empty(void)
{
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool box_is_empty(Box box)
{
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

static inline Box box_union(Box a, Box b)
{
    return (Box){{float_min(a.min.x, b.min.x), float_min(a.min.y, b.min.y), float_min(a.min.z, b.min.z)},
                 {float_max(a.max.x, b.max.x), float_max(a.max.y, b.max.y), float_max(a.max.z, b.max.z)}};
}

static inline Box box_include(Box box, Vec3 point)
{
    return box_union(box, (Box){point, point});
}

static inline Box box_grow(Box box, float margin)
{
    Vec3 step = {margin, margin, margin};
    return (Box){vec3_sub(box.min, step), vec3_add(box.max, step)};
}

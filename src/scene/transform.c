#include "scene/transform.h"

#include <string.h>

/* A chord across this many degrees strays from its arc by 0.2% of the radius. */
static const float longest_turn = 7.5F;

struct Movement {
    Transform then;
    int depth, count;
    bool inverted; /* the keys hold inverses */
    float *times;
    TransformKey *keys;
};

bool transform_equal(const Transform *a, const Transform *b)
{
    return a->movement == b->movement && matrix_equal(&a->matrix, &b->matrix);
}

int transform_movement_count(const Transform *transform)
{
    return transform->movement ? transform->movement->depth : 0;
}

static void transform_concat(Transform *transform, const Matrix *matrix)
{
    transform->matrix = matrix_multiply(matrix, &transform->matrix);
}

static Vec3 matrix_row(const Matrix *matrix, int row)
{
    return (Vec3){matrix->m[row][0], matrix->m[row][1], matrix->m[row][2]};
}

/* Where the matrix points the three axes, leaving out scale and shear. */
static void find_axes(const Matrix *matrix, Vec3 axes[3])
{
    axes[0] = vec3_normalize(matrix_row(matrix, 0));
    axes[2] = vec3_normalize(vec3_cross(axes[0], matrix_row(matrix, 1)));
    axes[1] = vec3_cross(axes[2], axes[0]);
}

static void find_shortest_turn(TransformKey *key, const Matrix *next)
{
    if (!(matrix_determinant3(&key->matrix) * matrix_determinant3(next) > 0))
        return;
    Vec3 from[3], to[3], twice_sine = {0}, on_axis = {0};
    find_axes(&key->matrix, from);
    find_axes(next, to);
    float trace = 0;
    for (int i = 0; i < 3; i++) {
        twice_sine = vec3_add(twice_sine, vec3_cross(from[i], to[i]));
        trace += vec3_dot(from[i], to[i]);
        Vec3 sum = vec3_add(from[i], to[i]);
        if (vec3_length(sum) > vec3_length(on_axis))
            on_axis = sum;
    }
    float degrees = atan2f(vec3_length(twice_sine), trace - 1) * (float)(180 / G_PI);
    key->degrees = degrees > 0.001F ? degrees : 0;
    key->axis = degrees < 179.99F ? twice_sine : on_axis; /* The sine of a half turn says nothing. */
}

static bool keys_stand_still(const TransformKey *keys, int count)
{
    for (int i = 1; i < count; i++)
        if (keys[i - 1].degrees != 0 || !matrix_equal(&keys[i].matrix, &keys[0].matrix))
            return false;
    return true;
}

static bool keys_have_inverses(const TransformKey *keys, int count)
{
    Matrix inverse;
    for (int i = 0; i < count; i++)
        if (!matrix_invert(&keys[i].matrix, &inverse))
            return false;
    return true;
}

void transform_concat_keys(Transform *transform, const TransformKey *keys, int count, MovementPath path, Arena *arena)
{
    if (keys_stand_still(keys, count)) {
        transform_concat(transform, &keys[0].matrix);
        return;
    }
    Movement *movement = ARENA_NEW(arena, Movement, 1);
    *movement = (Movement){.then = *transform,
                           .depth = transform_movement_count(transform) + 1,
                           .count = count,
                           .inverted = path == PATH_CAMERA && keys_have_inverses(keys, count),
                           .times = ARENA_NEW(arena, float, count),
                           .keys = arena_copy(arena, keys, count * sizeof *keys)};
    for (int i = 0; i < count; i++) {
        movement->times[i] = keys[i].time;
        if (movement->inverted)
            matrix_invert(&keys[i].matrix, &movement->keys[i].matrix);
        if (i > 0 && (path == PATH_OBJECT || path == PATH_CAMERA))
            find_shortest_turn(&movement->keys[i - 1], &movement->keys[i].matrix);
    }
    *transform = (Transform){matrix_identity(), movement};
}

KeyPosition key_position(const float *times, int count, float time)
{
    int index = 0;
    while (index + 1 < count && times[index + 1] <= time)
        index++;
    if (index + 1 == count || time <= times[index])
        return (KeyPosition){index, 0};
    return (KeyPosition){index, (time - times[index]) / (times[index + 1] - times[index])};
}

/* Turns where the axes point, and leaves the origin where it is. */
static Matrix turn_axes(const Matrix *matrix, float degrees, Vec3 axis)
{
    if (degrees == 0)
        return *matrix;
    Matrix rotation = matrix_rotation(degrees, axis), turned = matrix_multiply(matrix, &rotation);
    memcpy(turned.m[3], matrix->m[3], sizeof turned.m[3]);
    return turned;
}

/* With the turn taken out of the next key, what is left between them is straight. */
static Matrix between_keys(const TransformKey *key, float fraction)
{
    if (fraction == 0)
        return key->matrix;
    Matrix mixed = turn_axes(&key[1].matrix, -key->degrees, key->axis);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            mixed.m[i][j] = key->matrix.m[i][j] + fraction * (mixed.m[i][j] - key->matrix.m[i][j]);
    return turn_axes(&mixed, fraction * key->degrees, key->axis);
}

Matrix transform_at(const Transform *transform, float time)
{
    Matrix result = transform->matrix;
    for (const Movement *movement = transform->movement; movement; movement = movement->then.movement) {
        KeyPosition position = key_position(movement->times, movement->count, time);
        Matrix moved = between_keys(&movement->keys[position.index], position.fraction);
        if (movement->inverted && !matrix_invert(&moved, &moved))
            moved = matrix_scaling((Vec3){0});
        result = matrix_multiply(&result, &moved);
        result = matrix_multiply(&result, &movement->then.matrix);
    }
    return result;
}

PoseTimes pose_times_new(float shutter_open, float shutter_close)
{
    return (PoseTimes){.count = shutter_close > shutter_open ? 2 : 1, .times = {shutter_open, shutter_close}};
}

void pose_times_add(PoseTimes *times, float time)
{
    KeyPosition position = key_position(times->times, times->count, time);
    if (position.fraction < 1e-4F || position.fraction > 1 - 1e-4F)
        return;
    if (times->count == MOST_POSES) {
        times->crowded = true;
        return;
    }
    float *place = &times->times[position.index + 1];
    memmove(place + 1, place, (times->count++ - position.index - 1) * sizeof time);
    *place = time;
}

/* No key lies between the two times. */
static float degrees_turned(const Transform *transform, float from, float to)
{
    float degrees = 0;
    for (const Movement *movement = transform->movement; movement; movement = movement->then.movement) {
        const float *times = movement->times;
        KeyPosition middle = key_position(times, movement->count, (from + to) / 2);
        if (middle.fraction > 0)
            degrees += fabsf(movement->keys[middle.index].degrees) * (to - from) /
                       (times[middle.index + 1] - times[middle.index]);
    }
    return degrees;
}

static void spread_evenly(PoseTimes *times)
{
    float open = times->times[0], close = times->times[times->count - 1];
    times->count = MOST_POSES;
    for (int i = 1; i < MOST_POSES - 1; i++)
        times->times[i] = open + (close - open) * (float)i / (MOST_POSES - 1);
    times->times[MOST_POSES - 1] = close;
}

void pose_times_follow(PoseTimes *times, const Transform *transform)
{
    for (const Movement *movement = transform->movement; movement; movement = movement->then.movement)
        for (int i = 0; i < movement->count; i++)
            pose_times_add(times, movement->times[i]);

    for (int i = times->count - 1; i > 0; i--) {
        float from = times->times[i - 1], to = times->times[i];
        float degrees = degrees_turned(transform, from, to);
        times->degrees += degrees;
        int steps = (int)ceilf(float_min(degrees / longest_turn, MOST_POSES));
        for (int step = 1; step < steps; step++)
            pose_times_add(times, from + (to - from) * (float)step / (float)steps);
    }
    if (times->crowded)
        spread_evenly(times);
}

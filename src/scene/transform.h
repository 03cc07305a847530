/* A transform that may change with time. It keeps its keys, since the shutter may not be known when they are given. */
#pragma once

#include "base/arena.h"
#include "base/matrix.h"
#include "scene/frame.h"

typedef struct Movement Movement;

typedef struct Transform {
    Matrix matrix;            /* applies first */
    const Movement *movement; /* then this, unless it is NULL */
} Transform;

/* How to get from one key to the next. */
typedef enum MovementPath {
    PATH_STRAIGHT, /* every point moves in a line */
    PATH_GIVEN,    /* by each key's own turn, which may be any number of revolutions */
    PATH_OBJECT,   /* by the shortest turn, while the origin moves in a line */
    PATH_CAMERA,   /* by the shortest turn, while the eye moves in a line */
} MovementPath;

typedef struct TransformKey {
    float time;
    Matrix matrix;
    Vec3 axis; /* of the turn to the next key */
    float degrees;
} TransformKey;

void transform_concat_keys(Transform *transform, const TransformKey *keys, int count, MovementPath path, Arena *arena);

Matrix transform_at(const Transform *transform, float time);
bool transform_equal(const Transform *a, const Transform *b);
int transform_movement_count(const Transform *transform);

/* The times within the shutter at which a primitive needs a pose, in order. */
typedef struct PoseTimes {
    int count;
    float times[MOST_POSES];
    float degrees; /* turned within the shutter */
    bool crowded;  /* more were wanted than fit */
} PoseTimes;

PoseTimes pose_times_new(float shutter_open, float shutter_close);
void pose_times_add(PoseTimes *times, float time);

/* Adds the transform's keys, and then enough times between them that its turns keep to their arcs. */
void pose_times_follow(PoseTimes *times, const Transform *transform);

/* Where a time lies among keys: `fraction` of the way from key `index` to the next. It is 0 at and past the ends. */
typedef struct KeyPosition {
    int index;
    float fraction;
} KeyPosition;

KeyPosition key_position(const float *times, int count, float time);

/* The buckets of a frame, and the memory that lives until the last bucket that needs it is done. */
#pragma once

#include "reyes/worker.h"

typedef struct Buckets Buckets;

typedef struct Bucket {
    PixelRect pixels;
    ScreenBound strata; /* all that its pixels' filters read, in whole blocks of 4x4 */
    int row;
} Bucket;

Buckets *buckets_new(const View *view, int threads);
void buckets_free(Buckets *buckets);

int buckets_count(const Buckets *buckets);
int buckets_size(const Buckets *buckets);

/* The strata of all the buckets. */
ScreenBound buckets_extent(const Buckets *buckets);

/* Hands out the next few buckets, as the numbers from `*first` to before `*end`. Returns false when none is left. */
bool buckets_take(Buckets *buckets, int *first, int *end);
Bucket buckets_get(const Buckets *buckets, int number);
void buckets_finish(Buckets *buckets, const Bucket *bucket);

/*
 * An arena for this worker alone, freed once `current` and every bucket that overlaps `bound` are finished. With no
 * current bucket it lasts as long as the frame.
 */
Arena *buckets_memory(Buckets *buckets, Worker *worker, const Bucket *current, ScreenBound bound);

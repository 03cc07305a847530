/* A loop whose steps run on several threads. */
#pragma once

typedef void ParallelStep(int index, void *data);

/* Returns when all `count` steps are done. The caller is one of the threads; 0 takes one for each processor. */
void parallel_for(int count, int threads, ParallelStep *step, void *data);

/* The number asked for, or for 0 one for each processor. */
int parallel_thread_count(int asked);

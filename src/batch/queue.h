/* Runs tasks on threads of their own, in order as far as their files demand, and shares the cores among them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct TaskQueue TaskQueue;
typedef struct Task Task;

typedef struct TaskStart {
    Task *task;
    int threads;
    const char *spoiled; /* a file that it reads and that an earlier task failed to write, or NULL */
} TaskStart;

/* The lists are NULL-terminated and copied. Their strings are interned. */
typedef struct TaskOptions {
    const char *const *reads, *const *writes;
    bool is_pass;          /* any later task may read its files, whether or not it names them */
    int64_t pixels, faces; /* measures of its work and of its memory */

    /* Returns whether the files were written. */
    bool (*run)(const TaskStart *start, void *data);
    void *data;
} TaskOptions;

TaskQueue *queue_new(int threads);

/* Waits while the queue is full. */
void queue_add(TaskQueue *queue, const TaskOptions *options);

/* Lets the next task start while this one only waits for the disk. */
void queue_release_threads(Task *task);

/* Waits for all tasks. */
void queue_free(TaskQueue *queue);

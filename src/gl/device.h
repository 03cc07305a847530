/* A context's traits and its buffers. Only the thread on which the context is current may call these. */
#pragma once

#include "gl/context.h"
#include "gl/layout.h"
#include "reyes/reyes.h"

typedef struct Buffer {
    GLuint name;
    GLuint view; /* a texture that shows it, or 0 */
    size_t size;
    void *mapped; /* if it lies in the host's memory */
} Buffer;

/* In bytes. Buffers grow as frames need them, up to these. */
typedef struct Budget {
    size_t samples, fragments, texels, planes, vertices, packets;
    size_t largest_buffer;
} Budget;

typedef struct Device {
    Gl gl;
    Context *context;
    char *name;
    bool is_software, has_wide_atomics;
    Budget budget;

    Buffer buffers[BUFFER_COUNT];
    GLuint picture;
    GArray *marks; /* NULL unless stages are being timed */
} Device;

/* Leaves the context current. */
Device *device_new(GError **error);
void device_free(Device *device);

/* The first `kept` bytes survive if it has to grow. */
void device_reserve(Device *device, int binding, size_t size, size_t kept);
void device_write(Device *device, int binding, size_t offset, size_t size, const void *data);
void device_replace(Device *device, int binding, size_t size, const void *data);
void device_set_picture(Device *device, const Picture *picture);

/* Memory on the host that the device copies to and from. False if there is not enough. */
bool device_reserve_mapped(Device *device, Buffer *buffer, size_t size);
void device_copy(Device *device, const Buffer *to, const Buffer *from, size_t offset, size_t size);

/* What comes next sees all that programs have written so far. */
void device_order(Device *device);

GLsync device_fence(Device *device);

/* False if the device has failed, or run out of memory, since the last call. */
bool device_wait(Device *device, GLsync fence);

/* Charges the device's time from here on to `stage`, or to none with STAGE_COUNT. */
void device_start_timing(Device *device);
void device_mark(Device *device, ReyesStage stage);
void device_end_timing(Device *device, double seconds[STAGE_COUNT]);

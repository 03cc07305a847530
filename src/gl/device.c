#include "gl/device.h"

#include <gio/gio.h>

enum { MIB = 1 << 20, LEAST_MIB = 16, MOST_MIB = 4096, UNKNOWN_GPU_MIB = 1024, SOFTWARE_MIB = 384 };

/* Lists of fragments are read in no order. An H200 takes forty times as long over each in a pool of 1 GiB. */
enum { MOST_FRAGMENT_MIB = 256 };

/* From GL_NVX_gpu_memory_info, which Mesa has too. In KiB. */
#define GPU_MEMORY_INFO_DEDICATED_VIDMEM 0x9047

typedef struct Mark {
    GLuint query;
    ReyesStage stage;
} Mark;

static guint64 default_mebibytes(const Device *device)
{
    GLint kibibytes = 0;
    if (device->is_software)
        return SOFTWARE_MIB;
    if (gl_has_extension(&device->gl, "GL_NVX_gpu_memory_info"))
        device->gl.GetIntegerv(GPU_MEMORY_INFO_DEDICATED_VIDMEM, &kibibytes);
    return kibibytes > 0 ? CLAMP((guint64)kibibytes / 1024 / 3, 8 * LEAST_MIB, MOST_MIB) : UNKNOWN_GPU_MIB;
}

static bool plan_memory(Device *device, GError **error)
{
    guint64 mebibytes = default_mebibytes(device);
    const char *wish = g_getenv("RIBTIDE_GL_MEMORY");
    if (wish && !g_ascii_string_to_unsigned(wish, 10, LEAST_MIB, MOST_MIB, &mebibytes, NULL)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                    "RIBTIDE_GL_MEMORY must be a whole number of MiB from %d to %d", LEAST_MIB, MOST_MIB);
        return false;
    }
    GLint64 largest = 0;
    device->gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    size_t whole = mebibytes * MIB, most = (size_t)MIN(largest, 1024 * MIB);
    device->budget = (Budget){
        .samples = whole / 20 * 7,
        .fragments = MIN(whole / 4, MIN(MOST_FRAGMENT_MIB * MIB, most)),
        .texels = MIN(whole / 4, most),
        .planes = MIN(whole / 12, most),
        .vertices = MIN(whole / 32, most),
        .packets = MIN(whole / 128, most),
        .largest_buffer = most,
    };
    return true;
}

Device *device_new(GError **error)
{
    Device *device = g_new0(Device, 1);
    const Gl *gl = &device->gl;
    device->context = context_new(&device->gl, error);
    if (device->context) {
        device->name = g_strdup((const char *)gl->GetString(GL_RENDERER));
        device->is_software = gl_is_software(gl);
    }
    if (!device->context || !plan_memory(device, error)) {
        device_free(device);
        return NULL;
    }
    device->has_wide_atomics = gl_has_extension(gl, "GL_NV_shader_atomic_int64") &&
                               gl_has_extension(gl, "GL_ARB_gpu_shader_int64") &&
                               g_strcmp0(g_getenv("RIBTIDE_GL_ATOMICS"), "32") != 0;
    gl->GenBuffers(1, &device->picture);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, device->picture);
    for (int binding = 0; binding < BUFFER_COUNT; binding++)
        device_reserve(device, binding, 1, 0);
    return device;
}

/* Buffers and programs go with their context. */
void device_free(Device *device)
{
    g_clear_pointer(&device->context, context_free);
    g_free(device->name);
    g_free(device);
}

static void bind_for_writing(Device *device, const Buffer *buffer)
{
    device->gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
}

/*
 * A little more than is asked for, since the next frame is much like this one. It is never a power of two, for which
 * llvmpipe would compile each program that reads it as a texture a second time.
 */
static size_t roomy(size_t size)
{
    return ((size + size / 16 + 4096) & -(size_t)4096) + 256;
}

/* See READ_ONLY_WORDS in common.glsl. */
static void show_as_texture(Device *device, int binding)
{
    GLuint *view = &device->buffers[binding].view;
    if (!*view)
        device->gl.GenTextures(1, view);
    device->gl.ActiveTexture(GL_TEXTURE0 + (GLenum)binding);
    device->gl.BindTexture(GL_TEXTURE_BUFFER, *view);
    device->gl.TexBuffer(GL_TEXTURE_BUFFER, GL_R32I, device->buffers[binding].name);
    device->gl.ActiveTexture(GL_TEXTURE0);
}

void device_reserve(Device *device, int binding, size_t size, size_t kept)
{
    const Gl *gl = &device->gl;
    Buffer *buffer = &device->buffers[binding], old = *buffer;
    if (size <= old.size)
        return;
    if (!kept)
        gl->DeleteBuffers(1, &old.name);
    buffer->size = MAX(size, MIN(roomy(size), device->budget.largest_buffer));
    gl->GenBuffers(1, &buffer->name);
    bind_for_writing(device, buffer);
    gl->BufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->size, NULL, GL_DYNAMIC_STORAGE_BIT);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, (GLuint)binding, buffer->name);
    if (device->is_software && (binding == PACKETS || binding == TEXELS))
        show_as_texture(device, binding);
    if (kept) {
        device_copy(device, buffer, &old, 0, kept);
        gl->DeleteBuffers(1, &old.name);
    }
}

void device_write(Device *device, int binding, size_t offset, size_t size, const void *data)
{
    bind_for_writing(device, &device->buffers[binding]);
    device->gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

void device_replace(Device *device, int binding, size_t size, const void *data)
{
    device_reserve(device, binding, size, 0);
    device_write(device, binding, 0, size, data);
}

void device_set_picture(Device *device, const Picture *picture)
{
    union {
        Picture picture;
        float vectors[sizeof(Picture) / sizeof(float[4]) + 1][4];
    } padded = {*picture};
    device->gl.BindBuffer(GL_UNIFORM_BUFFER, device->picture);
    device->gl.BufferData(GL_UNIFORM_BUFFER, sizeof padded, &padded, GL_DYNAMIC_DRAW);
}

bool device_reserve_mapped(Device *device, Buffer *buffer, size_t size)
{
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const Gl *gl = &device->gl;
    if (size <= buffer->size && buffer->mapped)
        return true;
    gl->DeleteBuffers(1, &buffer->name);
    buffer->size = roomy(size);
    gl->GenBuffers(1, &buffer->name);
    bind_for_writing(device, buffer);
    gl->BufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->size, NULL, access | GL_CLIENT_STORAGE_BIT);
    buffer->mapped = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)buffer->size, access);
    return buffer->mapped != NULL;
}

void device_copy(Device *device, const Buffer *to, const Buffer *from, size_t offset, size_t size)
{
    device->gl.BindBuffer(GL_COPY_READ_BUFFER, from->name);
    bind_for_writing(device, to);
    device->gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLintptr)offset,
                                 (GLsizeiptr)size);
}

void device_order(Device *device)
{
    device->gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

GLsync device_fence(Device *device)
{
    GLsync fence = device->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    device->gl.Flush();
    return fence;
}

bool device_wait(Device *device, GLsync fence)
{
    const GLuint64 second = 1000000000;
    GLenum state = GL_TIMEOUT_EXPIRED;
    while (state == GL_TIMEOUT_EXPIRED)
        state = device->gl.ClientWaitSync(fence, 0, second);
    device->gl.DeleteSync(fence);
    return device->gl.GetError() == GL_NO_ERROR && state != GL_WAIT_FAILED;
}

void device_start_timing(Device *device)
{
    device->marks = g_array_new(false, false, sizeof(Mark));
}

void device_mark(Device *device, ReyesStage stage)
{
    if (!device->marks)
        return;
    Mark mark = {.stage = stage};
    device->gl.GenQueries(1, &mark.query);
    device->gl.QueryCounter(mark.query, GL_TIMESTAMP);
    g_array_append_val(device->marks, mark);
}

void device_end_timing(Device *device, double seconds[STAGE_COUNT])
{
    g_autoptr(GArray) marks = g_steal_pointer(&device->marks);
    ReyesStage stage = STAGE_COUNT;
    GLuint64 began = 0;
    for (guint k = 0; k < marks->len; k++) {
        const Mark *mark = &g_array_index(marks, Mark, k);
        GLuint64 now = 0;
        device->gl.GetQueryObjectui64v(mark->query, GL_QUERY_RESULT, &now);
        device->gl.DeleteQueries(1, &mark->query);
        if (stage != STAGE_COUNT)
            seconds[stage] += 1e-9 * (double)(now - began);
        stage = mark->stage;
        began = now;
    }
}

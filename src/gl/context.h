/* An OpenGL 4.3 context with no window. EGL is loaded only here, so the program starts on machines that lack it. */
#pragma once

#include <GL/glcorearb.h>
#include <glib.h>
#include <stdbool.h>

/* clang-format off */
#define GL_FUNCTIONS(X) \
    X(BindBuffer, BINDBUFFER) \
    X(BindBufferBase, BINDBUFFERBASE) \
    X(BufferData, BUFFERDATA) \
    X(BufferStorage, BUFFERSTORAGE) \
    X(BufferSubData, BUFFERSUBDATA) \
    X(ClientWaitSync, CLIENTWAITSYNC) \
    X(CopyBufferSubData, COPYBUFFERSUBDATA) \
    X(CreateShaderProgramv, CREATESHADERPROGRAMV) \
    X(DeleteBuffers, DELETEBUFFERS) \
    X(DeleteProgram, DELETEPROGRAM) \
    X(DeleteQueries, DELETEQUERIES) \
    X(DeleteSync, DELETESYNC) \
    X(DispatchCompute, DISPATCHCOMPUTE) \
    X(FenceSync, FENCESYNC) \
    X(Flush, FLUSH) \
    X(GenBuffers, GENBUFFERS) \
    X(GenQueries, GENQUERIES) \
    X(GetError, GETERROR) \
    X(GetInteger64v, GETINTEGER64V) \
    X(GetIntegerv, GETINTEGERV) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) \
    X(GetProgramiv, GETPROGRAMIV) \
    X(GetQueryObjectui64v, GETQUERYOBJECTUI64V) \
    X(GetString, GETSTRING) \
    X(GetStringi, GETSTRINGI) \
    X(MapBufferRange, MAPBUFFERRANGE) \
    X(MemoryBarrier, MEMORYBARRIER) \
    X(QueryCounter, QUERYCOUNTER) \
    X(Uniform4i, UNIFORM4I) \
    X(UseProgram, USEPROGRAM)
/* clang-format on */

typedef struct Gl {
#define DECLARE(name, capitals) PFNGL##capitals##PROC name;
    GL_FUNCTIONS(DECLARE)
#undef DECLARE
} Gl;

typedef struct Context Context;

/* Takes a GPU before a software renderer, and fills `gl`. The context is left current. */
Context *context_new(Gl *gl, GError **error);
void context_free(Context *context);

bool context_enter(Context *context);
void context_leave(Context *context);

/* These ask the current context. */
bool gl_has_extension(const Gl *gl, const char *name);
bool gl_is_software(const Gl *gl);

/* An OpenGL 4.3 context with no window. EGL is loaded only here, so the program starts on machines that lack it. */
#pragma once

#include <GL/glcorearb.h>
#include <glib.h>
#include <stdbool.h>

/* clang-format off */
#define GL_FUNCTIONS(X) \
    X(ActiveTexture, ACTIVETEXTURE) \
    X(AttachShader, ATTACHSHADER) \
    X(BindBuffer, BINDBUFFER) \
    X(BindBufferBase, BINDBUFFERBASE) \
    X(BindFramebuffer, BINDFRAMEBUFFER) \
    X(BindImageTexture, BINDIMAGETEXTURE) \
    X(BindTexture, BINDTEXTURE) \
    X(BindVertexArray, BINDVERTEXARRAY) \
    X(BindVertexBuffer, BINDVERTEXBUFFER) \
    X(BufferData, BUFFERDATA) \
    X(BufferStorage, BUFFERSTORAGE) \
    X(BufferSubData, BUFFERSUBDATA) \
    X(Clear, CLEAR) \
    X(ClientWaitSync, CLIENTWAITSYNC) \
    X(CompileShader, COMPILESHADER) \
    X(CopyBufferSubData, COPYBUFFERSUBDATA) \
    X(CreateProgram, CREATEPROGRAM) \
    X(CreateShader, CREATESHADER) \
    X(DeleteBuffers, DELETEBUFFERS) \
    X(DeleteProgram, DELETEPROGRAM) \
    X(DeleteQueries, DELETEQUERIES) \
    X(DeleteShader, DELETESHADER) \
    X(DeleteSync, DELETESYNC) \
    X(DeleteTextures, DELETETEXTURES) \
    X(Disable, DISABLE) \
    X(DispatchCompute, DISPATCHCOMPUTE) \
    X(DrawElements, DRAWELEMENTS) \
    X(Enable, ENABLE) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) \
    X(FenceSync, FENCESYNC) \
    X(Flush, FLUSH) \
    X(FramebufferTexture, FRAMEBUFFERTEXTURE) \
    X(FrontFace, FRONTFACE) \
    X(GenBuffers, GENBUFFERS) \
    X(GenFramebuffers, GENFRAMEBUFFERS) \
    X(GenQueries, GENQUERIES) \
    X(GenTextures, GENTEXTURES) \
    X(GenVertexArrays, GENVERTEXARRAYS) \
    X(GetError, GETERROR) \
    X(GetInteger64v, GETINTEGER64V) \
    X(GetIntegerv, GETINTEGERV) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) \
    X(GetProgramiv, GETPROGRAMIV) \
    X(GetQueryObjectui64v, GETQUERYOBJECTUI64V) \
    X(GetShaderInfoLog, GETSHADERINFOLOG) \
    X(GetString, GETSTRING) \
    X(GetStringi, GETSTRINGI) \
    X(LinkProgram, LINKPROGRAM) \
    X(MapBufferRange, MAPBUFFERRANGE) \
    X(MemoryBarrier, MEMORYBARRIER) \
    X(QueryCounter, QUERYCOUNTER) \
    X(ShaderSource, SHADERSOURCE) \
    X(TexBuffer, TEXBUFFER) \
    X(TexStorage2DMultisample, TEXSTORAGE2DMULTISAMPLE) \
    X(Uniform4i, UNIFORM4I) \
    X(UseProgram, USEPROGRAM) \
    X(Viewport, VIEWPORT)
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

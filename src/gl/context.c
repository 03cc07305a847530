#include "gl/context.h"

#include "gl/layout.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <gio/gio.h>
#include <string.h>

enum { MOST_DEVICES = 32 };

#define EGL_FUNCTIONS(X)                      \
    X(BindAPI, BINDAPI)                       \
    X(CreateContext, CREATECONTEXT)           \
    X(DestroyContext, DESTROYCONTEXT)         \
    X(GetPlatformDisplay, GETPLATFORMDISPLAY) \
    X(Initialize, INITIALIZE)                 \
    X(MakeCurrent, MAKECURRENT)               \
    X(QueryDevicesEXT, QUERYDEVICESEXT)

struct Context {
    PFNEGLGETPROCADDRESSPROC find;
#define DECLARE(name, capitals) PFNEGL##capitals##PROC name;
    EGL_FUNCTIONS(DECLARE)
    EGLDisplay display;
    EGLContext handle;
};

bool gl_has_extension(const Gl *gl, const char *name)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint k = 0; k < count; k++)
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)k), name) == 0)
            return true;
    return false;
}

bool gl_is_software(const Gl *gl)
{
    return strstr((const char *)gl->GetString(GL_RENDERER), "llvmpipe") != NULL;
}

bool context_enter(Context *context)
{
    return context->BindAPI(EGL_OPENGL_API) &&
           context->MakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle);
}

void context_leave(Context *context)
{
    context->MakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

/* The display stays open, since all of a process's users share it. */
static void close_context(Context *context)
{
    context_leave(context);
    context->DestroyContext(context->display, g_steal_pointer(&context->handle));
}

static bool has_enough_buffers(const Gl *gl)
{
    GLint bindings = 0, blocks = 0;
    gl->GetIntegerv(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, &bindings);
    gl->GetIntegerv(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, &blocks);
    return MIN(bindings, blocks) >= BUFFER_COUNT;
}

/* Returns what the display lacks, or NULL with its context current. */
static const char *open_context(Context *context, EGLDisplay display, Gl *gl)
{
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (display == EGL_NO_DISPLAY || !context->Initialize(display, NULL, NULL) || !context->BindAPI(EGL_OPENGL_API))
        return "EGL finds no driver for OpenGL (Debian has one in libegl-mesa0 and libgl1-mesa-dri)";
    context->display = display;
    context->handle = context->CreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context->handle)
        return "the driver does not offer OpenGL 4.3";

    const char *lack = context_enter(context) ? NULL : "the driver cannot draw without a window";
#define LOAD_GL(name, capitals) gl->name = (PFNGL##capitals##PROC)context->find("gl" #name);
    GL_FUNCTIONS(LOAD_GL)
    if (!lack && !gl_has_extension(gl, "GL_ARB_buffer_storage"))
        lack = "the driver does not offer GL_ARB_buffer_storage";
    if (!lack && !has_enough_buffers(gl))
        lack = "the driver offers fewer than " G_STRINGIFY(BUFFER_COUNT) " shader storage buffers";
    if (lack)
        close_context(context);
    return lack;
}

/* Mesa lists its software renderer last. */
static const char *open_best(Context *context, Gl *gl)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!context->QueryDevicesEXT || !context->QueryDevicesEXT(MOST_DEVICES, devices, &count) || count == 0)
        return open_context(context, context->GetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), gl);
    const char *lack = NULL;
    for (EGLint k = 0; k < count && !context->handle; k++)
        lack = open_context(context, context->GetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[k], NULL), gl);
    return lack;
}

static const char *load_egl(Context *context)
{
    void *library = dlopen("libEGL.so.1", RTLD_NOW);
    context->find = library ? (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress") : NULL;
    if (!context->find)
        return "the library libEGL.so.1 cannot be loaded (Debian has it in libegl1)";
#define LOAD_EGL(name, capitals) context->name = (PFNEGL##capitals##PROC)context->find("egl" #name);
    EGL_FUNCTIONS(LOAD_EGL)
    return context->GetPlatformDisplay ? NULL : "libEGL.so.1 is older than EGL 1.5";
}

Context *context_new(Gl *gl, GError **error)
{
    Context context = {0};
    const char *lack = load_egl(&context);
    if (!lack)
        lack = open_best(&context, gl);
    if (!lack)
        return g_memdup2(&context, sizeof context);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "no usable OpenGL: %s", lack);
    return NULL;
}

void context_free(Context *context)
{
    close_context(context);
    g_free(context);
}

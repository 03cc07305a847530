/*
 * Drafts on a software renderer. Its rasteriser takes four samples a pixel in about the time that a compute program
 * takes for one, which makes outlines smooth.
 */
#include "gl/drawing.h"
#include "reyes/branch.h"

enum { LONGEST_SIDE = 4096 };

bool raster_suits(const Drawing *drawing)
{
    const Frame *frame = drawing->view.frame;
    if (!drawing->quality.draft || drawing->quality.wireframe || !drawing->device->is_software || frame->wants_depth ||
        frame->extra_channel_count || MAX(frame->camera.width, frame->camera.height) > LONGEST_SIDE)
        return false;
    for (int k = 0; k < frame->primitive_count; k++) {
        const Attributes *attributes = frame->primitives[k].attributes;
        if (!drawing->tree->surfaces[k].opaque || attributes->matte || attributes->presence_low > 0 ||
            attributes->presence_high < 1)
            return false;
    }
    return true;
}

static void raster_init(Drawing *drawing, Raster *raster)
{
    const Gl *gl = &drawing->device->gl;
    GLuint name = 0;
    gl->GenFramebuffers(1, &name);
    gl->BindFramebuffer(GL_FRAMEBUFFER, name);
    gl->GenVertexArrays(1, &name);
    gl->BindVertexArray(name);
    gl->EnableVertexAttribArray(0);
    gl->EnableVertexAttribArray(1);
    gl->GenBuffers(1, &name);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, name);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    gl->Enable(GL_CLIP_DISTANCE0);
    gl->Enable(GL_CLIP_DISTANCE1);
    raster->is_ready = true;
}

void raster_clear(Drawing *drawing)
{
    static const GLenum formats[] = {GL_DEPTH_COMPONENT32F, GL_RGBA16F},
                        places[] = {GL_DEPTH_ATTACHMENT, GL_COLOR_ATTACHMENT0};
    const Gl *gl = &drawing->device->gl;
    const int *size = drawing->picture.pixels;
    Raster *raster = &drawing->renderer->raster;
    if (!raster->is_ready)
        raster_init(drawing, raster);
    if (size[0] != raster->size[0] || size[1] != raster->size[1]) {
        gl->DeleteTextures(2, raster->textures);
        gl->GenTextures(2, raster->textures);
        for (int k = 0; k < 2; k++) {
            raster->size[k] = size[k];
            gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, raster->textures[k]);
            gl->TexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, RASTER_SAMPLES, formats[k], size[0], size[1],
                                        GL_TRUE);
            gl->FramebufferTexture(GL_FRAMEBUFFER, places[k], raster->textures[k], 0);
        }
        gl->BindImageTexture(0, raster->textures[1], 0, GL_FALSE, 0, GL_READ_ONLY, formats[1]);
    }
    gl->Viewport(0, 0, size[0], size[1]);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* A strip for each row of micropolygons, with the diagonals that sampling takes. */
static void list_strips(const TreeNode *node, GArray *indices)
{
    int first = 0;
    for (const DicePlan *plan = node->plans; plan < node->plans + node->plan_count; first += plan_point_count(plan++)) {
        int columns = plan->rates[0] + 1;
        guint at = indices->len;
        g_array_set_size(indices, at + (guint)(plan->rates[1] * (2 * columns + 1)));
        for (int row = 0, point = first; row < plan->rates[1]; row++) {
            for (int column = 0; column < columns; column++, point++) {
                g_array_index(indices, GLushort, at++) = (GLushort)(point + columns);
                g_array_index(indices, GLushort, at++) = (GLushort)point;
            }
            g_array_index(indices, GLushort, at++) = G_MAXUSHORT;
        }
    }
}

void raster_draw(Drawing *drawing, const GridBatch *batch)
{
    const Gl *gl = &drawing->device->gl;
    if (!dispatch_use(drawing, programs_pass(drawing->renderer->programs, PASS_RASTERISE, (PassVariant){0})))
        return;
    device_mark(drawing->device, STAGE_SAMPLE);
    gl->MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(GLushort));
    for (guint k = 0; k < batch->entries->len; k++) {
        const BatchEntry *entry = &g_array_index(batch->entries, BatchEntry, k);
        const Head *head = &entry->head;
        list_strips(entry->node, g_array_set_size(indices, 0));
        gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(sizeof(GLushort) * indices->len), indices->data,
                       GL_STREAM_DRAW);
        for (GLuint attribute = 0; attribute < 2; attribute++) {
            GLintptr first = head->vertices + (attribute ? 0 : head->count);
            gl->BindVertexBuffer(attribute, drawing->device->buffers[VERTICES].name, first * (GLintptr)sizeof(float[4]),
                                 sizeof(float[4]));
        }
        (head->facing != 0 ? gl->Enable : gl->Disable)(GL_CULL_FACE);
        gl->FrontFace(head->facing > 0 ? GL_CCW : GL_CW);
        gl->DrawElements(GL_TRIANGLE_STRIP, (GLsizei)indices->len, GL_UNSIGNED_SHORT, NULL);
    }
}

/* Puts a shader's kernel and the functions that it calls together as one piece of GLSL. */
#include "compiler/glsl/writer.h"

enum { MOST_ARRAY_ELEMENTS = 2048 };

static Writer writer_start(GlslCode *code, Describer *describer, const Kernel *kernel)
{
    return (Writer){
        .code = code,
        .describer = describer,
        .kernel = kernel,
        .top = g_string_new(""),
        .listing = listing_start(g_string_new(""), 1),
        .loaded_in = ARENA_NEW(kernel->arena, const void *, kernel->nodes->len),
        .node_planes = ARENA_NEW(kernel->arena, int, kernel->nodes->len),
        .slot_planes = ARENA_NEW(kernel->arena, int, kernel->slots->len),
    };
}

static void writer_finish(Writer *writer, GString *text)
{
    g_string_append_printf(text, "{\n%s%s}\n\n", writer->top->str, writer->listing.text->str);
    g_string_free(writer->top, true);
    g_string_free(writer->listing.text, true);
    listing_finish(&writer->listing);
}

static void write_function(GString *text, const IrShader *shader, const IrFunction *function)
{
    g_autoptr(Kernel) kernel = kernel_new_function(shader, function);
    g_string_append_printf(text, "void SELF(call%d)(", glsl_function_number(shader, function));
    for (int k = 0; k < function->parameter_count; k++)
        g_string_append_printf(text, "%s%s a%d", k ? ", " : "", glsl_type(shader->values[function->parameter + k].type),
                               k);
    for (int k = 0; k < function->result_count; k++)
        g_string_append_printf(text, ", out %s r%d", glsl_type(kernel->results[k]->type), k);
    g_string_append(text, ")\n");

    Writer writer = writer_start(NULL, NULL, kernel);
    glsl_write_region(&writer, &kernel->body);
    for (int k = 0; k < function->result_count; k++)
        glsl_line(&writer, "r%d = %s;", k, glsl_value(&writer, kernel->results[k]));
    writer_finish(&writer, text);
}

static bool calls(const Kernel *kernel, const IrFunction *function)
{
    for (guint id = 0; id < kernel->nodes->len; id++) {
        const KernelNode *node = kernel->nodes->pdata[id];
        if (node->live && node->op == IR_CALL && node->origin->function == function)
            return true;
    }
    return false;
}

GlslCode *glsl_code_new(const IrShader *shader, const bool *varying)
{
    g_autoptr(Kernel) kernel = kernel_new(shader, KERNEL_WHOLE, varying);
    if (kernel_array_elements(kernel) > MOST_ARRAY_ELEMENTS)
        return NULL;
    GString *text = g_string_new("");
    for (const IrFunction *function = shader->functions; function; function = function->next)
        if (calls(kernel, function))
            write_function(text, shader, function);

    Describer describer = describer_start(shader, varying);
    describe_kernel(&describer, kernel, KERNEL_WHOLE);
    kernel_mask(kernel);
    kernel->looks_up_in_segments = true;
    kernel_cut(kernel);

    GlslCode *code = g_new0(GlslCode, 1);
    code->needs = g_array_new(false, false, sizeof(GlslNeed));
    code->places = ARENA_NEW(kernel->arena, int, kernel->nodes->len);
    Writer writer = writer_start(code, &describer, kernel);
    glsl_declare_slots(&writer);
    glsl_write_region(&writer, &kernel->body);
    g_string_append(text, "void SELF(run)(int record, int points, int exports, int scratch)\n");
    writer_finish(&writer, text);

    for (guint id = 0; id < kernel->nodes->len; id++) {
        const KernelNode *node = kernel->nodes->pdata[id];
        if (node->op == NODE_CONSTANT && node->type == IR_STRING)
            code->places[id] = describe_string(&describer, node->constant.s);
    }
    code->text = g_string_free(text, false);
    code->description = describer_finish(&describer);
    code->kernel = g_steal_pointer(&kernel);
    return code;
}

void glsl_code_free(GlslCode *code)
{
    if (!code)
        return;
    g_free(code->text);
    g_bytes_unref(code->description);
    g_array_unref(code->needs);
    kernel_free(code->kernel);
    g_free(code);
}

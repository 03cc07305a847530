/* Puts a shader's kernels, the functions that they call and its description together as one piece of C. */
#include "base/embedded.h"
#include "compiler/vector/emitter.h"

/* Inlining noise saves a tenth of its time, and each copy adds to the C compiler's. */
enum { MOST_INLINED_CALLS = 12 };

/* Each takes a vector of stack, or a plane. */
enum { MOST_ARRAY_ELEMENTS = 32768 };

static const char *const kernel_names[KERNEL_PURPOSE_COUNT] = {"whole", "position"};

/* Of `function`, or of any if that is NULL. */
static int count_calls(Kernel *const *kernels, const IrFunction *function)
{
    int count = 0;
    for (KernelPurpose purpose = 0; purpose < KERNEL_PURPOSE_COUNT && kernels[purpose]; purpose++) {
        for (guint id = 0; id < kernels[purpose]->nodes->len; id++) {
            const KernelNode *node = kernels[purpose]->nodes->pdata[id];
            count += node->live && node->op == IR_CALL && (!function || node->origin->function == function);
        }
    }
    return count;
}

static bool arrays_fit(const Kernel *kernel, Diagnostics *diagnostics)
{
    int64_t elements = kernel_array_elements(kernel);
    if (elements > MOST_ARRAY_ELEMENTS)
        report_error(diagnostics, kernel->shader->where,
                     "the arrays of '%s' hold %" G_GINT64_FORMAT " numbers in all, and the limit is %d",
                     kernel->shader->name, elements, MOST_ARRAY_ELEMENTS);
    return elements <= MOST_ARRAY_ELEMENTS;
}

static void write_functions(GString *text, Describer *describer, Kernel *const *kernels, const char *symbol)
{
    bool inlined = count_calls(kernels, NULL) <= MOST_INLINED_CALLS;
    for (const IrFunction *function = describer->shader->functions; function; function = function->next) {
        if (!count_calls(kernels, function))
            continue;
        g_autoptr(Kernel) kernel = kernel_new_function(describer->shader, function);
        emit_function(text, describer, kernel, symbol, function, inlined);
    }
}

static void write_bytes(GString *text, const guint8 *bytes, size_t size)
{
    g_string_append(text, "\n    \"");
    for (size_t k = 0; k < size; k++)
        g_string_append_printf(text, k % 48 == 47 ? "\\%o\"\n    \"" : "\\%o", bytes[k]);
    g_string_append(text, "\",\n");
}

static void write_compiled_shader(GString *text, GBytes *description, const char *symbol, bool moves_points)
{
    size_t size;
    const guint8 *bytes = g_bytes_get_data(description, &size);
    g_string_append_printf(text, "SHADER_LINKAGE const CompiledShader %s = {", symbol);
    write_bytes(text, bytes, size);
    g_string_append_printf(text, "    %zu,\n    {%s_%s", size, symbol, kernel_names[KERNEL_WHOLE]);
    if (moves_points)
        g_string_append_printf(text, ", %s_%s", symbol, kernel_names[KERNEL_POSITION]);
    g_string_append(text, "},\n};\n");
}

VectorCode *vector_code_new(const IrShader *shader, const bool *varying, const char *symbol, Diagnostics *diagnostics)
{
    g_autoptr(Kernel) whole = kernel_new(shader, KERNEL_WHOLE, varying);
    if (!arrays_fit(whole, diagnostics))
        return NULL;
    bool moves_points = kernel_writes(whole) & 1U << IR_GLOBAL_P;
    g_autoptr(Kernel) position = moves_points ? kernel_new(shader, KERNEL_POSITION, varying) : NULL;
    Kernel *kernels[KERNEL_PURPOSE_COUNT] = {whole, position};

    GString *text = g_string_new("");
    Describer describer = describer_start(shader, varying);
    write_functions(text, &describer, kernels, symbol);
    for (KernelPurpose purpose = 0; purpose < KERNEL_PURPOSE_COUNT && kernels[purpose]; purpose++) {
        describe_kernel(&describer, kernels[purpose], purpose);
        kernel_mask(kernels[purpose]);
        kernel_cut(kernels[purpose]);
        emit_kernel(text, &describer, kernels[purpose], symbol, kernel_names[purpose]);
    }

    VectorCode *code = g_new(VectorCode, 1);
    code->description = describer_finish(&describer);
    write_compiled_shader(text, code->description, symbol, moves_points);
    code->text = g_string_free(text, false);
    return code;
}

void vector_code_free(VectorCode *code)
{
    if (!code)
        return;
    g_free(code->text);
    g_bytes_unref(code->description);
    g_free(code);
}

char *vector_prelude(void)
{
    extern const EmbeddedFile prelude_files[];
    GString *text = g_string_new("");
    for (const EmbeddedFile *file = prelude_files; file->name; file++)
        g_string_append(text, file->text);
    return g_string_free(text, false);
}

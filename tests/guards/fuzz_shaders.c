/* A libFuzzer target: compiles the input as each language, to vector C and to GLSL. */
#include "compiler/compiler.h"
#include "compiler/glsl/glsl.h"

#include <string.h>

static void ignore(Severity severity G_GNUC_UNUSED, const char *message G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

/* Checks the IR's first rule: a value is used only after it is made, and within its block. */
static void check_scopes(const IrShader *shader, IrBlock block, bool *is_in_scope)
{
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next) {
        for (int i = 0; i < instruction->argument_count; i++)
            g_assert_true(shader->values[instruction->arguments[i]].is_constant ||
                          is_in_scope[instruction->arguments[i]]);
        if (instruction->op == IR_SET)
            g_assert_true(shader->values[instruction->arguments[0]].type ==
                          shader->variables[instruction->variable].type);
        for (int i = 0; i < instruction->result_count; i++)
            is_in_scope[instruction->result + i] = true;
        check_scopes(shader, instruction->body, is_in_scope);
        check_scopes(shader, instruction->otherwise, is_in_scope);
    }
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next)
        for (int i = 0; i < instruction->result_count; i++)
            is_in_scope[instruction->result + i] = false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const paths[] = {"shaders/input.sl", "shaders/input.c"};
    g_autofree char *text = g_strndup((const char *)bytes, size);
    for (size_t i = 0; text && i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Diagnostics) diagnostics = diagnostics_new(ignore, NULL);
        g_autoptr(IrShader) shader = compile_text(paths[i], text, NULL, diagnostics);
        g_assert_true((shader == NULL) == (diagnostics_error_count(diagnostics) > 0));
        if (shader) {
            g_autofree bool *is_in_scope = g_new0(bool, shader->value_count + 1);
            check_scopes(shader, shader->body, is_in_scope);
            g_autoptr(VectorCode) code = vector_code_new(shader, NULL, "fuzzed", diagnostics);
            GlslCode *glsl = code ? glsl_code_new(shader, NULL) : NULL;
            g_clear_pointer(&glsl, glsl_code_free);
        }
    }
    return 0;
}

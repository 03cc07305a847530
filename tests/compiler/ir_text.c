#include "ir_text.h"

static void append_value(GString *text, const IrShader *shader, IrValue value)
{
    const IrValueInfo *info = &shader->values[value];
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!info->is_constant)
        g_string_append_printf(text, " %%%d", value);
    else if (info->type == IR_FLOAT)
        g_string_append_printf(text, " %s", g_ascii_formatd(digits, sizeof digits, "%#.7g", info->constant.f));
    else if (info->type == IR_STRING)
        g_string_append_printf(text, " \"%s\"", info->constant.s);
    else
        g_string_append_printf(text, " %d", info->constant.i);
}

static void append_variable(GString *text, const IrShader *shader, IrVariable variable)
{
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        int component = variable - shader->globals[global];
        if (component >= 0 && component < ir_global_width(global)) {
            g_string_append_printf(text, " $%s.%d", ir_global_name(global), component);
            return;
        }
    }
    for (int i = 0; i < shader->parameter_count; i++) {
        int component = variable - shader->parameters[i].variable;
        if (component >= 0 && component < value_type_width(shader->parameters[i].type)) {
            g_string_append_printf(text, " $%s.%d", shader->parameters[i].name, component);
            return;
        }
    }
    g_string_append_printf(text, " $%d", variable);
}

static void append_block(GString *text, const IrShader *shader, IrBlock block, int indent)
{
    for (const IrInstruction *instruction = block.first; instruction; instruction = instruction->next) {
        g_string_append_printf(text, "%*s", indent, "");
        for (int i = 0; i < instruction->result_count; i++)
            g_string_append_printf(text, "%%%d ", instruction->result + i);
        g_string_append_printf(text, "%s%s", instruction->result_count ? "= " : "", ir_op_name(instruction->op));
        if (instruction->op == IR_GET || instruction->op == IR_SET)
            append_variable(text, shader, instruction->variable);
        if (instruction->op == IR_CALL)
            g_string_append_printf(text, " %s", instruction->function->name);
        for (int i = 0; i < instruction->argument_count; i++)
            append_value(text, shader, instruction->arguments[i]);
        g_string_append_c(text, '\n');

        append_block(text, shader, instruction->body, indent + 4);
        if (instruction->otherwise.first)
            g_string_append_printf(text, "%*selse\n", indent, "");
        append_block(text, shader, instruction->otherwise, indent + 4);
    }
}

char *ir_shader_to_text(const IrShader *shader)
{
    GString *text = g_string_new(NULL);
    for (const IrFunction *function = shader->functions; function; function = function->next) {
        g_string_append_printf(text, "function %s", function->name);
        for (int i = 0; i < function->parameter_count; i++)
            append_value(text, shader, function->parameter + i);
        g_string_append_c(text, '\n');
        append_block(text, shader, function->body, 4);
        g_string_append(text, "    return");
        for (int i = 0; i < function->result_count; i++)
            append_value(text, shader, function->results[i]);
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "%s %s\n", shader_kind_name(shader->kind), shader->name);
    append_block(text, shader, shader->body, 4);
    return g_string_free(text, FALSE);
}

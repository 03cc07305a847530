/* What each kind of shader finds in its globals and parameters, and what it leaves behind. */
#include "compiler/kernel/translator.h"

#include <math.h>

static KernelNode *global_leaf(Translator *translator, IrGlobal global, int component)
{
    KernelNode leaf = {.op = NODE_GLOBAL, .index = global, .component = component, .varying = global < IR_GLOBAL_TIME};
    return fold_shared(&translator->folder, &leaf);
}

static KernelNode *starting_value(Translator *translator, IrGlobal global, int component)
{
    Folder *folder = &translator->folder;
    ShaderKind kind = translator->shader->kind;
    bool finds_color = kind == SHADER_VOLUME || kind == SHADER_IMAGER;
    switch (global) {
    case IR_GLOBAL_E:
    case IR_GLOBAL_L:
    case IR_GLOBAL_CL:
    case IR_GLOBAL_LIT: return fold_float(folder, 0);
    case IR_GLOBAL_CI: return finds_color ? global_leaf(translator, global, component) : fold_float(folder, 0);
    case IR_GLOBAL_OI: return global_leaf(translator, finds_color ? global : IR_GLOBAL_OS, component);
    case IR_GLOBAL_ALPHA: return kind == SHADER_IMAGER ? global_leaf(translator, global, 0) : fold_float(folder, 1);
    case IR_GLOBAL_PS: return global_leaf(translator, kind == SHADER_LIGHT ? global : IR_GLOBAL_P, component);
    case IR_GLOBAL_I: {
        KernelNode *scale =
            component == 2 ? fold_float(folder, 1) : fold_shared(folder, &(KernelNode){.op = NODE_PERSPECTIVE});
        return FOLD(folder, IR_MULTIPLY, IR_FLOAT, global_leaf(translator, IR_GLOBAL_P, component), scale);
    }
    default: return global_leaf(translator, global, component);
    }
}

static void read_parameter(Translator *translator, int index, bool varying)
{
    Folder *folder = &translator->folder;
    const IrParameter *parameter = &translator->shader->parameters[index];
    int width = value_type_width(parameter->type);
    for (int k = 0; k < width * parameter->array_length; k++) {
        KernelNode leaf = {.op = NODE_PARAMETER, .index = index, .component = k};
        leaf.type = parameter->type == VALUE_STRING ? IR_STRING : IR_FLOAT;
        leaf.varying = varying && leaf.type != IR_STRING;
        KernelNode *value = fold_shared(folder, &leaf);
        if (parameter->type == VALUE_INT)
            value = FOLD(folder, IR_TO_INT, IR_INT, value);

        IrVariable variable = parameter->variable + k % width;
        if (parameter->is_array)
            fold_set(folder, translator_array(translator, variable), value, fold_int(folder, k / width), NULL);
        else
            translator->variables[variable] = value;
    }
    if (parameter->given != IR_NONE)
        translator->variables[parameter->given] = fold_shared(folder, &(KernelNode){.op = NODE_GIVEN, .index = index});
}

static void add_output(Translator *translator, int op, int index, int component, KernelNode *value)
{
    fold_statement(&translator->folder,
                   &(KernelNode){.op = op, .index = index, .component = component, OPERANDS(value)});
}

static bool assigns(const IrBlock *block, IrVariable first, int count)
{
    for (const IrInstruction *step = block->first; step; step = step->next)
        if ((step->op == IR_SET && step->variable >= first && step->variable < first + count) ||
            assigns(&step->body, first, count) || assigns(&step->otherwise, first, count))
            return true;
    return false;
}

/* Other shaders read a parameter from the scene's values, unless this one works it out. */
static void write_parameter(Translator *translator, int index)
{
    Folder *folder = &translator->folder;
    const IrParameter *parameter = &translator->shader->parameters[index];
    int width = value_type_width(parameter->type);
    if (parameter->given == IR_NONE &&
        !(parameter->is_output && assigns(&translator->shader->body, parameter->variable, width)))
        return;
    for (int k = 0; k < width * parameter->array_length; k++) {
        IrVariable variable = parameter->variable + k % width;
        KernelNode *value = parameter->is_array ? fold_get(folder, translator_array(translator, variable),
                                                           fold_int(folder, k / width), NULL)
                                                : translator_variable(translator, variable);
        if (value->type == IR_INT)
            value = FOLD(folder, IR_TO_FLOAT, IR_FLOAT, value);
        add_output(translator, NODE_OUTPUT_PARAMETER, index, k, value);
    }
}

/* Where the value is not finite, the shader is named and the point keeps what it had. */
static void keep_finite(Translator *translator, IrGlobal global, KernelNode **values)
{
    Folder *folder = &translator->folder;
    KernelNode *sum = values[0];
    for (int c = 1; c < ir_global_width(global); c++)
        sum = FOLD(folder, IR_ADD, IR_FLOAT, sum, values[c]);
    KernelNode *finite =
        FOLD(folder, IR_LESS, IR_BOOL, FOLD(folder, IR_ABS, IR_FLOAT, sum), fold_float(folder, INFINITY));
    if (finite->op != NODE_CONSTANT || !finite->constant.i)
        add_output(translator, NODE_CHECK_FINITE, global, 0, FOLD(folder, IR_NOT, IR_BOOL, finite));
    for (int c = 0; c < ir_global_width(global); c++)
        values[c] = FOLD(folder, IR_SELECT, IR_FLOAT, finite, values[c], starting_value(translator, global, c));
}

typedef enum Leaving { LEFT_NEVER, LEFT_IF_CHANGED, LEFT_ALWAYS } Leaving;

static Leaving leaving(ShaderKind kind, KernelPurpose purpose, IrGlobal global)
{
    bool is_color = global == IR_GLOBAL_CI || global == IR_GLOBAL_OI;
    if (purpose == KERNEL_POSITION)
        return global == IR_GLOBAL_P ? LEFT_IF_CHANGED : LEFT_NEVER;
    switch (kind) {
    case SHADER_LIGHT:
        return global == IR_GLOBAL_L || global == IR_GLOBAL_CL || global == IR_GLOBAL_LIT ? LEFT_ALWAYS : LEFT_NEVER;
    case SHADER_SURFACE:
        if (is_color)
            return LEFT_ALWAYS;
        return global <= IR_GLOBAL_N ? LEFT_IF_CHANGED : LEFT_NEVER;
    case SHADER_DISPLACEMENT:
        return global < IR_GLOBAL_CI || global == IR_GLOBAL_S || global == IR_GLOBAL_T ? LEFT_IF_CHANGED : LEFT_NEVER;
    default: return is_color || (global == IR_GLOBAL_ALPHA && kind == SHADER_IMAGER) ? LEFT_IF_CHANGED : LEFT_NEVER;
    }
}

/* False if the kernel leaves this global alone. */
static bool final_value(Translator *translator, KernelPurpose purpose, IrGlobal global, KernelNode **values)
{
    bool changed = false;
    for (int c = 0; c < ir_global_width(global); c++) {
        values[c] = translator_variable(translator, translator->shader->globals[global] + c);
        changed |= values[c] != starting_value(translator, global, c);
    }
    Leaving when = leaving(translator->shader->kind, purpose, global);
    if (when == LEFT_NEVER || !changed)
        return when == LEFT_ALWAYS;
    if (global != IR_GLOBAL_L && global != IR_GLOBAL_LIT)
        keep_finite(translator, global, values);
    return true;
}

/* Globals are written in place, so all reading comes first. */
static void write_globals(Translator *translator, KernelPurpose purpose)
{
    KernelNode *values[IR_GLOBAL_COUNT][3] = {0};
    bool written[IR_GLOBAL_COUNT];
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        written[global] = final_value(translator, purpose, global, values[global]);
        for (int c = 0; written[global] && c < ir_global_width(global); c++)
            if (values[global][c]->op == NODE_GLOBAL)
                values[global][c] =
                    fold_shared(&translator->folder, &(KernelNode){.op = NODE_COPY, OPERANDS(values[global][c])});
    }
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++)
        for (int c = 0; written[global] && c < ir_global_width(global); c++)
            add_output(translator, NODE_OUTPUT_GLOBAL, global, c, values[global][c]);
}

Kernel *kernel_new(const IrShader *shader, KernelPurpose purpose, const bool *varying)
{
    Translator translator = translator_start(shader);
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++)
        for (int c = 0; c < ir_global_width(global); c++)
            translator.variables[shader->globals[global] + c] = starting_value(&translator, global, c);
    for (int index = 0; index < shader->parameter_count; index++)
        read_parameter(&translator, index, varying ? varying[index] : shader->parameters[index].is_varying);

    translator_add_block(&translator, &shader->body);

    for (int index = 0; purpose == KERNEL_WHOLE && index < shader->parameter_count; index++)
        write_parameter(&translator, index);
    write_globals(&translator, purpose);

    Kernel *kernel = translator_finish(&translator);
    kernel_remove_dead_code(kernel, purpose == KERNEL_WHOLE);
    kernel_find_varying(kernel);
    return kernel;
}

Kernel *kernel_new_function(const IrShader *shader, const IrFunction *function)
{
    Translator translator = translator_start(shader);
    for (int k = 0; k < function->parameter_count; k++) {
        IrValue value = function->parameter + k;
        KernelNode argument = {.op = NODE_ARGUMENT, .type = shader->values[value].type, .index = k};
        translator.values[value] = fold_shared(&translator.folder, &argument);
    }
    translator_add_block(&translator, &function->body);

    Kernel *kernel = translator.folder.kernel;
    kernel->results = ARENA_NEW(kernel->arena, KernelNode *, function->result_count + 1);
    for (int k = 0; k < function->result_count; k++)
        kernel->results[k] = translator_value(&translator, function->results[k]);
    kernel_remove_dead_code(translator_finish(&translator), false);
    return kernel;
}

/* What each kind of shader finds in its globals and parameters, and what it leaves behind. */
#include "compiler/kernel/builder.h"

#include <math.h>

static Node *global_leaf(Builder *builder, IrGlobal global, int component)
{
    Node leaf = {.op = NODE_GLOBAL, .index = global, .component = component, .varying = global < IR_GLOBAL_TIME};
    return fold_shared(&builder->folder, &leaf);
}

static Node *starting_value(Builder *builder, IrGlobal global, int component)
{
    Folder *folder = &builder->folder;
    ShaderKind kind = builder->shader->kind;
    bool finds_color = kind == SHADER_VOLUME || kind == SHADER_IMAGER;
    switch (global) {
    case IR_GLOBAL_E:
    case IR_GLOBAL_L:
    case IR_GLOBAL_CL:
    case IR_GLOBAL_LIT: return fold_float(folder, 0);
    case IR_GLOBAL_CI: return finds_color ? global_leaf(builder, global, component) : fold_float(folder, 0);
    case IR_GLOBAL_OI: return global_leaf(builder, finds_color ? global : IR_GLOBAL_OS, component);
    case IR_GLOBAL_ALPHA: return kind == SHADER_IMAGER ? global_leaf(builder, global, 0) : fold_float(folder, 1);
    case IR_GLOBAL_PS: return global_leaf(builder, kind == SHADER_LIGHT ? global : IR_GLOBAL_P, component);
    case IR_GLOBAL_I: {
        Node *scale = component == 2 ? fold_float(folder, 1) : fold_shared(folder, &(Node){.op = NODE_PERSPECTIVE});
        return FOLD(folder, IR_MULTIPLY, IR_FLOAT, global_leaf(builder, IR_GLOBAL_P, component), scale);
    }
    default: return global_leaf(builder, global, component);
    }
}

static void read_parameter(Builder *builder, int index, bool varying)
{
    Folder *folder = &builder->folder;
    const IrParameter *parameter = &builder->shader->parameters[index];
    int width = value_type_width(parameter->type);
    for (int k = 0; k < width * parameter->array_length; k++) {
        Node leaf = {.op = NODE_PARAMETER, .index = index, .component = k};
        leaf.type = parameter->type == VALUE_STRING ? IR_STRING : IR_FLOAT;
        leaf.varying = varying && leaf.type != IR_STRING;
        Node *value = fold_shared(folder, &leaf);
        if (parameter->type == VALUE_INT)
            value = FOLD(folder, IR_TO_INT, IR_INT, value);

        IrVariable variable = parameter->variable + k % width;
        if (parameter->is_array)
            fold_set(folder, builder_array(builder, variable), value, fold_int(folder, k / width), NULL);
        else
            builder->variables[variable] = value;
    }
    if (parameter->given != IR_NONE)
        builder->variables[parameter->given] = fold_shared(folder, &(Node){.op = NODE_GIVEN, .index = index});
}

static void add_output(Builder *builder, int op, int index, int component, Node *value)
{
    fold_statement(&builder->folder, &(Node){.op = op, .index = index, .component = component, OPERANDS(value)});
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
static void write_parameter(Builder *builder, int index)
{
    Folder *folder = &builder->folder;
    const IrParameter *parameter = &builder->shader->parameters[index];
    int width = value_type_width(parameter->type);
    if (parameter->given == IR_NONE &&
        !(parameter->is_output && assigns(&builder->shader->body, parameter->variable, width)))
        return;
    for (int k = 0; k < width * parameter->array_length; k++) {
        IrVariable variable = parameter->variable + k % width;
        Node *value = parameter->is_array
                          ? fold_get(folder, builder_array(builder, variable), fold_int(folder, k / width), NULL)
                          : builder_variable(builder, variable);
        if (value->type == IR_INT)
            value = FOLD(folder, IR_TO_FLOAT, IR_FLOAT, value);
        add_output(builder, NODE_OUTPUT_PARAMETER, index, k, value);
    }
}

/* Where the value is not finite, the shader is named and the point keeps what it had. */
static void keep_finite(Builder *builder, IrGlobal global, Node **values)
{
    Folder *folder = &builder->folder;
    Node *sum = values[0];
    for (int c = 1; c < ir_global_width(global); c++)
        sum = FOLD(folder, IR_ADD, IR_FLOAT, sum, values[c]);
    Node *finite = FOLD(folder, IR_LESS, IR_BOOL, FOLD(folder, IR_ABS, IR_FLOAT, sum), fold_float(folder, INFINITY));
    if (finite->op != NODE_CONSTANT || !finite->constant.i)
        add_output(builder, NODE_CHECK_FINITE, global, 0, FOLD(folder, IR_NOT, IR_BOOL, finite));
    for (int c = 0; c < ir_global_width(global); c++)
        values[c] = FOLD(folder, IR_SELECT, IR_FLOAT, finite, values[c], starting_value(builder, global, c));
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
static bool final_value(Builder *builder, KernelPurpose purpose, IrGlobal global, Node **values)
{
    bool changed = false;
    for (int c = 0; c < ir_global_width(global); c++) {
        values[c] = builder_variable(builder, builder->shader->globals[global] + c);
        changed |= values[c] != starting_value(builder, global, c);
    }
    Leaving when = leaving(builder->shader->kind, purpose, global);
    if (when == LEFT_NEVER || !changed)
        return when == LEFT_ALWAYS;
    if (global != IR_GLOBAL_L && global != IR_GLOBAL_LIT)
        keep_finite(builder, global, values);
    return true;
}

/* Globals are written in place, so all reading comes first. */
static void write_globals(Builder *builder, KernelPurpose purpose)
{
    Node *values[IR_GLOBAL_COUNT][3] = {0};
    bool written[IR_GLOBAL_COUNT];
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        written[global] = final_value(builder, purpose, global, values[global]);
        for (int c = 0; written[global] && c < ir_global_width(global); c++)
            if (values[global][c]->op == NODE_GLOBAL)
                values[global][c] =
                    fold_shared(&builder->folder, &(Node){.op = NODE_COPY, OPERANDS(values[global][c])});
    }
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++)
        for (int c = 0; written[global] && c < ir_global_width(global); c++)
            add_output(builder, NODE_OUTPUT_GLOBAL, global, c, values[global][c]);
}

Kernel *kernel_new(const IrShader *shader, KernelPurpose purpose, const bool *varying)
{
    Builder builder = builder_start(shader);
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++)
        for (int c = 0; c < ir_global_width(global); c++)
            builder.variables[shader->globals[global] + c] = starting_value(&builder, global, c);
    for (int index = 0; index < shader->parameter_count; index++)
        read_parameter(&builder, index, varying ? varying[index] : shader->parameters[index].is_varying);

    builder_add_block(&builder, &shader->body);

    for (int index = 0; purpose == KERNEL_WHOLE && index < shader->parameter_count; index++)
        write_parameter(&builder, index);
    write_globals(&builder, purpose);

    Kernel *kernel = builder_finish(&builder);
    kernel_remove_dead_code(kernel, purpose == KERNEL_WHOLE);
    kernel_find_varying(kernel);
    return kernel;
}

Kernel *kernel_new_function(const IrShader *shader, const IrFunction *function)
{
    Builder builder = builder_start(shader);
    for (int k = 0; k < function->parameter_count; k++) {
        IrValue value = function->parameter + k;
        Node argument = {.op = NODE_ARGUMENT, .type = shader->values[value].type, .index = k};
        builder.values[value] = fold_shared(&builder.folder, &argument);
    }
    builder_add_block(&builder, &function->body);

    Kernel *kernel = builder.folder.kernel;
    kernel->results = ARENA_NEW(kernel->arena, Node *, function->result_count + 1);
    for (int k = 0; k < function->result_count; k++)
        kernel->results[k] = builder_value(&builder, function->results[k]);
    kernel_remove_dead_code(builder_finish(&builder), false);
    return kernel;
}

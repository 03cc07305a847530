/* A shader's parameters and their defaults. */
#include "compiler/front/lowering.h"

static void describe_defaults(Lowering *lowering, IrParameter *parameter, Operand value)
{
    int count = value.type->scalar_count;
    float *floats = ARENA_NEW(lowering->compilation->arena, float, count);
    const char **strings = ARENA_NEW(lowering->compilation->arena, const char *, count);
    for (int i = 0; i < count; i++) {
        IrValueInfo info = builder_info(lowering->builder, value.values[i]);
        if (info.type == IR_STRING)
            strings[i] = info.is_constant ? info.constant.s : intern("");
        else if (info.is_constant)
            floats[i] = info.type == IR_FLOAT ? info.constant.f : (float)info.constant.i;
    }
    parameter->defaults = (NamedValue){parameter->name,         parameter->type, STORAGE_CONSTANT,
                                       parameter->array_length, count,           .floats = floats};
    if (parameter->type == VALUE_STRING)
        parameter->defaults.strings = strings;
}

static void describe_range(Lowering *lowering, IrParameter *parameter, const Syntax *slider)
{
    parameter->has_range = true;
    parameter->low = lower_constant(lowering, slider, TYPE_FLOAT).f;
    parameter->high = lower_constant(lowering, slider->next, TYPE_FLOAT).f;
    if (!(parameter->low < parameter->high) || parameter->type == VALUE_STRING)
        lowering_fail(lowering, "a slider is for numbers, and goes from a lower one to a higher");
}

/* `code` works out `value`. */
static IrVariable compute_unless_given(Lowering *lowering, Operand place, IrBlock code, Operand value)
{
    Builder *builder = lowering->builder;
    IrVariable given = builder_variable(builder, IR_FLOAT, 0);
    IrValue is_missing = APPLY(builder, IR_EQUAL, builder_get(builder, given, IR_NONE), builder_float(builder, 0));
    Cursor outer = builder_enter(builder, &builder_emit(builder, IR_IF, &is_missing, 1)->body);
    builder_splice(builder, code);
    operand_store(lowering, place, value);
    builder_resume(builder, outer);
    return given;
}

static void check_new(Lowering *lowering, const char *name)
{
    builder_spend(lowering->builder, (int)lowering->parameters->len / STEPS_PER_OPERATION);
    for (guint i = 0; i < lowering->parameters->len; i++)
        if (g_array_index(lowering->parameters, IrParameter, i).name == name)
            lowering_fail(lowering, "the shader has two parameters named '%s'", name);
}

/* A scene has no truth values, so a bool is kept as an int. */
static const Type *stored_type(Lowering *lowering, const Type *type)
{
    const Type *element = type->kind == TYPE_ARRAY ? type->element : type;
    if (element->kind == TYPE_VOID || element->kind > TYPE_STRING)
        lowering_fail(lowering, "a parameter is a number, triple, matrix or string, or an array of them, but not %s",
                      type->name);
    if (element->kind != TYPE_BOOL)
        return type;
    return type == element ? type_get(TYPE_INT) : type_array(lowering, type_get(TYPE_INT), type->length);
}

void lower_parameter(Lowering *lowering, const Syntax *variable, const Type *type)
{
    check_new(lowering, variable->name);
    type = stored_type(lowering, type);
    IrBlock code = {0};
    Cursor outer = builder_enter(lowering->builder, &code);
    Operand value =
        variable->second ? lower_initialiser(lowering, variable->second, type) : operand_zero(lowering, type);
    builder_resume(lowering->builder, outer);

    Operand place = operand_new_place(lowering, value.type);
    unsigned qualifiers = variable->specifiers->qualifiers;
    bool is_array = type->kind == TYPE_ARRAY;
    bool is_output = qualifiers & QUALIFIER_OUTPUT;
    IrParameter parameter = {
        .name = variable->name,
        .where = variable->where,
        .type = type_value_type(is_array ? type->element : type),
        .is_array = is_array,
        .is_output = is_output,
        .is_varying = (qualifiers & QUALIFIER_VARYING) || (is_output && !(qualifiers & QUALIFIER_UNIFORM)),
        .array_length = is_array ? value.type->length : 1,
        .variable = place.variable,
        .given = operand_is_constant(lowering, value) ? IR_NONE : compute_unless_given(lowering, place, code, value),
        .default_text = tokens_to_text(lowering->compilation, variable->initialiser_text),
    };
    parameter.is_varying &= parameter.type != VALUE_STRING;
    describe_defaults(lowering, &parameter, value);
    if (variable->specifiers->slider)
        describe_range(lowering, &parameter, variable->specifiers->slider);
    g_array_append_val(lowering->parameters, parameter);
    scope_add(lowering, (Symbol){SYMBOL_VARIABLE, variable->name, .operand = place});
}

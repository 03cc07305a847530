/* Binds a function's parameters, and lowers its body in place of the call. */
#include "compiler/front/lowering.h"

static Operand copy_of(Lowering *lowering, Operand value)
{
    Operand place = operand_new_place(lowering, value.type);
    operand_store(lowering, place, value);
    return place;
}

static Operand bind_pointer(Lowering *lowering, const Syntax *parameter, const Type *type, Operand argument,
                            bool caller_is_sl)
{
    if (caller_is_sl && !argument.type->element) {
        Type pointer = {TYPE_POINTER, "pointer", .element = argument.type};
        argument.type = arena_copy(lowering->compilation->arena, &pointer, sizeof pointer);
    }
    if (!argument.type->element || !type_has_shape(argument.type->element, type))
        lowering_fail(lowering, "'%s' needs the address of a %s, but gets %s", parameter->name, type->name,
                      argument.type->name);
    argument.is_read_only |= parameter->specifiers->qualifiers & QUALIFIER_CONST;
    return argument;
}

/* RenderMan passes variables by reference. C passes arrays so, and copies the rest. */
static Operand bind(Lowering *lowering, const Syntax *parameter, Operand argument, bool caller_is_sl)
{
    const Type *type = lower_declared_type(lowering, parameter, lower_specifiers(lowering, parameter->specifiers));
    if (parameter->is_pointer || type->kind == TYPE_ARRAY)
        return bind_pointer(lowering, parameter, parameter->is_pointer ? type : type->element, argument,
                            caller_is_sl && parameter->is_pointer);
    if (lowering_is_sl(lowering) && !argument.values && type_has_shape(argument.type, type)) {
        argument.type = type;
        return argument;
    }
    if (type_conversion_cost(argument.type, type) == NO_CONVERSION)
        lowering_fail(lowering, "'%s' needs %s, but gets %s", parameter->name, type->name, argument.type->name);
    Operand value = operand_convert(lowering, argument, type);
    bool stays = !type->has_arrays && function_keeps(lowering, lowering->activation->function, parameter->name);
    return stays ? value : copy_of(lowering, value);
}

static Operand lower_in_place(Lowering *lowering, const Syntax *function, const Symbol *scope, Language language,
                              const Operand *arguments)
{
    bool caller_is_sl = lowering_is_sl(lowering);
    Activation activation = {function, language, .caller_scope = lowering->scope, .caller = lowering->activation};
    Location call = lowering->builder->where;
    lowering->activation = &activation;
    lowering->scope = scope;
    if (language != LANGUAGE_SL || function->specifiers->type)
        activation.result_type = lower_specifiers(lowering, function->specifiers);

    for (const Syntax *parameter = function->first; parameter; parameter = parameter->next) {
        Operand bound = bind(lowering, parameter, *arguments++, caller_is_sl);
        scope_add(lowering, (Symbol){SYMBOL_VARIABLE, parameter->name, .operand = bound});
    }
    Operand result = lower_body(lowering);

    lowering->activation = activation.caller;
    lowering->scope = activation.caller_scope;
    lowering->builder->where = call;
    return result;
}

/* Converts the arguments to the parameters' types, which are built in, and lines up their scalars. */
static GArray *flatten(Lowering *lowering, const Syntax *function, const Operand *arguments)
{
    GArray *values = compilation_array(lowering->compilation, sizeof(IrValue));
    for (const Syntax *parameter = function->first; parameter; parameter = parameter->next) {
        Operand value = operand_convert(lowering, *arguments++, parameter->specifiers->type);
        g_array_append_vals(values, value.values, (guint)value.type->scalar_count);
    }
    return values;
}

static Operand lower_primitive(Lowering *lowering, const Syntax *function, const Operand *arguments)
{
    IrOp op = 0;
    while (strcmp(ir_op_name(op), function->specifiers->primitive) != 0)
        op++;
    const GArray *flat = flatten(lowering, function, arguments);
    const IrValue *values = (const IrValue *)(void *)flat->data;
    const Type *type = function->specifiers->type;
    IrValue folded = builder_fold(lowering->builder, op, values, (int)flat->len);
    if (folded != IR_NONE)
        return operand_of(lowering, type->kind, folded);
    return operand_results(lowering, builder_emit(lowering->builder, op, values, (int)flat->len), type);
}

static const IrFunction *outline(Lowering *lowering, const Syntax *node)
{
    Builder *builder = lowering->builder;
    IrFunction *function = ARENA_NEW(lowering->compilation->arena, IrFunction, 1);
    *function =
        (IrFunction){node->name, .parameter = (IrValue)builder->values->len, .next = lowering->shader->functions};
    lowering->shader->functions = function;
    g_hash_table_insert(lowering->outlined, (void *)node, function);

    Operand *parameters = ARENA_NEW(lowering->compilation->arena, Operand, node_count(node->first));
    Operand *next = parameters;
    for (const Syntax *parameter = node->first; parameter; parameter = parameter->next) {
        const Type *type = parameter->specifiers->type;
        IrValue *values = operand_new_values(lowering, type->scalar_count);
        for (int i = 0; i < type->scalar_count; i++)
            values[i] = builder_value(builder, type_scalar(type));
        function->parameter_count += type->scalar_count;
        *next++ = (Operand){type, .values = values};
    }
    Cursor outer = builder_enter(builder, &function->body);
    Operand result = lower_in_place(lowering, node, lowering->library_scope, LANGUAGE_LIBRARY, parameters);
    builder_resume(builder, outer);
    function->result_count = result.type->scalar_count;
    function->results =
        arena_copy(lowering->compilation->arena, result.values, sizeof(IrValue) * (size_t)function->result_count);
    return function;
}

static Operand call_outlined(Lowering *lowering, const Syntax *node, const Operand *arguments)
{
    const IrFunction *function = g_hash_table_lookup(lowering->outlined, node);
    function = function ? function : outline(lowering, node);
    const GArray *flat = flatten(lowering, node, arguments);
    IrInstruction *call = builder_emit(lowering->builder, IR_CALL, (const IrValue *)(void *)flat->data, (int)flat->len);
    call->function = function;
    return operand_results(lowering, call, node->specifiers->type);
}

static Operand call_once(Lowering *lowering, const Syntax *function, const Symbol *scope, Language language,
                         const Operand *arguments)
{
    if (function->specifiers->primitive)
        return lower_primitive(lowering, function, arguments);
    if (function->specifiers->qualifiers & QUALIFIER_OUTLINED)
        return call_outlined(lowering, function, arguments);
    return lower_in_place(lowering, function, scope, language, arguments);
}

/* The type of the first triple that stands in for a float. NULL if there is none. */
static const Type *spread_type(const Syntax *function, const Operand *arguments)
{
    for (const Syntax *parameter = function->first; parameter; parameter = parameter->next, arguments++)
        if (parameter->specifiers->type->kind == TYPE_FLOAT && type_is_triple(arguments->type))
            return arguments->type;
    return NULL;
}

Operand inline_function(Lowering *lowering, const Syntax *function, const Symbol *scope, Language language,
                        const Operand *arguments)
{
    const Type *triple =
        function->specifiers->qualifiers & QUALIFIER_COMPONENTWISE ? spread_type(function, arguments) : NULL;
    if (!triple)
        return call_once(lowering, function, scope, language, arguments);

    IrValue *values = operand_new_values(lowering, 3);
    Operand *parts = ARENA_NEW(lowering->compilation->arena, Operand, node_count(function->first));
    for (int component = 0; component < 3; component++) {
        int i = 0;
        for (const Syntax *parameter = function->first; parameter; parameter = parameter->next, i++) {
            bool is_spread = parameter->specifiers->type->kind == TYPE_FLOAT && type_is_triple(arguments[i].type);
            parts[i] = is_spread ? operand_element(lowering, arguments[i], builder_int(lowering->builder, component))
                                 : arguments[i];
        }
        values[component] = call_once(lowering, function, scope, language, parts).values[0];
    }
    return (Operand){triple, .values = values};
}

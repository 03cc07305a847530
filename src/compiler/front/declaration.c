/* Types, initialisers and variables. */
#include "compiler/front/lowering.h"

static const Type *lower_struct(Lowering *lowering, const Specifiers *specifiers)
{
    GArray *members = compilation_array(lowering->compilation, sizeof(Member));
    Type type = {TYPE_STRUCT, .name = specifiers->type_name ? specifiers->type_name : "struct"};
    for (const Syntax *declaration = specifiers->members; declaration; declaration = declaration->next) {
        Location outer = lowering_enter(lowering, declaration);
        const Type *base = lower_specifiers(lowering, declaration->specifiers);
        for (const Syntax *variable = declaration->first; variable; variable = variable->next) {
            lowering_point_at(lowering, variable);
            Member member = {variable->name, lower_declared_type(lowering, variable, base), type.scalar_count,
                             type.variable_count};
            if (variable->is_pointer || variable->second || member.type->scalar_count == 0)
                lowering_fail(lowering,
                              "in shader C a member has a fixed size, no initial value, and is not a pointer");
            g_array_append_val(members, member);
            type.scalar_count += member.type->scalar_count;
            type.variable_count += member.type->variable_count;
            type.has_arrays |= member.type->has_arrays;
            type.depth = MAX(type.depth, member.type->depth + 1);
            if (type.scalar_count > MAX_SCALARS_IN_TYPE || type.depth > MAX_TYPE_DEPTH)
                lowering_fail(lowering, "a struct may hold at most %d numbers, %d levels deep", MAX_SCALARS_IN_TYPE,
                              MAX_TYPE_DEPTH);
        }
        lowering_leave(lowering, outer);
    }
    type.members = (const Member *)(void *)members->data;
    type.length = (int)members->len;

    const Type *kept = arena_copy(lowering->compilation->arena, &type, sizeof type);
    if (specifiers->type_name)
        scope_add(lowering, (Symbol){SYMBOL_TYPE, specifiers->type_name, .operand.type = kept});
    return kept;
}

static void lower_enumerators(Lowering *lowering, const Syntax *enumerators)
{
    uint32_t next = 0;
    for (const Syntax *node = enumerators; node; node = node->next, next++) {
        next = node->second ? (uint32_t)lower_constant(lowering, node->second, TYPE_INT).i : next;
        Operand value = operand_of(lowering, TYPE_INT, builder_int(lowering->builder, (int32_t)next));
        scope_add(lowering, (Symbol){SYMBOL_VARIABLE, node->name, .operand = value});
    }
}

const Type *lower_specifiers(Lowering *lowering, const Specifiers *specifiers)
{
    lower_enumerators(lowering, specifiers->enumerators);
    if (specifiers->type)
        return specifiers->type;
    if (specifiers->members)
        return lower_struct(lowering, specifiers);
    if (!specifiers->type_name)
        lowering_fail(lowering, "this declaration needs a type");
    const Symbol *symbol = scope_find(lowering, lowering->scope, SYMBOL_TYPE, specifiers->type_name);
    if (!symbol)
        scope_fail_unknown(lowering, SYMBOL_TYPE, specifiers->type_name);
    return symbol->operand.type;
}

static const Type *lower_dimensions(Lowering *lowering, const Syntax *dimension, const Type *base)
{
    if (!dimension)
        return base;
    Location outer = lowering_enter(lowering, dimension);
    const Type *element = lower_dimensions(lowering, dimension->next, base);
    float length = dimension->first ? lower_constant(lowering, dimension->first, TYPE_FLOAT).f : 0;
    if (dimension->first && !(length >= 1))
        lowering_fail(lowering, "an array's length must be at least 1");
    const Type *array = type_array(lowering, element, (int)MIN(length, MAX_SCALARS_IN_TYPE + 1));
    lowering_leave(lowering, outer);
    return array;
}

const Type *lower_declared_type(Lowering *lowering, const Syntax *variable, const Type *base)
{
    return lower_dimensions(lowering, variable->first, base);
}

static int member_position(Lowering *lowering, const Type *type, const Syntax *item)
{
    for (int i = 0; type->kind == TYPE_STRUCT && i < type->length; i++)
        if (type->members[i].name == item->name)
            return i;
    lowering_fail(lowering, "%s has no member '%s'", type->name, item->name);
}

/* Gives the type of an array's, struct's or triple's part, and the position of its first scalar. */
static Member part_of(const Type *type, int position)
{
    if (type->kind == TYPE_STRUCT)
        return type->members[position];
    const Type *part = type->kind == TYPE_ARRAY    ? type->element
                       : type_has_components(type) ? type_get(TYPE_FLOAT)
                                                   : type;
    return (Member){.type = part, .first_scalar = position * part->scalar_count};
}

static Operand lower_braces(Lowering *lowering, const Syntax *braces, const Type *type)
{
    if (type->kind == TYPE_ARRAY && type->length == 0)
        type = type_array(lowering, type->element, node_count(braces->first));
    int room = type->kind >= TYPE_ARRAY ? type->length : type->scalar_count;
    IrValue *values = operand_new_values(lowering, type->scalar_count);
    memcpy(values, operand_zero(lowering, type).values, sizeof *values * (size_t)type->scalar_count);

    int position = 0;
    for (const Syntax *item = braces->first; item; item = item->next, position++) {
        lowering_point_at(lowering, item);
        position = item->kind == SYNTAX_DESIGNATED ? member_position(lowering, type, item) : position;
        if (position >= room)
            lowering_fail(lowering, "too many values for %s", type->name);
        Member part = part_of(type, position);
        Operand value = lower_initialiser(lowering, item->kind == SYNTAX_DESIGNATED ? item->first : item, part.type);
        memcpy(values + part.first_scalar, value.values, sizeof *values * (size_t)part.type->scalar_count);
    }
    return (Operand){type, .values = values};
}

/* In .sl, one value fills a whole array. */
static Operand lower_filling(Lowering *lowering, const Syntax *node, const Type *type)
{
    Operand value = lower_expression(lowering, node, type->element);
    if (value.type->kind == TYPE_ARRAY)
        return operand_convert(lowering, value, type);
    value = operand_convert(lowering, value, type->element);
    IrValue *values = operand_new_values(lowering, type->scalar_count);
    for (int i = 0; i < type->scalar_count; i++)
        values[i] = value.values[i % type->element->scalar_count];
    return (Operand){type, .values = values};
}

Operand lower_initialiser(Lowering *lowering, const Syntax *node, const Type *type)
{
    Location outer = lowering_enter(lowering, node);
    Operand value;
    if (node->kind == SYNTAX_BRACES)
        value = lower_braces(lowering, node, type);
    else if (type->kind == TYPE_ARRAY && lowering_is_sl(lowering))
        value = lower_filling(lowering, node, type);
    else
        value = lower_as(lowering, node, type);
    lowering_leave(lowering, outer);
    return value;
}

bool function_keeps(Lowering *lowering, const Syntax *function, const char *name)
{
    int steps = 0;
    const Syntax *changed = function ? function->third : NULL;
    for (; changed && changed->name != name; changed = changed->next)
        steps++;
    builder_spend(lowering->builder, steps / STEPS_PER_OPERATION);
    return function && !changed && !lowering_is_sl(lowering);
}

/* A function at the top level may also reach a variable of whatever calls it. */
static Operand find_extern(Lowering *lowering, const Syntax *variable, const Type *type)
{
    const Symbol *symbol = scope_find(lowering, lowering->scope, SYMBOL_VARIABLE, variable->name);
    for (const Activation *call = lowering->activation; call && !symbol; call = call->caller)
        symbol = scope_find(lowering, call->caller_scope, SYMBOL_VARIABLE, variable->name);
    if (!symbol)
        scope_fail_unknown(lowering, SYMBOL_VARIABLE, variable->name);
    if (!type_has_shape(symbol->operand.type, type))
        lowering_fail(lowering, "'%s' is %s, not %s", variable->name, symbol->operand.type->name, type->name);
    return symbol->operand;
}

static Operand lower_pointer(Lowering *lowering, const Syntax *variable, const Type *type)
{
    Operand pointer = variable->second ? lower_expression(lowering, variable->second, NULL) : operand_void();
    if (!pointer.type->element || !type_has_shape(pointer.type->element, type))
        lowering_fail(lowering, "in shader C a pointer must start as the address of a %s, and keep it", type->name);
    return pointer;
}

static Operand lower_storage(Lowering *lowering, const Syntax *variable, const Type *type)
{
    unsigned qualifiers = variable->specifiers->qualifiers;
    const Syntax *function = lowering->activation->function;
    bool is_const = qualifiers & QUALIFIER_CONST;
    if (function && (qualifiers & QUALIFIER_STATIC) && !is_const)
        lowering_fail(lowering, "a shader keeps nothing between calls, so a static local variable must be const");

    Operand value =
        variable->second ? lower_initialiser(lowering, variable->second, type) : operand_zero(lowering, type);
    if (type->scalar_count && !type->has_arrays && (is_const || function_keeps(lowering, function, variable->name)))
        return value;

    Operand place = operand_new_place(lowering, value.type);
    if (variable->second || !type->has_arrays)
        operand_store(lowering, place, value);
    place.is_read_only = is_const;
    return place;
}

static void check_unique(Lowering *lowering, const char *name)
{
    int steps = 0;
    for (const Symbol *symbol = lowering->scope; symbol != lowering->block_scope; symbol = symbol->older, steps++)
        if (symbol->name == name && symbol->kind == SYMBOL_VARIABLE)
            lowering_fail(lowering, "'%s' is declared twice", name);
    builder_spend(lowering->builder, steps / STEPS_PER_OPERATION);
}

static void lower_variable(Lowering *lowering, const Syntax *variable, const Type *type)
{
    unsigned qualifiers = variable->specifiers->qualifiers;
    bool is_parameter = !lowering_is_sl(lowering) && (qualifiers & (QUALIFIER_PARAM | QUALIFIER_OUTPUT));
    if (!lowering_is_sl(lowering) && !(qualifiers & QUALIFIER_EXTERN))
        check_unique(lowering, variable->name);
    if (variable->is_pointer && (is_parameter || (qualifiers & QUALIFIER_TYPEDEF)))
        lowering_fail(lowering, "in shader C this cannot be a pointer");
    if (is_parameter && lowering->activation->function)
        lowering_fail(lowering, "'param' and 'output' belong at the top level of the file");
    if (is_parameter) {
        lower_parameter(lowering, variable, type);
        return;
    }

    Symbol symbol = {SYMBOL_VARIABLE, .name = variable->name};
    if (qualifiers & QUALIFIER_TYPEDEF)
        symbol = (Symbol){SYMBOL_TYPE, variable->name, .operand.type = type};
    else if (qualifiers & QUALIFIER_EXTERN)
        symbol.operand = find_extern(lowering, variable, type);
    else if (variable->is_pointer)
        symbol.operand = lower_pointer(lowering, variable, type);
    else
        symbol.operand = lower_storage(lowering, variable, type);
    scope_add(lowering, symbol);
}

void lower_declaration(Lowering *lowering, const Syntax *declaration)
{
    const Specifiers *specifiers = declaration->specifiers;
    const Type *base = lower_specifiers(lowering, specifiers);
    if (specifiers->members && !specifiers->type_name && (specifiers->qualifiers & QUALIFIER_TYPEDEF) &&
        declaration->first)
        ((Type *)base)->name = declaration->first->name;
    for (const Syntax *variable = declaration->first; variable; variable = variable->next) {
        lowering_point_at(lowering, variable);
        lower_variable(lowering, variable, lower_declared_type(lowering, variable, base));
    }
}

/* C's prototypes mean nothing here, since every function sees the whole file. */
void lower_definition(Lowering *lowering, const Syntax *function)
{
    if (!function->second)
        return;
    if (!lowering_is_sl(lowering) && scope_find(lowering, lowering->scope, SYMBOL_FUNCTION, function->name))
        lowering_fail(lowering, "'%s' is defined twice", function->name);
    bool is_nested = lowering->activation->function != NULL;
    scope_add(lowering, (Symbol){SYMBOL_FUNCTION, function->name, .function = function, .is_nested = is_nested});
}

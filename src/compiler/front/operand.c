/* Values and places of any type, taken apart into scalars. */
#include "compiler/front/lowering.h"

const Type *type_array(Lowering *lowering, const Type *element, int length)
{
    if (element->scalar_count == 0)
        lowering_fail(lowering, "there is no array of %s", element->name);
    if (length > MAX_SCALARS_IN_TYPE / element->scalar_count || element->depth >= MAX_TYPE_DEPTH)
        lowering_fail(lowering, "an array may hold at most %d numbers, %d levels deep", MAX_SCALARS_IN_TYPE,
                      MAX_TYPE_DEPTH);
    Type array = {
        .kind = TYPE_ARRAY,
        .name = compilation_printf(lowering->compilation, "%s[%.0d]", element->name, length),
        .scalar_count = element->scalar_count * length,
        .variable_count = element->variable_count,
        .element = element,
        .length = length,
        .depth = element->depth + 1,
        .has_arrays = true,
    };
    return arena_copy(lowering->compilation->arena, &array, sizeof array);
}

IrValue *operand_new_values(Lowering *lowering, int count)
{
    builder_spend(lowering->builder, count / 16);
    return ARENA_NEW(lowering->compilation->arena, IrValue, MAX(count, 1));
}

Operand operand_of(Lowering *lowering, TypeKind kind, IrValue value)
{
    return (Operand){type_get(kind), .values = arena_copy(lowering->compilation->arena, &value, sizeof value)};
}

Operand operand_void(void)
{
    static const IrValue nothing = IR_NONE;
    return (Operand){type_get(TYPE_VOID), .values = &nothing};
}

static void fill_with_zero(Lowering *lowering, const Type *type, IrValue *values)
{
    if (type->kind == TYPE_ARRAY) {
        fill_with_zero(lowering, type->element, values);
        for (int i = type->element->scalar_count; i < type->scalar_count; i++)
            values[i] = values[i - type->element->scalar_count];
    } else if (type->kind == TYPE_STRUCT) {
        for (int i = 0; i < type->length; i++)
            fill_with_zero(lowering, type->members[i].type, values + type->members[i].first_scalar);
    } else {
        for (int i = 0; i < type->scalar_count; i++)
            values[i] = builder_zero(lowering->builder, type_scalar(type));
    }
}

Operand operand_zero(Lowering *lowering, const Type *type)
{
    IrValue *values = operand_new_values(lowering, type->scalar_count);
    if (type->scalar_count)
        fill_with_zero(lowering, type, values);
    return (Operand){type, .values = values};
}

static Operand operand_place(const Type *type, IrVariable variable)
{
    return (Operand){type, .variable = variable, .index = IR_NONE, .component = IR_NONE};
}

static void add_variables(Builder *builder, const Type *type, int length)
{
    if (type->kind == TYPE_ARRAY)
        add_variables(builder, type->element, MAX(length, 1) * type->length);
    else if (type->kind == TYPE_STRUCT)
        for (int i = 0; i < type->length; i++)
            add_variables(builder, type->members[i].type, length);
    else
        for (int i = 0; i < type->variable_count; i++)
            builder_variable(builder, type_scalar(type), length);
}

Operand operand_new_place(Lowering *lowering, const Type *type)
{
    if (type->kind == TYPE_POINTER)
        lowering_fail(lowering, "a pointer cannot be stored in shader C; it can only be passed to a function");
    if (type->scalar_count == 0)
        lowering_fail(lowering, "%s",
                      type->kind == TYPE_ARRAY ? "this array needs a length" : "a variable cannot be void");
    IrVariable first = (IrVariable)lowering->builder->variables->len;
    add_variables(lowering->builder, type, 0);
    return operand_place(type, first);
}

static TypeKind global_type(IrGlobal global)
{
    switch (global) {
    case IR_GLOBAL_P:
    case IR_GLOBAL_PS:
    case IR_GLOBAL_E: return TYPE_POINT;
    case IR_GLOBAL_N:
    case IR_GLOBAL_NG: return TYPE_NORMAL;
    case IR_GLOBAL_CS:
    case IR_GLOBAL_OS:
    case IR_GLOBAL_CI:
    case IR_GLOBAL_OI:
    case IR_GLOBAL_CL: return TYPE_COLOR;
    default: return ir_global_width(global) == 3 ? TYPE_VECTOR : TYPE_FLOAT;
    }
}

Operand operand_global(Lowering *lowering, IrGlobal global)
{
    return operand_place(type_get(global_type(global)), lowering->shader->globals[global]);
}

bool operand_is_constant(const Lowering *lowering, Operand operand)
{
    for (int i = 0; operand.values && i < operand.type->scalar_count; i++)
        if (!builder_info(lowering->builder, operand.values[i]).is_constant)
            return false;
    return operand.values != NULL;
}

static IrValue is_component(Builder *builder, Operand place, int component)
{
    return APPLY(builder, IR_EQUAL, place.component, builder_int(builder, component));
}

static IrValue load_scalar(Builder *builder, Operand place, int offset)
{
    IrValue value = builder_get(builder, place.variable + offset, place.index);
    for (int i = 1; i < place.component_count; i++)
        value = APPLY(builder, IR_SELECT, is_component(builder, place, i),
                      builder_get(builder, place.variable + i, place.index), value);
    return value;
}

static void store_scalar(Builder *builder, Operand place, int offset, IrValue value)
{
    if (place.component_count == 0)
        builder_set(builder, place.variable + offset, place.index, value);
    for (int i = 0; i < place.component_count; i++) {
        IrValue old = builder_get(builder, place.variable + i, place.index);
        builder_set(builder, place.variable + i, place.index,
                    APPLY(builder, IR_SELECT, is_component(builder, place, i), value, old));
    }
}

/* Loads into `loaded`, or else stores `stored`, starting at the scalar `first`. */
static void transfer(Lowering *lowering, Operand place, IrValue *loaded, const IrValue *stored, int first)
{
    const Type *type = place.type;
    if (type->kind == TYPE_ARRAY) {
        for (int i = 0; i < type->length; i++)
            transfer(lowering, operand_element(lowering, place, builder_int(lowering->builder, i)), loaded, stored,
                     first + i * type->element->scalar_count);
    } else if (type->kind == TYPE_STRUCT) {
        for (int i = 0; i < type->length; i++)
            transfer(lowering, operand_member(place, &type->members[i]), loaded, stored,
                     first + type->members[i].first_scalar);
    } else if (loaded) {
        for (int i = 0; i < type->scalar_count; i++)
            loaded[first + i] = load_scalar(lowering->builder, place, i);
    } else {
        for (int i = 0; i < type->scalar_count; i++)
            store_scalar(lowering->builder, place, i, stored[first + i]);
    }
}

Operand operand_load(Lowering *lowering, Operand operand)
{
    if (operand.type->kind == TYPE_POINTER)
        lowering_fail(lowering, "in shader C a pointer can only be followed with * or ->, or passed to a function");
    if (operand.values)
        return operand;
    IrValue *values = operand_new_values(lowering, operand.type->scalar_count);
    transfer(lowering, operand, values, NULL, 0);
    return (Operand){operand.type, .values = values};
}

void operand_store(Lowering *lowering, Operand place, Operand value)
{
    if (place.type->kind == TYPE_POINTER)
        lowering_fail(lowering, "in shader C a pointer cannot be changed; is a * missing?");
    if (place.values || place.is_read_only)
        lowering_fail(lowering, "this is a constant or a result, so it cannot be changed");
    transfer(lowering, place, NULL, operand_convert(lowering, value, place.type).values, 0);
}

/* The IR's ints are signed, so the top bit of an unsigned is converted apart. */
static IrValue unsigned_to_float(Builder *builder, IrValue value)
{
    IrValue high =
        APPLY(builder, IR_TO_FLOAT, APPLY(builder, IR_SHIFT_RIGHT_UNSIGNED, value, builder_int(builder, 16)));
    IrValue low = APPLY(builder, IR_TO_FLOAT, APPLY(builder, IR_AND, value, builder_int(builder, 0xffff)));
    return APPLY(builder, IR_ADD, APPLY(builder, IR_MULTIPLY, high, builder_float(builder, 0x1p16F)), low);
}

static IrValue float_to_unsigned(Builder *builder, IrValue value)
{
    IrValue wrapped = APPLY(builder, IR_SUBTRACT, value, builder_float(builder, 0x1p32F));
    IrValue is_small = APPLY(builder, IR_LESS, value, builder_float(builder, 0x1p31F));
    return APPLY(builder, IR_TO_INT, APPLY(builder, IR_SELECT, is_small, value, wrapped));
}

static IrValue convert_number(Builder *builder, IrValue value, TypeKind from, TypeKind to)
{
    if (from == to)
        return value;
    if (to == TYPE_BOOL)
        return APPLY(builder, IR_NOT,
                     APPLY(builder, IR_EQUAL, value, builder_zero(builder, type_scalar(type_get(from)))));
    if (from == TYPE_BOOL && to == TYPE_FLOAT)
        return APPLY(builder, IR_SELECT, value, builder_float(builder, 1), builder_float(builder, 0));
    if (from == TYPE_BOOL)
        return APPLY(builder, IR_SELECT, value, builder_int(builder, 1), builder_int(builder, 0));
    if (from == TYPE_FLOAT)
        return to == TYPE_INT ? APPLY(builder, IR_TO_INT, value) : float_to_unsigned(builder, value);
    if (to == TYPE_FLOAT)
        return from == TYPE_INT ? APPLY(builder, IR_TO_FLOAT, value) : unsigned_to_float(builder, value);
    return value;
}

Operand operand_convert(Lowering *lowering, Operand operand, const Type *type)
{
    operand = operand_load(lowering, operand);
    if (type_conversion_cost(operand.type, type) == NO_CONVERSION)
        lowering_fail(lowering, "expected %s here, but this is %s", type->name, operand.type->name);
    if (!type_is_number(operand.type))
        return (Operand){type->scalar_count ? type : operand.type, .values = operand.values};

    Builder *builder = lowering->builder;
    IrValue number = convert_number(builder, operand.values[0], operand.type->kind, MIN(type->kind, TYPE_FLOAT));
    IrValue *values = operand_new_values(lowering, type->scalar_count);
    for (int i = 0; i < type->scalar_count; i++)
        values[i] = type->kind == TYPE_MATRIX && i / 4 != i % 4 ? builder_float(builder, 0) : number;
    return (Operand){type, .values = values};
}

IrValue operand_scalar(Lowering *lowering, Operand operand, TypeKind kind)
{
    return operand_convert(lowering, operand, type_get(kind)).values[0];
}

/* An index that is known only at run time is checked by reading an array of the right length, which holds 0. */
static IrValue checked_index(Builder *builder, IrValue index, int length)
{
    return APPLY(builder, IR_ADD, index, builder_get(builder, builder_variable(builder, IR_INT, length), index));
}

Operand operand_element(Lowering *lowering, Operand operand, IrValue index)
{
    Builder *builder = lowering->builder;
    const Type *type = operand.type;
    int length = type_length(type);
    if (length == 0)
        lowering_fail(lowering, "%s cannot be indexed", type->name);

    /* A constant outside the array may be on a path that never runs, so it is left to the check at run time. */
    IrValueInfo known = builder_info(builder, index);
    known.is_constant = known.is_constant && known.constant.i >= 0 && known.constant.i < length;

    if (operand.values && !known.is_constant) {
        Operand copy = operand_new_place(lowering, type);
        operand_store(lowering, copy, operand);
        operand = copy;
        operand.is_read_only = true;
    }
    operand.type = type->kind == TYPE_ARRAY ? type->element : type_get(TYPE_FLOAT);
    if (operand.values) {
        operand.values += (ptrdiff_t)known.constant.i * operand.type->scalar_count;
    } else if (type->kind == TYPE_ARRAY && operand.index == IR_NONE) {
        operand.index = index;
    } else if (type->kind == TYPE_ARRAY) {
        IrValue row = APPLY(builder, IR_MULTIPLY, operand.index, builder_int(builder, length));
        operand.index = APPLY(builder, IR_ADD, row, known.is_constant ? index : checked_index(builder, index, length));
    } else if (known.is_constant) {
        operand.variable += known.constant.i;
    } else {
        operand.component = checked_index(builder, index, length);
        operand.component_count = length;
    }
    return operand;
}

Operand operand_member(Operand operand, const Member *member)
{
    operand.type = member->type;
    if (operand.values)
        operand.values += member->first_scalar;
    else
        operand.variable += member->first_variable;
    return operand;
}

Operand operand_dereference(Lowering *lowering, Operand pointer)
{
    if (pointer.type->kind == TYPE_ARRAY)
        return operand_element(lowering, pointer, builder_int(lowering->builder, 0));
    if (pointer.type->kind != TYPE_POINTER)
        lowering_fail(lowering, "expected a pointer here, but this is %s", pointer.type->name);
    pointer.type = pointer.type->element;
    return pointer;
}

Operand operand_select(Lowering *lowering, IrValue condition, Operand yes, Operand no)
{
    IrValue *values = operand_new_values(lowering, yes.type->scalar_count);
    for (int i = 0; i < yes.type->scalar_count; i++)
        values[i] = APPLY(lowering->builder, IR_SELECT, condition, yes.values[i], no.values[i]);
    return (Operand){yes.type, .values = values};
}

Operand operand_results(Lowering *lowering, IrInstruction *instruction, const Type *type)
{
    IrValue *values = operand_new_values(lowering, type->scalar_count);
    for (int i = 0; i < type->scalar_count; i++)
        values[i] = builder_add_results(lowering->builder, instruction, type_scalar(type), 1);
    return (Operand){type, .values = values};
}

/* The built-ins that take any number or type of arguments. */
#include "compiler/front/lowering.h"

static void require(Lowering *lowering, bool holds, const SpecialForm *form, const char *usage)
{
    if (!holds)
        lowering_fail(lowering, "%s takes (%s)", form->name, usage);
}

/* The library has min and max of two. */
static Operand lower_extreme(Lowering *lowering, const SpecialForm *form, const Syntax *arguments, const Type *wanted)
{
    int count = node_count(arguments);
    require(lowering, count > 0, form, "a, b, ...");
    const Operand *operands = lower_arguments(lowering, arguments, wanted_of_part(wanted, NULL));
    Operand extreme = operands[0];
    for (int i = 1; i < count; i++)
        extreme = CALL_LIBRARY(lowering, form->name, extreme, operands[i]);
    return extreme;
}

static Operand lower_array_length(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                                  const Type *wanted G_GNUC_UNUSED)
{
    const Type *type =
        node_count(arguments) == 1 ? lower_expression(lowering, arguments, NULL).type : type_get(TYPE_VOID);
    require(lowering, type->kind == TYPE_ARRAY, form, "array");
    Operand length = operand_of(lowering, TYPE_INT, builder_int(lowering->builder, type->length));
    return lowering_is_sl(lowering) ? operand_convert(lowering, length, type_get(TYPE_FLOAT)) : length;
}

/* Gives the knots as values of one type, whether they are listed or in an array. */
static Operand *gather_knots(Lowering *lowering, const Syntax *nodes, const Type *wanted, int *count)
{
    Operand *knots = lower_arguments(lowering, nodes, wanted);
    *count = node_count(nodes);
    if (*count == 1 && knots[0].type->kind == TYPE_ARRAY) {
        Operand array = knots[0];
        *count = array.type->length;
        knots = ARENA_NEW(lowering->compilation->arena, Operand, *count);
        for (int i = 0; i < *count; i++)
            knots[i] = operand_element(lowering, array, builder_int(lowering->builder, i));
    }
    const Type *type = type_get(TYPE_FLOAT);
    for (int i = 0; i < *count; i++)
        type = arithmetic_common_type(lowering, type, knots[i].type, "spline");
    for (int i = 0; i < *count; i++)
        knots[i] = operand_convert(lowering, knots[i], type);
    return knots;
}

/* Picks a segment's four knots with selects, which vectors do far faster than they index. */
static Operand lower_spline(Lowering *lowering, const SpecialForm *form, const Syntax *arguments, const Type *wanted)
{
    static const char usage[] = "[basis,] x, four or more knots or an array of them";
    Builder *builder = lowering->builder;
    require(lowering, node_count(arguments) >= 2, form, usage);
    Operand basis = operand_of(lowering, TYPE_STRING, builder_string(builder, "catmull-rom"));
    Operand x = lower_expression(lowering, arguments, NULL);
    if (x.type->kind == TYPE_STRING) {
        basis = operand_load(lowering, x);
        arguments = arguments->next;
        x = lower_expression(lowering, arguments, NULL);
    }
    x = operand_convert(lowering, x, type_get(TYPE_FLOAT));
    int count = 0;
    const Operand *knots = gather_knots(lowering, arguments->next, wanted, &count);
    require(lowering, count >= 4 && knots[0].type->kind <= TYPE_COLOR, form, usage);

    Operand place = CALL_LIBRARY(lowering, "spline_place", basis, x,
                                 operand_of(lowering, TYPE_FLOAT, builder_float(builder, (float)count)));
    IrValue first_knot = place.values[0];
    Operand four[4] = {knots[0], knots[1], knots[2], knots[3]};
    for (int first = 1; first + 3 < count; first++) {
        IrValue is_reached = APPLY(builder, IR_LESS_EQUAL, builder_float(builder, (float)first), first_knot);
        for (int i = 0; i < 4; i++)
            four[i] = operand_select(lowering, is_reached, knots[first + i], four[i]);
    }
    Operand t = operand_of(lowering, TYPE_FLOAT, place.values[1]);
    return CALL_LIBRARY(lowering, "spline_segment", basis, t, four[0], four[1], four[2], four[3]);
}

static Operand lower_filterstep(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                                const Type *wanted G_GNUC_UNUSED)
{
    int count = node_count(arguments);
    require(lowering, count >= 2, form, "edge, x, [x2,] options...");
    const Operand *operands = lower_arguments(lowering, arguments, NULL);
    bool has_two_ends = count % 2;
    Operand width = operand_of(lowering, TYPE_FLOAT, builder_float(lowering->builder, 1));
    Operand filter = operand_of(lowering, TYPE_STRING, builder_string(lowering->builder, "catmull-rom"));
    for (int i = 2 + has_two_ends; i < count; i += 2) {
        IrValue name = operand_scalar(lowering, operands[i], TYPE_STRING);
        if (name == builder_string(lowering->builder, "filter"))
            filter = operands[i + 1];
        else if (name == builder_string(lowering->builder, "width"))
            width = operands[i + 1];
    }
    if (has_two_ends)
        return CALL_LIBRARY(lowering, "filterstep_between", operands[0], operands[1], operands[2], width, filter);
    return CALL_LIBRARY(lowering, "filterstep_about", operands[0], operands[1], width, filter);
}

static Operand lower_query(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                           const Type *wanted G_GNUC_UNUSED)
{
    Builder *builder = lowering->builder;
    int string_count = form->variant == IR_FROM_TEXTURE ? 2 : 1;
    const char *usage = string_count == 2          ? "file, name, variable"
                        : lowering_is_sl(lowering) ? "name, variable"
                                                   : "name, &variable";
    require(lowering, node_count(arguments) == string_count + 1, form, usage);
    const Operand *operands = lower_arguments(lowering, arguments, NULL);
    Operand place = operands[string_count];
    place = place.type->kind == TYPE_POINTER ? operand_dereference(lowering, place) : place;
    const Type *element = place.type->kind == TYPE_ARRAY ? place.type->element : place.type;
    require(lowering,
            !place.values && element->kind <= TYPE_STRING && (element == place.type || element->kind >= TYPE_FLOAT),
            form, usage);
    if (form->variant == IR_NONE || (form->variant == IR_FROM_LIGHT && !lowering->in_light_loop))
        return operand_zero(lowering, type_get(TYPE_FLOAT));

    IrValue strings[2];
    for (int i = 0; i < string_count; i++)
        strings[i] = operand_scalar(lowering, operands[string_count - 1 - i], TYPE_STRING);
    const Type *type = type_is_number(place.type) ? type_get(TYPE_FLOAT) : place.type;
    element = type->kind == TYPE_ARRAY ? type->element : type;
    IrInstruction *query = builder_emit(builder, IR_QUERY, strings, string_count);
    query->query = (IrQuery){form->variant, type_value_type(element), type->kind == TYPE_ARRAY ? type->length : 1};
    IrValue found = builder_add_results(builder, query, IR_BOOL, 1);
    IrValue *values = operand_new_values(lowering, type->scalar_count);
    for (int i = 0; i < type->scalar_count; i++)
        values[i] = builder_add_results(builder, query, type_scalar(element), 1);

    Operand answer = operand_convert(lowering, (Operand){type, .values = values}, place.type);
    operand_store(lowering, place, operand_select(lowering, found, answer, operand_load(lowering, place)));
    return operand_convert(lowering, operand_of(lowering, TYPE_BOOL, found), type_get(TYPE_FLOAT));
}

/* Appends one of C's conversions for each scalar, whatever letter the pattern has. */
static void append_conversions(Lowering *lowering, GString *pattern, GArray *values, const char *flags, char letter,
                               Operand operand)
{
    operand = operand_load(lowering, operand);
    if (operand.type->kind == TYPE_VOID || operand.type->kind == TYPE_STRUCT || operand.type->depth > 1)
        lowering_fail(lowering, "%s cannot be printed", operand.type->name);
    for (int i = 0; i < operand.type->scalar_count; i++) {
        IrType type = builder_info(lowering->builder, operand.values[i]).type;
        bool is_whole = strchr("diux", letter) || (type != IR_FLOAT && !strchr("efg", letter));
        g_string_append_printf(pattern, "%s%%%s%c", i ? " " : "", flags,
                               type == IR_STRING      ? 's'
                               : is_whole             ? 'd'
                               : strchr("eg", letter) ? letter
                                                      : 'f');
    }
    g_array_append_vals(values, operand.values, (guint)operand.type->scalar_count);
}

static Operand emit_text(Lowering *lowering, IrOp op, const GString *pattern, GArray *values)
{
    IrValue text = builder_string(lowering->builder, pattern->str);
    g_array_prepend_val(values, text);
    IrInstruction *instruction = builder_emit(lowering->builder, op, (IrValue *)(void *)values->data, (int)values->len);
    if (op == IR_PRINT)
        return operand_void();
    return operand_of(lowering, TYPE_STRING, builder_add_results(lowering->builder, instruction, IR_STRING, 1));
}

static Operand lower_format(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                            const Type *wanted G_GNUC_UNUSED)
{
    enum { MOST_DIGITS = 3 };
    require(lowering, arguments, form, "pattern, values...");
    const Operand *operands = lower_arguments(lowering, arguments, NULL);
    int count = node_count(arguments);
    IrValue given = operand_scalar(lowering, operands[0], TYPE_STRING);
    IrValueInfo info = builder_info(lowering->builder, given);
    GString *pattern = compilation_string(lowering->compilation);
    GArray *values = compilation_array(lowering->compilation, sizeof(IrValue));
    if (!info.is_constant) {
        require(lowering, count == 1, form, "constant pattern, values...");
        append_conversions(lowering, pattern, values, "", 's', operands[0]);
        return emit_text(lowering, form->variant, pattern, values);
    }

    builder_spend(lowering->builder, (int)strlen(info.constant.s));
    int used = 1;
    for (const char *c = info.constant.s; *c; c++) {
        size_t length = *c == '%' ? strspn(c + 1, "+-0123456789.") : 0;
        char letter = c[length + 1];
        if (*c != '%' || !g_ascii_isalpha(letter) || length > 2 * MOST_DIGITS) {
            g_string_append(pattern, *c == '%' ? "%%" : (char[]){*c, '\0'});
            c += *c == '%' && c[1] == '%';
            continue;
        }
        if (used == count)
            lowering_fail(lowering, "the pattern has more conversions than there are values");
        append_conversions(lowering, pattern, values,
                           compilation_printf(lowering->compilation, "%.*s", (int)length, c + 1), letter,
                           operands[used++]);
        c += length + 1;
    }
    return emit_text(lowering, form->variant, pattern, values);
}

static Operand lower_concat(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                            const Type *wanted G_GNUC_UNUSED)
{
    require(lowering, arguments, form, "strings...");
    GString *pattern = compilation_string(lowering->compilation);
    GArray *values = compilation_array(lowering->compilation, sizeof(IrValue));
    for (const Syntax *argument = arguments; argument; argument = argument->next)
        append_conversions(lowering, pattern, values, "", 's', lower_as(lowering, argument, type_get(TYPE_STRING)));
    return emit_text(lowering, IR_FORMAT, pattern, values);
}

static Operand lower_bump(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                          const Type *wanted G_GNUC_UNUSED)
{
    require(lowering, arguments, form, "file, ...");
    lower_arguments(lowering, arguments->next, NULL);
    return call_library(lowering, "no_bump", NULL, 0);
}

const SpecialForm special_forms[] = {
    {"min", lower_extreme, 0},
    {"max", lower_extreme, 0},
    {"arraylength", lower_array_length, 0},
    {"spline", lower_spline, 0},
    {"filterstep", lower_filterstep, 0},
    {"texture", lower_lookup, IR_TEXTURE},
    {"color_texture", lower_lookup, IR_TEXTURE},
    {"environment", lower_lookup, IR_ENVIRONMENT},
    {"color_environment", lower_lookup, IR_ENVIRONMENT},
    {"shadow", lower_lookup, IR_SHADOW},
    {"bump", lower_bump, 0},
    {"surface", lower_query, IR_FROM_SURFACE},
    {"displacement", lower_query, IR_FROM_DISPLACEMENT},
    {"atmosphere", lower_query, IR_FROM_ATMOSPHERE},
    {"lightsource", lower_query, IR_FROM_LIGHT},
    {"incident", lower_query, IR_NONE},
    {"opposite", lower_query, IR_NONE},
    {"attribute", lower_query, IR_FROM_ATTRIBUTE},
    {"option", lower_query, IR_FROM_OPTION},
    {"rendererinfo", lower_query, IR_FROM_RENDERER},
    {"textureinfo", lower_query, IR_FROM_TEXTURE},
    {"printf", lower_format, IR_PRINT},
    {"format", lower_format, IR_FORMAT},
    {"concat", lower_concat, 0},
    {0},
};

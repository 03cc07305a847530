/* texture(), environment() and shadow(): a file, coordinates, and then options as pairs of a name and a value. */
#include "compiler/front/lowering.h"

/* The widths scale the footprint here, so they are not among the IR's arguments. */
enum { S_WIDTH = IR_LOOKUP_ARGUMENT_COUNT, T_WIDTH, SETTING_COUNT };

typedef struct Option {
    const char *name;
    int first, last;
} Option;

static const Option options[] = {
    {"width", S_WIDTH, T_WIDTH},
    {"swidth", S_WIDTH, S_WIDTH},
    {"twidth", T_WIDTH, T_WIDTH},
    {"blur", IR_LOOKUP_S_BLUR, IR_LOOKUP_T_BLUR},
    {"sblur", IR_LOOKUP_S_BLUR, IR_LOOKUP_S_BLUR},
    {"tblur", IR_LOOKUP_T_BLUR, IR_LOOKUP_T_BLUR},
    {"fill", IR_LOOKUP_FILL, IR_LOOKUP_FILL},
    {"samples", IR_LOOKUP_SAMPLES, IR_LOOKUP_SAMPLES},
    {"bias", IR_LOOKUP_BIAS, IR_LOOKUP_BIAS},
    {"channel", IR_LOOKUP_CHANNEL, IR_LOOKUP_CHANNEL},
    {"filter", IR_LOOKUP_FILTER, IR_LOOKUP_FILTER},
    {"colorspace", IR_LOOKUP_COLOR_SPACE, IR_LOOKUP_COLOR_SPACE},
};

static void set_defaults(Builder *builder, IrValue *settings)
{
    for (int i = 0; i < SETTING_COUNT; i++)
        settings[i] = builder_float(builder, i >= S_WIDTH ? 1 : i == IR_LOOKUP_BIAS ? -1 : 0);
    settings[IR_LOOKUP_FILTER] = settings[IR_LOOKUP_COLOR_SPACE] = builder_string(builder, "");
}

static void set_option(Lowering *lowering, IrValue *settings, Operand name, Operand value)
{
    IrValueInfo known = builder_info(lowering->builder, operand_scalar(lowering, name, TYPE_STRING));
    if (!known.is_constant)
        lowering_fail(lowering, "the name of a look-up's option must be a constant");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (strcmp(options[i].name, known.constant.s) == 0) {
            bool is_string = builder_info(lowering->builder, settings[options[i].first]).type == IR_STRING;
            settings[options[i].first] = settings[options[i].last] =
                operand_scalar(lowering, value, is_string ? TYPE_STRING : TYPE_FLOAT);
            return;
        }
    }
    report_warning(lowering->compilation->diagnostics, lowering->builder->where, "the look-up option \"%s\" is ignored",
                   known.constant.s);
}

/* In .sl, an index after the file's name is the first channel. */
static void set_file(Lowering *lowering, IrValue *settings, const Syntax *node)
{
    Operand file = lower_expression(lowering, node->kind == SYNTAX_INDEX ? node->first : node, NULL);
    if (node->kind == SYNTAX_INDEX && file.type->kind == TYPE_STRING)
        settings[IR_LOOKUP_CHANNEL] = lower_scalar(lowering, node->second, TYPE_FLOAT);
    else if (node->kind == SYNTAX_INDEX)
        file = operand_element(lowering, file, lower_scalar(lowering, node->second, TYPE_INT));
    settings[IR_LOOKUP_FILE] = operand_scalar(lowering, file, TYPE_STRING);
}

/* Gives the centre and the two sides. */
static Operand find_footprint(Lowering *lowering, const SpecialForm *form, const Operand *coordinates, int count)
{
    Operand corners[4];
    if (form->variant != IR_TEXTURE) {
        if (count != 1 && count != 4)
            lowering_fail(lowering, "%s takes (file, one or four %s, options...)", form->name,
                          form->variant == IR_SHADOW ? "points" : "directions");
        return call_library(lowering, "footprint", coordinates, count);
    }
    if (count != 0 && count != 2 && count != 8)
        lowering_fail(lowering, "%s takes (file, no, one or four pairs of s and t, options...)", form->name);
    const Operand globals[] = {operand_global(lowering, IR_GLOBAL_S), operand_global(lowering, IR_GLOBAL_T)};
    const Operand *pair = count ? coordinates : globals;
    count = MAX(count / 2, 1);
    for (int i = 0; i < count; i++, pair += 2)
        corners[i] = CALL_LIBRARY(lowering, "texture_point", operand_convert(lowering, pair[0], type_get(TYPE_FLOAT)),
                                  operand_convert(lowering, pair[1], type_get(TYPE_FLOAT)));
    return call_library(lowering, "footprint", corners, count);
}

Operand lower_lookup(Lowering *lowering, const SpecialForm *form, const Syntax *arguments,
                     const Type *wanted G_GNUC_UNUSED)
{
    Builder *builder = lowering->builder;
    if (!arguments)
        lowering_fail(lowering, "%s needs the name of a file", form->name);
    IrValue settings[SETTING_COUNT];
    set_defaults(builder, settings);
    set_file(lowering, settings, arguments);

    int count = node_count(arguments->next);
    const Operand *operands = lower_arguments(lowering, arguments->next, NULL);
    int coordinate_count = 0;
    while (coordinate_count < count && operands[coordinate_count].type->kind != TYPE_STRING)
        coordinate_count++;
    if ((count - coordinate_count) % 2)
        lowering_fail(lowering, "each option of %s is a name and then a value", form->name);
    for (int i = coordinate_count; i < count; i += 2)
        set_option(lowering, settings, operands[i], operands[i + 1]);

    const IrValue *footprint = find_footprint(lowering, form, operands, coordinate_count).values;
    for (int i = 0; i < 9; i++) {
        bool is_along_t = form->variant == IR_TEXTURE ? i % 3 == 1 : i >= 6;
        settings[IR_LOOKUP_CENTRE + i] =
            i < 3 ? footprint[i] : APPLY(builder, IR_MULTIPLY, footprint[i], settings[is_along_t ? T_WIDTH : S_WIDTH]);
    }
    const Type *type = type_get(g_str_has_prefix(form->name, "color_") ? TYPE_COLOR : TYPE_FLOAT);
    return operand_results(lowering, builder_emit(builder, form->variant, settings, IR_LOOKUP_ARGUMENT_COUNT), type);
}

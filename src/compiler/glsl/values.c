/* Values. Each is read from memory once: at the top of the function if it is uniform, or else of each segment. */
#include "compiler/glsl/writer.h"

#include <math.h>
#include <string.h>

const char *glsl_type(IrType type)
{
    return type == IR_FLOAT ? "float" : type == IR_BOOL ? "bool" : "int";
}

const char *glsl_to_word(Writer *writer, IrType type, const char *value)
{
    return glsl_text(writer, "%s(%s)", type == IR_FLOAT ? "bits" : "int", value);
}

const char *glsl_from_word(Writer *writer, IrType type, const char *word)
{
    return glsl_text(writer, "%s(%s)", type == IR_FLOAT ? "real" : glsl_type(type), word);
}

const char *glsl_need(Writer *writer, GlslNeedKind kind, const KernelNode *node, int size)
{
    GlslNeed need = {kind, node, writer->code->record_size};
    g_array_append_val(writer->code->needs, need);
    writer->code->record_size += size;
    return glsl_text(writer, "record + %d", need.at);
}

const char *glsl_plane(Writer *writer, const KernelNode *node)
{
    if (!writer->node_planes[node->id])
        writer->node_planes[node->id] = ++writer->code->scratch_planes;
    return glsl_text(writer, "plane(scratch + %d)", writer->node_planes[node->id] - 1);
}

static const char *number(Writer *writer, const KernelNode *node)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (node->type == IR_BOOL)
        return node->constant.i ? "true" : "false";
    if (node->type == IR_INT || !isfinite(node->constant.f))
        return glsl_from_word(writer, node->type, glsl_text(writer, "int(0x%xu)", (unsigned)node->constant.i));
    return glsl_text(writer, "(%s)", g_ascii_formatd(digits, sizeof digits, "%.8e", node->constant.f));
}

/* A word of the record, read at the top of the function. */
static const char *early_word(Writer *writer, const KernelNode *node, const char *suffix, const char *type,
                              const char *word)
{
    const char *name = glsl_text(writer, "%s%d", suffix, node->id);
    g_string_append_printf(writer->top, "    %s %s = %s;\n", type, name, word);
    return name;
}

static const char *varying_leaf_word(Writer *writer, const KernelNode *node)
{
    bool is_first_use = !writer->loaded_in[node->id];
    if (node->op != NODE_GLOBAL) {
        if (is_first_use)
            early_word(writer, node, "from", "ivec2",
                       glsl_text(writer, "source_at(%s)", glsl_need(writer, NEED_SOURCE, node, 2)));
        return glsl_text(writer, "fetch(from%d, i)", node->id);
    }
    const char *first = node->index == IR_GLOBAL_PS ? "points" : glsl_text(writer, "global(%d)", node->index);
    if (is_first_use)
        early_word(writer, node, "from", "int", glsl_text(writer, "plane(%s + %d)", first, node->component));
    return glsl_text(writer, "planes[from%d + i]", node->id);
}

static const char *uniform_leaf_word(Writer *writer, const KernelNode *node)
{
    if (node->op == NODE_GLOBAL)
        return glsl_text(writer, "global(%d)", node->index);
    if (node->op == NODE_PERSPECTIVE)
        return "bits(float(picture.perspective))";
    if (node->op == NODE_MESSAGE)
        return glsl_text(writer, "fetch(source_at(%s), 0)", glsl_need(writer, NEED_SOURCE, node, 2));
    return glsl_text(writer, "word(%s)", glsl_need(writer, NEED_VALUE, node, 1));
}

static void load_in_segment(Writer *writer, const KernelNode *node)
{
    const char *word = node_is_leaf(node) ? varying_leaf_word(writer, node)
                                          : glsl_text(writer, "planes[%s + i]", glsl_plane(writer, node));
    const char *load = glsl_text(writer, "        %s v%d = %s;\n", glsl_type(node->type), node->id,
                                 glsl_from_word(writer, node->type, word));
    g_string_insert(writer->listing.text, (gssize)writer->segment_start, load);
    writer->segment_start += strlen(load);
    writer->loaded_in[node->id] = writer->segment;
}

const char *glsl_value(Writer *writer, const KernelNode *node)
{
    if (node->op == NODE_CONSTANT && node->type != IR_STRING)
        return number(writer, node);
    if (node->op == NODE_EVERY_POINT)
        return "(i < grid.count)";
    if (node->op == NODE_ARGUMENT)
        return glsl_text(writer, "a%d", node->index);

    if (node->varying) {
        const KernelNode *home = node->op == NODE_RESULT ? node->in[0]->segment : node->segment;
        if (home != writer->segment && writer->loaded_in[node->id] != writer->segment)
            load_in_segment(writer, node);
    } else if (node_is_leaf(node) && !writer->loaded_in[node->id]) {
        early_word(writer, node, "v", glsl_type(node->type),
                   glsl_from_word(writer, node->type, uniform_leaf_word(writer, node)));
        writer->loaded_in[node->id] = writer;
    }
    return glsl_text(writer, "v%d", node->id);
}

/* With operands as $0, $1 and $2: for floats, and then for ints and for bools if those differ. */
static const char *const forms[][3] = {
    [IR_ADD] = {"$0 + $1"},
    [IR_SUBTRACT] = {"$0 - $1"},
    [IR_MULTIPLY] = {"$0 * $1"},
    [IR_DIVIDE] = {"divide($0, $1)"},
    [IR_MIN] = {"min($0, $1)"},
    [IR_MAX] = {"max($0, $1)"},
    [IR_NEGATE] = {"-$0"},
    [IR_ABS] = {"abs($0)"},
    [IR_FLOOR] = {"floor($0)"},
    [IR_SQRT] = {"sqrt($0)"},
    [IR_SIN] = {"sin($0)"},
    [IR_COS] = {"cos($0)"},
    [IR_ATAN2] = {"arctangent($0, $1)"},
    [IR_EXP] = {"exp($0)"},
    [IR_LOG] = {"log($0)"},
    [IR_POW] = {"power($0, $1)"},
    [IR_AND] = {"$0 & $1", [IR_BOOL] = "$0 && $1"},
    [IR_OR] = {"$0 | $1", [IR_BOOL] = "$0 || $1"},
    [IR_XOR] = {"$0 ^ $1", [IR_BOOL] = "$0 != $1"},
    [IR_NOT] = {"!$0"},
    [IR_SHIFT_LEFT] = {"$0 << ($1 & 31)"},
    [IR_SHIFT_RIGHT] = {"$0 >> ($1 & 31)"},
    [IR_SHIFT_RIGHT_UNSIGNED] = {"int(uint($0) >> ($1 & 31))"},
    [IR_DIVIDE_UNSIGNED] = {"divide_unsigned($0, $1)"},
    [IR_LESS] = {"$0 < $1"},
    [IR_LESS_EQUAL] = {"$0 <= $1"},
    [IR_EQUAL] = {"$0 == $1"},
    [IR_SELECT] = {"$0 ? $1 : $2"},
    [IR_TO_FLOAT] = {"float($0)"},
    [IR_TO_INT] = {"int($0)"},
    [IR_BITCAST] = {"bits($0)", "real($0)"},
    [NODE_MULTIPLY_ADD] = {"$0 * $1 + $2"},
    [NODE_COPY] = {"$0"},
};

static const char *form_of(const KernelNode *node)
{
    const KernelNode *last = node->in[node->argument_count - 1];
    /* A GLSL compiler may assume that there are no NaNs. */
    if (node->op == IR_LESS && node->in[0]->op == IR_ABS && last->op == NODE_CONSTANT && last->constant.f == INFINITY)
        return "is_finite($0)";
    const char *special = last->type == IR_INT || last->type == IR_BOOL ? forms[node->op][last->type] : NULL;
    return special ? special : forms[node->op][0];
}

static const char *from_light(Writer *writer, const KernelNode *node)
{
    const char *sources = glsl_need(writer, NEED_SOURCES, node, 2);
    if (node->in[0]->index)
        return glsl_text(writer, "sum_sources(%s, i)", sources);
    const char *first = early_word(writer, node, "from", "int", glsl_text(writer, "word(%s)", sources));
    return glsl_from_word(writer, node->type,
                          glsl_text(writer, "fetch(source_at(%s + 2 * %s), %s)", first, glsl_value(writer, node->in[1]),
                                    node->varying ? "i" : "0"));
}

const char *glsl_expression(Writer *writer, const KernelNode *node)
{
    if (node->op == NODE_LIGHT_VALUE || node->op == NODE_LIGHT_MESSAGE)
        return from_light(writer, node);
    if (node->op == NODE_LIGHT_COUNT)
        return glsl_text(writer, "word(%s)", glsl_need(writer, NEED_VALUE, node, 1));
    const char *operands[MOST_FORM_OPERANDS];
    for (int k = 0; k < node->argument_count; k++)
        operands[k] = glsl_value(writer, node->in[k]);
    return listing_fill(&writer->listing, form_of(node), operands);
}

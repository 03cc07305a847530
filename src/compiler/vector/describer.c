#include "compiler/vector/describer.h"

#include <string.h>

static const size_t entry_sizes[CODE_TABLE_COUNT] = {
    [CODE_HEADER] = sizeof(CodeHeader), [CODE_PARAMETERS] = sizeof(CodeParameter), [CODE_DEFAULTS] = sizeof(Word),
    [CODE_LINKS] = sizeof(CodeLink),    [CODE_LIGHT_LINKS] = sizeof(CodeLink),     [CODE_SITES] = sizeof(CodeSite),
    [CODE_STRINGS] = sizeof(char),
};

static int append(Describer *describer, CodeTable table, const void *entry)
{
    return (int)g_array_append_vals(describer->tables[table], entry, 1)->len - 1;
}

int describe_string(Describer *describer, const char *interned)
{
    guint place;
    if (g_ptr_array_find(describer->strings, interned, &place))
        return (int)place;
    g_ptr_array_add(describer->strings, (char *)interned);
    g_array_append_vals(describer->tables[CODE_STRINGS], interned, strlen(interned) + 1);
    return (int)describer->strings->len - 1;
}

static void describe_parameter(Describer *describer, const IrParameter *parameter, bool varying)
{
    append(describer, CODE_PARAMETERS,
           &(CodeParameter){
               .name = describe_string(describer, parameter->name),
               .type = parameter->type,
               .array_length = parameter->array_length,
               .is_output = parameter->is_output,
               .is_varying = varying && parameter->type != VALUE_STRING,
               .first_value = (int)describer->tables[CODE_DEFAULTS]->len,
               .first_export = CODE_NONE,
           });
    const NamedValue *defaults = &parameter->defaults;
    for (int k = 0; k < value_type_width(parameter->type) * parameter->array_length; k++) {
        Word word = {0};
        if (k < defaults->count && parameter->type == VALUE_STRING)
            word.i = describe_string(describer, defaults->strings[k]);
        else if (k < defaults->count)
            word.f = defaults->floats[k];
        append(describer, CODE_DEFAULTS, &word);
    }
}

Describer describer_start(const IrShader *shader, const bool *varying)
{
    Describer describer = {.shader = shader, .strings = g_ptr_array_new()};
    for (CodeTable table = 0; table < CODE_TABLE_COUNT; table++)
        describer.tables[table] = g_array_new(false, false, entry_sizes[table]);
    describe_string(&describer, intern(""));
    for (int k = 0; k < shader->parameter_count; k++)
        describe_parameter(&describer, &shader->parameters[k], varying ? varying[k] : shader->parameters[k].is_varying);
    describer.header = (CodeHeader){
        .kind = shader->kind,
        .name = describe_string(&describer, intern(shader->name)),
        .is_ambient = shader->is_ambient,
        .first_given = (int)describer.tables[CODE_DEFAULTS]->len,
    };
    return describer;
}

GBytes *describer_finish(Describer *describer)
{
    append(describer, CODE_HEADER, &describer->header);
    GVariant *tables[CODE_TABLE_COUNT];
    for (CodeTable table = 0; table < CODE_TABLE_COUNT; table++) {
        g_autoptr(GArray) entries = describer->tables[table];
        tables[table] =
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, entries->data, entries->len * entry_sizes[table], 1);
    }
    g_ptr_array_unref(describer->strings);
    g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new_array(NULL, tables, CODE_TABLE_COUNT));
    return g_variant_get_data_as_bytes(all);
}

void describe_kernel(Describer *describer, const Kernel *kernel, KernelPurpose purpose)
{
    CodeHeader *header = &describer->header;
    header->reads[purpose] = kernel_reads(kernel);
    header->writes[purpose] = kernel_writes(kernel);
    if (purpose == KERNEL_POSITION) {
        header->moves_by_slopes = kernel_uses_slopes(kernel);
        return;
    }
    header->uses_slopes = kernel_uses_slopes(kernel);
    header->runs_lights = kernel_runs_lights(kernel);
    header->keeps_opaque = kernel_keeps_opaque(kernel);
    for (const KernelNode *node = kernel->body.first; node; node = node->next) {
        if (node->op == NODE_OUTPUT_GLOBAL && node->varying)
            header->varying_writes |= 1U << node->index;
        if (node->op == NODE_OUTPUT_PARAMETER) {
            CodeParameter *parameter = described_parameter(describer, node->index);
            parameter->first_export = header->export_planes++ - node->component;
            parameter->export_varies = node->varying;
        }
    }
}

static CodeLocation locate(const IrShader *shader, Location where)
{
    for (int file = 0; shader->files && shader->files[file]; file++)
        if (shader->files[file] == where.file)
            return (CodeLocation){file, where.line, where.column};
    if (where.file != shader->where.file)
        where = shader->where;
    return (CodeLocation){0, where.line, where.column};
}

int describe_site(Describer *describer, const KernelNode *node)
{
    g_autoptr(GString) types = g_string_new("");
    for (int k = 0; (node->op == IR_FORMAT || node->op == IR_PRINT) && k < node->argument_count; k++)
        g_string_append_c(types, (char)('0' + node->in[k]->type));
    return append(describer, CODE_SITES,
                  &(CodeSite){
                      .op = node->op,
                      .index = node->index,
                      .where = locate(describer->shader, node->origin ? node->origin->where : describer->shader->where),
                      .argument_count = node->argument_count,
                      .result_count = node->result_count,
                      .types = describe_string(describer, intern(types->str)),
                      .query = node->op == IR_QUERY && node->origin ? node->origin->query : (IrQuery){0},
                  });
}

int describe_link(Describer *describer, const KernelNode *node)
{
    CodeLink link = {.parameter = node->index};
    if (node->op != NODE_PARAMETER) {
        const char *name = node->in[node->argument_count - 1]->constant.s;
        link =
            (CodeLink){.parameter = CODE_NONE, .name = describe_string(describer, name), .query = node->origin->query};
    }
    CodeTable table = node->op == NODE_LIGHT_MESSAGE ? CODE_LIGHT_LINKS : CODE_LINKS;
    for (guint k = 0; k < describer->tables[table]->len; k++)
        if (memcmp(&g_array_index(describer->tables[table], CodeLink, k), &link, sizeof link) == 0)
            return (int)k;
    return append(describer, table, &link);
}

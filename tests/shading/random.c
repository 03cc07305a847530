/* Random shaders give what a plain reading of their IR gives, one point at a time. */
#include "author.h"
#include "rig.h"

#include "base/isa.h"

enum { QUICK_ROUNDS = 5, THOROUGH_ROUNDS = 100 };

typedef struct Reader {
    const IrShader *shader;
    IrConstant *values;
    IrConstant (*variables)[RANDOM_ARRAY_LENGTH];
} Reader;

/* False at IR_BREAK. */
static bool read_block(Reader *reader, const IrBlock *block)
{
    for (const IrInstruction *step = block->first; step; step = step->next) {
        IrConstant in[3] = {0}, *out = step->result_count ? &reader->values[step->result] : NULL;
        for (int k = 0; k < step->argument_count; k++) {
            const IrValueInfo *info = &reader->shader->values[step->arguments[k]];
            in[k] = info->is_constant ? info->constant : reader->values[step->arguments[k]];
        }
        if (step->op == IR_BREAK ||
            (step->op == IR_IF && !read_block(reader, in[0].i ? &step->body : &step->otherwise)))
            return false;
        while (step->op == IR_LOOP && read_block(reader, &step->body))
            continue;
        if (step->op == IR_SET)
            reader->variables[step->variable][in[1].i] = in[0];
        for (int k = 0; k < step->result_count; k++) {
            if (step->op == IR_GET)
                out[k] = reader->variables[step->variable][in[0].i];
            else if (step->op == IR_SPACE)
                out[k].f = k % 5 == 0;
            else if (step->op == IR_DU || step->op == IR_ASSUME_RANGE)
                out[k] = in[0];
            else
                out[k] = ir_evaluate(step->op, reader->shader->values[step->arguments[0]].type, in);
        }
    }
    return true;
}

static void check_point(const Rig *rig, const IrShader *shader, int point)
{
    g_autoptr(Arena) arena = arena_new();
    Reader reader = {shader, ARENA_NEW(arena, IrConstant, shader->value_count),
                     arena_alloc(arena, shader->variable_count * sizeof *reader.variables)};
    reader.variables[shader->globals[IR_GLOBAL_U]][0].f = rig_value(rig, GRID_U, 0, point);
    reader.variables[shader->globals[IR_GLOBAL_V]][0].f = rig_value(rig, GRID_V, 0, point);
    for (const IrParameter *number = shader->parameters; number->type == VALUE_FLOAT; number++)
        for (int k = 0; k < number->array_length; k++)
            reader.variables[number->variable][k].f = number->defaults.floats[k];
    read_block(&reader, &shader->body);
    for (int c = 0; c < 3; c++)
        rig_assert_value(rig, GRID_CI, c, point, reader.variables[shader->globals[IR_GLOBAL_CI] + c][0].f, 0);
}

static void test_random_shaders(void)
{
    for (guint32 round = 0; round < (g_test_thorough() ? THOROUGH_ROUNDS : QUICK_ROUNDS); round++) {
        g_autofree char *source = random_shader(round * ISA_COUNT + isa_current());
        g_autoptr(Rig) rig = rig_run(source);
        rig_assert_told(rig, 0, "");
        g_string_assign(rig->messages, source);
        for (int point = 0; point < rig->grid.count; point++)
            check_point(rig, shader_ir(material_shader(rig->material, SHADER_SURFACE).shader), point);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    rig_add_test("/random/shaders", test_random_shaders);
    return g_test_run();
}

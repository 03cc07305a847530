/* Scopes, and a file's top level. */
#include "compiler/front/lowering.h"

#include "base/words.h"

Location lowering_enter(Lowering *lowering, const Syntax *node)
{
    Location outer = lowering->builder->where;
    lowering_point_at(lowering, node);
    builder_spend(lowering->builder, 1);
    if (++lowering->depth > MAX_NESTING)
        lowering_fail(lowering, "the code nests more than %d deep", MAX_NESTING);
    return outer;
}

void lowering_leave(Lowering *lowering, Location outer)
{
    lowering->depth--;
    lowering->builder->where = outer;
}

void lowering_point_at(Lowering *lowering, const Syntax *node)
{
    if (lowering->activation->language != LANGUAGE_LIBRARY)
        lowering->builder->where = node->where;
}

void scope_add(Lowering *lowering, Symbol symbol)
{
    symbol.older = lowering->scope;
    lowering->scope = arena_copy(lowering->compilation->arena, &symbol, sizeof symbol);
    if (!lowering->activation->function)
        lowering->file_scope = lowering->scope;
}

const Symbol *scope_find(Lowering *lowering, const Symbol *scope, SymbolKind kind, const char *name)
{
    int steps = 0;
    for (; scope && (scope->name != name || scope->kind != kind); scope = scope->older)
        steps++;
    builder_spend(lowering->builder, steps / STEPS_PER_OPERATION);
    return scope;
}

static void add_built_in_names(const Library *library, GArray *names)
{
    for (const Syntax *node = library->definitions; node; node = node->next)
        if (node->kind == SYNTAX_FUNCTION && !(node->specifiers->qualifiers & QUALIFIER_STATIC))
            g_array_append_val(names, node->name);
    for (const SpecialForm *form = special_forms; form->name; form++)
        g_array_append_val(names, form->name);
}

void scope_fail_unknown(Lowering *lowering, SymbolKind kind, const char *name)
{
    static const char *const kinds[] = {"variable", "function", "type"};
    GArray *names = compilation_array(lowering->compilation, sizeof(const char *));
    for (const Symbol *symbol = lowering->scope; symbol; symbol = symbol->older)
        if (symbol->kind == kind)
            g_array_append_val(names, symbol->name);
    if (kind == SYMBOL_FUNCTION)
        add_built_in_names(lowering->library, names);

    enum { LONGEST_WORD = 64 };
    const char *nearest =
        strlen(name) > LONGEST_WORD ? NULL : nearest_word(name, (const char **)(void *)names->data, (int)names->len);
    if (nearest)
        lowering_fail(lowering, "there is no %s '%s'; did you mean '%s'?", kinds[kind], name, nearest);
    lowering_fail(lowering, "there is no %s '%s'", kinds[kind], name);
}

static void declare_globals(Lowering *lowering)
{
    for (IrGlobal global = 0; global < IR_GLOBAL_COUNT; global++) {
        const Type *type = type_get(ir_global_width(global) == 3 ? TYPE_VECTOR : TYPE_FLOAT);
        lowering->shader->globals[global] = operand_new_place(lowering, type).variable;
        const char *name = intern(ir_global_name(global));
        scope_add(lowering, (Symbol){SYMBOL_VARIABLE, name, .operand = operand_global(lowering, global)});
    }
    scope_add(lowering, (Symbol){SYMBOL_VARIABLE, intern("Ns"), .operand = operand_global(lowering, IR_GLOBAL_N)});
}

static ShaderKind kind_of(Lowering *lowering, const Syntax *shader)
{
    const char *name = shader->specifiers->type_name;
    for (ShaderKind kind = SHADER_SURFACE; kind <= SHADER_IMAGER; kind++)
        if (strcmp(name, shader_kind_name(kind)) == 0)
            return kind;
    compilation_fail(lowering->compilation, shader->where,
                     "'%s' is not a type, nor a kind of shader: surface, displacement, light, volume or imager", name);
}

/* Of several, the one named like the file. */
static const Syntax *find_shader(Lowering *lowering, const Syntax *definitions)
{
    const char *file = compilation_keep(lowering->compilation, g_path_get_basename(lowering->builder->where.file));
    const Syntax *found = NULL;
    for (const Syntax *node = definitions; node; node = node->next) {
        if (node->kind != SYNTAX_SHADER)
            continue;
        kind_of(lowering, node);
        if (!found || (g_str_has_prefix(file, node->name) && file[strlen(node->name)] == '.'))
            found = node;
    }
    if (!found)
        lowering_fail(lowering, "the file has no surface, displacement, light, volume or imager shader");
    return found;
}

static void lower_shader(Lowering *lowering, const Syntax *node)
{
    Activation activation = {node, lowering->activation->language, .result_type = type_get(TYPE_VOID)};
    lowering->activation = &activation;
    lowering_point_at(lowering, node);
    if (node->first && !lowering_is_sl(lowering))
        lowering_fail(lowering,
                      "a C shader takes (void); declare its parameters above it, as in 'param float Kd = 1;'");

    for (const Syntax *variable = node->first; variable; variable = variable->next) {
        lowering_point_at(lowering, variable);
        lower_parameter(lowering, variable, lower_declared_type(lowering, variable, variable->specifiers->type));
    }
    lower_body(lowering);
    lowering->activation = NULL;
}

void lower_file(Builder *builder, const Library *library, const Syntax *definitions, Language language,
                IrShader *shader)
{
    Activation top_level = {.language = LANGUAGE_LIBRARY};
    Lowering lowering = {
        .compilation = builder->compilation,
        .builder = builder,
        .library = library,
        .shader = shader,
        .parameters = compilation_array(builder->compilation, sizeof(IrParameter)),
        .outlined = compilation_table(builder->compilation, NULL, NULL),
        .activation = &top_level,
    };
    const Syntax *node = find_shader(&lowering, definitions);
    shader->kind = kind_of(&lowering, node);
    shader->name = node->name;
    shader->where = builder->where = node->where;
    shader->is_ambient = shader->kind == SHADER_LIGHT;

    builder_enter(builder, &shader->body);
    declare_globals(&lowering);
    for (const Syntax *definition = library->definitions; definition; definition = definition->next)
        if (definition->kind == SYNTAX_DECLARATION)
            lower_declaration(&lowering, definition);
    lowering.library_scope = lowering.block_scope = lowering.scope;

    top_level.language = language;
    for (const Syntax *definition = definitions; definition; definition = definition->next)
        if (definition->kind != SYNTAX_SHADER)
            lower_statement(&lowering, definition);
    lower_shader(&lowering, node);

    shader->parameters = (IrParameter *)(void *)lowering.parameters->data;
    shader->parameter_count = (int)lowering.parameters->len;
}

/* Finds the function that a call means: the user's, a special form, or the library's. */
#include "compiler/front/lowering.h"

typedef struct Candidate {
    const Syntax *function;
    const Symbol *scope;
    Language language;
} Candidate;

typedef struct Call {
    const char *name;
    const Type *wanted;
    GArray *candidates;
    const Operand *arguments;
    int count;
} Call;

static bool is_wanted_triple(const Type *wanted)
{
    return wanted && type_is_triple(wanted);
}

static const SpecialForm *find_special_form(const char *name)
{
    for (const SpecialForm *form = special_forms; form->name; form++)
        if (strcmp(form->name, name) == 0)
            return form;
    return NULL;
}

static void add_library_candidates(Lowering *lowering, Call *call, const char *name, bool sees_static)
{
    const GPtrArray *overloads = g_hash_table_lookup(lowering->library->functions, name);
    for (guint i = 0; overloads && i < overloads->len; i++) {
        Candidate candidate = {overloads->pdata[i], lowering->library_scope, LANGUAGE_LIBRARY};
        if (sees_static || !(candidate.function->specifiers->qualifiers & QUALIFIER_STATIC))
            g_array_append_val(call->candidates, candidate);
    }
}

static bool is_being_inlined(const Lowering *lowering, const Syntax *function)
{
    for (const Activation *activation = lowering->activation; activation; activation = activation->caller)
        if (activation->function == function)
            return true;
    return false;
}

/* Gives whether it left out a function that the call is inside, which may be wrapping a built-in of its own name. */
static bool add_user_candidates(Lowering *lowering, Call *call)
{
    bool is_recursive = false;
    for (const Symbol *symbol = lowering->scope; (symbol = scope_find(lowering, symbol, SYMBOL_FUNCTION, call->name));
         symbol = symbol->older) {
        Candidate candidate = {symbol->function, symbol->is_nested ? symbol : lowering->file_scope,
                               lowering->activation->language};
        builder_spend(lowering->builder, 1);
        if (is_being_inlined(lowering, symbol->function))
            is_recursive = true;
        else
            g_array_append_val(call->candidates, candidate);
    }
    return is_recursive;
}

/* NULL if it is a struct or a typedef. Only C has those, and there users do not overload. */
static const Type *plain_type(const Syntax *parameter)
{
    return parameter->specifiers->type;
}

static int argument_cost(const Candidate *candidate, const Syntax *parameter, Operand argument)
{
    const Type *type = plain_type(parameter);
    const Type *given = argument.type;
    if (!type || candidate->language == LANGUAGE_C)
        return 0;
    if (parameter->first || parameter->is_pointer) {
        const Type *target = given->element ? given->element : parameter->is_pointer && !argument.values ? given : NULL;
        return target && type_has_shape(target, type) ? type_conversion_cost(target, type) : NO_CONVERSION;
    }
    if ((candidate->function->specifiers->qualifiers & QUALIFIER_COMPONENTWISE) && type->kind == TYPE_FLOAT &&
        type_is_triple(given))
        return 6;
    return type_conversion_cost(given, type);
}

/* The arguments count most, then being the user's, then the result. Of equals, the first wins: the newest. */
static int call_cost(const Call *call, const Candidate *candidate)
{
    if (node_count(candidate->function->first) != call->count)
        return INT_MAX;
    int cost = 0;
    const Operand *argument = call->arguments;
    for (const Syntax *parameter = candidate->function->first; parameter; parameter = parameter->next) {
        int one = argument_cost(candidate, parameter, *argument++);
        if (one == NO_CONVERSION)
            return INT_MAX;
        cost += one;
    }
    const Type *result = plain_type(candidate->function);
    bool suits = !result || type_is_triple(result) == is_wanted_triple(call->wanted);
    bool is_users = candidate->language != LANGUAGE_LIBRARY;
    return cost * 4 + (!is_users ? 3 : !suits ? 2 : result != call->wanted);
}

static void append_signature(GString *text, const Syntax *function)
{
    g_string_append_c(text, '(');
    for (const Syntax *parameter = function->first; parameter; parameter = parameter->next)
        g_string_append_printf(text, "%s%s%s",
                               plain_type(parameter)              ? plain_type(parameter)->name
                               : parameter->specifiers->type_name ? parameter->specifiers->type_name
                                                                  : "struct",
                               parameter->is_pointer ? " *"
                               : parameter->first    ? "[]"
                                                     : "",
                               parameter->next ? ", " : "");
    g_string_append_c(text, ')');
}

static _Noreturn void reject(Lowering *lowering, const Call *call)
{
    GString *text = compilation_string(lowering->compilation);
    for (guint i = 0; i < call->candidates->len; i++) {
        g_string_append(text, i ? " or " : "");
        append_signature(text, g_array_index(call->candidates, Candidate, i).function);
    }
    g_string_append(text, ", not (");
    for (int i = 0; i < call->count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", call->arguments[i].type->name);
    lowering_fail(lowering, "%s takes %s)", call->name, text->str);
}

static Operand call_best(Lowering *lowering, const Call *call)
{
    const Candidate *best = NULL;
    int best_cost = INT_MAX;
    for (guint i = 0; i < call->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(call->candidates, Candidate, i);
        int cost = call_cost(call, candidate);
        if (cost < best_cost) {
            best = candidate;
            best_cost = cost;
        }
    }
    if (!best)
        reject(lowering, call);
    return inline_function(lowering, best->function, best->scope, best->language, call->arguments);
}

static Call new_call(Lowering *lowering, const char *name, const Type *wanted, int count)
{
    return (Call){name, wanted, compilation_array(lowering->compilation, sizeof(Candidate)), .count = count};
}

Operand call_library(Lowering *lowering, const char *name, const Operand *arguments, int count)
{
    Call call = new_call(lowering, name, NULL, count);
    call.arguments = arguments;
    add_library_candidates(lowering, &call, name, true);
    return call_best(lowering, &call);
}

Operand *lower_arguments(Lowering *lowering, const Syntax *arguments, const Type *wanted)
{
    Operand *operands = ARENA_NEW(lowering->compilation->arena, Operand, node_count(arguments) + 1);
    for (int i = 0; arguments; arguments = arguments->next)
        operands[i++] = lower_expression(lowering, arguments, wanted);
    return operands;
}

/* A triple, if every function that could be meant takes one there. */
static const Type *wanted_argument(Lowering *lowering, const Call *call, int position)
{
    const Type *wanted = NULL;
    for (guint i = 0; i < call->candidates->len; i++) {
        const Syntax *parameter = g_array_index(call->candidates, Candidate, i).function->first;
        builder_spend(lowering->builder, call->count / STEPS_PER_OPERATION);
        if (node_count(parameter) != call->count)
            continue;
        for (int j = 0; j < position; j++)
            parameter = parameter->next;
        bool is_contextual = parameter->specifiers->qualifiers & QUALIFIER_CONTEXTUAL;
        wanted = is_contextual ? wanted_of_part(call->wanted, position ? call->arguments[0].type : NULL)
                               : plain_type(parameter);
        if (!is_wanted_triple(wanted))
            return NULL;
    }
    return wanted;
}

static bool has_candidate_of_arity(const Call *call)
{
    for (guint i = 0; i < call->candidates->len; i++)
        if (node_count(g_array_index(call->candidates, Candidate, i).function->first) == call->count)
            return true;
    return false;
}

/* C spells out what .sl leaves to the context: there, noise() in place of a triple is vector_noise(). */
static const char *built_in_name(Lowering *lowering, const char *name, const Type *wanted)
{
    if (!lowering_is_sl(lowering) || !is_wanted_triple(wanted))
        return name;
    if (wanted->kind == TYPE_COLOR && g_strv_contains((const char *[]){"texture", "environment", NULL}, name))
        return compilation_printf(lowering->compilation, "color_%s", name);
    if (wanted_is_firm(wanted) && g_strv_contains((const char *[]){"noise", "pnoise", "cellnoise", NULL}, name))
        return compilation_printf(lowering->compilation, "vector_%s", name);
    return wanted_is_firm(wanted) && strcmp(name, "random") == 0 ? "color_random" : name;
}

Operand lower_call(Lowering *lowering, const Syntax *node, const Type *wanted)
{
    Call call = new_call(lowering, node->name, wanted, node_count(node->first));
    bool is_recursive = add_user_candidates(lowering, &call);
    bool is_c_definition = !lowering_is_sl(lowering) && (is_recursive || call.candidates->len);
    if (!is_c_definition) {
        const char *name = built_in_name(lowering, node->name, wanted);
        add_library_candidates(lowering, &call, name, lowering->activation->language == LANGUAGE_LIBRARY);
        const SpecialForm *form = has_candidate_of_arity(&call) ? NULL : find_special_form(name);
        if (form)
            return form->lower(lowering, form, node->first, wanted);
    }
    if (is_recursive && !has_candidate_of_arity(&call))
        lowering_fail(lowering, "'%s' calls itself, and shaders cannot recurse", node->name);
    if (call.candidates->len == 0)
        scope_fail_unknown(lowering, SYMBOL_FUNCTION, node->name);

    Operand *arguments = ARENA_NEW(lowering->compilation->arena, Operand, call.count + 1);
    call.arguments = arguments;
    int position = 0;
    for (const Syntax *argument = node->first; argument; argument = argument->next, position++)
        arguments[position] = lower_expression(lowering, argument, wanted_argument(lowering, &call, position));
    Operand result = call_best(lowering, &call);
    bool takes_wanted_type = is_wanted_triple(wanted) && type_is_triple(result.type) &&
                             built_in_name(lowering, node->name, wanted) != node->name;
    return takes_wanted_type ? operand_convert(lowering, result, type_get(wanted->kind)) : result;
}

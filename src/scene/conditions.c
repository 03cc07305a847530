/* IfBegin, ElseIf, Else and IfEnd, with conditions such as "$user:pass == 'shadow' && $Frame > 10". */
#include "scene/state.h"

#include <string.h>

typedef struct Branch {
    Location where;
    bool active, settled; /* settled: no later branch of this IfBegin may be taken */
} Branch;

typedef struct Term {
    double number;
    const char *string; /* interned, or NULL for a number */
} Term;

typedef struct Condition {
    Scene *scene;
    const char *rest;
    const char *fault;
    int depth;
} Condition;

enum { DEEPEST_EXPRESSION = 200, UNARY_LEVEL = 6 };

static bool accept(Condition *condition, const char *token)
{
    condition->rest += strspn(condition->rest, " \t\r\n");
    if (!g_str_has_prefix(condition->rest, token))
        return false;
    condition->rest += strlen(token);
    return true;
}

static Term fail(Condition *condition, const char *fault)
{
    if (!condition->fault)
        condition->fault = fault;
    condition->rest = "";
    return (Term){0};
}

static const char *take_text(Condition *condition, size_t length)
{
    condition->rest += length;
    return intern_span(condition->rest - length, condition->rest);
}

/* A variable that has not been set is 0, which equals no string. */
static bool read_variable(Condition *condition, Term *operand)
{
    Scene *scene = condition->scene;
    const char *name = take_text(condition, strspn(condition->rest, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:"));
    *operand = (Term){0};
    if (g_str_equal(name, "Frame")) {
        operand->number = scene_frame_number(scene);
        return true;
    }
    bool only_option = g_str_has_prefix(name, "Option:"), only_attribute = g_str_has_prefix(name, "Attribute:");
    if (only_option || only_attribute)
        name = strchr(name, ':') + 1;
    const NamedValue *value = only_option ? NULL : settings_find(scene->state.look->settings, name);
    if (!value && !only_attribute)
        value = settings_find(scene->options.settings, name);
    if (value && value->count)
        *operand = value->type == VALUE_STRING ? (Term){.string = value->strings[0]} : (Term){value->floats[0], 0};
    return value;
}

static Term read_expression(Condition *condition, int level);

static bool is_true(Term operand)
{
    return operand.string ? *operand.string : operand.number != 0;
}

static Term closed_by(Condition *condition, const char *closer, Term operand)
{
    return accept(condition, closer) ? operand : fail(condition, "a bracket or quote is not closed");
}

static Term read_operand(Condition *condition)
{
    Term operand = {0};
    if (accept(condition, "("))
        return closed_by(condition, ")", read_expression(condition, 0));
    if (accept(condition, "!"))
        return (Term){.number = !is_true(read_expression(condition, UNARY_LEVEL))};
    if (accept(condition, "-"))
        return (Term){.number = -read_expression(condition, UNARY_LEVEL).number};
    if (accept(condition, "'"))
        return closed_by(condition, "'", (Term){.string = take_text(condition, strcspn(condition->rest, "'"))});
    if (accept(condition, "defined") && accept(condition, "(")) {
        accept(condition, "$");
        return closed_by(condition, ")", (Term){.number = read_variable(condition, &operand)});
    }
    if (accept(condition, "$")) {
        read_variable(condition, &operand);
        return operand;
    }
    char *end = NULL;
    operand.number = g_ascii_strtod(condition->rest, &end);
    if (end == condition->rest)
        return fail(condition, "a number, 'string' or $variable is missing");
    condition->rest = end;
    return operand;
}

typedef enum ConditionOperator {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    MATCH,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    ADD,
    SUBTRACT,
    TIMES,
    OVER
} ConditionOperator;

static const struct {
    const char *token;
    int level;
} operators[] = {{"||", 0}, {"&&", 1}, {"==", 2}, {"!=", 2}, {"=~", 2}, {"<=", 3}, {">=", 3},
                 {"<", 3},  {">", 3},  {"+", 4},  {"-", 4},  {"*", 5},  {"/", 5}};

static double combine(ConditionOperator which, Term a, Term b)
{
    switch (which) {
    case OR: return is_true(a) || is_true(b);
    case AND: return is_true(a) && is_true(b);
    case EQUAL: return a.string == b.string && (float)a.number == (float)b.number;
    case UNEQUAL: return a.string != b.string || (float)a.number != (float)b.number;
    case MATCH: return a.string && b.string && g_pattern_match_simple(b.string, a.string);
    case AT_MOST: return (float)a.number <= (float)b.number;
    case AT_LEAST: return (float)a.number >= (float)b.number;
    case LESS: return (float)a.number < (float)b.number;
    case MORE: return (float)a.number > (float)b.number;
    case ADD: return a.number + b.number;
    case SUBTRACT: return a.number - b.number;
    case TIMES: return a.number * b.number;
    default: return a.number / b.number;
    }
}

/* The next operator, if it binds at least as tightly as `level`; or -1. */
static int accept_operator(Condition *condition, int level)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(operators); i++)
        if (operators[i].level >= level && accept(condition, operators[i].token))
            return i;
    return -1;
}

static Term read_expression(Condition *condition, int level)
{
    if (++condition->depth > DEEPEST_EXPRESSION)
        return fail(condition, "it is nested too deeply");
    Term left = read_operand(condition);
    for (int which = 0; (which = accept_operator(condition, level)) >= 0;)
        left = (Term){.number = combine(which, left, read_expression(condition, operators[which].level + 1))};
    condition->depth--;
    return left;
}

static bool holds(Scene *scene, const Request *request)
{
    if (request->kind == RIB_ELSE)
        return true;
    Condition condition = {.scene = scene, .rest = request_string(request, 0)};
    Term result = read_expression(&condition, 0);
    if (*condition.rest)
        fail(&condition, "an operator is missing or unknown");
    if (condition.fault)
        scene_error(scene, request->arguments[0].where, "cannot read this condition: %s", condition.fault);
    return is_true(result);
}

GArray *conditions_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Branch));
}

static Branch *innermost(const Scene *scene)
{
    return scene->branches->len ? &g_array_index(scene->branches, Branch, scene->branches->len - 1) : NULL;
}

bool conditions_take(Scene *scene, const Request *request)
{
    RequestKind kind = request->kind;
    bool inactive = innermost(scene) && !innermost(scene)->active;
    if (kind != RIB_IF_BEGIN && kind != RIB_ELSE_IF && kind != RIB_ELSE && kind != RIB_IF_END)
        return inactive;
    if (kind == RIB_IF_BEGIN)
        g_array_append_vals(scene->branches, &(Branch){.where = request->where, .settled = inactive}, 1);

    Branch *branch = innermost(scene);
    if (!branch) {
        scene_error(scene, request->where, "%s has no IfBegin", request_name(request));
    } else if (kind == RIB_IF_END) {
        g_array_set_size(scene->branches, scene->branches->len - 1);
    } else {
        branch->active = !branch->settled && holds(scene, request);
        branch->settled |= branch->active;
    }
    return true;
}

void conditions_finish(Scene *scene)
{
    if (innermost(scene))
        scene_error(scene, innermost(scene)->where, "IfBegin has no IfEnd");
}

#include "compare/variants.h"

#include "base/error.h"
#include "base/path.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_COMPONENTS = 16, DEFAULT_RANGE_COUNT = 5 };

static const char *intern_trimmed(const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, end - start);
    return intern(g_strstrip(text));
}

/* Ranges */

typedef struct Range {
    float first[MOST_COMPONENTS], last[MOST_COMPONENTS];
    int width;
    const char *spacing; /* "", "/COUNT" or "xSTEP" */
} Range;

/* False for anything but two like values round "..", such as a path. */
static bool read_range(const char *text, Range *range)
{
    const char *dots = strstr(text, "..");
    if (!dots || dots[2] == '.')
        return false;
    range->spacing = dots + strcspn(dots, "/x");
    range->width = parse_numbers(intern_trimmed(text, dots), range->first, MOST_COMPONENTS);
    return range->width > 0 &&
           parse_numbers(intern_trimmed(dots + 2, range->spacing), range->last, MOST_COMPONENTS) == range->width;
}

/* The fewest digits that bring `exact` within `slack`, so that a label says 0.3 and not 0.300000012. */
static void append_shortest(GString *text, double exact, double slack)
{
    double unit = 1;
    while (fabs(round(exact / unit) * unit - exact) > slack)
        unit /= 10;
    g_string_append_printf(text, "%.9g", round(exact / unit) * unit + 0.0);
}

/* The value may be off by `leeway`, which like `share` is a fraction of the range. */
static const char *range_value(const Range *range, double share, double leeway)
{
    g_autoptr(GString) text = g_string_new(range->width > 1 ? "[" : "");
    for (int i = 0; i < range->width; i++) {
        double first = range->first[i], last = range->last[i];
        g_string_append(text, i ? "," : "");
        double exact = first * (1 - share) + last * share;
        double noise = FLT_EPSILON * (fabs(exact) + (share < 1 ? fabs(first) : 0));
        append_shortest(text, exact, noise + leeway * fabs(last - first));
    }
    return intern(g_string_append(text, range->width > 1 ? "]" : "")->str);
}

static bool add_range(Axis *axis, const Range *range, const char *text, GError **error)
{
    float given = DEFAULT_RANGE_COUNT;
    bool is_step = range->spacing[0] == 'x';
    bool sound = !range->spacing[0] || parse_numbers(range->spacing + 1, &given, 1) == 1;
    if (!sound || (is_step ? given <= 0 || range->width > 1 : given < 2 || given != floorf(given)))
        return fail_because(error,
                            "a range is FIRST..LAST/COUNT with a count of 2 or more, or for single numbers "
                            "FIRST..LASTxSTEP with a step above 0, not \"%s\"",
                            text);

    /* A step that divides the range on paper must reach its end, although neither is exact in binary. */
    double steps = is_step ? fabs((double)range->last[0] - range->first[0]) / given : given - 1;
    steps = fabs(steps - round(steps)) < 1e-3 ? round(steps) : steps;
    axis->has_range = true;
    for (int i = 0; i <= MIN(steps, MOST_VARIANTS); i++) {
        bool is_exact = is_step || i == 0 || i == steps;
        g_ptr_array_add(axis->values, (char *)range_value(range, i ? i / steps : 0, is_exact ? 0 : 1e-3 / steps));
    }
    return true;
}

/* Axes */

/* The next comma outside brackets, or the end of the text. */
static const char *end_of_item(const char *text)
{
    for (int depth = 0; *text && (*text != ',' || depth > 0); text++)
        depth += (*text == '[' || *text == '(') - (*text == ']' || *text == ')');
    return text;
}

static bool add_item(Axis *axis, const char *item, GError **error)
{
    Range range;
    if (axis->parameter && read_range(item, &range))
        return add_range(axis, &range, item, error);
    if (!axis->parameter && !*item)
        return fail_because(error, "--vary %s has an empty name among its shaders", axis->name);
    g_ptr_array_add(axis->values, (char *)item);
    return true;
}

static bool read_axis(Axis *axis, const char *text, GError **error)
{
    const char *equals = strchr(text, '=');
    axis->name = axis->shader = intern_trimmed(text, equals ? equals : text);
    const char *dot = strrchr(path_file_name(axis->name), '.') ? strrchr(axis->name, '.') : NULL;
    if (dot) {
        axis->shader = intern_trimmed(axis->name, dot);
        axis->parameter = intern(dot + 1);
    }
    if (!equals || !equals[1] || !*axis->shader || (dot && !dot[1]))
        return fail_because(error, "--vary takes SHADER.PARAMETER=A,B,C or SHADER=X,Y, not \"%s\"", text);

    for (const char *end = equals; *end;) {
        const char *start = end + 1;
        end = end_of_item(start);
        if (!add_item(axis, intern_trimmed(start, end), error))
            return false;
    }
    return true;
}

static bool read_axes(Variants *variants, const char *const *texts, GError **error)
{
    for (Axis *axis = variants->axes; *texts; axis++, texts++) {
        axis->values = g_ptr_array_new();
        arena_defer(variants->arena, (GDestroyNotify)g_ptr_array_unref, axis->values);
        if (!read_axis(axis, *texts, error))
            return false;
        for (const Axis *earlier = variants->axes; earlier < axis; earlier++)
            if (earlier->name == axis->name)
                return fail_because(error, "%s is varied twice; give all its values to one --vary", axis->name);
        if (axis->values->len > (guint)(MOST_VARIANTS / variants->count))
            return fail_because(error, "a comparison may have only %d variants", MOST_VARIANTS);
        variants->count *= (int)axis->values->len;
    }
    return true;
}

/* Combinations */

static void choose_values(const Variants *variants, Variant *variant)
{
    variant->values = ARENA_NEW(variants->arena, const char *, variants->axis_count);
    variant->new_shaders = true;
    guint rest = (guint)variant->number - 1;
    for (int i = variants->axis_count - 1; i >= 0; i--) {
        const Axis *axis = &variants->axes[i];
        guint choice = rest % axis->values->len;
        variant->values[i] = axis->values->pdata[choice];
        variant->new_shaders &= !axis->parameter || choice == 0;
        rest /= axis->values->len;
    }
}

static Overrides combine_overrides(const Variants *variants, const char *const *values, const Overrides *base)
{
    ParameterOverride *parameters =
        ARENA_NEW(variants->arena, ParameterOverride, base->parameter_count + variants->axis_count);
    ShaderOverride *shaders = ARENA_NEW(variants->arena, ShaderOverride, base->shader_count + variants->axis_count);
    for (int i = 0; i < base->parameter_count; i++)
        parameters[i] = base->parameters[i];
    for (int i = 0; i < base->shader_count; i++)
        shaders[i] = base->shaders[i];

    Overrides all = *base;
    all.parameters = parameters;
    all.shaders = shaders;
    for (int i = 0; i < variants->axis_count; i++) {
        const Axis *axis = &variants->axes[i];
        if (axis->parameter)
            parameters[all.parameter_count++] = (ParameterOverride){axis->shader, axis->parameter, values[i]};
        else
            shaders[all.shader_count++] = shader_override_typed(axis->shader, values[i]);
    }
    return all;
}

static const char *make_label(const Variants *variants, const char *const *values)
{
    g_autoptr(GString) label = g_string_new(NULL);
    for (int i = 0; i < variants->axis_count; i++)
        g_string_append_printf(label, "%s%s=%s", i ? " " : "", variants->axes[i].name, values[i]);
    return arena_copy(variants->arena, label->str, label->len + 1);
}

Variants *variants_new(const char *const *texts, const Overrides *base, GError **error)
{
    g_autoptr(Variants) variants = g_new(Variants, 1);
    *variants = (Variants){.axis_count = (int)g_strv_length((char **)texts), .count = 1, .arena = arena_new()};
    variants->axes = ARENA_NEW(variants->arena, Axis, variants->axis_count);
    if (!read_axes(variants, texts, error))
        return NULL;

    variants->all = ARENA_NEW(variants->arena, Variant, variants->count);
    for (int i = 0; i < variants->count; i++) {
        Variant *variant = &variants->all[i];
        variant->number = i + 1;
        choose_values(variants, variant);
        variant->label = make_label(variants, variant->values);
        variant->overrides = combine_overrides(variants, variant->values, base);
    }
    return g_steal_pointer(&variants);
}

void variants_free(Variants *variants)
{
    if (variants)
        arena_free(variants->arena);
    g_free(variants);
}

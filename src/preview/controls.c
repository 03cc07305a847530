#include "preview/controls.h"

#include "base/words.h"
#include "rib/numbers.h"
#include "rib/writer.h"

#include <string.h>

#define FOR_EACH_CONTROL(each, array)                                                       \
    for (Control *each = (Control *)(array)->data; /* NOLINT(bugprone-macro-parentheses) */ \
         (each) && (each) < (Control *)(array)->data + (array)->len; (each)++)

/* A scene with more shaders and lights than this has too many to scroll through. */
enum { MOST_CONTROLS = 1000 };

GArray *controls_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Control));
}

char *numbers_as_text(const float *numbers, int count, const char *separator)
{
    GString *text = g_string_new("");
    for (int i = 0; i < count; i++) {
        char digits[LONGEST_NUMBER];
        g_string_append(text, i ? separator : "");
        g_string_append_len(text, digits, number_format(digits, numbers[i]) - digits);
    }
    return g_string_free(text, FALSE);
}

static void set_value(Control *control, const NamedValue *value)
{
    bool is_string = control->type == VALUE_STRING;
    if (value->count != value_type_width(control->type) * control->array_length ||
        is_string != (value->type == VALUE_STRING))
        return;
    if (!is_string && value->count <= MOST_SLIDERS) {
        control->number_count = value->count;
        memcpy(control->numbers, value->floats, value->count * sizeof(float));
        return;
    }
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < value->count; i++) {
        g_autofree char *item = is_string ? g_strdup(value->strings[i]) : numbers_as_text(&value->floats[i], 1, "");
        g_string_append_printf(text, "%s%s", i ? "," : "", item ? item : "");
    }
    control->text = intern(text->str);
}

bool control_set_text(Control *control, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) silence = diagnostics_new_silent();
    ShaderParameter parameter = {.name = control->name, .type = control->type, .array_length = control->array_length};
    NamedValue value;
    if (!override_read_value(&(ParameterOverride){control->owner, control->name, text}, &parameter, &value, arena,
                             silence))
        return false;
    set_value(control, &value);
    return true;
}

static Control control_of(const ShaderRequest *use, const IrParameter *parameter, const Overrides *overrides)
{
    const NamedValue *given = request_find(use->request, parameter->name);
    Control control = {.owner = use->own_name,
                       .name = parameter->name,
                       .kind = use->request->kind,
                       .shader = use->name,
                       .handle = use->own_name == use->name ? NULL : request_string(use->request, 1),
                       .type = parameter->type,
                       .array_length = parameter->array_length,
                       .is_given = given,
                       .formula = intern(parameter->default_text),
                       .has_range = parameter->has_range,
                       .low = parameter->low,
                       .high = parameter->high};
    if (given || parameter->given == IR_NONE)
        set_value(&control, given ? given : &parameter->defaults);
    for (int i = 0; i < overrides->parameter_count; i++) {
        const ParameterOverride *override = &overrides->parameters[i];
        if (g_str_equal(override->parameter, control.name) &&
            overrides_parameter_applies(overrides, override, control.owner))
            control.is_given |= control_set_text(&control, override->value);
    }
    return control;
}

/* What is set for "wave" is set for "afloat/wave" too. */
static bool is_covered(const GArray *controls, const Control *control, const Overrides *overrides)
{
    FOR_EACH_CONTROL (each, controls)
        if (each->name == control->name && each->type == control->type &&
            overrides_parameter_applies(overrides, &(ParameterOverride){.shader = each->owner}, control->owner))
            return true;
    return false;
}

void controls_add(GArray *controls, const ShaderRequest *use, const Overrides *overrides)
{
    FOR_EACH_CONTROL (each, controls)
        if (each->owner == use->own_name)
            return;
    const IrShader *ir = use->shader && controls->len < MOST_CONTROLS ? shader_ir(use->shader) : NULL;
    for (int i = 0; ir && i < ir->parameter_count; i++)
        if (!ir->parameters[i].is_output) {
            Control control = control_of(use, &ir->parameters[i], overrides);
            if (!is_covered(controls, &control, overrides))
                g_array_append_val(controls, control);
        }
}

Control *controls_find(const GArray *controls, const Control *like)
{
    FOR_EACH_CONTROL (each, controls)
        if (each->owner == like->owner && each->name == like->name)
            return each;
    return NULL;
}

bool control_values_equal(const Control *a, const Control *b)
{
    for (int i = 0; i < a->number_count; i++)
        if (a->numbers[i] != b->numbers[i])
            return false;
    return a->number_count == b->number_count && a->text == b->text;
}

/* The first of 1, 2, 5, 10, 20 and so on, times any power of ten, that is not below the number. */
static float round_up(float number)
{
    float decade = powf(10, floorf(log10f(number))), digit = number / decade;
    return decade * (digit <= 1.001F ? 1.F : digit <= 2.001F ? 2.F : digit <= 5.001F ? 5.F : 10.F);
}

void control_range(const Control *control, float *low, float *high)
{
    float largest = 0;
    bool is_signed = control->type >= VALUE_POINT, fits = control->has_range;
    for (int i = 0; i < control->number_count; i++) {
        largest = float_max(largest, fabsf(control->numbers[i]));
        is_signed |= control->numbers[i] < 0;
        fits &= control->numbers[i] >= control->low && control->numbers[i] <= control->high;
    }
    float reach = largest == 0 ? 1 : round_up(float_clamp(largest * (largest < 0.1F ? 5.F : 2.F), 1e-30F, 1e30F));
    *high = fits ? control->high : reach;
    *low = fits ? control->low : is_signed ? -reach : 0;
}

char *control_as_text(const Control *control, const char *separator)
{
    if (control->number_count)
        return numbers_as_text(control->numbers, control->number_count, separator);
    return g_strdup(control->text ? control->text : "");
}

char *edits_as_flags(const GArray *edits)
{
    GString *text = g_string_new("");
    FOR_EACH_CONTROL (edit, edits) {
        g_autofree char *value = control_as_text(edit, ",");
        g_autofree char *word = g_strdup_printf("%s.%s=%s", edit->owner, edit->name, value);
        g_autofree char *quoted = word_for_shell(word);
        g_string_append_printf(text, "%s--set %s", text->len ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}

static void append_parameter(GString *text, const Control *control)
{
    g_string_append_printf(text, " \"%s", value_type_name(control->type));
    if (control->array_length > 1)
        g_string_append_printf(text, "[%d]", control->array_length);
    g_string_append_printf(text, " %s\" [", control->name);

    g_autofree char *value = control_as_text(control, " ");
    if (control->type == VALUE_STRING) {
        g_auto(GStrv) strings = g_strsplit(value, ",", control->array_length);
        for (int i = 0; i < control->array_length; i++)
            rib_append_string(g_string_append(text, i ? " " : ""), *value ? strings[i] : "");
    } else {
        g_string_append(text, g_strdelimit(value, ",", ' '));
    }
    g_string_append_c(text, ']');
}

static void append_request(GString *text, const Control *first, const GArray *edits, const GArray *controls)
{
    g_string_append_printf(text, "%s ", request_form(first->kind)->name);
    rib_append_string(text, first->shader);
    if (first->handle && g_ascii_string_to_signed(first->handle, 10, 0, 1 << 24, NULL, NULL))
        g_string_append_printf(text, " %s", first->handle);
    else if (first->handle)
        rib_append_string(g_string_append_c(text, ' '), first->handle);
    FOR_EACH_CONTROL (each, controls) {
        const Control *edit = each->owner == first->owner ? controls_find(edits, each) : NULL;
        if (edit || (each->owner == first->owner && each->is_given))
            append_parameter(text, edit ? edit : each);
    }
    g_string_append_c(text, '\n');
}

char *edits_as_rib(const GArray *edits, const GArray *controls)
{
    GString *text = g_string_new("");
    const char *written = NULL;
    FOR_EACH_CONTROL (each, controls)
        if (each->owner != written && controls_find(edits, each)) {
            append_request(text, each, edits, controls);
            written = each->owner;
        }
    return g_string_free(text, FALSE);
}

void edits_override(const GArray *edits, Overrides *overrides, Arena *arena)
{
    ParameterOverride *all = ARENA_NEW(arena, ParameterOverride, overrides->parameter_count + edits->len);
    for (int i = 0; i < overrides->parameter_count; i++)
        all[i] = overrides->parameters[i];
    FOR_EACH_CONTROL (edit, edits) {
        char *value = control_as_text(edit, ",");
        arena_defer(arena, g_free, value);
        all[overrides->parameter_count++] = (ParameterOverride){edit->owner, edit->name, value};
    }
    overrides->parameters = all;
}

#include "preview/gtk/panel.h"

#include "preview/gtk/color_button.h"

enum { NAME_CHARACTERS = 11, FIELD_CHARACTERS = 7, SLIDER_STEPS = 200, WHOLE_VALUE = -1 };

/* A line of the panel: a control, or one number of a point. It has a field, and may have a slider or a button. */
typedef struct Row {
    Panel *panel;
    guint control;
    int component; /* or WHOLE_VALUE */
    GtkWidget *box, *slider, *button, *field;
    Control shown;
} Row;

struct Panel {
    GtkBox *box;
    void (*edited)(void *data);
    void *data;
    GArray *controls, *edits;
    GPtrArray *rows;
    GHashTable *open_sections; /* from an owner to the user's choice, plus 1 */
    float gamma;
    bool is_updating; /* so the widgets' signals are not the user's doing */
};

static const Control *scene_value(const Row *row)
{
    return &g_array_index(row->panel->controls, Control, row->control);
}

static Control current_value(const Row *row)
{
    const Control *edit = controls_find(row->panel->edits, scene_value(row));
    return edit ? *edit : *scene_value(row);
}

/* A button can show a colour's hue, but no brightness above 1. */
static float excess_brightness(const Control *color)
{
    return fmaxf(1, fmaxf(color->numbers[0], fmaxf(color->numbers[1], color->numbers[2])));
}

static void show_color(Row *row, const Control *color)
{
    float shown[3];
    for (int i = 0; i < 3; i++)
        shown[i] = powf(fmaxf(color->numbers[i], 0) / excess_brightness(color), 1 / row->panel->gamma);
    color_button_show(row->button, &(GdkRGBA){shown[0], shown[1], shown[2], 1});
}

static float rounded(double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return (float)g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.3g", number), NULL);
}

static char *short_text(float number)
{
    return g_strdup_printf("%.*g", fabsf(number) < 0.01F ? 3 : fabsf(number) < 1000 ? 4 : 6, number);
}

static void update_row(Row *row, bool forces)
{
    Control value = current_value(row);
    if (controls_find(row->panel->edits, &value))
        gtk_widget_add_css_class(row->box, "edited");
    else
        gtk_widget_remove_css_class(row->box, "edited");
    if (!forces && control_values_equal(&value, &row->shown))
        return;
    row->shown = value;

    row->panel->is_updating = true;
    g_autofree char *text = row->slider ? short_text(value.numbers[row->component]) : control_as_text(&value, " ");
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (forces || !(gtk_widget_get_state_flags(row->field) & GTK_STATE_FLAG_FOCUS_WITHIN))
        gtk_editable_set_text(GTK_EDITABLE(row->field), valid);
    if (row->slider)
        gtk_range_set_value(GTK_RANGE(row->slider), value.numbers[row->component]);
    if (row->button)
        show_color(row, &value);
    row->panel->is_updating = false;
}

static void update_rows(Panel *panel)
{
    for (guint i = 0; i < panel->rows->len; i++)
        update_row(panel->rows->pdata[i], false);
}

/* Takes any edit of that control away, and adds this value if it `stays`. */
static void replace_edit(Panel *panel, const Control *value, bool stays)
{
    g_autoptr(GArray) old = panel->edits;
    const Control *edit = controls_find(old, value);
    panel->edits = g_array_copy(old);
    if (edit)
        g_array_remove_index(panel->edits, (guint)(edit - (const Control *)old->data));
    if (stays)
        g_array_append_val(panel->edits, *value);
}

static void change(Row *row, const Control *value, bool stays)
{
    replace_edit(row->panel, value, stays);
    update_row(row, true);
    update_rows(row->panel);
    row->panel->edited(row->panel->data);
}

static void slider_moved(Row *row)
{
    if (row->panel->is_updating)
        return;
    Control value = current_value(row);
    value.numbers[row->component] = (float)gtk_range_get_value(GTK_RANGE(row->slider));
    change(row, &value, true);
}

static void color_chosen(const GdkRGBA *chosen, void *data)
{
    Row *row = data;
    Control value = current_value(row);
    const float shown[] = {chosen->red, chosen->green, chosen->blue}, brightness = excess_brightness(scene_value(row));
    for (int i = 0; i < 3; i++)
        value.numbers[i] = rounded(brightness * powf(shown[i], row->panel->gamma));
    change(row, &value, true);
}

static void field_entered(Row *row)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(row->field));
    Control value = current_value(row);
    if (row->slider ? parse_numbers(text, &value.numbers[row->component], 1) != 1 : !control_set_text(&value, text)) {
        gtk_widget_add_css_class(row->field, "error");
        return;
    }
    gtk_widget_remove_css_class(row->field, "error");
    gtk_root_set_focus(gtk_widget_get_root(row->field), NULL);
    change(row, &value, true);
}

static void name_clicked(Row *row)
{
    change(row, scene_value(row), false);
}

/* The wheel scrolls the panel, and must not change whichever slider passes under the pointer. */
static void ignore_wheel(GtkWidget *slider)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(slider);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
    }
}

static GtkWidget *slider_new(Row *row, const Control *control)
{
    float low = 0, high = 0;
    control_range(control, &low, &high);
    double step = control->type == VALUE_INT ? 1 : ((double)high - low) / SLIDER_STEPS;
    GtkWidget *slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, low, high, step);
    gtk_range_set_round_digits(GTK_RANGE(slider), (int)fmax(0, ceil(-log10(step))));
    gtk_widget_set_hexpand(slider, TRUE);
    gtk_widget_set_focus_on_click(slider, FALSE);
    ignore_wheel(slider);
    g_signal_connect_swapped(slider, "value-changed", G_CALLBACK(slider_moved), row);
    return slider;
}

static GtkWidget *name_new(Row *row, const Control *control)
{
    bool is_part = row->slider && control->number_count > 1;
    g_autofree char *text =
        is_part ? g_strdup_printf("%s %c", control->name, "xyz"[row->component]) : g_strdup(control->name);
    g_autofree char *tip = g_strdup_printf("%s\nClick to go back to the scene's value", text);
    GtkWidget *name =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0., "width-chars", NAME_CHARACTERS, "max-width-chars",
                     NAME_CHARACTERS, "ellipsize", PANGO_ELLIPSIZE_END, "tooltip-text", tip, NULL);
    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(click, "released", G_CALLBACK(name_clicked), row);
    gtk_widget_add_controller(name, GTK_EVENT_CONTROLLER(click));
    return name;
}

static void add_row(Panel *panel, GtkBox *section, guint index, int component)
{
    Row *row = g_new(Row, 1);
    *row = (Row){
        .panel = panel, .control = index, .component = component, .box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4)};
    const Control *control = scene_value(row);
    if (component != WHOLE_VALUE)
        row->slider = slider_new(row, control);
    else if (control->type == VALUE_COLOR && control->number_count)
        row->button = color_button_new(color_chosen, row);
    row->field = g_object_new(GTK_TYPE_ENTRY, "width-chars", FIELD_CHARACTERS, "max-width-chars", FIELD_CHARACTERS,
                              "hexpand", !row->slider, "placeholder-text",
                              control->number_count || control->text ? NULL : control->formula, NULL);
    g_signal_connect_swapped(row->field, "activate", G_CALLBACK(field_entered), row);

    gtk_box_append(GTK_BOX(row->box), name_new(row, control));
    if (row->slider || row->button)
        gtk_box_append(GTK_BOX(row->box), row->slider ? row->slider : row->button);
    gtk_box_append(GTK_BOX(row->box), row->field);
    gtk_box_append(section, row->box);
    g_ptr_array_add(panel->rows, row);
    update_row(row, true);
}

static void section_toggled(GtkExpander *expander, GParamSpec *property G_GNUC_UNUSED, Panel *panel)
{
    g_hash_table_insert(panel->open_sections, g_object_get_data(G_OBJECT(expander), "owner"),
                        GINT_TO_POINTER(gtk_expander_get_expanded(expander) + 1));
}

static GtkBox *add_section(Panel *panel, const Control *first, bool starts_open)
{
    g_autofree char *owner = g_utf8_make_valid(first->owner, -1);
    g_autofree char *title =
        g_markup_printf_escaped("<b>%s</b>  <span alpha='55%%'>%s</span>", owner, request_form(first->kind)->name);
    int choice = GPOINTER_TO_INT(g_hash_table_lookup(panel->open_sections, first->owner));
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", title, "use-markup", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *rows = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *expander = g_object_new(GTK_TYPE_EXPANDER, "label-widget", label, "child", rows, "focusable", FALSE,
                                       "expanded", choice ? choice - 1 : starts_open, NULL);
    g_object_set_data(G_OBJECT(expander), "owner", (char *)first->owner);
    g_signal_connect(expander, "notify::expanded", G_CALLBACK(section_toggled), panel);
    gtk_box_append(panel->box, expander);
    return GTK_BOX(rows);
}

/* What shapes a picture most comes first. */
static int rank_of(const Control *control)
{
    return control->kind == RIB_DISPLACEMENT ? 0 : control->kind == RIB_SURFACE ? 1 : control->handle ? 2 : 3;
}

static void clear(Panel *panel)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(panel->box)));)
        gtk_box_remove(panel->box, child);
    g_ptr_array_set_size(panel->rows, 0);
}

static void rebuild(Panel *panel)
{
    enum { RANKS = 4, ROWS_AT_FIRST = 20 };
    clear(panel);
    GtkBox *section = NULL;
    for (int rank = 0; rank < RANKS; rank++)
        for (guint i = 0; i < panel->controls->len; i++) {
            const Control *control = &g_array_index(panel->controls, Control, i);
            if (rank_of(control) != rank)
                continue;
            if (i == 0 || control->owner != control[-1].owner)
                section = add_section(panel, control, panel->rows->len < ROWS_AT_FIRST);
            if (!control->number_count || control->type == VALUE_COLOR)
                add_row(panel, section, i, WHOLE_VALUE);
            for (int k = 0; k < control->number_count && control->type != VALUE_COLOR; k++)
                add_row(panel, section, i, k);
        }
}

static bool have_same_rows(const GArray *these, const GArray *those)
{
    for (guint i = 0; i < these->len && these->len == those->len; i++) {
        const Control *a = &g_array_index(these, Control, i), *b = &g_array_index(those, Control, i);
        if (a->owner != b->owner || a->name != b->name || a->type != b->type || a->number_count != b->number_count ||
            a->low != b->low || a->high != b->high)
            return false;
    }
    return these->len == those->len;
}

static void end_overtaken_edits(Panel *panel, const GArray *old_controls)
{
    g_autoptr(GArray) edits = g_array_ref(panel->edits);
    for (guint i = 0; i < edits->len; i++) {
        const Control *edit = &g_array_index(edits, Control, i);
        const Control *before = controls_find(old_controls, edit), *now = controls_find(panel->controls, edit);
        if (before && (!now || !control_values_equal(before, now)))
            replace_edit(panel, edit, false);
    }
    if (panel->edits != edits)
        panel->edited(panel->data);
}

void panel_show(Panel *panel, GArray *controls, float gamma, bool after_saving)
{
    g_autoptr(GArray) old = panel->controls;
    panel->controls = g_array_ref(controls);
    panel->gamma = gamma;
    if (after_saving)
        end_overtaken_edits(panel, old);
    if (have_same_rows(old, controls))
        update_rows(panel);
    else
        rebuild(panel);
}

void panel_revert(Panel *panel)
{
    g_array_unref(panel->edits);
    panel->edits = controls_new();
    update_rows(panel);
    panel->edited(panel->data);
}

GArray *panel_edits(const Panel *panel)
{
    return panel->edits;
}

GArray *panel_controls(const Panel *panel)
{
    return panel->controls;
}

Panel *panel_new(GtkBox *box, void (*edited)(void *data), void *data)
{
    Panel panel = {.box = box,
                   .edited = edited,
                   .data = data,
                   .controls = controls_new(),
                   .edits = controls_new(),
                   .rows = g_ptr_array_new_with_free_func(g_free),
                   .open_sections = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&panel, sizeof panel);
}

void panel_free(Panel *panel)
{
    clear(panel);
    g_hash_table_unref(panel->open_sections);
    g_ptr_array_unref(panel->rows);
    g_array_unref(panel->controls);
    g_array_unref(panel->edits);
    g_free(panel);
}

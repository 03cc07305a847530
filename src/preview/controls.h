/* The shader parameters of a scene, as things that the user can change. */
#pragma once

#include "scene/scene.h"

enum { MOST_SLIDERS = 3 };

/* It stands for every request that `owner` matches. Its strings are interned, so it may be copied and kept. */
typedef struct Control {
    const char *owner; /* as --set names it */
    const char *name;
    RequestKind kind;
    const char *shader, *handle; /* as in the first such request; only lights have a handle */

    ValueType type;
    int array_length;
    bool is_given; /* by the scene, or by a flag */

    /* A number or a triple is in `numbers`. Any other value is in `text`, as --set takes it. */
    int number_count;
    float numbers[MOST_SLIDERS];
    const char *text;    /* NULL if the shader works the value out */
    const char *formula; /* how it does that */

    bool has_range;
    float low, high;
} Control;

GArray *controls_new(void);

/* Adds the shader's parameters with their values, unless they are there already. */
void controls_add(GArray *controls, const ShaderRequest *use, const Overrides *overrides);

/* The one with the same owner and name, or NULL. */
Control *controls_find(const GArray *controls, const Control *like);

bool control_values_equal(const Control *a, const Control *b);

/* False if the text is no value for it. */
bool control_set_text(Control *control, const char *text);

/* The declared range if the value lies in it, and otherwise a round one with room about the value. */
void control_range(const Control *control, float *low, float *high);

/* Free these with g_free. `edits` are changed copies of some of `controls`. */
char *numbers_as_text(const float *numbers, int count, const char *separator);
char *control_as_text(const Control *control, const char *separator);
char *edits_as_flags(const GArray *edits);
char *edits_as_rib(const GArray *edits, const GArray *controls);

/* Adds the edits to `overrides`, whose new list lives in the arena. */
void edits_override(const GArray *edits, Overrides *overrides, Arena *arena);

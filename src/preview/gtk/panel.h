/* The sliders, colour buttons and fields of a scene's shader parameters, and the edits that are made with them. */
#pragma once

#include "preview/controls.h"

#include <gtk/gtk.h>

typedef struct Panel Panel;

/* It fills `box`, and calls `edited` when the edits have changed. */
Panel *panel_new(GtkBox *box, void (*edited)(void *data), void *data);
void panel_free(Panel *panel);

/*
 * Shows the scene's values wherever there is no edit. With `after_saving`, a value that differs from before was typed
 * into a file, and ends the edit. Colour buttons show colours through `gamma`.
 */
void panel_show(Panel *panel, GArray *controls, float gamma, bool after_saving);

/* Of Control. Each change makes a new array. */
GArray *panel_edits(const Panel *panel);
GArray *panel_controls(const Panel *panel);

void panel_revert(Panel *panel);

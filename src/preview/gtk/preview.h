/* The state of the preview window, which the files of this folder share. All of it belongs to GTK's thread. */
#pragma once

#include "preview/engine.h"
#include "preview/gtk/panel.h"
#include "preview/gtk/toolkit.h"
#include "preview/gtk/view.h"
#include "preview/watch.h"

/* A label over the picture, which goes away by itself. */
typedef struct Notice {
    GtkWidget *label;
    guint timer;
} Notice;

typedef struct Preview {
    const BatchOptions *options;
    Engine *engine;
    Watch *watch;
    Wish wish;
    Orbit orbit;     /* the scene's own, unless the wish has a camera */
    Showing *shown;  /* the last good picture, or NULL */
    bool is_settled; /* it is the best that the latest wish can give */

    GtkBuilder *builder;
    RibtideView *view;
    Panel *panel;
    GtkAdjustment *timeline;
    GSimpleActionGroup *actions;

    guint ticker;
    gint64 last_tick;
    double playhead; /* in pictures */
    bool wants_saving;

    gint64 counting_since, last_picture;
    int pictures_counted;
    double pictures_per_second;

    Notice toast, warnings;
    guint busy_timer;
    graphene_point_t dragged; /* so far */
} Preview;

/* window.c */
void preview_ask(Preview *preview);
void preview_toast(Preview *preview, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* actions.c */
void actions_connect(Preview *preview);
void actions_follow_showing(Preview *preview);
void actions_follow_edits(Preview *preview);

/* navigation.c */
void navigation_connect(Preview *preview);

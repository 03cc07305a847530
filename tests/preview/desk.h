/*
 * A screen of the test's own, with a keyboard and a mouse: Xvfb, xdotool and xclip. Nothing is expected by a certain
 * time. A test waits for what it should see, and fails if that has not come after a minute.
 */
#pragma once

#include "../support/scratch.h"

typedef struct Desk Desk;

/* NULL, with the test marked as skipped, if a program is missing. */
Desk *desk_new(Scratch *scratch);
void desk_free(Desk *desk);

/* Starts ribtide, and gives its window the keyboard once the title matches. */
void desk_open(Desk *desk, const char *title, const char *const *arguments);
#define OPEN(desk, title, ...) desk_open(desk, title, (const char *const[]){__VA_ARGS__, NULL})
void desk_focus(Desk *desk, const char *title);

/* Waits for it to end, and checks that it did so well. */
void desk_finish(Desk *desk);

/* The words are xdotool's. */
void desk_input(Desk *desk, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Of what was run last. Both last as long as the scratch. */
const char *desk_clipboard(Desk *desk);
const char *desk_errors(Desk *desk);

/* The pixels of the screen that have one colour. The ends are included. */
typedef struct Patch {
    int area;
    int left, top, right, bottom;
} Patch;

Patch desk_find(Desk *desk, unsigned rgb);

/* Sleeps a little, unless the deadline has passed. */
void desk_be_patient(gint64 since, const char *awaited);

#define AWAIT(condition)                                       \
    for (gint64 since = g_get_monotonic_time(); !(condition);) \
    desk_be_patient(since, #condition)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Desk, desk_free)

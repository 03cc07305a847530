/* The frames that a user chooses, written as 1-100x5,120. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct FrameList FrameList;

/* Numbers may be negative, as in -10--5, and a range may run downward. The error says what is wrong with the text. */
FrameList *frame_list_parse(const char *text, GError **error);
void frame_list_free(FrameList *list);

bool frame_list_contains(const FrameList *list, int number);

/* Finds a chosen frame that is not among `numbers`, a set of GINT_TO_POINTER keys. */
bool frame_list_find_missing(const FrameList *list, GHashTable *numbers, int *missing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FrameList, frame_list_free)

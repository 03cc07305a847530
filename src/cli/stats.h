/* Where a frame's time went, on standard output. */
#pragma once

#include "batch/batch.h"

typedef void StatsPrinter(const FrameReport *report);

/* --stats. It spells a bare one out in `argv`, or GLib would take the next word for its value. */
GOptionEntry stats_flag(char **name, int argc, char **argv);

/* Without a name, the printer is NULL. */
bool stats_choose_printer(const char *name, StatsPrinter **printer, GError **error);

/* One object, on one line. */
void stats_print_json(const FrameReport *report);

/* Where a frame's time went, on standard output. */
#pragma once

#include "batch/batch.h"

void stats_print_text(const FrameReport *report);

/* One object, on one line. */
void stats_print_json(const FrameReport *report);

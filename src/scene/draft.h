/* Changes to a copy of a frame that make it cheaper to draw. */
#pragma once

#include "scene/frame.h"

/* So many samples each way, in a box one pixel wide. */
Sampling draft_sampling(int samples, bool jitter);

/* Takes away motion blur and depth of field. Returns the frame's new primitives, which live in the arena. */
Primitive *draft_drop_blur(Frame *frame, Arena *arena);

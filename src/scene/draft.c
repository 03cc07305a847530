#include "scene/draft.h"

#include "scene/filters.h"

Sampling draft_sampling(int samples, bool jitter)
{
    return (Sampling){
        .x_samples = samples, .y_samples = samples, .jitter = jitter, .filter = filter_box, .filter_width = {1, 1}};
}

Primitive *draft_drop_blur(Frame *frame, Arena *arena)
{
    Primitive *still = arena_copy(arena, frame->primitives, sizeof(Primitive) * (size_t)frame->primitive_count);
    for (int i = 0; i < frame->primitive_count; i++)
        still[i].pose_count = 1;
    frame->primitives = still;
    frame->camera.lens_radius = 0;
    return still;
}

#include "preview/quality.h"

#include "scene/draft.h"

static const Quality levels[] = {
    {1, 0, 1}, {2, 2, 1}, {6, 2, 1}, {16, 2, 1}, {36, 2, 1}, {64, 2, 1}, {64, 1, 1}, {25, 1, 2}, {16, 1, 4}, {36, 1, 6},
};

/* One late frame may be the machine's doing, and a finer level must not be tried at every lull. */
enum { LATE_FRAMES = 3, EASY_FRAMES = 8, FAR_TOO_SLOW = 3 };

/* A level takes up to this many times as long as the next. */
static const double step_cost = 1.8;

Quality quality_at(int level)
{
    return levels[level];
}

/* Large micropolygons of constant colour would look like tiles. */
static const Attributes *coarsened(const Attributes *attributes, float coarseness, Arena *arena)
{
    Attributes *copy = arena_copy(arena, attributes, sizeof *copy);
    copy->shading_rate *= coarseness;
    copy->smooth_shading = true;
    return copy;
}

Frame quality_apply(Quality quality, const Frame *frame, Arena *arena)
{
    Frame draft = *frame;
    if (!quality.samples)
        return draft;
    draft.sampling = draft_sampling(quality.samples, false);
    Primitive *primitives = draft_drop_blur(&draft, arena);
    for (int i = 0; i < frame->primitive_count; i++) {
        const Primitive *old = &frame->primitives[i];
        primitives[i].attributes = i > 0 && old->attributes == old[-1].attributes
                                       ? primitives[i - 1].attributes
                                       : coarsened(old->attributes, quality.coarseness, arena);
    }
    return draft;
}

void pace_note(Pace *pace, double seconds, double allowed_seconds)
{
    double load = seconds / allowed_seconds;
    if (load > 1)
        pace->streak = MIN(pace->streak, 0) - (load > FAR_TOO_SLOW ? LATE_FRAMES : 1);
    else if (load * step_cost < 1)
        pace->streak = MAX(pace->streak, 0) + (load * step_cost * step_cost < 1 ? EASY_FRAMES / 2 : 1);
    else
        pace->streak = 0;

    int step = pace->streak <= -LATE_FRAMES ? 1 : pace->streak >= EASY_FRAMES ? -1 : 0;
    if (load > FAR_TOO_SLOW * FAR_TOO_SLOW)
        step = 2;
    if (step)
        *pace = (Pace){.level = CLAMP(pace->level + step, FINAL_LEVEL, (int)G_N_ELEMENTS(levels) - 1)};
}

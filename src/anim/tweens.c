/* The long form: Tween "from" 1 "to" 2 "frames" 30 "smooth", and Tween "output" 10. */
#include "anim/script.h"
#include "base/words.h"

#include <math.h>

typedef enum TweenWord { FROM, TO, FRAMES, EASE_IN, EASE_OUT, OUTPUT, ALL, SMOOTH, LINEAR, WORD_COUNT } TweenWord;

static const char *const words[WORD_COUNT] = {"from",   "to",  "frames", "easein", "easeout",
                                              "output", "all", "smooth", "linear"};

/* What one Tween request says. `where` is NOWHERE for a word that it lacks. */
typedef struct TweenSetting {
    Location where;
    double number;
} TweenSetting;

static TweenWord find_word(const Argument *argument, Diagnostics *diagnostics)
{
    const char *text = argument->strings && argument->count == 1 ? argument->strings[0] : "";
    for (TweenWord word = 0; word < WORD_COUNT; word++)
        if (g_str_equal(text, words[word]))
            return word;

    const char *nearest = *text ? nearest_word(text, words, WORD_COUNT) : NULL;
    if (nearest)
        report_error(diagnostics, argument->where, "Tween has no \"%s\"; did you mean \"%s\"?", text, nearest);
    else
        report_error(
            diagnostics, argument->where,
            "Tween takes \"from\", \"to\", \"frames\", \"smooth\", \"easein\", \"easeout\" or \"output\" here");
    return WORD_COUNT;
}

static bool read_settings(const Request *request, TweenSetting settings[WORD_COUNT], Diagnostics *diagnostics)
{
    const Argument *end = request->arguments + request->argument_count;
    for (const Argument *argument = request->arguments; argument < end; argument++) {
        TweenWord word = find_word(argument, diagnostics);
        if (word == WORD_COUNT)
            return false;
        settings[word].where = argument->where;
        bool has_next = argument + 1 < end;
        if (word >= ALL || (word == OUTPUT && has_next && argument[1].strings))
            continue;

        bool is_fraction = word == EASE_IN || word == EASE_OUT;
        float number = has_next && argument[1].floats && argument[1].count == 1 ? argument[1].floats[0] : NAN;
        if (is_fraction ? !(number >= 0 && number <= 1) : number != floorf(number) || fabsf(number) > LARGEST_INTEGER) {
            report_error(diagnostics, argument->where, "\"%s\" needs %s after it", words[word],
                         is_fraction ? "a fraction from 0 to 1" : "one whole number");
            return false;
        }
        settings[word].number = number;
        argument++;
    }
    return true;
}

static const Key *find_key(const Animation *animation, const TweenSetting *setting, Diagnostics *diagnostics)
{
    for (guint i = 0; i < animation->keys->len; i++) {
        const Key *key = animation->keys->pdata[i];
        if (key->number == setting->number)
            return key;
    }
    report_error(diagnostics, setting->where, "there is no KeyFrameBegin %g", setting->number);
    return NULL;
}

static void add_tween(Animation *animation, const TweenSetting settings[WORD_COUNT], Diagnostics *diagnostics)
{
    Tween tween = {
        .from = find_key(animation, &settings[FROM], diagnostics),
        .to = find_key(animation, &settings[TO], diagnostics),
        .ease = {.in = settings[EASE_IN].number, .out = settings[EASE_OUT].number},
    };
    if (!tween.from || !tween.to)
        return;
    match_keys(tween.from, tween.to, diagnostics);

    /* The fractions are floats, so 0.2 and 0.8 may add up to a little over 1. */
    double eased = tween.ease.in + tween.ease.out;
    tween.ease.smooth = settings[SMOOTH].where.line && eased == 0;
    if (eased > 1 + 1e-6)
        report_error(diagnostics, settings[EASE_OUT].where, "\"easein\" and \"easeout\" add up to more than 1");

    GArray *tweens = animation->tweens;
    int before = animation->timing.frame_count, count = (int)settings[FRAMES].number;
    if (count < 1 || count > MOST_FRAMES - before) {
        report_error(diagnostics, settings[FRAMES].where, "a tween needs at least 1 frame, and all together at most %d",
                     MOST_FRAMES);
        return;
    }
    tween.continues = tweens->len && g_array_index(tweens, Tween, tweens->len - 1).to == tween.from;
    tween.start = tween.continues ? before : before + 1;
    tween.end = animation->timing.frame_count = before + count;
    g_array_append_val(tweens, tween);
}

void tweens_add(Animation *animation, const Request *request, Diagnostics *diagnostics)
{
    TweenSetting settings[WORD_COUNT] = {0};
    if (!read_settings(request, settings, diagnostics))
        return;

    int given = !!settings[FROM].where.line + !!settings[TO].where.line + !!settings[FRAMES].where.line;
    if (given == 3)
        add_tween(animation, settings, diagnostics);
    else if (given > 0 || !settings[OUTPUT].where.line)
        report_error(diagnostics, request->where, "Tween needs \"from\", \"to\" and \"frames\", or else \"output\"");

    if (settings[OUTPUT].where.line) {
        animation->chosen_at = settings[ALL].where.line ? NOWHERE : settings[OUTPUT].where;
        animation->timing.first_output = animation->timing.last_output = (int)settings[OUTPUT].number;
    }
}

static const Tween *tween_of_frame(const GArray *tweens, int frame)
{
    const Tween *low = &g_array_index(tweens, Tween, 0), *high = low + tweens->len - 1;
    while (low < high) {
        const Tween *middle = low + (high - low) / 2;
        if (middle->end < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Blend tweens_blend(const Animation *animation, Instant instant)
{
    const Tween *tween = tween_of_frame(animation->tweens, instant.frame);
    const Tween *last = &g_array_index(animation->tweens, Tween, animation->tweens->len - 1);
    while (instant.time > tween->end && tween < last && tween[1].continues)
        tween++;
    while (instant.time < tween->start && tween->continues)
        tween--;

    double share = tween->end > tween->start ? (instant.time - tween->start) / (tween->end - tween->start) : 0;
    double inside = CLAMP(share, 0, 1);

    /* Past the end of a shot the motion keeps the speed that it had, so the last frame blurs like the others. */
    Ease ease = tween->ease;
    bool at_rest = ease.smooth || (share < 0 ? ease.in : ease.out) > 0;
    double speed = at_rest ? 0 : 1 / (1 - (ease.in + ease.out) / 2);
    return (Blend){tween->from, tween->to, ease_progress(ease, inside) + (share - inside) * speed};
}

/* Turns the script into one frame's requests. */
#include "anim/script.h"

#include <float.h>
#include <math.h>

enum { MOST_STEPS = 16, DISPLACEMENT_STEPS = 4 };

/* A step of motion is straight, so it may turn only this far, and stray from its curve only by this share of it all. */
static const float DEGREES_A_STEP = 8, STRAY = 0.02f;

typedef struct Player {
    const Animation *animation;
    int frame;
    RequestHandler *handler;
    void *data;
    Arena *scratch;

    const Key *key; /* any that the frame blends: they all have the same requests */
    int length;

    float shutter[2];
    int motion_depth;
} Player;

static const Request *line_of(const Player *player, const Key *key, int line)
{
    const GPtrArray *parts[] = {player->animation->head, key->requests, player->animation->tail};
    const GPtrArray **part = parts;
    for (; line >= (int)(*part)->len; part++)
        line -= (int)(*part)->len;
    return (*part)->pdata[line];
}

static RequestKind kind_of(const Player *player, int line)
{
    return line_of(player, player->key, line)->kind;
}

static const float *follow_curves(const Player *player, const Request *request, Instant instant)
{
    if (!request->keyed_count)
        return request->numbers;
    float *numbers = arena_copy(player->scratch, request->numbers, sizeof(float) * (size_t)request->number_count);
    for (const KeyedSpan *span = request->keyed; span < request->keyed + request->keyed_count; span++)
        curve_evaluate(span->curve, instant, player->animation->timing.frame_count, numbers + span->first);
    return numbers;
}

/* `offset` is the time since the frame's own. A line that stands still gives the very numbers that were read. */
static const float *numbers_at(const Player *player, int line, double offset)
{
    Instant instant = {player->frame, player->frame + offset};
    Blend blend = tweens_blend(player->animation, instant);
    const Request *start = line_of(player, blend.from, line), *end = line_of(player, blend.to, line);
    const float *from = follow_curves(player, start, instant);
    if (start == end)
        return from;

    const float *to = follow_curves(player, end, instant);
    float *numbers = ARENA_NEW(player->scratch, float, start->number_count);
    for (int i = 0; i < start->number_count; i++)
        numbers[i] = (float)CLAMP(from[i] + ((double)to[i] - from[i]) * blend.progress, -FLT_MAX, FLT_MAX);
    return numbers;
}

static void give_with(const Player *player, const Request *request, const float *numbers)
{
    if (numbers != request->numbers)
        request = request_with_numbers(request, numbers, player->scratch);
    player->handler(request, player->data);
}

/* Gives a request that the script lacks. `numbers` are shared out among its arguments, or all go to the only one. */
static void give_new(const Player *player, RequestKind kind, Location where, const float *numbers, int count)
{
    Argument arguments[2];
    int argument_count = kind == RIB_SHUTTER ? 2 : count > 0;
    for (int i = 0; i < argument_count; i++)
        arguments[i] = (Argument){.count = count / argument_count, .floats = numbers + i, .where = where};
    if (kind == RIB_FRAME_BEGIN)
        arguments[0].ints = &player->frame;
    player->handler(&(Request){kind, where, arguments, argument_count, .numbers = numbers, .number_count = count},
                    player->data);
}

static void give_user_options(const Player *player, Location where)
{
    const char *user = intern("user");
    const float numbers[] = {(float)player->frame, (float)player->animation->timing.frame_rate};
    const NamedValue parameters[] = {
        {intern("frame"), VALUE_FLOAT, STORAGE_UNIFORM, 1, 1, .floats = &numbers[0]},
        {intern("fps"), VALUE_FLOAT, STORAGE_UNIFORM, 1, 1, .floats = &numbers[1]},
    };
    const ParameterSource sources[] = {{"float frame", .where = where}, {"float fps", .where = where}};
    player->handler(&(Request){RIB_OPTION, where, &(Argument){1, .strings = &user, .where = where}, 1, parameters,
                               sources, 2, numbers, .number_count = 2},
                    player->data);
}

/* Whether straight steps between every `stride`th sample stay close to the samples in between. */
static bool is_straight_enough(const float *const samples[], int count, int stride)
{
    for (int i = 0; i < count; i++) {
        float low = samples[0][i], high = low, stray = 0;
        for (int step = 1; step <= MOST_STEPS; step++) {
            int before = (step - 1) / stride * stride;
            float start = samples[before][i], end = samples[before + stride][i], value = samples[step][i];
            stray = MAX(stray, fabsf(start + (end - start) * (float)(step - before) / (float)stride - value));
            low = MIN(low, value);
            high = MAX(high, value);
        }
        if (stray > STRAY * (high - low) + 4 * FLT_EPSILON * MAX(fabsf(low), fabsf(high)))
            return false;
    }
    return true;
}

/* Always a power of two, so that the times of nested motions fall together. 0 if nothing moves. */
static int count_steps(const Player *player, const Request *request, const float *const samples[])
{
    bool moves = false;
    float turn = 0;
    for (int step = 1; step <= MOST_STEPS; step++) {
        moves |= memcmp(samples[step], samples[0], sizeof(float) * (size_t)request->number_count) != 0;
        turn += request->kind == RIB_ROTATE ? fabsf(samples[step][0] - samples[step - 1][0]) : 0;
    }
    if (!moves)
        return 0;

    /* Late frames have few floats within a short exposure, and motion times must differ. */
    float exposure = player->shutter[1] - player->shutter[0];
    float finest = 2 * FLT_EPSILON * ((float)player->frame + fabsf(player->shutter[0]) + exposure);
    if (exposure < finest)
        return 0;

    /* A shader's points need not move in straight lines when its parameters do. */
    int steps = 1, least = request->kind == RIB_DISPLACEMENT ? DISPLACEMENT_STEPS : 1;
    while (steps < MOST_STEPS && exposure / (float)(2 * steps) > finest &&
           (steps < least || turn > DEGREES_A_STEP * (float)steps ||
            !is_straight_enough(samples, request->number_count, MOST_STEPS / steps)))
        steps *= 2;
    return steps;
}

static void give_blurred(const Player *player, int line)
{
    const Request *request = line_of(player, player->key, line);
    const float *samples[MOST_STEPS + 1];
    float offsets[MOST_STEPS + 1];
    for (int step = 0; step <= MOST_STEPS; step++) {
        offsets[step] = player->shutter[0] + (player->shutter[1] - player->shutter[0]) * (float)step / MOST_STEPS;
        samples[step] = numbers_at(player, line, offsets[step]);
    }
    int steps = count_steps(player, request, samples);
    if (steps == 0) {
        give_with(player, request, samples[0]);
        return;
    }

    int stride = MOST_STEPS / steps;
    for (int step = 0; step <= steps; step++)
        offsets[step] = offsets[step * stride];
    give_new(player, RIB_MOTION_BEGIN, request->where, offsets, steps + 1);
    for (int step = 0; step <= MOST_STEPS; step += stride)
        give_with(player, request, samples[step]);
    give_new(player, RIB_MOTION_END, request->where, NULL, 0);
}

static void give_line(Player *player, int line)
{
    const Request *request = line_of(player, player->key, line);
    player->motion_depth += (request->kind == RIB_MOTION_BEGIN) - (request->kind == RIB_MOTION_END);
    const float *numbers = numbers_at(player, line, 0);
    bool may_move = numbers != request->numbers;
    bool is_exposed = player->shutter[1] > player->shutter[0];
    if (may_move && is_exposed && !player->motion_depth && request_kind_has(request->kind, REQUEST_BLURS))
        give_blurred(player, line);
    else
        give_with(player, request, numbers);
    arena_reset(player->scratch);
}

/* A FrameBegin block, or a world outside any. */
typedef struct PassLines {
    int begin, end; /* the first and last lines; `end` is past the script if the block is left open */
    bool framed;
} PassLines;

static PassLines find_pass(const Player *player, int from)
{
    PassLines pass = {.begin = from};
    while (pass.begin < player->length && kind_of(player, pass.begin) != RIB_FRAME_BEGIN &&
           kind_of(player, pass.begin) != RIB_WORLD_BEGIN)
        pass.begin++;
    pass.framed = pass.begin < player->length && kind_of(player, pass.begin) == RIB_FRAME_BEGIN;
    pass.end = pass.begin;
    while (pass.end < player->length && kind_of(player, pass.end) != (pass.framed ? RIB_FRAME_END : RIB_WORLD_END))
        pass.end++;
    return pass;
}

/* The lines' own Shutter may come after a camera move that it blurs. */
static bool find_shutter(Player *player, const GArray *lines)
{
    player->shutter[0] = player->shutter[1] = 0;
    for (guint i = lines->len; i-- > 0;) {
        int line = g_array_index(lines, int, i);
        if (kind_of(player, line) == RIB_SHUTTER) {
            memcpy(player->shutter, numbers_at(player, line, 0), sizeof player->shutter);
            return true;
        }
    }
    return false;
}

static void give_pass(Player *player, const GArray *lines, Location where, bool is_closed)
{
    give_new(player, RIB_FRAME_BEGIN, where, &(float){(float)player->frame}, 1);
    give_user_options(player, where);
    if (!find_shutter(player, lines))
        give_new(player, RIB_SHUTTER, where, player->shutter, 2); /* it tells shaders the time */
    for (guint i = 0; i < lines->len; i++)
        give_line(player, g_array_index(lines, int, i));
    if (is_closed)
        give_new(player, RIB_FRAME_END, where, NULL, 0);
}

static void add_lines(GArray *lines, int first, int end)
{
    for (int line = first; line < end; line++)
        g_array_append_val(lines, line);
}

/*
 * Frame blocks do not nest, and one frame must leave nothing behind for the next. So each pass is a block of its own,
 * which repeats the lines that stand outside the passes before it. Textures are made only once.
 */
static void give_passes(Player *player)
{
    g_autoptr(GArray) inherited = g_array_new(false, false, sizeof(int));
    PassLines pass = find_pass(player, 0);
    for (int next = 0; next < player->length;) {
        g_autoptr(GArray) lines = g_array_copy(inherited);
        add_lines(lines, next, pass.begin);
        add_lines(lines, pass.begin + pass.framed, MIN(pass.end + !pass.framed, player->length));
        for (; next < pass.begin; next++)
            if (!request_kind_has(kind_of(player, next), REQUEST_MAKES))
                g_array_append_val(inherited, next);

        next = pass.end + 1;
        PassLines following = find_pass(player, next);
        if (following.begin >= player->length) {
            add_lines(lines, next, player->length);
            next = player->length;
        }
        bool is_closed = pass.end < player->length || !pass.framed;
        give_pass(player, lines, line_of(player, player->key, MIN(pass.begin, player->length - 1))->where, is_closed);
        pass = following;
    }
}

Numbering *animation_begin_frame(const Animation *animation, int frame)
{
    return numbering_new(frame, animation->name);
}

void animation_play(const Animation *animation, Numbering *numbering, RequestHandler *handler, void *data)
{
    int frame = numbering_frame(numbering);
    g_autoptr(Arena) scratch = arena_new();
    const Key *key = tweens_blend(animation, (Instant){frame, frame}).from;
    give_passes(&(Player){
        .animation = animation,
        .frame = frame,
        .handler = numbering_filter,
        .data = &(NumberingFilter){numbering, handler, data},
        .scratch = scratch,
        .key = key,
        .length = (int)(animation->head->len + key->requests->len + animation->tail->len),
    });
}

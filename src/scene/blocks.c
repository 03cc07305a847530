/* The Begin and End requests that save and restore the graphics state, and what to do when they do not match. */
#include "scene/state.h"

static const char *const block_names[] = {"Frame", "World", "Attribute", "Transform", "Solid", "Object"};

static SceneBlock *innermost(const Scene *scene)
{
    return scene->blocks->len ? &g_array_index(scene->blocks, SceneBlock, scene->blocks->len - 1) : NULL;
}

static const SceneBlock *find_open(const Scene *scene, BlockKind kind)
{
    for (guint i = scene->blocks->len; i-- > 0;)
        if (g_array_index(scene->blocks, SceneBlock, i).kind == kind)
            return &g_array_index(scene->blocks, SceneBlock, i);
    return NULL;
}

bool block_open(Scene *scene, BlockKind kind, Location where)
{
    if (scene->blocks->len >= DEEPEST_BLOCKS && kind > BLOCK_WORLD) {
        scene_error(scene, where, "blocks may be nested only %d deep", DEEPEST_BLOCKS);
        return false;
    }
    g_array_set_size(scene->blocks, scene->blocks->len + 1);
    *innermost(scene) = (SceneBlock){.kind = kind, .where = where, .saved = scene->state, .outer_solid = scene->solid};
    return true;
}

/* Children were put first as they came, and a difference needs them in order. */
static void order_children(Solid *solid)
{
    const Solid *ordered = NULL;
    while (solid->first_child) {
        Solid *child = (Solid *)solid->first_child;
        solid->first_child = child->next_sibling;
        child->next_sibling = ordered;
        ordered = child;
    }
    solid->first_child = ordered;
}

static void close_innermost(Scene *scene)
{
    const SceneBlock *block = innermost(scene);
    if (block->kind == BLOCK_SOLID)
        order_children(block->solid);
    if (block->kind == BLOCK_WORLD)
        world_end(scene);
    if (block->kind == BLOCK_FRAME) {
        scope_close(scene);
        scene->numbered = false;
    }
    if (block->kind == BLOCK_TRANSFORM)
        scene->state.position = block->saved.position;
    else
        scene->state = block->saved;
    scene->solid = block->outer_solid;
    g_array_set_size(scene->blocks, scene->blocks->len - 1);
}

/* Leaving out an End that only restores state changes nothing. Leaving out any other means that something is lost. */
static void close_unended(Scene *scene, const char *cause)
{
    const SceneBlock *block = innermost(scene);
    const char *name = block_names[block->kind];
    bool harmless = block->kind != BLOCK_WORLD && block->kind != BLOCK_SOLID;
    if (block->kind != BLOCK_CALL)
        diagnostics_report(scene->diagnostics, harmless ? SEVERITY_WARNING : SEVERITY_ERROR, block->where,
                           "%sBegin has no %sEnd%s", name, name, cause);
    close_innermost(scene);
}

void block_close_through(Scene *scene, BlockKind kind)
{
    if (!find_open(scene, kind))
        return;
    while (innermost(scene)->kind != kind)
        close_unended(scene, "");
    close_innermost(scene);
}

/* The world's picture is lost, so its other open blocks are not worth a message. */
static void close_unended_world(Scene *scene, const char *cause)
{
    if (!scene->world)
        return;
    while (innermost(scene)->kind != BLOCK_WORLD)
        close_innermost(scene);
    close_unended(scene, cause);
}

static void end_block(Scene *scene, const Request *request, BlockKind kind)
{
    const SceneBlock *block = innermost(scene);
    if (block && block->kind == kind)
        close_innermost(scene);
    else if (block && block->kind > BLOCK_WORLD && block->kind != BLOCK_CALL)
        scene_error(scene, request->where, "%s does not match the %sBegin at %s:%d", request_name(request),
                    block_names[block->kind], block->where.file, block->where.line);
    else
        scene_error(scene, request->where, "%s has no %sBegin", request_name(request), block_names[kind]);
}

/* A recording lives in a scope, so the scopes around it must outlast its replay. */
static bool check_not_replaying(Scene *scene, const Request *request, int scopes_needed)
{
    if (scene->replay_scopes <= scopes_needed)
        return true;
    scene_error(scene, request->where, "%s here would end the block that defined this archive or object",
                request_name(request));
    return false;
}

static void begin_frame(Scene *scene, const Request *request)
{
    if (!check_not_replaying(scene, request, 1))
        return;
    close_unended_world(scene, " before the next FrameBegin");
    while (find_open(scene, BLOCK_FRAME))
        close_unended(scene, "");
    block_open(scene, BLOCK_FRAME, request->where);
    scope_open(scene);
    scene->worlds_before_frame = scene->world_count;
    scene->numbered = request->arguments[0].count > 0;
    if (scene->numbered)
        scene->frame_number = request_int(request, 0);
}

static void end_frame(Scene *scene, const Request *request)
{
    if (!check_not_replaying(scene, request, 1))
        return;
    close_unended_world(scene, " before FrameEnd");
    if (!find_open(scene, BLOCK_FRAME))
        scene_error(scene, request->where, "FrameEnd has no FrameBegin");
    block_close_through(scene, BLOCK_FRAME);
}

static void begin_world(Scene *scene, const Request *request)
{
    if (scene->world && !check_not_replaying(scene, request, scene->scope_count - 1))
        return;
    close_unended_world(scene, " before the next WorldBegin");
    block_open(scene, BLOCK_WORLD, request->where);
    world_begin(scene, request->where);
}

static void end_world(Scene *scene, const Request *request)
{
    if (!scene->world)
        scene_error(scene, request->where, "WorldEnd has no WorldBegin");
    else if (check_not_replaying(scene, request, scene->scope_count - 1))
        block_close_through(scene, BLOCK_WORLD);
}

static void begin_solid(Scene *scene, const Request *request)
{
    int operation = scene_choose(scene, request, 0, WORDS("primitive", "union", "intersection", "difference"));
    Solid *parent = scene->solid;
    if (parent && parent->operation == SOLID_PRIMITIVE)
        scene_error(scene, request->where, "a \"primitive\" solid cannot hold other solids");
    if (!block_open(scene, BLOCK_SOLID, request->where))
        return;

    Solid *solid = ARENA_NEW(scene->world->frame->arena, Solid, 1);
    *solid = (Solid){.operation = operation < 0 ? SOLID_UNION : operation, .parent = parent};
    if (parent) {
        solid->next_sibling = parent->first_child;
        parent->first_child = solid;
    }
    scene->solid = innermost(scene)->solid = solid;
    scene->state.attributes.solid = solid->operation == SOLID_PRIMITIVE ? solid : NULL;
}

bool blocks_apply(Scene *scene, const Request *request)
{
    switch (request->kind) {
    case RIB_ATTRIBUTE_BEGIN: block_open(scene, BLOCK_ATTRIBUTE, request->where); break;
    case RIB_ATTRIBUTE_END: end_block(scene, request, BLOCK_ATTRIBUTE); break;
    case RIB_TRANSFORM_BEGIN: block_open(scene, BLOCK_TRANSFORM, request->where); break;
    case RIB_TRANSFORM_END: end_block(scene, request, BLOCK_TRANSFORM); break;
    case RIB_SOLID_BEGIN: begin_solid(scene, request); break;
    case RIB_SOLID_END: end_block(scene, request, BLOCK_SOLID); break;
    case RIB_FRAME_BEGIN: begin_frame(scene, request); break;
    case RIB_FRAME_END: end_frame(scene, request); break;
    case RIB_WORLD_BEGIN: begin_world(scene, request); break;
    case RIB_WORLD_END: end_world(scene, request); break;
    default: return false;
    }
    return true;
}

void blocks_finish(Scene *scene)
{
    close_unended_world(scene, "; is the file cut short?");
    const SceneBlock *frame = find_open(scene, BLOCK_FRAME);
    if (frame && scene->world_count == scene->worlds_before_frame)
        scene_error(scene, frame->where, "this frame has no world and no FrameEnd; is the file cut short?");
    while (innermost(scene))
        close_unended(scene, "");
}

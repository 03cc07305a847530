/* The lifetimes of what a scene defines: the whole scene, one frame block, or one world. */
#include "scene/state.h"

static GHashTable *table_new(Arena *arena)
{
    GHashTable *table = g_hash_table_new(NULL, NULL);
    arena_defer(arena, (GDestroyNotify)g_hash_table_unref, table);
    return table;
}

void scope_open(Scene *scene)
{
    Arena *arena = arena_new();
    scene->scopes[scene->scope_count++] = (Scope){.arena = arena,
                                                  .lights = table_new(arena),
                                                  .spaces = table_new(arena),
                                                  .objects = table_new(arena),
                                                  .archives = table_new(arena),
                                                  .files = table_new(arena),
                                                  .strings = table_new(arena),
                                                  .shaders = table_new(arena),
                                                  .outer_options = scene->options,
                                                  .outer_errors = diagnostics_error_count(scene->counted),
                                                  .outer_forgiven = scene->forgiven};
}

void scope_close(Scene *scene)
{
    Scope *scope = scene_scope(scene);
    scene->options = scope->outer_options;
    scene->forgiven = scope->outer_forgiven + diagnostics_error_count(scene->counted) - scope->outer_errors;
    arena_free(scope->arena);
    scene->scope_count--;
}

void *scope_look_up(Scene *scene, size_t table, const char *name)
{
    void *found = NULL;
    for (int i = scene->scope_count - 1; i >= 0 && !found; i--)
        found = g_hash_table_lookup(G_STRUCT_MEMBER(GHashTable *, &scene->scopes[i], table), name);
    return found;
}

void *scope_copy(Scene *scene, const void *data, size_t size)
{
    return arena_copy(scene_scope(scene)->arena, data, size);
}

const Request *scope_keep(Scene *scene, const Request *request)
{
    return request == scene->replayed ? request : request_copy(request, scene_scope(scene)->arena);
}

void scope_note_strings(Scene *scene, const Request *request)
{
    for (int i = 0; i < request->parameter_count; i++) {
        const NamedValue *value = &request->parameters[i];
        for (int j = 0; value->type == VALUE_STRING && j < value->count; j++)
            g_hash_table_add(scene_scope(scene)->strings, (char *)value->strings[j]);
    }
}

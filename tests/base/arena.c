#include "base/arena.h"

#include "base/isa.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

static void assert_filled(const unsigned char *bytes, size_t size, unsigned char value)
{
    for (size_t i = 0; i < size; i++)
        g_assert_cmpint(bytes[i], ==, value);
}

static void test_blocks_are_aligned_and_apart(void)
{
    enum { COUNT = 200 };
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned char *blocks[COUNT];
    size_t sizes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        sizes[i] = i == COUNT / 2 ? 3 << 20 : g_rand_int_range(random, 0, 5000);
        blocks[i] = i % 2 ? arena_alloc_vectors(arena, sizes[i]) : arena_alloc(arena, sizes[i]);
        g_assert_cmpuint((uintptr_t)blocks[i] % (i % 2 ? VECTOR_ALIGNMENT : alignof(max_align_t)), ==, 0);
        memset(blocks[i], i, sizes[i]);
    }
    for (int i = 0; i < COUNT; i++)
        assert_filled(blocks[i], sizes[i], i);
}

static void test_reused_memory_is_zeroed(void)
{
    g_autoptr(Arena) arena = arena_new();
    memset(arena_alloc(arena, 100), 0xff, 100);
    arena_reset(arena);
    assert_filled(arena_alloc(arena, 100), 100, 0);
}

static void test_copy(void)
{
    g_autoptr(Arena) arena = arena_new();
    char text[] = "swell";
    const char *copy = arena_copy(arena, text, sizeof text);
    text[0] = 'd';
    g_assert_cmpstr(copy, ==, "swell");
    g_assert_nonnull(arena_copy(arena, NULL, 0));
}

static void append_a(void *log)
{
    g_string_append_c(log, 'a');
}

static void append_b(void *log)
{
    g_string_append_c(log, 'b');
}

static void test_deferred_calls_run_once_in_reverse(void)
{
    g_autoptr(GString) log = g_string_new("");
    Arena *arena = arena_new();
    arena_defer(arena, append_a, log);
    arena_defer(arena, append_b, log);
    arena_reset(arena);
    g_assert_cmpstr(log->str, ==, "ba");
    arena_defer(arena, append_a, log);
    arena_free(arena);
    g_assert_cmpstr(log->str, ==, "baa");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arena/blocks-are-aligned-and-apart", test_blocks_are_aligned_and_apart);
    g_test_add_func("/arena/reused-memory-is-zeroed", test_reused_memory_is_zeroed);
    g_test_add_func("/arena/copy", test_copy);
    g_test_add_func("/arena/deferred-calls-run-once-in-reverse", test_deferred_calls_run_once_in_reverse);
    return g_test_run();
}

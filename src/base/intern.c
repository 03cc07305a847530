#include "base/intern.h"

#include "base/arena.h"

#include <stdatomic.h>
#include <string.h>

enum { PAGE_SIZE = 1 << 15, PAGE_COUNT = 1 << 16 };

typedef struct Interned {
    int number;
    char text[];
} Interned;

static GMutex lock;
static GHashTable *texts;
static Arena *memory;

/* Pages never move, so reading them takes no lock. */
static const char **pages[PAGE_COUNT];
static atomic_int count;

static const char *add(const char *text)
{
    if (!texts) {
        texts = g_hash_table_new(g_str_hash, g_str_equal);
        memory = arena_new();
    }
    size_t size = strlen(text) + 1;
    Interned *entry = arena_alloc(memory, sizeof(Interned) + size);
    entry->number = count + 1;
    g_hash_table_add(texts, memcpy(entry->text, text, size));
    if (count % PAGE_SIZE == 0)
        pages[count / PAGE_SIZE] = g_new(const char *, PAGE_SIZE);
    pages[count / PAGE_SIZE][count % PAGE_SIZE] = entry->text;
    count++;
    return entry->text;
}

static const char *find(const char *text, bool adding)
{
    g_mutex_lock(&lock);
    const char *found = texts ? g_hash_table_lookup(texts, text) : NULL;
    if (!found && adding)
        found = add(text);
    g_mutex_unlock(&lock);
    return found;
}

const char *intern(const char *text)
{
    return text ? find(text, true) : NULL;
}

const char *intern_and_free(char *text)
{
    const char *interned = intern(text);
    g_free(text);
    return interned;
}

const char *intern_span(const char *start, const char *end)
{
    return intern_and_free(g_strndup(start, end - start));
}

bool is_interned(const char *text)
{
    return find(text, false) != NULL;
}

int interned_number(const char *interned)
{
    return ((const Interned *)(interned - offsetof(Interned, text)))->number;
}

const char *interned_by_number(int number)
{
    return number > 0 && number <= count ? pages[(number - 1) / PAGE_SIZE][(number - 1) % PAGE_SIZE] : NULL;
}

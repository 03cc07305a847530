#include "rib/symbols.h"

#include "base/words.h"

#include <string.h>

enum { LONGEST_MISSPELLING = 64 };

struct Symbols {
    Arena *arena;
    GHashTable *table;
};

/* Those of RenderMan 3.2, then the options and attributes that its renderers have in common. */
static const struct {
    const char *declaration, *names;
} standard_declarations[] = {
    {"vertex point", "P"},
    {"vertex float", "Pz"},
    {"vertex hpoint", "Pw"},
    {"varying normal", "N"},
    {"uniform normal", "Np"},
    {"varying color", "Cs Os"},
    {"varying float", "s t width"},
    {"varying float[2]", "st"},
    {"constant float", "constantwidth"},
    {"float", "Ka Kd Ks Kr roughness intensity coneangle conedeltaangle beamdistribution mindistance maxdistance "
              "distance amplitude fov sphere"},
    {"color", "specularcolor lightcolor background"},
    {"point", "from to"},
    {"string", "texturename name coordinatesystem sense shader texture archive procedural resource"},
    {"integer[2]", "origin"},

    {"float", "bias bias0 bias1 dither"},
    {"float[4]", "quantize"},
    {"integer", "gridsize texturememory eyesplits jitter endofframe binary"},
    {"integer[2]", "bucketsize"},
    {"string", "depthfilter compression"},
};

static const char *skip_space(const char *text)
{
    while (g_ascii_isspace(*text))
        text++;
    return text;
}

static size_t word_length(const char *text)
{
    return strcspn(text, " \t\r\n[");
}

/* Steps over the word at `text` if it is one of these, and returns which; or else -1. */
static int take_word(const char **text, const char *const *words, int count)
{
    size_t length = word_length(*text);
    for (int i = 0; i < count; i++) {
        if (strlen(words[i]) == length && g_ascii_strncasecmp(*text, words[i], length) == 0) {
            *text = skip_space(*text + length);
            return i;
        }
    }
    return -1;
}

/* Likewise for the name of a ValueType. */
static int take_type_word(const char **text)
{
    for (ValueType type = VALUE_FLOAT; type <= VALUE_MATRIX; type++)
        if (take_word(text, WORDS(value_type_name(type)), 1) == 0)
            return type;
    if (take_word(text, WORDS("integer"), 1) == 0)
        return VALUE_INT;
    return take_word(text, WORDS("mpoint"), 1) == 0 ? VALUE_MATRIX : -1;
}

/* Steps over "[n]", if it is there and well formed. */
static void take_array_length(const char **text, NamedValue *value)
{
    if (**text != '[')
        return;
    char *end;
    gint64 length = g_ascii_strtoll(*text + 1, &end, 10);
    if (length < 1 || length > LARGEST_INTEGER || *skip_space(end) != ']')
        return;
    value->array_length = (int)length;
    *text = skip_space(skip_space(end) + 1);
}

/* Reads "[class] type [[n]]", and returns what follows; or NULL. */
static const char *take_type(const char *text, NamedValue *value)
{
    text = skip_space(text);
    int storage = take_word(&text, storage_class_names, G_N_ELEMENTS(storage_class_names));
    int type = take_type_word(&text);
    if (type < 0)
        return NULL;
    *value = (NamedValue){.type = type, .storage = storage < 0 ? STORAGE_UNIFORM : storage, .array_length = 1};
    take_array_length(&text, value);
    return text;
}

static bool parse_inline_declaration(const char *text, NamedValue *value)
{
    const char *name = take_type(text, value);
    if (!name || word_length(name) == 0)
        return false;
    const char *rest = skip_space(name + word_length(name));
    take_array_length(&rest, value); /* "float weights[4]", as C would have it */
    value->name = intern_span(name, name + word_length(name));
    return *rest == '\0';
}

Declared symbols_resolve(RibSymbol *symbol)
{
    if (symbol->declared != DECLARED_NOT_YET_KNOWN)
        return symbol->declared;
    /* PRMan has a few names with a space, as in Option "texture" "enable lerp". */
    if ((*symbol->text && !symbol->text[word_length(symbol->text)]) || g_str_has_prefix(symbol->text, "enable "))
        symbol->declared = DECLARED_NOWHERE;
    else if (parse_inline_declaration(symbol->text, &symbol->parameter))
        symbol->declared = DECLARED_BY_SCENE;
    else
        symbol->declared = DECLARED_BADLY;
    return symbol->declared;
}

static bool declare(RibSymbol *symbol, const char *declaration, Declared how)
{
    NamedValue value;
    const char *rest = take_type(declaration, &value);
    if (!rest || *rest)
        return false;
    value.name = symbol->text;
    symbol->parameter = value;
    symbol->declared = how;
    return true;
}

bool symbols_declare(Symbols *symbols, const char *name, const char *declaration)
{
    return declare(symbols_find(symbols, name), declaration, DECLARED_BY_SCENE);
}

RibSymbol *symbols_find(Symbols *symbols, const char *text)
{
    RibSymbol *symbol = g_hash_table_lookup(symbols->table, text);
    if (!symbol) {
        symbol = ARENA_NEW(symbols->arena, RibSymbol, 1);
        *symbol = (RibSymbol){.text = intern(text), .request = RIB_MISTAKE};
        g_hash_table_insert(symbols->table, (char *)symbol->text, symbol);
    }
    return symbol;
}

Symbols *symbols_new(Arena *arena)
{
    Symbols *symbols = ARENA_NEW(arena, Symbols, 1);
    *symbols = (Symbols){arena, g_hash_table_new(g_str_hash, g_str_equal)};
    arena_defer(arena, (GDestroyNotify)g_hash_table_unref, symbols->table);

    for (RequestKind kind = 0; kind < RIB_COMMENT; kind++)
        symbols_find(symbols, request_form(kind)->name)->request = kind;
    for (size_t i = 0; i < G_N_ELEMENTS(standard_declarations); i++) {
        g_auto(GStrv) names = g_strsplit(standard_declarations[i].names, " ", 0);
        for (char **name = names; *name; name++)
            declare(symbols_find(symbols, *name), standard_declarations[i].declaration, DECLARED_AS_STANDARD);
    }
    return symbols;
}

RequestKind symbols_nearest_request(const char *word)
{
    if (strlen(word) > LONGEST_MISSPELLING)
        return RIB_MISTAKE;
    const char *names[RIB_COMMENT];
    for (RequestKind kind = 0; kind < RIB_COMMENT; kind++)
        names[kind] = request_form(kind)->name;
    const char *nearest = nearest_word(word, names, RIB_COMMENT);
    for (RequestKind kind = 0; kind < RIB_COMMENT; kind++)
        if (names[kind] == nearest)
            return kind;
    return RIB_MISTAKE;
}

const char *symbols_nearest_definition(Symbols *symbols, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, symbols->table);
    for (RibSymbol *symbol; g_hash_table_iter_next(&each, NULL, (void **)&symbol);)
        if (symbol->definition)
            g_ptr_array_add(names, (char *)symbol->text);
    return nearest_word(name, (const char *const *)names->pdata, (int)names->len);
}

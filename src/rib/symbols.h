/* What a reader knows of each word and string. One look-up, which takes no lock, interns it and finds all that. */
#pragma once

#include "rib/request.h"

typedef enum Declared {
    DECLARED_NOT_YET_KNOWN,
    DECLARED_NOWHERE,
    DECLARED_BADLY, /* an inline declaration that makes no sense */
    DECLARED_AS_STANDARD,
    DECLARED_BY_SCENE,
} Declared;

typedef struct RibSymbol {
    const char *text;          /* interned */
    RequestKind request;       /* that it names, or RIB_MISTAKE */
    const Request *definition; /* the Define that gave it numbers, or NULL */
    Declared declared;
    NamedValue parameter; /* without values; see symbols_resolve */
} RibSymbol;

typedef struct Symbols Symbols;

/* Lives as long as the arena. */
Symbols *symbols_new(Arena *arena);

RibSymbol *symbols_find(Symbols *symbols, const char *text);

/* Takes the symbol as a parameter's name, and sets its `declared` and `parameter`. */
Declared symbols_resolve(RibSymbol *symbol);

/* `declaration` is "varying float[2]" or the like. Returns false if it is not. */
bool symbols_declare(Symbols *symbols, const char *name, const char *declaration);

/* The request that `word` most likely misspells, or RIB_MISTAKE. */
RequestKind symbols_nearest_request(const char *word);

/* Likewise among the names that Define has given numbers; or NULL. */
const char *symbols_nearest_definition(Symbols *symbols, const char *name);

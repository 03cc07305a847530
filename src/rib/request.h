/* One RIB request, with its arguments checked against the table in requests.def and its parameters typed. */
#pragma once

#include "base/arena.h"
#include "base/diagnostics.h"
#include "base/value.h"

#include <stdbool.h>

typedef enum RequestKind {
#define REQUEST(kind, ...) kind,
#include "rib/requests.def"
#undef REQUEST
    RIB_KIND_COUNT
} RequestKind;

typedef enum RequestTrait {
    REQUEST_OUTSIDE_WORLD = 1 << 0, /* not legal between WorldBegin and WorldEnd */
    REQUEST_DRAWS = 1 << 1,         /* legal only in a world or an object */
    REQUEST_MOVES = 1 << 2,         /* legal in a motion block */
    REQUEST_OPENS = 1 << 3,
    REQUEST_CLOSES = 1 << 4,
    REQUEST_LIST = 1 << 5,       /* a parameter list may follow the arguments */
    REQUEST_AS_WRITTEN = 1 << 6, /* unchecked: each string, array or run of numbers is one argument */
    REQUEST_ANIMATES = 1 << 7,   /* legal only in a .key file */
    REQUEST_FOREIGN = 1 << 8,
    REQUEST_BLURS = 1 << 9,  /* moves surfaces, so an animation gives it a motion block */
    REQUEST_MAKES = 1 << 10, /* writes a texture, and changes no state */
} RequestTrait;

typedef enum ArgumentType {
    ARGUMENT_NUMBER,
    ARGUMENT_INTEGER,
    ARGUMENT_STRING,
    ARGUMENT_HANDLE, /* written as an integer or a string, and always given as a string */
    ARGUMENT_TUPLE,  /* exactly `length` numbers */
    ARGUMENT_COLOR,  /* three numbers, unless ColorSamples says otherwise */
    ARGUMENT_BASIS,  /* a string, or 16 numbers */
    ARGUMENT_NUMBERS,
    ARGUMENT_INTEGERS,
    ARGUMENT_STRINGS,
} ArgumentType;

typedef struct ArgumentForm {
    const char *name; /* NULL past the last */
    ArgumentType type;
    int length;
    bool optional;
} ArgumentForm;

enum {
    MOST_ARGUMENTS = 11,
    MOST_NUMBERS = 1 << 27,          /* in one request */
    LARGEST_INTEGER = (1 << 24) - 1, /* a float holds each one up to here, and tells it from the next */
};

typedef struct RequestForm {
    const char *name;
    unsigned traits;
    ArgumentForm arguments[MOST_ARGUMENTS + 1];
} RequestForm;

const RequestForm *request_form(RequestKind kind);

static inline bool request_kind_has(RequestKind kind, RequestTrait trait)
{
    return request_form(kind)->traits & trait;
}

/* Holds numbers or strings. Numbers are always finite, and strings are interned. */
typedef struct Argument {
    int count;
    const float *floats;
    const int *ints; /* the same numbers, where the table asks for integers */
    const char *const *strings;
    Location where;
} Argument;

/* How a parameter was written. */
typedef struct ParameterSource {
    const char *spelling; /* the name, with its inline declaration if it has one */
    Location where;

} ParameterSource;

typedef struct KeyedSpan KeyedSpan; /* see rib/curve.h */

typedef struct Request {
    RequestKind kind;
    Location where;

    const Argument *arguments;
    int argument_count;

    /*
     * The count of a declared parameter is a whole number of elements. Its user knows how many there must be. One that
     * nothing declared is a uniform float or string, in an array as long as its values.
     */
    const NamedValue *parameters;
    const ParameterSource *sources; /* one for each parameter */
    int parameter_count;

    /* Every number in the request, in the order written. All `floats` above point in here. */
    const float *numbers;
    int number_count;

    const KeyedSpan *keyed; /* those numbers that follow a curve, in a .key file */
    int keyed_count;
} Request;

static inline float request_float(const Request *request, int index)
{
    return request->arguments[index].floats[0];
}

static inline int request_int(const Request *request, int index)
{
    return request->arguments[index].ints[0];
}

static inline const char *request_string(const Request *request, int index)
{
    return request->arguments[index].strings[0];
}

/* The last parameter of that name, or NULL. `name` need not be interned. */
const NamedValue *request_find(const Request *request, const char *name);

/* Its `count` numbers, or its first string. NULL if it holds anything else, or is absent, or `request` is NULL. */
const float *request_find_numbers(const Request *request, const char *name, int count);
const char *request_find_string(const Request *request, const char *name);

/* A deep copy, which lives as long as the arena. */
Request *request_copy(const Request *request, Arena *arena);

/* A deep copy that holds other numbers. Those that must be integers are rounded. */
Request *request_with_numbers(const Request *request, const float *numbers, Arena *arena);

/* The request, and all that it points to, lives only until the handler returns. */
typedef void RequestHandler(const Request *request, void *data);

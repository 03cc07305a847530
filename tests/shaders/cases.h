/* Many small checks in one shader, each on its own points of a bare grid, so that one compilation serves them all. */
#pragma once

#include "../shading/rig.h"

/* `code` is an expression, or statements that set Ci if it has a ';'. One expected number stands for all three. */
typedef struct Case {
    const char *code;
    int expected_count;
    double expected[3];
} Case;

#define CASE(code, ...)                                \
    {                                                  \
        code, G_N_ELEMENTS(((double[]){__VA_ARGS__})), \
        {                                              \
            __VA_ARGS__                                \
        }                                              \
    }

/*
 * `preamble` goes before the shader, and is C if it has an #include. The cases run twice: as written, which the
 * compiler mostly works out itself, and with the numbers in expressions hidden from it.
 */
void check_cases(const char *preamble, const Case *cases, int count);
#define CHECK_CASES(preamble, cases) check_cases(preamble, cases, G_N_ELEMENTS(cases))

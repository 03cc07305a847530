#include "author.h"

#include <stdbool.h>

enum { VARIABLES = 5, DEEPEST = 4 };

typedef struct Author {
    GRand *dice;
    GString *text;
} Author;

static int roll(Author *author, int sides)
{
    return g_rand_int_range(author->dice, 0, sides);
}

static void write_value(Author *author, int depth);

/* Each $ in the form becomes a value, and each # a variable. */
static void write_form(Author *author, const char *form, int depth)
{
    for (; *form; form++) {
        if (*form == '$')
            write_value(author, depth + 1);
        else if (*form == '#')
            g_string_append_printf(author->text, "x%d", roll(author, VARIABLES));
        else
            g_string_append_c(author->text, *form);
    }
}

static void write_value(Author *author, int depth)
{
    enum { LEAVES = 8 };
    static const char *const forms[] = {
        "#",
        "#",
        "#",
        "k",
        "3",
        "1",
        "round(u * 6)",
        "round(v * 4)",
        "mod($ + $, 8)",
        "mod($ * $, 8)",
        "($ < $ ? $ : $)",
        "list[mod($, 4)]",
        "table[mod($, 4)]",
        "step(-1e9, Du($))",
        "xcomp(vtransform(space, vector($, 0, 0)))",
    };
    write_form(author, forms[roll(author, depth >= 2 ? LEAVES : G_N_ELEMENTS(forms))], depth);
}

static void write_block(Author *author, int depth, bool in_loop);

static void write_statement(Author *author, int depth, bool in_loop)
{
    int kind = roll(author, depth < DEEPEST ? 11 : 6);
    if (kind == 0) {
        write_form(author, "list[mod($, 4)] = $;\n", 0);
    } else if (kind <= 2 && in_loop) {
        write_form(author, kind == 1 ? "if ($ < $) { # = $; break; }\n" : "if ($ == $) continue;\n", 1);
    } else if (kind <= 5) {
        write_form(author, "# = $;\n", 0);
    } else if (kind <= 8) {
        write_form(author, "if ($ < $)", 0);
        write_block(author, depth + 1, in_loop);
        if (kind == 8) {
            g_string_append(author->text, "else");
            write_block(author, depth + 1, in_loop);
        }
    } else {
        g_autofree char *head = g_strdup_printf("for (i%d = 0; i%d < $; i%d += 2)", depth, depth, depth);
        write_form(author, head, 1);
        write_block(author, depth + 1, true);
    }
}

static void write_block(Author *author, int depth, bool in_loop)
{
    g_string_append(author->text, " {\n");
    for (int count = depth ? 1 + roll(author, 3) : 6; count > 0; count--)
        write_statement(author, depth, in_loop);
    if (in_loop && roll(author, 8) == 0)
        g_string_append(author->text, "break;\n");
    g_string_append(author->text, "}\n");
}

char *random_shader(guint32 seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Author author = {dice, g_string_new("surface a(float k = 5, table[4] = {2, 7, 0, 4}; string space = \"camera\") {\n"
                                        "float x0 = 0, x1 = k, x2 = 2, x3 = 6, x4 = round(u * 6), i0 = 0, i1 = 0;\n"
                                        "float i2 = 0, i3 = 0, list[4] = {1, 2, 3, 4};\n")};
    write_block(&author, 0, false);
    g_string_append(author.text, "Ci = color(x0 + 8 * x1 + 64 * x2 + 512 * x3 + 4096 * x4, i0 + 16 * i1 + 256 * i2,"
                                 " list[0] + 8 * list[1] + 64 * list[2] + 512 * list[3]); }\n");
    return g_string_free(author.text, false);
}

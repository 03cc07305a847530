/*
 * The built-in functions, for both languages and every back end. This is shader C, with these additions:
 *
 *   overloading      A call takes the function whose parameters its arguments suit best.
 *   static           Users cannot call it. The compiler calls some, for operators and special forms.
 *   primitive("op")  It is that IR operation.
 *   componentwise    Given triples in place of floats, it works on each component and gives a triple.
 *   contextual       In .sl, this argument is wanted as whatever the result is wanted as.
 *   outlined         It stays one function in the IR, however often it is called. It must not branch.
 *
 * A .sl shader passes a plain variable where a function here takes a pointer.
 */
#include "library/math.c"

#include "library/geometry.c"

#include "library/matrix.c"

#include "library/color.c"
#include "library/filter.c"
#include "library/lighting.c"
#include "library/noise.c"
#include "library/ray_server.c"
#include "library/spline.c"

primitive("match") static bool matches(string pattern, string subject);
primitive("shader_name") string shadername(string kind);

float match(string pattern, string subject)
{
    return matches(pattern, subject);
}

string shadername(void)
{
    return shadername("");
}

/* Strings have no order. */
int strcmp(string a, string b)
{
    return a != b;
}

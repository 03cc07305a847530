/* A build tool. It writes the bundled shaders as vector C, to be built into the program for each instruction set. */
#include "compiler/compiler.h"
#include "compiler/vector/code.h"

#include <stdio.h>
#include <stdlib.h>

static bool write_shader(const char *name, GString *table, Diagnostics *diagnostics)
{
    g_autofree char *symbol = g_strconcat("bundled_", name, NULL);
    g_autoptr(IrShader) shader = compile_bundled(name, diagnostics);
    g_autoptr(VectorCode) code = shader ? vector_code_new(shader, NULL, symbol, diagnostics) : NULL;
    g_string_append_printf(table, "    {\"%s\", &%s},\n", name, symbol);
    return code && puts(code->text) >= 0;
}

int main(void)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(GString) table = g_string_new("");
    g_autofree char *prelude = vector_prelude();
    g_auto(GStrv) names = bundled_shader_names();

    printf("#include \"compiler/vector/bundle.h\"\n#define SHADER_LINKAGE static\n%s", prelude);
    for (char **name = names; *name; name++)
        if (!write_shader(*name, table, diagnostics))
            return EXIT_FAILURE;
    printf("const Bundle SIMD_NAME(bundle) = {(const BundledShader[]){\n%s    {0},\n}};\n", table->str);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "cli/command.h"
#include "shading/library.h"

#include <stdio.h>
#include <string.h>

static void print_parameter(const IrParameter *parameter)
{
    printf("    %s%s%s %s", parameter->is_output ? "output " : "", parameter->is_varying ? "varying " : "",
           value_type_name(parameter->type), parameter->name);
    if (parameter->is_array)
        printf("[%d]", parameter->array_length);
    if (parameter->default_text && *parameter->default_text)
        printf(" = %s", parameter->default_text);
    if (parameter->has_range) {
        char low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];
        printf("    (%s to %s)", g_ascii_formatd(low, sizeof low, "%g", parameter->low),
               g_ascii_formatd(high, sizeof high, "%g", parameter->high));
    }
    putchar('\n');
}

static void print_shader(const Shader *shader)
{
    const char *file = shader_files(shader)[0];
    printf("%s %s (%s)\n", shader_kind_name(shader_kind(shader)), shader_name(shader), file ? file : "bundled");
    const IrShader *ir = shader_ir(shader);
    for (int k = 0; ir && k < ir->parameter_count; k++)
        print_parameter(&ir->parameters[k]);
}

static int run(int argc, char **argv)
{
    g_auto(GStrv) names = NULL, include_folders = NULL, definitions = NULL;
    const GOptionEntry flags[] = {
        {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &include_folders, "Look here for shaders and includes", "DIR"},
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &definitions, "Define a macro", "NAME[=VALUE]"},
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, &names},
        {0},
    };

    /* People write -Ifolder and -DNAME, as for cc. */
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (int k = 0; k < argc; k++) {
        bool joined = (g_str_has_prefix(argv[k], "-I") || g_str_has_prefix(argv[k], "-D")) && argv[k][2];
        if (joined)
            g_ptr_array_add(words, g_strndup(argv[k], 2));
        g_ptr_array_add(words, g_strdup(argv[k] + (joined ? 2 : 0)));
    }
    g_autofree char **arguments = g_new0(char *, words->len + 1);
    memcpy(arguments, words->pdata, words->len * sizeof(char *));
    if (!command_parse(&shader_command, flags, NULL, (int)words->len, arguments))
        return EXIT_USAGE;
    if (!names)
        return command_misuse(&shader_command, "name a shader or its file");

    g_autoptr(GStrvBuilder) search = g_strv_builder_new();
    g_strv_builder_add(search, ".");
    if (include_folders)
        g_strv_builder_addv(search, (const char **)include_folders);
    g_auto(GStrv) folders = g_strv_builder_end(search);

    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(ShaderLibrary) library = shader_library_new_with(
        &(ShaderLibraryOptions){.definitions = (const char *const *)definitions, .always_parse = true});
    for (char **name = names; *name; name++) {
        const Shader *shader = shader_library_find(library, *name, (const char *const *)folders, diagnostics, NOWHERE);
        if (shader)
            print_shader(shader);
    }
    shader_library_wait(library, diagnostics);
    return diagnostics_error_count(diagnostics) ? EXIT_FAILURE : EXIT_SUCCESS;
}

const Command shader_command = {
    .name = "shader",
    .arguments = "FILE|NAME...",
    .summary = "Check shaders and list their parameters",
    .examples = "  ribtide shader plastic\n"
                "  ribtide shader -I include -D OCTAVES=6 marble.sl\n",
    .run = run,
};

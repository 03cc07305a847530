#include "cli/command.h"
#include "texture/make.h"

#include <stdio.h>

typedef struct TextureCall {
    gboolean latlong, cube, shadow;
    double degrees;
    MakeOptions options;
} TextureCall;

/* "clamp" is both directions, and "periodic,clamp" is s and then t. */
static bool parse_wrap(const char *text, WrapMode wrap[2])
{
    g_auto(GStrv) names = g_strsplit(text, ",", 2);
    if (!names[0])
        return false;
    wrap[0] = wrap_mode_from_name(names[0]);
    wrap[1] = names[1] ? wrap_mode_from_name(names[1]) : wrap[0];
    return wrap[0] != WRAP_UNSTATED && wrap[1] != WRAP_UNSTATED;
}

static bool make(const TextureCall *call, const char *const *files, GError **error)
{
    if (call->cube)
        return make_cube_environment(files, files[CUBE_FACES], (float)call->degrees, &call->options, error);
    if (call->latlong)
        return make_latlong_environment(files[0], files[1], &call->options, error);
    return (call->shadow ? make_shadow : make_texture)(files[0], files[1], &call->options, error);
}

static int run(int argc, char **argv)
{
    TextureCall call = {.degrees = 90};
    g_auto(GStrv) files = NULL;
    g_autofree char *wrap = NULL;
    const GOptionEntry flags[] = {
        {"wrap", 0, 0, G_OPTION_ARG_STRING, &wrap, "Past the edges: periodic (the default), clamp or black", "S[,T]"},
        {"latlong", 0, 0, G_OPTION_ARG_NONE, &call.latlong, "Make an environment from a panorama", NULL},
        {"cube", 0, 0, G_OPTION_ARG_NONE, &call.cube, "Make an environment from faces +x -x +y -y +z -z", NULL},
        {"fov", 0, 0, G_OPTION_ARG_DOUBLE, &call.degrees, "The field of view of each cube face (90)", "DEGREES"},
        {"shadow", 0, 0, G_OPTION_ARG_NONE, &call.shadow, "Make a shadow map from a depth file", NULL},
        {"threads", 't', 0, G_OPTION_ARG_INT, &call.options.threads, "Use this many threads (all processors)", "N"},
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, &files},
        {0},
    };
    if (!command_parse(&texture_command, flags, NULL, argc, argv))
        return EXIT_USAGE;
    if (call.latlong + call.cube + call.shadow + (wrap != NULL) > 1)
        return command_misuse(&texture_command, "give only one of --wrap, --latlong, --cube and --shadow");
    if (wrap && !parse_wrap(wrap, call.options.wrap))
        return command_misuse(&texture_command, "a wrap mode is periodic, clamp or black, not '%s'", wrap);
    if (call.options.threads < 0)
        return command_misuse(&texture_command, "the number of threads cannot be negative");
    if (!files || g_strv_length(files) != (call.cube ? CUBE_FACES : 1) + 1U)
        return command_misuse(&texture_command, "name %s and then the map to write",
                              call.cube ? "six faces" : "an image");

    g_autoptr(GError) error = NULL;
    if (make(&call, (const char *const *)files, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "ribtide texture: %s\n", error->message);
    return EXIT_FAILURE;
}

const Command texture_command = {
    .name = "texture",
    .arguments = "IN OUT",
    .summary = "Convert an image to a tiled texture, environment or shadow map",
    .examples = "  ribtide texture sand.png sand.tex\n"
                "  ribtide texture --wrap periodic,clamp label.jpg label.tex\n"
                "  ribtide texture --latlong sky.hdr sky.env\n"
                "  ribtide texture --cube px.tif nx.tif py.tif ny.tif pz.tif nz.tif room.env\n",
    .run = run,
};

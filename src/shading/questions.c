/* What a kernel asks one value at a time: spaces, the scene's settings and strings. Its mistakes come here too. */
#include "config.h"
#include "shading/run.h"

#include <stdio.h>
#include <string.h>

enum { WORD_TRUE = -1, LONGEST_TEXT = 4096, MOST_NEW_STRINGS = 20000 };

static void answer_space(Run *run, const CodeSite *site, const Word *names, Word *results)
{
    const ShadingGrid *grid = run->shading->grid;
    const char *from = word_to_string(names[0]), *to = word_to_string(names[1]);
    const char *object = run->shading->world->object_name;
    run->saw_primitive |= from == object || to == object;

    Matrix matrix;
    if (!shader_instance_space(run->instance, grid->object_to_camera, grid->camera_to_object, from, to, &matrix)) {
        bool knows_first = shader_instance_space(run->instance, NULL, NULL, from, from, &matrix);
        run_report(run, site, SEVERITY_ERROR,
                   "the shader \"%s\" uses the coordinate system \"%s\", which the scene does not name",
                   shader_name(run->shader), knows_first ? to : from);
        matrix = matrix_identity();
    }
    memcpy(results, &matrix, sizeof matrix);
}

/* Queries. Each leaves `found` and the values in `results`, which start as zero. */

static void give(const CodeSite *site, const NamedValue *value, Word *results)
{
    if (!value || (value->type == VALUE_STRING) != (site->query.type == VALUE_STRING) ||
        value->count != site->result_count - 1)
        return;
    results[0].i = WORD_TRUE;
    for (int k = 0; k < value->count; k++)
        results[1 + k] = value->type == VALUE_STRING ? word_from_string(value->strings[k]) : (Word){value->floats[k]};
}

static NamedValue floats(const char *name, const float *values, int count)
{
    return (NamedValue){.name = name, .type = VALUE_FLOAT, .count = count, .floats = values};
}

static NamedValue string(const char *name, const char *const *text)
{
    return (NamedValue){.name = name, .type = VALUE_STRING, .count = 1, .strings = text};
}

static void tell_of_renderer(const CodeSite *site, const char *name, Word *results)
{
    g_auto(GStrv) parts = g_strsplit(PACKAGE_VERSION, ".", 4);
    float version[4] = {0};
    for (int k = 0; parts[k]; k++)
        version[k] = (float)g_ascii_strtod(parts[k], NULL);
    const char *texts[] = {PACKAGE_NAME, PACKAGE_VERSION};
    NamedValue facts[] = {string("renderer", &texts[0]), string("versionstring", &texts[1]),
                          floats("version", version, 4)};
    give(site, named_value_find(facts, G_N_ELEMENTS(facts), name), results);
}

static void tell_of_texture(const Run *run, const CodeSite *site, const char *name, Word file, Word *results)
{
    static const char *const kinds[] = {
        [MAP_PLAIN] = "texture", [MAP_LATLONG] = "environment", [MAP_CUBE] = "environment", [MAP_SHADOW] = "shadow"};
    const Texture *texture = shading_find_texture(run->shading, file, TEXELS_AS_STORED, NULL);
    if (!texture)
        return;
    const ImageSpec *spec = texture_spec(texture);
    const Matrix *to_world = &run->shading->world->camera_to_world;
    Matrix viewing = matrix_multiply(to_world, &spec->map.world_to_camera);
    Matrix projection = matrix_multiply(to_world, &spec->map.world_to_screen);
    float numbers[] = {(float)spec->width, (float)spec->height, (float)spec->channels, 1};
    NamedValue facts[] = {
        floats("resolution", numbers, 2),
        floats("channels", &numbers[2], 1),
        floats("exists", &numbers[3], 1),
        string("type", &kinds[spec->map.kind]),
        floats("viewingmatrix", (const float *)&viewing, spec->map.has_camera ? 16 : 0),
        floats("projectionmatrix", (const float *)&projection, spec->map.has_camera ? 16 : 0),
    };
    give(site, named_value_find(facts, G_N_ELEMENTS(facts), name), results);
}

static void answer_query(Run *run, const CodeSite *site, const Word *arguments, Word *results)
{
    const Material *material = run->shading->material;
    const ShadingWorldOptions *options = &run->shading->world->options;
    const char *name = word_to_string(arguments[0]);
    name += g_str_has_prefix(name, "Ri:") ? strlen("Ri:") : 0;
    memset(results, 0, site->result_count * sizeof(Word));

    switch (site->query.source) {
    case IR_FROM_ATTRIBUTE:
        run->saw_primitive = true;
        give(site, named_value_find(material->attributes, material->attribute_count, name), results);
        break;
    case IR_FROM_OPTION: give(site, named_value_find(options->options, options->option_count, name), results); break;
    case IR_FROM_RENDERER: tell_of_renderer(site, name, results); break;
    case IR_FROM_TEXTURE: tell_of_texture(run, site, name, arguments[1], results); break;
    default: run_report(run, site, SEVERITY_ERROR, "the name of another shader's parameter must be a constant string");
    }
}

static Word name_of_shader(Run *run, const char *role)
{
    static const char *const roles[SHADER_KIND_COUNT] = {"surface", "displacement", "lightsource", "atmosphere",
                                                         "imager"};
    const Shader *shader = *role ? NULL : run->shader;
    for (ShaderKind kind = 0; (int)kind < SHADER_KIND_COUNT; kind++)
        if (strcmp(role, roles[kind]) == 0)
            shader =
                kind == shader_kind(run->shader) ? run->shader : run->shading->material->linkage->shaders[kind].shader;
    run->saw_primitive |= shader != run->shader;
    return word_from_string(shader ? shader_name(shader) : "");
}

/* Strings. */

/* `flags` is what stands between the % and the letter. The value's own type decides how it is read. */
static void append_conversion(GString *text, const char *flags, char letter, IrType type, Word value)
{
    char form[16], digits[2 * LONGEST_TEXT];
    double number = type == IR_FLOAT ? (double)value.f : type == IR_BOOL ? value.i != 0 : value.i;
    if (type == IR_STRING) {
        g_snprintf(form, sizeof form, "%%%ss", flags);
        g_string_append_printf(text, form, word_to_string(value));
    } else if (letter == 'd' || letter == 'i') {
        g_snprintf(form, sizeof form, "%%%sd", flags);
        g_string_append_printf(text, form, fabs(number) <= INT32_MAX ? (int)number : INT32_MIN);
    } else {
        g_snprintf(form, sizeof form, "%%%s%c", flags, strchr("eEfgG", letter) ? letter : 'g');
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, form, number));
    }
}

/* The length of flags, width and precision, each short. The pattern is the user's, so it never reaches printf whole. */
static size_t flags_length(const char *after_percent)
{
    size_t length = MIN(strspn(after_percent, "-+ #0"), 3);
    length += MIN(strspn(after_percent + length, "0123456789"), 3);
    if (after_percent[length] == '.')
        length += 1 + MIN(strspn(after_percent + length + 1, "0123456789"), 3);
    return length;
}

static char *format(const Run *run, const CodeSite *site, const Word *arguments)
{
    const char *types = run->shader->strings[site->types];
    GString *text = g_string_new("");
    int next = 1;
    for (const char *at = word_to_string(arguments[0]); *at; at++) {
        size_t length = *at == '%' ? flags_length(at + 1) : 0;
        if (*at != '%' || !g_ascii_isalpha(at[1 + length]) || next == site->argument_count) {
            g_string_append_c(text, *at);
            at += at[0] == '%' && at[1] == '%';
            continue;
        }
        g_autofree char *flags = g_strndup(at + 1, length);
        at += 1 + length;
        append_conversion(text, flags, *at, (IrType)(types[next] - '0'), arguments[next]);
        next++;
    }
    return g_string_free(text, false);
}

static void answer_format(const Run *run, const CodeSite *site, const Word *arguments, Word *results)
{
    g_autofree char *text = format(run, site, arguments);
    if (site->op == IR_PRINT) {
        g_print("%s", text);
    } else if (strlen(text) > LONGEST_TEXT) {
        run_report(run, site, SEVERITY_ERROR, "a string is longer than the limit of %d bytes", LONGEST_TEXT);
        results[0].i = 0;
    } else if (!is_interned(text) && run->shading->strings_made++ > MOST_NEW_STRINGS) {
        run_report(run, site, SEVERITY_ERROR, "shaders make more than the limit of %d different strings",
                   MOST_NEW_STRINGS);
        results[0].i = 0;
    } else {
        results[0] = word_from_string(text);
    }
}

static bool matches(const Run *run, const CodeSite *site, Word pattern, Word subject)
{
    gpointer regex;
    if (!g_hash_table_lookup_extended(run->shading->patterns, GINT_TO_POINTER(pattern.i), NULL, &regex)) {
        g_autoptr(GError) error = NULL;
        regex = g_regex_new(word_to_string(pattern), G_REGEX_RAW, 0, &error);
        if (!regex)
            run_report(run, site, SEVERITY_ERROR, "%s", error->message);
        g_hash_table_insert(run->shading->patterns, GINT_TO_POINTER(pattern.i), regex);
    }
    return regex && g_regex_match(regex, word_to_string(subject), 0, NULL);
}

static void report_mistake(const Run *run, const CodeSite *site, const Word *arguments)
{
    const char *name = shader_name(run->shader);
    if (site->op == NODE_CHECK_INDEX) {
        run_report(run, site, SEVERITY_ERROR, "in the shader \"%s\", the index %d is outside an array of %d", name,
                   arguments[0].i, site->index);
    } else if (site->op == NODE_CHECK_FINITE) {
        run_report(run, site, SEVERITY_WARNING,
                   "the shader \"%s\" gives NaN or infinity for %s at some points, which keep their earlier value",
                   name, ir_global_name((IrGlobal)site->index));
    } else {
        run_report(run, site, SEVERITY_ERROR,
                   "in the shader \"%s\", this loop never ends, or passes the limit of %d turns (%d with derivatives "
                   "or maps in it)",
                   name, MOST_TURNS, MOST_GRID_TURNS);
        run->shading->endless = g_slist_prepend(run->shading->endless, (Shader *)run->shader);
    }
}

void serve_ask(KernelCall *call, int site, const Word *arguments, Word *results)
{
    Run *run = run_of(call);
    const CodeSite *place = &run->shader->sites[site];
    switch (place->op) {
    case IR_SPACE: answer_space(run, place, arguments, results); break;
    case IR_QUERY: answer_query(run, place, arguments, results); break;
    case IR_FORMAT:
    case IR_PRINT: answer_format(run, place, arguments, results); break;
    case IR_MATCH: results[0].i = matches(run, place, arguments[0], arguments[1]) ? WORD_TRUE : 0; break;
    case IR_SHADER_NAME: results[0] = name_of_shader(run, word_to_string(arguments[0])); break;
    case IR_WARN: run_report(run, place, SEVERITY_WARNING, "%s", word_to_string(arguments[0])); break;
    default: report_mistake(run, place, arguments);
    }
}

#include "anim/numbering.h"

#include "base/path.h"
#include "image/writer.h"

#include <string.h>

/* A file that this frame writes. */
typedef struct Product {
    char *written_as;      /* tidied, to compare */
    const char *extension; /* that a name without one gets */
} Product;

struct Numbering {
    int frame;
    const char *default_name;

    GArray *products;
    guint finished; /* how many of them exist by now; those come first */
    bool has_display;
};

static void product_clear(void *product)
{
    g_free(((Product *)product)->written_as);
}

Numbering *numbering_new(int frame, const char *default_name)
{
    Numbering *numbering = g_new(Numbering, 1);
    *numbering = (Numbering){frame, default_name, .products = g_array_new(false, false, sizeof(Product))};
    g_array_set_clear_func(numbering->products, product_clear);
    return numbering;
}

void numbering_free(Numbering *numbering)
{
    g_array_unref(numbering->products);
    g_free(numbering);
}

int numbering_frame(const Numbering *numbering)
{
    return numbering->frame;
}

/* Where the name's extension starts, or its end. The "2" of "take.2" is not one, nor the "final" of "sea.final". */
static const char *find_extension(const char *name)
{
    enum { LONGEST = 4 };
    const char *dot = strrchr(name, '.');
    bool found = dot && g_ascii_isalpha(dot[1]) && !strpbrk(dot, "/\\ #") &&
                 (strlen(dot + 1) <= LONGEST || g_str_equal(dot, ".zfile") || g_str_equal(dot, ".shadow"));
    return found ? dot : name + strlen(name);
}

/* "sea.tif" becomes "sea.0001.tif", and "sea_##.tif" becomes "sea_01.tif". */
static const char *numbered(const char *name, int frame, const char *default_extension)
{
    const char *extension = find_extension(name), *marks = strchr(path_own_name(name), '#') ? "" : ".####";
    g_autofree char *pattern =
        g_strdup_printf("%.*s%s%s", (int)(extension - name), name, marks, *extension ? extension : default_extension);
    return intern_and_free(path_numbered(pattern, frame));
}

static const char *driver_extension(const char *driver)
{
    if (g_str_equal(driver, "zfile"))
        return ".z";
    if (g_str_equal(driver, "shadow"))
        return ".tex";
    return intern_and_free(g_strconcat(".", image_format_extension(image_format_named(driver, FORMAT_TIFF)), NULL));
}

/* Starts with a slash, so that a name which a search path would complete is a suffix of the whole. */
static char *tidy_path(const char *name)
{
    g_autofree char *slashed = path_with_slashes(name);
    return g_canonicalize_filename(slashed, "/");
}

static const char *add_product(Numbering *numbering, const char *name, const char *extension)
{
    Product product = {tidy_path(name + (*name == '+')), extension};
    g_array_insert_val(numbering->products, numbering->finished, product);
    return numbered(name, numbering->frame, extension);
}

/* The name by which this frame knows a file. */
static const char *private_name(const Numbering *numbering, const char *name)
{
    if (!numbering->finished || !*name)
        return name;
    g_autofree char *tidy = tidy_path(name);
    for (guint i = numbering->finished; i-- > 0;) {
        const Product *product = &g_array_index(numbering->products, Product, i);
        if (g_str_has_suffix(product->written_as, tidy))
            return numbered(name, numbering->frame, product->extension);
    }
    return name;
}

/* A request in the course of being changed. It is copied only if it must be, as most are not. */
typedef struct Draft {
    const Request *request;
    Arena *arena;
} Draft;

static void make_editable(Draft *draft)
{
    if (!draft->arena) {
        draft->arena = arena_new();
        draft->request = request_copy(draft->request, draft->arena);
    }
}

static void set_argument(Draft *draft, int index, const char *string)
{
    make_editable(draft);
    *(const char **)draft->request->arguments[index].strings = string;
}

static void rename_in_parameters(const Numbering *numbering, Draft *draft)
{
    for (int i = 0; i < draft->request->parameter_count; i++) {
        const NamedValue parameter = draft->request->parameters[i];
        for (int j = 0; parameter.type == VALUE_STRING && j < parameter.count; j++) {
            const char *name = private_name(numbering, parameter.strings[j]);
            if (name != parameter.strings[j]) {
                make_editable(draft);
                ((const char **)draft->request->parameters[i].strings)[j] = name;
            }
        }
    }
}

/* A texture made from one of the frame's own files is its own too. The inputs come first, then the output. */
static void rename_in_making(Numbering *numbering, Draft *draft)
{
    int output = draft->request->kind == RIB_MAKE_CUBE_FACE_ENVIRONMENT ? 6 : 1;
    bool is_private = false;
    for (int i = 0; i < output; i++) {
        const char *given = request_string(draft->request, i), *name = private_name(numbering, given);
        is_private |= name != given;
        set_argument(draft, i, name);
    }
    if (is_private) {
        set_argument(draft, output, add_product(numbering, request_string(draft->request, output), ""));
        numbering->finished++;
    }
}

static void shift_times(const Numbering *numbering, Draft *draft)
{
    make_editable(draft);
    for (int i = 0; i < draft->request->number_count; i++)
        ((float *)draft->request->numbers)[i] += (float)numbering->frame;
}

static void add_default_display(NumberingFilter *filter, Location where)
{
    g_autofree char *name = g_strconcat(filter->numbering->default_name, ".tif", NULL);
    const char *strings[] = {intern(name), intern("file"), intern("rgba")};
    Argument arguments[G_N_ELEMENTS(strings)];
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        arguments[i] = (Argument){.count = 1, .strings = &strings[i], .where = where};
    numbering_filter(&(Request){RIB_DISPLAY, where, arguments, .argument_count = G_N_ELEMENTS(arguments)}, filter);
}

void numbering_filter(const Request *request, void *data)
{
    NumberingFilter *filter = data;
    Numbering *numbering = filter->numbering;
    Draft draft = {.request = request};
    switch (request->kind) {
    case RIB_FRAME_BEGIN: numbering->has_display = false; break;
    case RIB_WORLD_BEGIN:
        if (!numbering->has_display)
            add_default_display(filter, request->where);
        break;
    case RIB_WORLD_END: numbering->finished = numbering->products->len; break;
    case RIB_SHUTTER:
    case RIB_MOTION_BEGIN: shift_times(numbering, &draft); break;
    case RIB_DISPLAY:
        if (request_string(request, 0)[0] != '+') { /* it replaces the displays so far */
            g_array_set_size(numbering->products, numbering->finished);
            numbering->has_display = true;
        }
        set_argument(&draft, 0,
                     add_product(numbering, request_string(request, 0), driver_extension(request_string(request, 1))));
        break;
    default:
        if (request_kind_has(request->kind, REQUEST_MAKES))
            rename_in_making(numbering, &draft);
        else if (request_kind_has(request->kind, REQUEST_MOVES) || request->kind == RIB_IMAGER)
            rename_in_parameters(numbering, &draft);
    }
    filter->handler(draft.request, filter->data);
    arena_free(draft.arena);
}

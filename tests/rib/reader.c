#include "rib/reader.h"
#include "../support/scratch.h"
#include "rib/writer.h"

#include <zlib.h>

/* Requests and messages in the order they came, each followed by a semicolon. */
typedef struct Transcript {
    GString *text;
    Diagnostics *diagnostics;
    RibReader *reader;
} Transcript;

static void note_message(Severity severity G_GNUC_UNUSED, const char *message, void *text)
{
    g_string_append_printf(text, "%s;", message);
}

static void note_request(const Request *request, void *data)
{
    Transcript *transcript = data;
    g_autofree char *text = rib_request_text(request);
    if (request->kind == RIB_READ_ARCHIVE)
        rib_read_file(transcript->reader, request_string(request, 0), request->where, note_request, transcript);
    else if (request->kind != RIB_MISTAKE)
        g_string_append_printf(transcript->text, "%s;", text);
}

static char *transcribe_as(bool skimming, const char *bytes, size_t size)
{
    GString *text = g_string_new(NULL);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(note_message, text);
    g_autoptr(RibReader) reader = rib_reader_new(&(RibReaderOptions){.diagnostics = diagnostics});
    rib_reader_set_skimming(reader, skimming);
    rib_read_memory(reader, "a", bytes, size, note_request, &(Transcript){text, diagnostics, reader});
    return g_string_free(text, false);
}

static char *transcribe_bytes(const char *bytes, size_t size)
{
    return transcribe_as(false, bytes, size);
}

static char *transcribe(const char *text)
{
    return transcribe_bytes(text, strlen(text));
}

static char *transcribe_file(const char *path)
{
    g_autofree char *text = g_strdup_printf("ReadArchive \"%s\"", path);
    return transcribe(text);
}

static void assert_holds(char *transcript, const char *part)
{
    if (!strstr(transcript, part))
        g_error("expected %s\nin %s", part, transcript);
    g_free(transcript);
}

static void test_forms(void)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"# nothing", ""},
        {"Sphere [1 -1 +1. 3.6e2]", "Sphere 1 -1 1 360;"},
        {"Translate [1][.5]\t[1e-3]Color 1 0 0", "Translate 1 0.5 0.001;Color [1 0 0];"},
        {"\xEF\xBB\xBFSides\xC2\xA0"
         "1\r\nSides 2\rSides 1\032",
         "Sides 1;Sides 2;Sides 1;"},
        {"Points \"P\" [0 # caf\xC3\xA9 ]\r 1#\n2]", "Points \"P\" [0 1 2];"},
        {"Surface [\"a\"] \"Kd\" 1 \"map\" \"b\" \"tint\" 1 0 0",
         "Surface \"a\" \"Kd\" [1] \"map\" [\"b\"] \"tint\" [1 0 0];"},
        {"LightSource \"a\" \"key\" Illuminate 1234567891 0", "LightSource \"a\" \"key\";Illuminate 1234567891 0;"},
        {"FrameBegin\nFrameEnd FrameBegin 0", "FrameBegin;FrameEnd;FrameBegin 0;"},
        {"DepthOfField -\nDepthOfField -1 2 3", "DepthOfField;DepthOfField -1 2 3;"},
        {"Basis \"bezier\" 3 [1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1] 4",
         "Basis \"bezier\" 3 [1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1] 4;"},
        {"SubdivisionMesh \"loop\" 3 [0 1 2] \"P\" [] \"N\" []",
         "SubdivisionMesh \"loop\" [3] [0 1 2] \"P\" [] \"N\" [];"},
        {"SubdivisionMesh \"loop\" [3] [0 1 2] \"hole\" [1 0] [0] []",
         "SubdivisionMesh \"loop\" [3] [0 1 2] [\"hole\"] [1 0] [0] [];"},
        {"ColorSamples [1 1 1] [1 1 1] Color 0.5", "ColorSamples [1 1 1] [1 1 1];Color [0.5];"},
        {"Geometry \"a\\tb\\101\\\"\\\r\nc\r\n d\"", "Geometry \"a\tbA\\\"c\\n d\";"},
        {"Geometry \"a\n\nOr else\n\" ", "Geometry \"a\\n\\nOr else\\n\";"},
        {"Geometry \"maps\\new\\001.tif\"", "Geometry \"maps\\\\new\\\\001.tif\";"},
        {"Geometry \"C:\\temp\\new\"", "Geometry \"C:\\\\temp\\\\new\";"},
        {"Geometry \"caf\\303\\251\\\\a.tif\"", "Geometry \"caf\xC3\xA9\\\\a.tif\";"},
        {"Bxdf \"a\" \"b\" \"reference color c\" [\"d\"]\nBxdf 1",
         "a:1:1: warning: Bxdf belongs to another renderer, and is ignored;"
         "Bxdf \"a\" \"b\" \"reference color c\" \"d\";Bxdf 1;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *transcript = transcribe(cases[i][0]);
        g_assert_cmpstr(transcript, ==, cases[i][1]);
    }
}

/* Each is followed by a sound request, which must still be read. */
static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {"\n  Spere 1 -1 1 360", "a:2:3: error: there is no request 'Spere'; did you mean 'Sphere'?"},
        {"Identity\rworldend", "did you mean 'WorldEnd'?;WorldEnd;"},
        {"Sphere 1 -1 1", "a:1:1: error: Sphere lacks its 'thetamax'"},
        {"Scale 1 1 1 1", "Scale is given too many values; it takes sx, sy, sz"},
        {"Scale 1 0,5 1", "a:1:9: error: '0,5' has a comma"},
        {"Scale 1, 1, 1", "a:1:8: error: RIB has spaces between its values"},
        {"Color [1\r\n 1\r  -nan]", "a:3:3: error: '-nan' is not a finite number"},
        {"Color [1 1.#QNAN 1]", "a:1:10: error: '1.#QNAN' is not a finite"},
        {"Color [1 1e39 1]", "a:1:10: error: this number is too large"},
        {"Color [1 1.2.3]", "'1.2.3' is not a number"},
        {"Color [1 1]", "a:1:7: error: Color needs 3 numbers for its 'color', not 2 numbers"},
        {"Color [1 1 1", "a:1:7: error: this '[' is not closed before a request on line 2"},
        {"Color 1 1 1]", "a:1:12: error: ']' does not belong here"},
        {"Color [1 \"a\"]", "both numbers and strings"},
        {"Sides 1.5", "whole numbers"},
        {"PointsPolygons [3] [0 1 16777217]", "too large"},
        {"Surface plastic", "a:1:9: error: 'plastic' is neither a number nor a request"},
        {"Surface \"plastic", "a:1:9: error: this string has no closing quote"},
        {"Surface \xE2\x80\x9Cplastic\xE2\x80\x9D", "plain double quotes"},
        {"Surface \"\xC3\xA9\" \"Kd\"", "a:1:13: error: the parameter \"Kd\" has no value"},
        {"Surface \"a\" \"color c\" [1 2]", "\"c\" is given 2 values, but each color takes 3"},
        {"Surface \"a\" \"float c\" \"b\"", "declared as float, but is given a string"},
        {"Surface \"a\" \"flaot c\" 1", "neither a name nor a declaration"},
        {"Declare \"a\" \"colour\"", "a:1:13: error: \"colour\" is not a declaration"},
        {"1 2 3", "a:1:1: error: a request's name must come before"},
        {"Sides {1: 1}", "a curve belongs in a .key file"},
        {"Frames 10", "ends in .key"},
        {"Sides \246\007", "binary request 7 has not been defined"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "\nGeometry \"teapot\"", NULL);
        char *transcript = transcribe(text);
        g_assert_true(g_str_has_suffix(transcript, ";Geometry \"teapot\";"));
        g_assert_null(strstr(strstr(transcript, "error:") + 1, "error:"));
        assert_holds(transcript, cases[i][1]);
    }
    assert_holds(transcribe("Points \"P\" [1 2"), "a:1:12: error: the file is cut short");
    assert_holds(transcribe_bytes("Identity \0\0", 11), "this is not RIB");
}

static void check_parameters(const Request *request, void *checked)
{
    if (request->kind != RIB_SURFACE)
        return;
    const NamedValue *values = request->parameters;
    g_assert_true(values[0].type == VALUE_COLOR && values[0].storage == STORAGE_VARYING && values[0].array_length == 2);
    g_assert_true(values[1].name == intern("uv") && values[1].storage == STORAGE_FACEVARYING);
    g_assert_cmpint(named_value_width(&values[1]), ==, 2);
    g_assert_true(values[2].type == VALUE_POINT && values[2].array_length == 1);
    g_assert_true(values[3].count == 3 && values[3].floats[2] == 7 && values[3].array_length == 3);
    g_assert_true(values[4].type == VALUE_STRING && values[4].storage == STORAGE_UNIFORM);
    g_assert_true(values[4].strings[0] == intern("far"));
    *(bool *)checked = true;
}

static void test_declarations(void)
{
    static const char text[] = "Declare \"a\" \"varying color [2]\" Surface \"s\" \"a\" [1 2 3 4 5 6] "
                               "\"facevarying float[2] uv\" [0 1] \"from\" [0 0 1] \"uv\" [5 6 7] \"distance\" \"far\"";
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(NULL, NULL);
    g_autoptr(RibReader) reader = rib_reader_new(&(RibReaderOptions){.diagnostics = diagnostics});
    bool checked = false;
    g_assert_true(rib_read_memory(reader, "a", text, strlen(text), check_parameters, &checked));
    g_assert_true(checked);
}

static void test_binary(void)
{
    static const char bytes[] = "\314\001\226Sphere\246\001\205\001\200\200\377\244\077\000\000\000\201\001\150"
                                "\315\002\"P\"Points\317\002\310\003\077\200\0\0\300\0\0\0\0\0\0\0"
                                "\240\005width\245\077\320\0\0\0\0\0\0";
    g_autofree char *transcript = transcribe_bytes(bytes, sizeof bytes - 1);
    g_assert_cmpstr(transcript, ==, "Sphere 1.5 -1 0.5 360;Points \"P\" [1 -2 0] \"width\" [0.25];");
    static const char integers[] = "Color[\200\377\201\001\000\202\377\377\376]Color[\203\0\0\1\1\200\2\205\1\200]";
    g_autofree char *colors = transcribe_bytes(integers, sizeof integers - 1);
    g_assert_cmpstr(colors, ==, "Color [-1 256 -2];Color [257 2 1.5];");
    assert_holds(transcribe_bytes(bytes, sizeof bytes - 3), "cut short");
    assert_holds(transcribe("Color \313\177\177\177\177"), "at most");
}

/* The array is several times the size of the scanner's buffer. Strings, other requests and places must survive. */
static void test_skimming(void)
{
    g_autoptr(GString) text = g_string_new("Sphere [1 -1 1 360] Points \"P\" [");
    for (int i = 0; i < 30000; i++)
        g_string_append(text, i % 10000 ? "-1e-3 +.5 7 " : "1E2\t2\n3 ");
    g_string_append(text, "\n0 0 0] \"constant string map\" [\"a.shd\"] Rotate");
    g_autofree char *transcript = transcribe_as(true, text->str, text->len);
    const char *expected = "Sphere 1 -1 1 360;Points \"P\" [] \"constant string map\" [\"a.shd\"];a:5:40:";
    g_assert_cmpmem(transcript, MIN(strlen(transcript), strlen(expected)), expected, strlen(expected));
}

/* Text and binary arrays, many times the size of the scanner's buffer, so that it ends in every kind of token. */
static void test_long_arrays(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    int line = 1;
    for (int request = 0; request < 100; request++) {
        int count = g_rand_int_range(random, 1, 10000);
        bool binary = request % 3 == 0;
        g_string_append(expected, "MotionBegin [");
        g_string_append(text, binary ? "MotionBegin\311" : "MotionBegin[");
        if (binary)
            g_string_append_len(text, (char[]){(char)(count >> 8), (char)count}, 2);
        for (int i = 0; i < count; i++) {
            union {
                float value;
                guint32 bits;
            } number = {(float)g_rand_int_range(random, -9999, 9999) / 4};
            g_string_append_printf(expected, "%g%s", number.value, i + 1 < count ? " " : "];");
            if (binary)
                g_string_append_len(text, (char *)&(guint32){GUINT32_TO_BE(number.bits)}, 4);
            else
                g_string_append_printf(text, "%e%s", number.value, i + 1 == count ? "]" : i % 7 ? " " : "\r\n");
            line += !binary && i + 1 < count && i % 7 == 0;
        }
    }
    g_string_append(text, "\n Sides");
    g_string_append_printf(expected, "a:%d:2: error: Sides lacks its 'sides'; it takes sides;", line + 1);
    g_autofree char *transcript = transcribe_bytes(text->str, text->len);
    g_assert_true(g_str_equal(transcript, expected->str));
}

static void test_files(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    const char *zipped = scratch_path(scratch, "zipped.rib");
    gzFile file = gzopen(zipped, "w");
    gzputs(file, "Sides 1\nSides 2\n");
    gzclose(file);
    assert_holds(transcribe_file(zipped), "Sides 1;Sides 2;");
    g_assert_cmpint(truncate(zipped, 24), ==, 0);
    assert_holds(transcribe_file(zipped), "the gzipped file is cut short");

    static const char wide[] = "\xFF\xFES\0i\0d\0e\0s\0 \0002\0";
    assert_holds(transcribe_file(scratch_write_bytes(scratch, "wide.rib", wide, sizeof wide - 1)), "Sides 2;");

    g_autofree char *loop = g_strdup_printf("ReadArchive \"%s\"", scratch_path(scratch, "./loop.rib"));
    assert_holds(transcribe_file(scratch_write(scratch, "loop.rib", loop)), "form a loop");
    assert_holds(transcribe_file(scratch_path(scratch, "missing.rib")), "a:1:1: error: cannot open");
}

static void test_cat(void)
{
    static const char tidy[] = "# A ball.\nWorldBegin\n    Color [1 0 0]\n    # red\n    Sphere 1 -1 1 360\nWorldEnd\n";
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.rib", "# A ball. \rWorldBegin Color 1.0 0 0 # red\r");
    scratch_write(scratch, "b.rib", "Sphere [1 -1 1 360]WorldEnd");
    Run run = RIBTIDE(scratch, "cat", "a.rib", "b.rib");
    assert_succeeded(run);
    g_assert_cmpstr(run.output, ==, tidy);
    g_assert_cmpstr(scratch_run(scratch, tidy, (const char *[]){"cat", NULL}).output, ==, tidy);
    assert_failed_with(RIBTIDE(scratch, "cat", "c.rib"), 1, "cannot open 'c.rib'");
}

static void append_random_string(GString *text, GRand *random)
{
    static const char *const pieces[] = {"a", "n", ".tif", "\\\\", "\\\"", " ", "#", "]", "\xC3\xA9", "C:", "1", "\t"};
    g_string_append(text, " \"");
    for (int left = g_rand_int_range(random, 0, 5); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    g_string_append_c(text, '"');
}

static void append_random_argument(GString *text, GRand *random, const ArgumentForm *form)
{
    if (form->type == ARGUMENT_STRING || form->type == ARGUMENT_STRINGS) {
        append_random_string(text, random);
        return;
    }
    bool whole = form->type == ARGUMENT_INTEGER || form->type == ARGUMENT_INTEGERS || form->type == ARGUMENT_HANDLE;
    g_string_append(text, " [");
    for (int left = form->length ? form->length : g_rand_int_range(random, 0, 60); left > 0; left--)
        g_string_append_printf(text, "%.*f ", whole ? 0 : 9, g_rand_double_range(random, -100, 100));
    g_string_append_c(text, ']');
}

/* Every request in the table means the same after `cat` as before. */
static void test_round_trip(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 20 * RIB_TWEEN; i++) {
        RequestKind kind = i % RIB_TWEEN;
        if (kind == RIB_DECLARE || kind == RIB_COLOR_SAMPLES || kind == RIB_READ_ARCHIVE)
            continue;
        const RequestForm *form = request_form(kind);
        g_string_append_printf(text, "\n%s", form->name);
        for (const ArgumentForm *argument = form->arguments; argument->name; argument++)
            append_random_argument(text, random, argument);
        if (form->traits & REQUEST_LIST)
            append_random_string(g_string_append(text, " \"color c\" [1 2 3] \"name\""), random);
    }
    g_autoptr(Scratch) scratch = scratch_new();
    Run run = scratch_run(scratch, text->str, (const char *[]){"cat", NULL});
    assert_succeeded(run);
    g_autofree char *before = transcribe(text->str);
    g_autofree char *after = transcribe(run.output);
    g_assert_true(g_str_equal(before, after));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rib/reader/forms", test_forms);
    g_test_add_func("/rib/reader/mistakes", test_mistakes);
    g_test_add_func("/rib/reader/declarations", test_declarations);
    g_test_add_func("/rib/reader/binary", test_binary);
    g_test_add_func("/rib/reader/long-arrays", test_long_arrays);
    g_test_add_func("/rib/reader/skimming", test_skimming);
    g_test_add_func("/rib/reader/files", test_files);
    g_test_add_func("/rib/cat/tidy", test_cat);
    g_test_add_func("/rib/cat/round-trip", test_round_trip);
    return g_test_run();
}

/* A whole job gives the same pixels however its files were saved, wherever they lie, and in any locale. */
#include "../support/picture.h"

#include <string.h>

/* FOLDER is where the job lies. HALF, ONE, MILLI and TRIPLE have several spellings. */
static const char *const files[][2] = {
    {"shot.key", "# NOTE\nFrames 3\nDefine \"rise\" {1: MILLI, 3: HALF}\nDisplay \"FOLDER/out.tif\" \"file\" \"rgba\"\n"
                 "Format 24 24 1\nQuantize \"rgba\" 0 0 0 0\nWorldBegin # NOTE\nDisplacement \"lift\" \"Km\" $rise\n"
                 "ReadArchive \"FOLDER/ball.rib\"\nWorldEnd\n"},
    {"ball.rib", "# NOTE\nTranslate TRIPLE\nSurface \"tint\" \"gain\" HALF \"map\" \"FOLDER/map.tif\"\n"
                 "Sphere HALF -1 ONE 360\n"},
    {"map.rib", "Display \"FOLDER/map.tif\" \"file\" \"rgb\"\nFormat 8 8 1\nWorldBegin # NOTE\nTranslate TRIPLE\n"
                "Sphere ONE -1 ONE 360\nWorldEnd"},
    {"ripple.h", "// NOTE\n#define RIPPLE(x) \\\n (sin(9 * x) * HALF + MILLI)\n"},
    {"tint.sl", "#include \"ripple.h\"\n/* NOTE */\nsurface tint(float gain = ONE; string map = \"\")\n{\n"
                "    Oi = ONE; // NOTE\n    Ci = gain * color texture(map) + RIPPLE(s);\n}\n"},
    {"lift.c", "#include <ribtide/shader.h>\n#include \"ripple.h\"\n// NOTE\nparam float Km = HALF;\n"
               "displacement lift(void)\n{\n    P += normalize(N) * Km * (ONE + RIPPLE(t));\n}\n"},
};

typedef struct Habit {
    const char *name, *mark, *locale;
    const char *const *replacements; /* pairs */
} Habit;

#define PAIRS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const plain =
    PAIRS("FOLDER", "job", "NOTE", "note", "HALF", "0.5", "ONE", "1", "MILLI", "0.001", "TRIPLE", "0 0 3");

static const Habit habits[] = {
    {"windows", "\xef\xbb\xbf", "C", PAIRS("\n", "\r\n", "NOTE", "caf\xc3\xa9", "FOLDER", "My Jobs/\xc3\xa9t\xc3\xa9")},
    {"old-mac", "", "C.UTF-8", PAIRS("\n", "\r", " ", "\t", "NOTE", "caf\xe9", "FOLDER", "\xe9t\xe9")},
    {"spellings", "", "de_DE.UTF-8", PAIRS("HALF", ".5", "ONE", "+1", "MILLI", "1e-3", "TRIPLE", "[0 -0 3.]")},
};

static const char *respell(Scratch *scratch, const Habit *habit, const char *mark, const char *text)
{
    g_autoptr(GString) result = g_string_new(text);
    for (const char *const *pair = habit->replacements; *pair; pair += 2)
        g_string_replace(result, pair[0], pair[1], 0);
    for (const char *const *pair = plain; *pair; pair += 2)
        g_string_replace(result, pair[0], pair[1], 0);
    g_string_prepend(result, mark);
    return arena_copy(scratch_arena(scratch), result->str, result->len + 1);
}

static Picture render_job(Scratch *scratch, const Habit *habit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *name = g_strconcat("FOLDER/", files[i][0], NULL);
        scratch_write(scratch, respell(scratch, habit, "", name), respell(scratch, habit, habit->mark, files[i][1]));
    }
    scratch_setenv(scratch, "LC_ALL", habit->locale);
    assert_succeeded(RIBTIDE(scratch, respell(scratch, habit, "", "FOLDER/map.rib")));
    Run run = RIBTIDE(scratch, respell(scratch, habit, "", "FOLDER/shot.key"), "--frames", "2");
    assert_succeeded(run);
    g_assert_cmpstr(run.errors, ==, "");
    return picture_read(scratch, respell(scratch, habit, "", "FOLDER/out.0002.tif"));
}

static void test_habit(const void *habit)
{
    g_autoptr(Scratch) clean = scratch_new();
    g_autoptr(Scratch) scratch = scratch_new();
    Picture expected = render_job(clean, &(Habit){.mark = "", .locale = "C", .replacements = PAIRS(NULL)});
    g_assert_cmpfloat(picture_mean(expected, 3), >, 0.2);
    g_assert_cmpfloat(picture_largest_difference(expected, render_job(scratch, habit)), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        g_autofree char *path = g_strconcat("/ordinary/", habits[i].name, NULL);
        g_test_add_data_func(path, &habits[i], test_habit);
    }
    return g_test_run();
}

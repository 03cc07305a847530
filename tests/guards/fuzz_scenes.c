/* A libFuzzer target: reads the input as RIB and as a .key file, writes it out again, and builds its frames. */
#include "rib/reader.h"
#include "rib/writer.h"
#include "scene/scene.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static void ignore(Severity severity G_GNUC_UNUSED, const char *message G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void write_out(const Request *request, void *data G_GNUC_UNUSED)
{
    g_free(rib_request_text(request));
}

static void drop_frame(const SceneStep *step G_GNUC_UNUSED, Frame *frame, void *data G_GNUC_UNUSED)
{
    frame_free(frame);
}

static void read_as_rib(const uint8_t *bytes, size_t size, const SceneOptions *options)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(ignore, NULL);
    g_autoptr(RibReader) reader = rib_reader_new(&(RibReaderOptions){diagnostics, .keep_comments = true});
    rib_read_memory(reader, "fuzz.rib", bytes, size, write_out, NULL);

    g_autoptr(Scene) scene = scene_new(options, diagnostics);
    scene_read_memory(scene, "fuzz.rib", bytes, size);
    scene_finish(scene);
}

static void read_as_keys(const uint8_t *bytes, size_t size, SceneOptions options)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(ignore, NULL);
    int file = memfd_create("fuzz.key", 0);
    g_assert_cmpint(write(file, bytes, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Animation) animation = animation_read((const char *[]){path, NULL}, diagnostics);
    close(file);
    if (!animation)
        return;

    int last = animation_timing(animation)->frame_count;
    for (int half = 0; half <= 2; half++) {
        g_autoptr(Numbering) numbering = animation_begin_frame(animation, 1 + (last - 1) * half / 2);
        animation_play(animation, numbering, write_out, NULL);
    }
    options.tweened = true;
    g_autoptr(Scene) scene = scene_new(&options, diagnostics);
    scene_play_frame(scene, animation, 1 + last / 2);
    scene_finish(scene);
}

/* No file is written and no program is run. Shaders that are not bundled get stand-ins. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(ShaderLibrary) shaders = shader_library_new();
    g_autoptr(TextureStore) textures = texture_store_new(0);
    SceneOptions options = {
        .shaders = shaders, .textures = textures, .keep_going = true, .listener.end_world = drop_frame};
    read_as_rib(bytes, size, &options);
    read_as_keys(bytes, size, options);
    return 0;
}

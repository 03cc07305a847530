/* What a scene knows as it reads, and the parts of this folder that act on it. Nothing outside includes this. */
#pragma once

#include "base/words.h"
#include "geometry/primitives.h"
#include "rib/reader.h"
#include "scene/camera.h"
#include "scene/display.h"
#include "scene/keys.h"
#include "scene/limits.h"
#include "scene/scene.h"
#include "scene/settings.h"
#include "scene/transform.h"

typedef struct ShaderCall ShaderCall;
typedef struct TimedMaterial TimedMaterial;
typedef struct Recording Recording;
typedef struct SharedShape SharedShape;

/* A list of kept requests, the newest first. */
typedef struct RequestList {
    const Request *request;
    const struct RequestList *older;
} RequestList;

typedef enum SearchKind { SEARCH_SHADERS, SEARCH_TEXTURES, SEARCH_ARCHIVES, SEARCH_PROGRAMS, SEARCH_KINDS } SearchKind;

/* What FrameEnd restores, beside the graphics state. */
typedef struct Options {
    CameraOptions camera;
    Sampling sampling;
    float gain, gamma;
    float relative_detail;
    const RequestList *displays, *quantizers, *channels;
    const Request *color_samples;
    Transform zoom; /* if Projection moves: scales x and y as its field of view does */
    ShaderCall *imager;
    const char *const *search_paths[SEARCH_KINDS]; /* as the scene gave them */
    const char *const *resource_path;
    const char *const *folders[SEARCH_KINDS]; /* with the standard places */
    const Setting *settings;
} Options;

/* All that goes into a material. It is replaced and never changed, so blocks that leave it alone share `materials`. */
typedef struct Look {
    ShaderCall *surface, *displacement, *atmosphere;
    ShaderCall *const *lights;
    int light_count;
    const Setting *settings;
    const NamedSpace *spaces;

    int world_serial; /* of the world that the materials belong to */
    TimedMaterial *materials;
} Look;

/* The current transform leads to camera space. */
typedef struct Position {
    Transform transform;
    Location spoiled_at; /* the first request that may have made it singular or projective */
} Position;

/* What AttributeEnd restores. */
typedef struct GraphicsState {
    Position position;
    const Position *origin; /* what Identity goes back to: the camera, the world or an instance */
    Attributes attributes;
    Look *look;
    const Basis *bases; /* u, then v */
    const Request *trim;
    bool keep_outside_trim, reversed, hidden;
    float detail, detail_range[4];
} GraphicsState;

typedef enum BlockKind {
    BLOCK_FRAME,
    BLOCK_WORLD,
    BLOCK_ATTRIBUTE,
    BLOCK_TRANSFORM,
    BLOCK_SOLID,
    BLOCK_CALL
} BlockKind;

typedef struct SceneBlock {
    BlockKind kind;
    Location where;
    GraphicsState saved;
    Solid *outer_solid, *solid;
} SceneBlock;

/* The whole scene, a frame block or a world. What is defined within one ends with it. Keys are interned names. */
typedef struct Scope {
    Arena *arena;
    GHashTable *lights, *spaces, *objects, *archives;
    GHashTable *files;   /* archive files by path: NULL once read, and a recording once read again */
    GHashTable *strings; /* that may name pictures */
    GHashTable *shaders;
    Options outer_options;
    int outer_errors, outer_forgiven;
} Scope;

enum { MOST_SCOPES = 3 };

typedef struct World {
    int serial;
    WorldTreatment treatment;
    SceneStep step;
    Frame *frame; /* has only its camera unless the world is built */
    Display *displays;
    const Request *display_requests[MOST_DISPLAYS]; /* NULL for the default display */
    CameraProjection projection;
    Position position;

    ShadingWorld *shading;
    ShapeCache *shapes;
    GArray *primitives;
    bool abandoned;
    guint outer_branches;

    /* Neighbours in the file mostly have these in common. */
    ShaderCall *default_surface;
    const Setting *last_settings;
    const NamedValue *last_values;
    int last_value_count;
    const Attributes *last_attributes;
    Transform last_transform;
    PoseTimes last_times;
    const Placement *last_placements;
    const Request *last_trim_request;
    const Trim *last_trim;
} World;

typedef struct MotionBlock {
    const Request *begin; /* NULL outside one */
    GPtrArray *requests;
    bool spoiled;
} MotionBlock;

struct Scene {
    SceneOptions given;
    const char *const *homes; /* the folders of the scene's files, and the current one */
    RibReader *reader;
    Numbering *numbering; /* while a frame of an animation plays */

    /* A frame fails if `counted` holds more errors than were forgiven, as their frames or worlds ended. */
    Diagnostics *diagnostics; /* one of the next two */
    Diagnostics *counted, *muted;
    int forgiven;

    Options options;
    GraphicsState state;
    const Basis *default_bases;
    GArray *blocks, *branches;
    Scope scopes[MOST_SCOPES];
    int scope_count;
    Arena *scratch; /* emptied after each request, or each motion block */

    World *world; /* NULL outside one */
    Solid *solid; /* the innermost that is open */
    MotionBlock motion;
    Recording *recording;
    const Request *replayed; /* the current request, if it comes from a recording */
    SharedShape **shared_shape;
    int64_t replayed_count; /* since the last WorldBegin */
    int call_depth;
    bool leaving_calls; /* they loop or explode, so none goes on */
    int replay_scopes;  /* how many scopes the recordings that are playing need */

    bool numbered; /* within a FrameBegin that gave `frame_number` */
    int frame_number, unnumbered_pictures;
    int world_count, worlds_before_frame;
    GHashTable *declarations, *written_names;
};

#define scene_error(scene, ...) report_error((scene)->diagnostics, __VA_ARGS__)
#define scene_warning(scene, ...) report_warning((scene)->diagnostics, __VA_ARGS__)

static inline Scope *scene_scope(Scene *scene)
{
    return &scene->scopes[scene->scope_count - 1];
}

static inline bool scene_is_building(const Scene *scene)
{
    return scene->world && scene->world->primitives;
}

static inline const char *request_name(const Request *request)
{
    return request_form(request->kind)->name;
}

/* Each *_apply function acts on the requests of its own file, and returns false for any other. */

/* scene.c */
void scene_read_archive(Scene *scene, const char *path, Location where, RequestHandler *handler, void *data);
void scene_handle(const Request *request, void *data);
bool scene_is_halted(const Scene *scene);
bool scene_enter_call(Scene *scene, Location where); /* If it succeeds, the caller later lowers `call_depth`. */
int scene_choose(Scene *scene, const Request *request, int argument, const char *const *choices);

/* scopes.c */
void scope_open(Scene *scene);
void scope_close(Scene *scene);
void *scope_look_up(Scene *scene, size_t table, const char *name);
#define SCOPE_LOOK_UP(scene, table, name) scope_look_up(scene, offsetof(Scope, table), name)
void *scope_copy(Scene *scene, const void *data, size_t size);
const Request *scope_keep(Scene *scene, const Request *request);
void scope_note_strings(Scene *scene, const Request *request);

/* blocks.c */
bool blocks_apply(Scene *scene, const Request *request);
bool block_open(Scene *scene, BlockKind kind, Location where);
void block_close_through(Scene *scene, BlockKind kind);
void blocks_finish(Scene *scene);

/* world.c */
void world_begin(Scene *scene, Location where);
void world_end(Scene *scene);
void world_abandon(Scene *scene);
int scene_frame_number(const Scene *scene);
bool maps_apply(Scene *scene, const Request *request);

/* options.c */
void options_init(Scene *scene);
bool options_apply(Scene *scene, const Keys *keys);
void options_set_projection(Scene *scene, const Request *request, bool perspective, float fov);

/* displays.c */
bool displays_apply(Scene *scene, const Request *request);
void displays_describe(Scene *scene, bool as_picture);
const char *display_mode(const Display *display, const Request *request);

/* channels.c */
void channels_choose(Scene *scene);

/* attributes.c */
void attributes_init(Scene *scene);
bool attributes_apply(Scene *scene, const Keys *keys);
float attributes_detail_of(Scene *scene, const float bound[6]);
Box box_from_bound(const float bound[6]);

/* spaces.c */
bool spaces_apply(Scene *scene, const Keys *keys);
void spaces_enter_world(Scene *scene);
Matrix spaces_at_shutter_open(const Scene *scene, const Transform *transform);

/* looks.c */
bool looks_apply(Scene *scene, const Keys *keys);
Look *look_edit(Scene *scene);
void look_add_times(const Look *look, PoseTimes *times);
bool look_moves(Scene *scene);
const Material *look_material(Scene *scene, float time);
const Material *look_imager(Scene *scene);

/* shader_calls.c */
ShaderCall *shader_call_new(Scene *scene, const Keys *keys, ShaderKind kind);
ShaderCall *shader_call_bundled(Scene *scene, const char *name, Location where);
const ShaderInstance *shader_call_instance(Scene *scene, ShaderCall *call);
const ShaderInstance *shader_call_instance_at(Scene *scene, ShaderCall *call, float time);
bool shader_call_moves(const ShaderCall *call);
void shader_call_add_times(const ShaderCall *call, PoseTimes *times);

/* shapes.c and primitives.c */
const Shape *shape_from_request(Scene *scene, const Request *request);
const Shape *shape_for_pose(Scene *scene, const Request *request, const Shape *earlier_pose);
bool primitives_apply(Scene *scene, const Keys *keys);

/* recordings.c, archives.c and conditions.c */
bool recordings_apply(Scene *scene, const Request *request);
bool recording_takes(Scene *scene, const Request *request);
Recording *recording_of_file(Scene *scene, const char *path, Location where);
void recording_play(Scene *scene, Recording *recording, Location where);
void recordings_finish(Scene *scene);
bool archives_apply(Scene *scene, const Request *request);
bool conditions_take(Scene *scene, const Request *request);
void conditions_finish(Scene *scene);
GArray *conditions_new(void);

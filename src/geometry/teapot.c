/*
 * Martin Newell's teapot (University of Utah, 1975) in 32 Bezier patches. As in other RenderMan renderers, it stands on
 * the plane z = 0 with a flat bottom, and u and v run across each part rather than each patch.
 */
#include "geometry/spline.h"

/* The bottom, body and lid are profiles of radius and height, turned about the z axis. */
typedef struct Profile {
    float points[4][2];
    int row, rows; /* within its part */
} Profile;

static const Profile profiles[] = {
    {{{0, 0}, {1.4f, 0}, {1.5f, -0.02f}, {1.5f, 0}}, 0, 1}, /* a slight foot, to meet the body without a crease */
    {{{1.5f, 0}, {1.5f, 0.075f}, {2, 0.3f}, {2, 0.75f}}, 0, 3},
    {{{2, 0.75f}, {2, 1.2f}, {1.75f, 1.725f}, {1.5f, 2.25f}}, 1, 3},
    {{{1.5f, 2.25f}, {1.4375f, 2.38125f}, {1.3375f, 2.38125f}, {1.4f, 2.25f}}, 2, 3},
    {{{1.3f, 2.25f}, {1.3f, 2.4f}, {0.4f, 2.4f}, {0.2f, 2.55f}}, 0, 2},
    {{{0.2f, 2.55f}, {0, 2.7f}, {0.8f, 3}, {0, 3}}, 1, 2},
};

/* The handle and spout are tubes. Each section crosses the plane y = 0 twice, and bulges to either side. */
typedef struct Section {
    float crossings[2][2]; /* x and z */
    float bulge;
} Section;

static const Section tubes[][7] = {
    {{{{-2, 0.75f}, {-1.9f, 0.45f}}, 0.3f},
     {{{-2.5f, 0.975f}, {-2.65f, 0.7875f}}, 0.3f},
     {{{-2.7f, 1.425f}, {-3, 1.2f}}, 0.3f},
     {{{-2.7f, 1.65f}, {-3, 1.65f}}, 0.3f},
     {{{-2.7f, 1.875f}, {-3, 2.1f}}, 0.3f},
     {{{-2.3f, 1.875f}, {-2.5f, 2.1f}}, 0.3f},
     {{{-1.6f, 1.875f}, {-1.5f, 2.1f}}, 0.3f}},
    {{{{2.8f, 2.25f}, {3.2f, 2.25f}}, 0.15f},
     {{{2.9f, 2.325f}, {3.45f, 2.3625f}}, 0.15f},
     {{{2.8f, 2.325f}, {3.525f, 2.34375f}}, 0.25f},
     {{{2.7f, 2.25f}, {3.3f, 2.25f}}, 0.25f},
     {{{2.3f, 1.95f}, {2.4f, 1.875f}}, 0.25f},
     {{{2.6f, 1.275f}, {3.1f, 0.675f}}, 0.66f},
     {{{1.7f, 1.275f}, {1.7f, 0.45f}}, 0.66f}},
};

enum { TURNED_PATCHES = 4 * G_N_ELEMENTS(profiles), PATCHES = TURNED_PATCHES + 4 * G_N_ELEMENTS(tubes) };

static Vec3 turned_point(int patch, int row, int column)
{
    static const float quarter[4][2] = {{1, 0}, {1, 0.552285f}, {0.552285f, 1}, {0, 1}};
    const float *profile = profiles[patch / 4].points[row];
    Vec3 point = {profile[0] * quarter[column][0], profile[0] * quarter[column][1], profile[1]};
    for (int turn = 0; turn < patch % 4; turn++)
        point = (Vec3){-point.y, point.x, point.z};
    return point;
}

static Vec3 tube_point(int patch, int row, int column)
{
    const Section *section = &tubes[patch / 4][patch / 2 % 2 * 3 + row];
    int side = patch % 2;
    const float *crossing = section->crossings[column / 2 ^ side];
    float y = column == 0 || column == 3 ? 0 : section->bulge;
    return (Vec3){crossing[0], side ? -y : y, crossing[1]};
}

static UvRect cell(int column, int columns, int row, int rows)
{
    return (UvRect){(float)column / (float)columns, (float)(column + 1) / (float)columns, (float)row / (float)rows,
                    (float)(row + 1) / (float)rows};
}

/* Each side of a tube is a part of its own. */
static UvRect range_in_part(G_GNUC_UNUSED const Shape *shape, int patch)
{
    if (patch >= TURNED_PATCHES)
        return cell(0, 1, patch / 2 % 2, 2);
    return cell(patch % 4, 4, profiles[patch / 4].row, profiles[patch / 4].rows);
}

/* The patches form one column, each with its own control points. */
const Shape *teapot_new(const ShapeInput *input)
{
    Vec3 points[PATCHES * 16];
    for (int i = 0; i < PATCHES * 16; i++) {
        int patch = i / 16, row = i / 4 % 4, column = i % 4;
        points[i] =
            patch < TURNED_PATCHES ? turned_point(patch, row, column) : tube_point(patch - TURNED_PATCHES, row, column);
    }
    Span spans[PATCHES];
    for (int patch = 0; patch < PATCHES; patch++)
        spans[patch] = (Span){.first = 4 * patch, .high = 1, .segment_high = 1};

    SplineAxis across = {.spans = input_share(input, spans, sizeof spans),
                         .span_count = 1,
                         .order = 4,
                         .point_count = 4,
                         .segment_count = 1,
                         .varying_count = 2};
    SplineAxis along = across;
    along.span_count = PATCHES;
    along.point_count = 4 * PATCHES;
    ShapeMethods methods = *SIMD_PICK(spline_methods);
    methods.parameter_range = range_in_part;
    return spline_new(input, "Geometry",
                      (Spline){.shape.methods = input_share(input, &methods, sizeof methods),
                               .u = across,
                               .v = along,
                               .positions = {(const float *)points, 3, PATCHES * 16}});
}

#include "geometry/quadric.h"

#include "geometry/input.h"

#define ARGUMENTS(...) ((FloatList){(const float[]){__VA_ARGS__}, G_N_ELEMENTS(((const float[]){__VA_ARGS__}))})

/* Sweeping further than once round would only draw the surface over itself. */
static float turns_of(float degrees)
{
    return float_clamp(degrees / 360, -1, 1);
}

static int quarters_in(const ShapeInput *input, float turns)
{
    return input->moves ? 4 : MIN(4, (int)ceilf(fabsf(turns) * 4));
}

static const Shape *sweep_profile(const ShapeInput *input, const char *request, FloatList arguments, Quadric quadric)
{
    if (!input_check_finite(input, request, "the arguments", arguments) ||
        !input_keep_variables(input, request, element_counts(1, 4, 4), &quadric.shape))
        return NULL;
    quadric.sweep = turns_of(arguments.items[arguments.count - 1]);
    quadric.u_faces = quarters_in(input, quadric.sweep);
    quadric.v_faces = quadric.kind == PROFILE_ARC ? quarters_in(input, quadric.arc.end - quadric.arc.start) : 1;
    bool has_area = quadric.heading[0] != 0 || quadric.heading[1] != 0;
    quadric.shape.methods = SIMD_PICK(quadric_methods);
    quadric.shape.form = FACE_CURVED;
    quadric.shape.face_count = has_area || input->moves ? quadric.u_faces * quadric.v_faces : 0;
    quadric.shape.bound = shape_bound_faces(&quadric.shape);
    return arena_copy(input->arena, &quadric, sizeof quadric);
}

static Quadric line_profile(Vec3 start, Vec3 end)
{
    Vec3 outer = hypotf(start.x, start.y) > hypotf(end.x, end.y) ? start : end;
    if (start.x == end.x && start.y == end.y && start.z == end.z)
        outer = (Vec3){0};
    return (Quadric){.kind = PROFILE_LINE, .line = {start, end}, .heading = {outer.x, outer.y}};
}

static Quadric arc_profile(float centre, float radius, float start, float end)
{
    float heading = radius == 0 ? 0 : centre != 0 ? centre : radius;
    return (Quadric){.kind = PROFILE_ARC, .arc = {centre, radius, start, end}, .heading = {heading}};
}

static float latitude_of(float z, float radius)
{
    return (float)(asin((double)float_clamp(z / radius, -1, 1)) / (2 * G_PI));
}

const Shape *sphere_new(const ShapeInput *input, float radius, float z_min, float z_max, float theta_max)
{
    return sweep_profile(input, "Sphere", ARGUMENTS(radius, z_min, z_max, theta_max),
                         arc_profile(0, radius, latitude_of(z_min, radius), latitude_of(z_max, radius)));
}

const Shape *torus_new(const ShapeInput *input, float major_radius, float minor_radius, float phi_min, float phi_max,
                       float theta_max)
{
    float start = fmodf(phi_min, 360) / 360;
    return sweep_profile(input, "Torus", ARGUMENTS(major_radius, minor_radius, phi_min, phi_max, theta_max),
                         arc_profile(major_radius, minor_radius, start, start + turns_of(phi_max - phi_min)));
}

const Shape *cone_new(const ShapeInput *input, float height, float radius, float theta_max)
{
    return sweep_profile(input, "Cone", ARGUMENTS(height, radius, theta_max),
                         line_profile((Vec3){radius, 0, 0}, (Vec3){0, 0, height}));
}

const Shape *cylinder_new(const ShapeInput *input, float radius, float z_min, float z_max, float theta_max)
{
    return sweep_profile(input, "Cylinder", ARGUMENTS(radius, z_min, z_max, theta_max),
                         line_profile((Vec3){radius, 0, z_min}, (Vec3){radius, 0, z_max}));
}

const Shape *disk_new(const ShapeInput *input, float height, float radius, float theta_max)
{
    return sweep_profile(input, "Disk", ARGUMENTS(height, radius, theta_max),
                         line_profile((Vec3){radius, 0, height}, (Vec3){0, 0, height}));
}

const Shape *hyperboloid_new(const ShapeInput *input, Vec3 start, Vec3 end, float theta_max)
{
    return sweep_profile(input, "Hyperboloid", ARGUMENTS(start.x, start.y, start.z, end.x, end.y, end.z, theta_max),
                         line_profile(start, end));
}

const Shape *paraboloid_new(const ShapeInput *input, float radius_max, float z_min, float z_max, float theta_max)
{
    /* There is no surface on the far side of the vertex. */
    float z_start = z_min * z_max < 0 ? 0 : z_min;
    bool has_area = z_max != 0 && z_start != z_max;
    return sweep_profile(input, "Paraboloid", ARGUMENTS(radius_max, z_min, z_max, theta_max),
                         (Quadric){.kind = PROFILE_PARABOLA,
                                   .parabola = {radius_max, z_start, z_max},
                                   .heading = {has_area ? radius_max : 0}});
}

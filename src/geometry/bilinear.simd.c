#include "geometry/bilinear.h"

Box bilinear_bound(const float4 corners[4], const Matrix *to_camera, UvRect rect)
{
    Hull hull = hull_empty();
    UNROLLED
    for (int side = 0; side < 2; side++) {
        float u = side ? rect.u_max : rect.u_min;
        float4 near = f4_transform(to_camera, f4_mix(corners[0], corners[1], u));
        float4 far = f4_transform(to_camera, f4_mix(corners[2], corners[3], u));
        hull = hull_include(hull_include(hull, f4_mix(near, far, rect.v_min)), f4_mix(near, far, rect.v_max));
    }
    return hull_to_box(hull, to_camera);
}

SIMD_INLINE vfloat blend(float4 corners, vfloat u, vfloat v)
{
    return v_mix(v_mix_floats(corners[0], corners[1], u), v_mix_floats(corners[2], corners[3], u), v);
}

void bilinear_blend(float4 corners, const FacePoints *points, float *plane)
{
    for (int i = 0; i < points->count; i += LANES)
        v_store(plane + i, blend(corners, v_load(points->u + i), v_load(points->v + i)));
}

static void evaluate_tangents(const float4 corners[4], const Matrix *to_camera, const FacePoints *points,
                              const SurfacePlanes *planes)
{
    /* Differences are taken in object space, where they keep more digits. */
    Vec3 along_u = f4_xyz(f4_transform(to_camera, corners[1] - corners[0]));
    Vec3 along_v = f4_xyz(f4_transform(to_camera, corners[2] - corners[0]));
    Vec3 twist = f4_xyz(f4_transform(to_camera, (corners[3] - corners[2]) - (corners[1] - corners[0])));
    Vec3 half_twist = vec3_scale(twist, 0.5f);
    Vec3 middle_normal = vec3_cross(vec3_add(along_u, half_twist), vec3_add(along_v, half_twist));

    /* One normal serves a flat face. It holds at a collapsed edge too, where the tangents give none. */
    float area = vec3_size(middle_normal);
    middle_normal = area > 1e-37f ? vec3_normalize(vec3_scale(middle_normal, 1 / area)) : (Vec3){0, 0, -1};
    bool flat = fabsf(vec3_dot(twist, middle_normal)) <= 1e-5f * (vec3_size(along_u) + vec3_size(along_v)) ||
                vec3_size(f4_xyz(corners[3] - corners[2])) == 0;

    for (int i = 0; i < points->count; i += LANES) {
        vvec3 dPdu = v3_add_scaled(v3_splat(along_u), v3_splat(twist), v_load(points->v + i));
        vvec3 dPdv = v3_add_scaled(v3_splat(along_v), v3_splat(twist), v_load(points->u + i));
        vvec3 normal = v3_splat(middle_normal);
        if (!flat) {
            vvec3 local = v3_cross(dPdu, dPdv);
            normal = v3_select(v_less(v_splat(1e-5f * area), v3_size(local)), v3_unit(local), normal);
        }
        put_planes(planes->dPdu, points, i, dPdu);
        put_planes(planes->dPdv, points, i, dPdv);
        put_planes(planes->Ng, points, i, normal);
    }
}

void bilinear_evaluate(const float4 corners[4], const Matrix *to_camera, const FacePoints *points,
                       const SurfacePlanes *planes)
{
    float4 placed[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        placed[i] = f4_transform(to_camera, corners[i]);
    for (int i = 0; i < points->count; i += LANES) {
        vfloat u = v_load(points->u + i), v = v_load(points->v + i);
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            v_store(plane_at(planes->P, points, axis) + i,
                    blend((float4){placed[0][axis], placed[1][axis], placed[2][axis], placed[3][axis]}, u, v));
    }
    if (planes->dPdu || planes->dPdv || planes->Ng)
        evaluate_tangents(corners, to_camera, points, planes);
}

static float4 corners_of_part(float4 whole, const UvRect *part)
{
    vfloat u = {part->u_min, part->u_max, part->u_min, part->u_max};
    vfloat v = {part->v_min, part->v_min, part->v_max, part->v_max};
    vfloat corners = blend(whole, u, v);
    return (float4){corners[0], corners[1], corners[2], corners[3]};
}

void bilinear_interpolate(const NamedValue *variable, const int elements[4], const UvRect *part,
                          const FacePoints *points, float *planes)
{
    ptrdiff_t width = named_value_width(variable);
    for (int component = 0; component < width; component++) {
        const float *values = variable->floats + component;
        float4 corners = {values[elements[0] * width], values[elements[1] * width], values[elements[2] * width],
                          values[elements[3] * width]};
        bilinear_blend(part ? corners_of_part(corners, part) : corners, points, plane_at(planes, points, component));
    }
}

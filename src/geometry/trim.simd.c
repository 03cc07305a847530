#include "geometry/trim.h"

#include "geometry/kernel.h"

typedef struct Probe {
    vfloat u, v;
    vfloat nearest; /* squared */
    vmask inside;
} Probe;

/* Counts the crossings of a ray from each point toward greater u. */
SIMD_INLINE void visit_segment(Probe *probe, TrimPoint start, TrimPoint end)
{
    float du = end.u - start.u, dv = end.v - start.v;
    vfloat u = probe->u - start.u, v = probe->v - start.v;
    vfloat along = v_clamp((u * du + v * dv) * (1 / (du * du + dv * dv)), 0, 1);
    vfloat off_u = u - along * du, off_v = v - along * dv;
    probe->nearest = v_min(off_u * off_u + off_v * off_v, probe->nearest);

    vmask level = v_less(probe->v, v_splat(start.v)) ^ v_less(probe->v, v_splat(end.v));
    vmask within = v_less_equal(probe->u, v_splat(float_max(start.u, end.u)));
    probe->inside ^= level & within & v_less(u, v * (du / dv));
}

SIMD_INLINE vfloat squared_distance(const Probe *probe, UvRect box)
{
    vfloat u = v_max(v_max(box.u_min - probe->u, probe->u - box.u_max), v_splat(0));
    vfloat v = v_max(v_max(box.v_min - probe->v, probe->v - box.v_max), v_splat(0));
    return u * u + v * v;
}

/* The slack keeps rounding from making a point's result depend on the points beside it. */
SIMD_INLINE bool box_matters(const Probe *probe, UvRect box)
{
    vmask in_ray = v_less_equal(v_splat(box.v_min), probe->v) & v_less(probe->v, v_splat(box.v_max)) &
                   v_less_equal(probe->u, v_splat(box.u_max));
    return v_any(in_ray | v_less(squared_distance(probe, box), probe->nearest * 1.001f + 1e-10f));
}

static void search(const Trim *trim, Probe *probe)
{
    int pending[32] = {1};
    for (int count = 1; count > 0;) {
        int node = pending[--count];
        if (!box_matters(probe, trim->boxes[node]))
            continue;
        if (node >= trim->leaf_count) {
            int first = (node - trim->leaf_count) * SEGMENTS_IN_LEAF;
            for (int i = first; i < MIN(first + SEGMENTS_IN_LEAF, trim->segment_count); i++)
                if (!isnan(trim->points[i].u + trim->points[i + 1].u))
                    visit_segment(probe, trim->points[i], trim->points[i + 1]);
            continue;
        }
        pending[count++] = 2 * node;
        pending[count++] = 2 * node + 1;
    }
}

void SIMD_NAME(trim_measure)(const Trim *trim, UvRect knots, bool keep_outside, const FacePoints *points,
                             const float step[2], float *distances)
{
    /* A loop along the surface's own edge must not cut the points on that edge away, however they round. */
    const float margin = 1e-6f;
    float du = step[0] * (knots.u_max - knots.u_min) * trim->scale.u,
          dv = step[1] * (knots.v_max - knots.v_min) * trim->scale.v;
    float farthest = sqrtf(du * du + dv * dv) + 4 * margin;
    float sign = keep_outside ? -1 : 1;
    for (int i = 0; i < points->count; i += LANES) {
        Probe probe = {
            .u = (v_mix_floats(knots.u_min, knots.u_max, v_load(points->u + i)) - trim->origin.u) * trim->scale.u,
            .v = (v_mix_floats(knots.v_min, knots.v_max, v_load(points->v + i)) - trim->origin.v) * trim->scale.v,
            .nearest = v_splat(farthest * farthest)};
        search(trim, &probe);
        vfloat distance = v_sqrt(probe.nearest) * sign;
        v_store(distances + i, v_select(probe.inside, distance, -distance) + margin);
    }
}

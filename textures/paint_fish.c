/* A koi from above, heading for +x, and its shadow. The ground is grey, so that the fish can lighten the sand too. */
#include "../scenes/shaders/atlas.h"

/* A place on the fish: `back` is 0 at the nose and 1 at the root of the tail, and `side` is measured from the spine. */
typedef struct {
    float back, side;
} Place;

/* A wave runs down the spine, and grows as it goes. */
static Place place_on_fish(float x, float y, float phase)
{
    float back = (0.9f - x) * 1.75f;
    float sway = (0.012f + 0.06f * back * back) * sinf(4.2f * back - phase);
    return (Place){back, (y - 0.5f) * 0.875f - sway};
}

/* Each of these is positive within its part, and about the distance from its edge. */
static float half_width(float back)
{
    float along = clamp(back, 0, 1);
    return 0.33f * sqrtf(along) * powf(1 - 0.9f * along, 1.1f) - 3 * fabsf(back - along);
}

static float in_body(Place p)
{
    return half_width(p.back) - fabsf(p.side);
}

/* A fan of rays from a root on the fish's side. `angle` is from straight back. */
static float in_fin(Place p, Place root, float angle, float spread, float size, float fork, float *rays)
{
    float back = p.back - root.back, out = fabsf(p.side) - root.side;
    float turn = (atan2f(out, back) - angle) / spread, far = hypotf(back, out);
    *rays = 0.5f + 0.5f * sinf(turn * 19);
    return min(size * (1 - 0.3f * turn * turn - fork * expf(-4 * fabsf(turn))) - far, (1 - fabsf(turn)) * spread * far);
}

static float in_fins(Place p, float phase, float *rays)
{
    float chest_rays, belly_rays;
    float tail = in_fin(p, (Place){0.9f, 0}, 0, 0.42f, 0.55f, 0.4f, rays);
    float chest = in_fin(p, (Place){0.22f, 0.08f}, 0.9f + 0.2f * sinf(phase), 0.45f, 0.25f, 0, &chest_rays);
    float belly = in_fin(p, (Place){0.54f, 0.07f}, 0.6f - 0.12f * sinf(phase), 0.35f, 0.17f, 0, &belly_rays);
    *rays = tail > max(chest, belly) ? *rays : chest > belly ? chest_rays : belly_rays;
    return max(tail, chest, belly);
}

static color skin(Place p)
{
    float across = clamp(p.side / max(half_width(p.back), 0.01f), -1, 1), round = sqrtf(1 - across * across);
    float ragged = 0.25f * (noise(p.back * 30, p.side * 30) - 0.5f), behind_head = smoothstep(0.17f, 0.24f, p.back);
    color paint = mix(color(1, 0.04f, 0.003f), color(1, 0.13f, 0.008f), round * round * round);
    paint = mix(paint, color(1, 0.8f, 0.85f),
                smoothstep(0.55f, 0.58f, noise(p.back * 5 + 3.3f, p.side * 6 + 1.4f) + ragged));
    paint = mix(paint, color(0.02f, 0.012f, 0.012f),
                behind_head * smoothstep(0.62f, 0.66f, noise(p.back * 9 + 7.7f, p.side * 10 + 5.2f) + ragged));

    float scales = fabsf(sinf(p.back * 70 + asinf(across) * 5) * sinf(p.back * 70 - asinf(across) * 5));
    float dorsal =
        expf(-powf(p.side / 0.007f, 2)) * smoothstep(0.3f, 0.4f, p.back) * (1 - smoothstep(0.65f, 0.8f, p.back));
    float eye = smoothstep(0.011f, 0.017f, hypotf(p.back - 0.085f, fabsf(p.side) - 0.068f));
    return paint * (0.3f + 0.7f * round) * (1 - 0.22f * behind_head * (1 - sqrtf(scales))) * (1 - 0.55f * dorsal) * eye;
}

surface paint_fish(void)
{
    float x, y, rays, phase = 2 * PI * atlas_cell(4, 4, &x, &y) / 16;
    Place below = place_on_fish(x + 0.03f, y - 0.09f, phase);
    float shade =
        max(smoothstep(-0.06f, 0.06f, in_body(below)), 0.5f * smoothstep(-0.04f, 0.05f, in_fins(below, phase, &rays)));
    Ci = mix(color(0.42f), color(0.08f, 0.13f, 0.16f), shade);

    Place p = place_on_fish(x, y, phase);
    float fin = in_fins(p, phase, &rays);
    Ci = mix(Ci, mix(color(0.8f, 0.1f, 0.02f), color(1, 0.6f, 0.5f), rays), smoothstep(0, 0.012f, fin) * 0.8f);
    Ci = mix(Ci, skin(p), smoothstep(0, 0.005f, in_body(p)));
    Oi = color(1);
}

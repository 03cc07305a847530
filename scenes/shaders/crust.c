/* Plates of rock that drift on a swelling ball. It tells the surface `magma` how hot each point is. */
#include <ribtide/cells.h>

param slider(0, 0.3f) float Km = 0.07f;
param slider(1, 8) float plates = 2.6f; /* to a unit of length */
param slider(0, 4) float churn = 0;     /* the fourth dimension of the noise */

output float heat; /* 0 on cold rock, and 1 in the depth of a crack */

static float roughness(point p)
{
    float sum = 0, weight = 1;
    for (int octave = 0; octave < 5; octave++) {
        sum += weight * (fabsf(noise(p) - 0.5f) - 0.1f);
        p = p * 2.1f + 3.1f;
        weight *= 0.55f;
    }
    return sum;
}

displacement crust(void)
{
    point p = transform("shader", P);
    vector flow = vector_noise(p * 1.2f, churn) - 0.5f;
    point rock = p + 0.4f * flow;
    float rough = roughness(rock * 6);

    /* Where the ball swells, the cracks open. */
    float molten = smoothstep(-0.12f, 0.3f, flow[0]);
    float gap = from_cell_wall(rock * plates + 0.35f * vector_noise(rock * 6)) + 0.15f * rough;
    float solid = smoothstep(0, 0.12f, gap - 0.17f * molten * molten);
    float veins = 1 - smoothstep(0, 0.12f, from_cell_wall(rock * plates * 3.3f) + 0.25f * rough);

    float boil = noise(p * 9 + 3 * flow, churn * 4);
    heat = (1 - solid) * (0.3f + 0.3f * molten + 0.6f * boil - 1.1f * rough) +
           solid * (0.3f * expf(-7 * max(gap - 0.17f * molten * molten, 0)) + veins * (0.1f + 0.4f * molten));
    P += normalize(N) * Km * (3 * flow[0] + mix(0.3f * boil, 0.6f + 0.55f * rough - 0.12f * veins, solid));
    N = calculatenormal(P);
}

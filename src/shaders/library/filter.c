/* The region that a look-up or a step is averaged over. */

typedef struct {
    vector centre, across_u, across_v;
} Footprint;

static vector texture_point(float x, float y)
{
    return vector(x, y, 0);
}

static Footprint footprint(vector centre)
{
    return (Footprint){centre, Du(centre) * ribtide_footprint_u, Dv(centre) * ribtide_footprint_v};
}

/* Shaders give the corners both in order round the edge and in rows. The longer way from `a` is the diagonal. */
static Footprint footprint(vector a, vector b, vector c, vector d)
{
    bool is_round = length(a + c - b - d) <= length(a + d - b - c);
    vector opposite = is_round ? c : d;
    vector beside = is_round ? d : c;
    return (Footprint){(a + b + c + d) / 4, (b - a + opposite - beside) / 2, (beside - a + opposite - b) / 2};
}

/* The integral of the filter up to x. The box is one wide, and the others have its area. */
static float filter_integral(string filter, float x)
{
    float d = abs(x);
    float near = min(d, 1);
    float far = clamp(d, 1, 2) - 1;
    float catmull_rom =
        near * (1 + near * near * (0.375f * near - 5.0f / 6)) + far * far * (far * (1.0f / 3 - far / 8) - 0.25f);
    float half = filter == "box"        ? min(d, 0.5f)
                 : filter == "triangle" ? near - near * near / 2
                 : filter == "gaussian" ? tanh(d * (1.5958f + 0.2854f * d * d)) / 2
                                        : catmull_rom;
    return clamp(0.5f + (x < 0 ? -half : half), 0, 1);
}

static float filtered_step(float edge, float x, float width, string filter)
{
    return width > 0 ? filter_integral(filter, (x - edge) / width) : step(edge, x);
}

static float filterstep_about(float edge, float x, float width, string filter)
{
    return filtered_step(edge, x, width * (abs(Du(x) * du) + abs(Dv(x) * dv)), filter);
}

static float filterstep_between(float edge, float x0, float x1, float width, string filter)
{
    return filtered_step(edge, (x0 + x1) / 2, width * abs(x1 - x0), filter);
}

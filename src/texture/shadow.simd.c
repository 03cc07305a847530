/*
 * Percentage-closer filtering: the share of a box of texels that are nearer to the light than the point is. A box
 * with more texels than the look-up's samples is read at every second, third... texel, counted from the map's corner.
 * Neighbouring points then read the same ones, so a soft edge has neither noise nor bands.
 */
#include "texture/fetch.simd.h"

SIMD_INLINE vfloat w_of_vector(const Projection *projection, vvec3 v)
{
    const float(*m)[4] = projection->matrix.m;
    return v.x * m[0][3] + v.y * m[1][3] + v.z * m[2][3];
}

/* What a small step from the point at `place` does to its x, y and depth. */
SIMD_INLINE vvec3 project_step(const Projection *projection, vvec3 step, vvec3 place, vfloat per_w)
{
    vvec3 moved = v3_transform_vector(projection->matrix.m, step);
    vfloat w = w_of_vector(projection, step);
    return (vvec3){(moved.x - place.x * w) * per_w, (moved.y - place.y * w) * per_w, moved.z};
}

/* The part of the box that lies in the map, along one axis, cut into cells of whole texels. */
typedef struct Range {
    vfloat centre, low, high;
    vfloat cell, first; /* the size of a cell, and where the first starts */
    vfloat slope;       /* of the surface's depth, for each texel */
    int cells;          /* the most that any lane has */
    float size;         /* of the map */
} Range;

SIMD_INLINE Range range_of(vfloat centre, vfloat width, vfloat slope, float size, float most_cells)
{
    centre = v_clamp(centre, 0, size);
    width = v_clamp(width, 1, size);
    vfloat low = v_clamp(centre - width * 0.5f, 0, size), high = v_clamp(centre + width * 0.5f, 0, size);
    vfloat cell = -v_floor(-width / most_cells), first = v_floor(low / cell) * cell;
    return (Range){centre, low, high, cell, first, slope, (int)v_largest((high - first) / cell + 1.0001f), size};
}

/* Outside the map all is lit, but only from a texel beyond its edge, so that a point light's six maps leave no gap. */
SIMD_INLINE vfloat within_map(vfloat centre, float size)
{
    return v_clamp(v_min(centre, size - centre) + 1, 0, 1);
}

typedef struct Cell {
    vfloat weight;
    vint texel;
    vfloat rise; /* of the surface's depth, from the point to there */
} Cell;

SIMD_INLINE Cell cell_at(const Range *range, int index)
{
    vfloat start = range->first + (float)index * range->cell;
    vfloat texel = v_clamp(v_floor(start + range->cell * 0.5f), 0, range->size - 1);
    return (Cell){v_max(v_min(start + range->cell, range->high) - v_max(start, range->low), v_splat(0)),
                  v_truncate(texel), (texel + 0.5f - range->centre) * range->slope};
}

/* Cells are read two by two, which is all that a sharp shadow needs. */
SIMD_INLINE vfloat shadowed_share(Texels *texels, const Range *x, const Range *y, vfloat depth)
{
    vfloat total = v_splat(0), shadowed = total, zero = total;
    vint pitch = row_pitch(v_splat_int(texels->spec.width));
    for (int j = 0; j < y->cells; j += 2) {
        Cell rows[2] = {cell_at(y, j), cell_at(y, j + 1)};
        for (int i = 0; i < x->cells; i += 2) {
            Cell columns[2] = {cell_at(x, i), cell_at(x, i + 1)};
            Square nearest;
            fetch_square(texels, 0, (vint[]){row_offset(rows[0].texel, pitch), row_offset(rows[1].texel, pitch)},
                         (vint[]){column_offset(columns[0].texel), column_offset(columns[1].texel)}, &nearest);
#pragma GCC unroll 4
            for (int corner = 0; corner < 4; corner++) {
                const Cell *row = &rows[corner / 2], *column = &columns[corner % 2];
                /* Where the surface falls away it may curve back, so its slope only counts towards the light. */
                vmask is_hidden =
                    v_less((vfloat)nearest.of[corner / 2][corner % 2], depth + v_min(row->rise + column->rise, zero));
                shadowed += v_select(is_hidden, column->weight, zero) * row->weight;
                total += column->weight * row->weight;
            }
        }
    }
    return shadowed / total;
}

SIMD_INLINE vfloat limit_slope(vfloat slope, vfloat limit)
{
    return v_select(v_equal(slope, slope), v_min(v_max(slope, -limit), limit), v_splat(0));
}

SIMD_INLINE vfloat box_width(vfloat across, vfloat down, float scale, vfloat blur)
{
    return v_sqrt((across * across + down * down) * (scale * scale) + blur * blur);
}

void SIMD_NAME(lookup_shadow)(Texels *texels, const LookupPoints *points, const Matrix *points_to_world,
                              const LookupOptions *options, float *result)
{
    const ImageSpec *spec = &texels->spec;
    Projection projection = shadow_projection(spec, points_to_world);
    float width = (float)spec->width, height = (float)spec->height;
    float most_cells = ceilf(sqrtf((float)CLAMP(options->samples, SHADOW_DEFAULT_SAMPLES, SHADOW_MOST_SAMPLES))) + 1;
    for (int first = 0, count = points->count; first < count; first += LANES) {
        vvec3 point = load_planes(points->at, first, count), place = v3_transform_point(projection.matrix.m, point);
        vfloat w = w_of_vector(&projection, point) + projection.matrix.m[3][3], per_w = 1 / w, zero = v_splat(0);
        vmask is_ahead = v_less(zero, w);
        per_w = v_select(is_ahead, per_w, zero);
        place.x *= per_w;
        place.y *= per_w;
        vvec3 across = project_step(&projection, load_planes(points->across, first, count), place, per_w);
        vvec3 down = project_step(&projection, load_planes(points->down, first, count), place, per_w);

        vvec3 normal = v3_cross(across, down);
        vfloat texel = v_abs(w) * projection.texel_per_w, limit = texel * SHADOW_STEEPEST_SLOPE,
               per_area = -1 / normal.z;
        vfloat x_blur = load_blur(points, options, 0, first) * width;
        vfloat y_blur = load_blur(points, options, 1, first) * height;
        Range x = range_of(place.x, box_width(across.x, down.x, options->width[0], x_blur),
                           limit_slope(normal.x * per_area, limit), width, most_cells);
        Range y = range_of(place.y, box_width(across.y, down.y, options->width[1], y_blur),
                           limit_slope(normal.y * per_area, limit), height, most_cells);
        vfloat bias = options->bias >= 0 ? v_splat(options->bias) : texel * SHADOW_DEFAULT_BIAS;
        vfloat inside = v_select(is_ahead, within_map(place.x, width) * within_map(place.y, height), zero);
        v_store(result + first,
                v_any(v_less(zero, inside)) ? inside * shadowed_share(texels, &x, &y, place.z - bias) : zero);
    }
}

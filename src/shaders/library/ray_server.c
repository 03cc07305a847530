/*
 * Many published shaders were written for BMRT, or call on it as a ray server through its rayserver.h. Here their rays
 * meet nothing.
 */

/* Those shaders also take this for granted, from the headers of the RManNotes tutorials. */
const float MINFILTERWIDTH = 1e-7f;

float raylevel(void)
{
    return 0;
}

float isshadowray(void)
{
    return 0;
}

color visibility(point from, point to)
{
    return 1 - trace(from, to - from);
}

/* Gives the distance to the hit. */
float rayhittest(point from, vector direction, point *hit, normal *hit_normal)
{
    trace(from, direction);
    return 1e38f;
}

void fulltrace(point from, vector direction, color *seen, float *hit_distance, point *hit, normal *hit_normal,
               point *miss, vector *miss_direction)
{
    *seen = 0;
    *hit_distance = rayhittest(from, direction, hit, hit_normal);
    *miss = from;
    *miss_direction = direction;
}

color rayserver(point from, vector direction)
{
    return trace(from, direction);
}

color rayserver(point from, point to)
{
    return visibility(from, to);
}

float rayserver(point from, vector direction, point *hit, normal *hit_normal)
{
    return rayhittest(from, direction, hit, hit_normal);
}

void rayserver(point from, vector direction, color *seen, float *hit_distance, point *hit, normal *hit_normal,
               point *miss, vector *miss_direction)
{
    fulltrace(from, direction, seen, hit_distance, hit, hit_normal, miss, miss_direction);
}

color rayserver_indirect(point from, normal n)
{
    return trace(from, n);
}

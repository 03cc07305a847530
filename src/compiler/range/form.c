#include "compiler/range/form.h"

#include <float.h>

enum { MOST_TERMS = 32, MOST_CHOICES_TRIED = 4 };

/* The share of its result that one operation on floats may be off by. */
static const double ROUNDING = FLT_EPSILON / 2;

typedef struct Sum {
    int count;
    Term terms[4 * MOST_TERMS];
} Sum;

static void sum_start(Sum *sum, const Form *form)
{
    for (sum->count = 0; sum->count < form->count; sum->count++)
        sum->terms[sum->count] = form->terms[sum->count];
}

static Term *sum_find(Sum *sum, const Term *like)
{
    for (Term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->unknowns == like->unknowns && term->vector == like->vector && term->axis == like->axis)
            return term;
    sum->terms[sum->count] = (Term){.unknowns = like->unknowns, .vector = like->vector, .axis = like->axis};
    return &sum->terms[sum->count++];
}

static void sum_add(Sum *sum, Term term)
{
    if (term.centre == 0 && term.radius == 0)
        return;
    Term *found = sum_find(sum, &term);
    found->centre += term.centre;
    found->radius += term.radius;
}

/* Keeps the term's size and forgets its sign. */
static Term blurred(Term term)
{
    term.radius += fabs(term.centre);
    term.centre = 0;
    return term;
}

static Term times(Term term, double centre, double radius)
{
    term.radius = bound_product(fabs(term.centre), radius) + bound_product(term.radius, fabs(centre) + radius);
    term.centre *= centre;
    return term;
}

static Term times_unknown(Term term, Unknowns unknown)
{
    bool is_new = unknown && !(term.unknowns & unknown);
    term.unknowns ^= unknown;
    return is_new ? term : blurred(term);
}

static void sum_shorten(Sum *sum, bool keep_directions)
{
    int count = sum->count;
    sum->count = 0;
    for (int i = 0; i < count; i++) {
        Term term = sum->terms[i];
        if (!keep_directions && term.vector >= FIRST_DIRECTION)
            term = blurred((Term){.vector = NO_VECTOR, .centre = term.centre, .radius = term.radius});
        if (term.unknowns)
            term = blurred(term);
        term.unknowns = 0;
        sum_add(sum, term);
    }
}

static const Form *sum_finish(Arena *arena, Sum *sum, double rounding)
{
    if (sum->count > MOST_TERMS)
        sum_shorten(sum, true);
    if (sum->count > MOST_TERMS)
        sum_shorten(sum, false);
    Form *form = arena_alloc(arena, sizeof(Form) + sum->count * sizeof(Term));
    for (int i = 0; i < sum->count; i++) {
        Term term = sum->terms[i];
        term.radius += rounding * fabs(term.centre);
        if (term.radius != 0 || term.centre != 0)
            form->terms[form->count++] = term;
    }
    return form;
}

const Form *form_of_component(Arena *arena, int vector, int axis)
{
    Form *form = arena_alloc(arena, sizeof(Form) + sizeof(Term));
    form->terms[form->count++] = (Term){.vector = vector, .axis = axis, .centre = 1};
    return form;
}

const Form *form_of_factor(Arena *arena, Factor factor)
{
    return form_scale(arena, form_of_component(arena, NO_VECTOR, 0), factor);
}

const Form *form_scale(Arena *arena, const Form *form, Factor factor)
{
    Sum sum;
    sum.count = 0;
    for (int i = 0; i < form->count; i++) {
        sum_add(&sum, times(form->terms[i], factor.centre, factor.radius));
        if (factor.slope != 0)
            sum_add(&sum, times_unknown(times(form->terms[i], factor.slope, 0), factor.unknown));
    }
    return sum_finish(arena, &sum, ROUNDING);
}

const Form *form_add(Arena *arena, const Form *a, const Form *b, double sign)
{
    Sum sum;
    sum_start(&sum, a);
    for (int i = 0; i < b->count; i++)
        sum_add(&sum, times(b->terms[i], sign, 0));
    return sum_finish(arena, &sum, ROUNDING);
}

const Form *form_either(Arena *arena, const Form *yes, const Form *no, Unknowns choice)
{
    Sum mean, half_gap;
    mean.count = half_gap.count = 0;
    for (int side = 0; side < 2; side++) {
        const Form *form = side ? no : yes;
        for (int i = 0; i < form->count; i++) {
            Term term = form->terms[i], *shared = sum_find(&mean, &term);
            shared->centre += term.centre / 2;
            shared->radius = MAX(shared->radius, term.radius);
            sum_find(&half_gap, &term)->centre += side ? -term.centre / 2 : term.centre / 2;
        }
    }
    for (int i = 0; i < half_gap.count; i++)
        sum_add(&mean, times_unknown(half_gap.terms[i], choice));
    return sum_finish(arena, &mean, 0);
}

bool form_has_vector(const Form *form)
{
    for (int i = 0; i < form->count; i++)
        if (form->terms[i].vector != NO_VECTOR)
            return true;
    return false;
}

/* The terms of three forms that share their unknowns and their vector: row `axis` is what that component becomes. */
typedef struct FormTransform {
    Unknowns unknowns;
    int vector;
    double centre[3][3], radius[3][3];
    double offset[3], offset_radius[3]; /* terms with no vector are filed under STARTING_POINT */
} FormTransform;

static int gather_transforms(const Form *const xyz[3], FormTransform transforms[3 * MOST_TERMS])
{
    int count = 0;
    for (int column = 0; column < 3; column++) {
        for (const Term *term = xyz[column]->terms; term < xyz[column]->terms + xyz[column]->count; term++) {
            int vector = MAX(term->vector, STARTING_POINT);
            FormTransform *each = transforms;
            while (each < transforms + count && (each->unknowns != term->unknowns || each->vector != vector))
                each++;
            if (each == transforms + count)
                transforms[count++] = (FormTransform){.unknowns = term->unknowns, .vector = vector};
            bool is_offset = term->vector == NO_VECTOR;
            (is_offset ? each->offset : each->centre[term->axis])[column] = term->centre;
            (is_offset ? each->offset_radius : each->radius[term->axis])[column] = term->radius;
        }
    }
    return count;
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The least and greatest singular values, from Smith's closed form for the eigenvalues of M times its transpose. */
static Interval stretches(const double m[3][3])
{
    double mean = (dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2])) / 3;
    double xx = dot(m[0], m[0]) - mean, yy = dot(m[1], m[1]) - mean, zz = dot(m[2], m[2]) - mean;
    double xy = dot(m[0], m[1]), yz = dot(m[1], m[2]), zx = dot(m[2], m[0]);
    double spread = sqrt((xx * xx + yy * yy + zz * zz + 2 * (xy * xy + yz * yz + zx * zx)) / 6);
    double below = -1, above = 1;
    if (spread > 1e-5 * mean) {
        double determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * zx) + zx * (xy * yz - yy * zx);
        double angle = acos(CLAMP(determinant / (2 * spread * spread * spread), -1, 1)) / 3;
        below = cos(angle + 2 * M_PI / 3) - 1e-7;
        above = cos(angle) + 1e-7;
    }
    return interval_between(sqrt(MAX(mean + 2 * spread * below, 0)), sqrt(mean + 2 * spread * above));
}

/* Schur's bound, for any matrix whose entries are no larger than these. */
static double blur_stretch(const double m[3][3])
{
    double row = 0, column = 0;
    for (int i = 0; i < 3; i++) {
        row = MAX(row, m[i][0] + m[i][1] + m[i][2]);
        column = MAX(column, m[0][i] + m[1][i] + m[2][i]);
    }
    return sqrt(row * column);
}

/* A length is convex, so it is greatest at a corner. */
static double longest_in_box(const FormTransform *transform, Box box)
{
    double longest = 0;
    for (int i = 0; i < 8; i++) {
        double corner[3] = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                            i & 4 ? box.max.z : box.min.z};
        double moved[3];
        for (int column = 0; column < 3; column++) {
            double centre = transform->offset[column], radius = transform->offset_radius[column];
            for (int axis = 0; axis < 3; axis++) {
                centre += corner[axis] * transform->centre[axis][column];
                radius += bound_product(fabs(corner[axis]), transform->radius[axis][column]);
            }
            moved[column] = fabs(centre) + radius;
        }
        longest = isnan(dot(moved, moved)) ? INFINITY : MAX(longest, dot(moved, moved));
    }
    return sqrt(longest);
}

static Reach longest_sum(const Form *const xyz[3], Box points)
{
    bool is_boxed = isfinite(vec3_length(vec3_sub(points.max, points.min)));
    FormTransform transforms[3 * MOST_TERMS];
    int count = gather_transforms(xyz, transforms);
    Reach reach = {0};
    for (const FormTransform *each = transforms; each < transforms + count; each++) {
        if (each->vector == STARTING_POINT)
            reach.distance += longest_in_box(each, is_boxed ? points : (Box){0});
        if (each->vector != STARTING_POINT || !is_boxed) {
            double stretch = stretches(each->centre).high + blur_stretch(each->radius);
            *(each->vector == STARTING_POINT ? &reach.per_length : &reach.distance) += stretch;
        }
    }
    return isfinite(reach.distance + reach.per_length) ? reach : (Reach){.distance = INFINITY};
}

/* Unknowns that each belong to one component, as those of vector noise do, are better forgotten than added up. */
static Reach longest_either_way(Arena *arena, const Form *const xyz[3], Box points)
{
    const Form *vague[3];
    for (int axis = 0; axis < 3; axis++) {
        Sum sum;
        sum_start(&sum, xyz[axis]);
        sum_shorten(&sum, true);
        vague[axis] = sum_finish(arena, &sum, 0);
    }
    Reach exact = longest_sum(xyz, points), other = longest_sum(vague, points);
    return other.distance < exact.distance && other.per_length <= exact.per_length + FLT_EPSILON ? other : exact;
}

static const Form *form_choose(Arena *arena, const Form *form, Unknowns choice, double sign)
{
    Sum sum;
    sum.count = 0;
    for (int i = 0; i < form->count; i++) {
        Term term = times(form->terms[i], form->terms[i].unknowns & choice ? sign : 1, 0);
        term.unknowns &= ~choice;
        sum_add(&sum, term);
    }
    return sum_finish(arena, &sum, 0);
}

/* Tries both sides of the latest choices, since only one side of a branch moves any one point. */
static Reach longest_choice(Arena *arena, const Form *const xyz[3], Unknowns choices, Box points, int tries)
{
    Unknowns used = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < xyz[axis]->count; i++)
            used |= xyz[axis]->terms[i].unknowns & choices;
    if (!used || tries == 0)
        return longest_either_way(arena, xyz, points);

    Unknowns latest = (Unknowns)1 << (63 - __builtin_clzll(used));
    Reach longest = {0};
    for (int sign = -1; sign <= 1; sign += 2) {
        const Form *chosen[3];
        for (int axis = 0; axis < 3; axis++)
            chosen[axis] = form_choose(arena, xyz[axis], latest, sign);
        Reach reach = longest_choice(arena, chosen, choices, points, tries - 1);
        longest = (Reach){MAX(longest.distance, reach.distance), MAX(longest.per_length, reach.per_length)};
    }
    return longest;
}

Reach form_longest(Arena *arena, const Form *const xyz[3], Unknowns choices, Box starting_points)
{
    return longest_choice(arena, xyz, choices, starting_points, MOST_CHOICES_TRIED);
}

double form_shortest(const Form *const xyz[3], Unknowns choices, int *direction)
{
    FormTransform transforms[3 * MOST_TERMS];
    int count = gather_transforms(xyz, transforms);
    double longest = 0, shortest = 0, total = 0;
    for (const FormTransform *each = transforms; each < transforms + count; each++) {
        if (each->vector == STARTING_POINT)
            return 0;
        Interval stretch = stretches(each->centre);
        total += stretch.high + blur_stretch(each->radius);
        if (stretch.low > shortest && !(each->unknowns & ~choices)) {
            shortest = stretch.low;
            longest = stretch.high;
            *direction = each->vector;
        }
    }
    /* All but the strongest part may work against it. */
    double least = shortest - (total - longest);
    return least > 0 ? least : 0;
}

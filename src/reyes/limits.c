#include "reyes/limits.h"

/* Squares of distances, and sums of those, must stay finite. */
#define FARTHEST_POINT 1e15f

/* A surface that merely touches the eye has run out of u and v too. What it loses is far smaller than this. */
#define NEGLIGIBLE_LENGTH 1.0f

/* How many times the picture's size one micropolygon may be. */
#define MOST_MAGNIFICATION 1e4f

/* False too for the empty box that overflow leaves. */
static bool is_within_reach(float low, float high)
{
    return fabsf(low) <= FARTHEST_POINT && fabsf(high) <= FARTHEST_POINT;
}

bool limits_check_distance(Worker *worker, const Surface *surface, Box box)
{
    if (is_within_reach(box.min.x, box.max.x) && is_within_reach(box.min.y, box.max.y) &&
        is_within_reach(box.min.z, box.max.z))
        return true;
    report_error(worker->diagnostics, surface->primitive->where,
                 "this primitive %s more than %g units from the camera, which is past the limit",
                 surface->moves_points ? "lies or is displaced" : "reaches", FARTHEST_POINT);
    return false;
}

static float gap_from_zero(float low, float high)
{
    return float_max(0, float_max(low, -high));
}

void limits_check_finest_patch(Worker *worker, const Surface *surface, const Patch *patch, const int rates[2])
{
    const View *view = worker->view;
    const Pose *pose = surface->primitive->poses;
    Box box = pose->shape->methods->bound(pose->shape, pose->placement, patch->face, patch_extent(patch));
    if (bound_is_empty(view_bound_camera_box(view, box, 0)))
        return;

    float length = vec3_length(vec3_sub(box.max, box.min)) / (float)MAX(rates[0], rates[1]);
    Vec3 gap = {gap_from_zero(box.min.x, box.max.x), gap_from_zero(box.min.y, box.max.y),
                gap_from_zero(box.min.z, box.max.z)};
    float distance = view->camera->perspective ? float_max(vec3_length(gap), NEGLIGIBLE_LENGTH) : 1;
    float pictures = length / distance * view->focal / (float)MAX(view->camera->width, view->camera->height);

    /* A micropolygon that passes behind the eye is dropped, and a long one would leave a hole. */
    if ((view->camera->perspective && box.min.z <= 0 && length > distance) || pictures > MOST_MAGNIFICATION)
        report_error(worker->diagnostics, surface->primitive->where,
                     "this primitive is too large to be drawn from so close; make it smaller, or cut it into pieces");
}

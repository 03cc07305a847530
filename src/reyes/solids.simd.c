/* Constructive solid geometry, one sample at a time. A ray enters or leaves a primitive solid at each of its hits. */
#include "reyes/samples.h"

typedef struct Inside {
    const Solid **solids;
    int count;
} Inside;

static void toggle(Inside *inside, const Solid *solid)
{
    for (int i = 0; i < inside->count; i++)
        if (inside->solids[i] == solid) {
            inside->solids[i] = inside->solids[--inside->count];
            return;
        }
    inside->solids[inside->count++] = solid;
}

static bool contains(const Solid *solid, const Inside *inside)
{
    if (solid->operation == SOLID_PRIMITIVE) {
        for (int i = 0; i < inside->count; i++)
            if (inside->solids[i] == solid)
                return true;
        return false;
    }
    bool result = solid->first_child && contains(solid->first_child, inside);
    for (const Solid *child = solid->first_child; child && (child = child->next_sibling);) {
        if (result == (solid->operation == SOLID_UNION))
            break;
        result = contains(child, inside) != (solid->operation == SOLID_DIFFERENCE);
    }
    return result;
}

static const Solid *solid_of(const Frame *frame, const Sheet *sheet, int lane)
{
    return sheet->z[lane] < INFINITY ? frame->primitives[rank_primitive(sheet->rank[lane])].attributes->solid : NULL;
}

/* Walks from the back, where the ray is surely outside: the eye or the near plane may be inside a solid. */
void SIMD_NAME(carve_solids)(const Frame *frame, const Layers *layers, int lane)
{
    const Solid *solids[layers->count];
    Inside inside = {solids, 0};
    for (int i = layers->count - 1; i >= 0; i--) {
        const Solid *solid = solid_of(frame, layers->sheets[i], lane);
        if (!solid)
            continue;
        const Solid *root = solid;
        while (root->parent)
            root = root->parent;
        bool was_inside = contains(root, &inside);
        toggle(&inside, solid);
        if (contains(root, &inside) == was_inside)
            layers->sheets[i]->z[lane] = INFINITY;
    }
}

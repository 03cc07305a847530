/* Finds the farthest opaque depth in each cell of the tile. A thread takes one column of a cell. */

shared int farthest[GROUP_SIZE / CELL_STRATA];

void main()
{
    int x = int(gl_GlobalInvocationID.x), top = int(gl_GlobalInvocationID.y) * CELL_STRATA, depth = 0;
    farthest[LANE / CELL_STRATA] = 0;
    memoryBarrierShared();
    barrier();
    for (int y = top; y < min(top + CELL_STRATA, picture.strata.y) && x < picture.strata.x; y++)
        depth = max(depth, depths[y * picture.strata.x + x].x);
    atomicMax(farthest[LANE / CELL_STRATA], depth);
    memoryBarrierShared();
    barrier();
    if (LANE % CELL_STRATA == 0 && x < picture.strata.x)
        feedback[FEEDBACK_CELLS + top / CELL_STRATA * picture.cells.x + x / CELL_STRATA] = farthest[LANE / CELL_STRATA];
}

#include "reyes/grid.h"

void grid_free(Grid *grid)
{
    g_aligned_free(grid->unshaded);
    g_aligned_free(grid->channels);
    g_aligned_free(grid);
}

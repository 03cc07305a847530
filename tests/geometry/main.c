#include "workshop.h"

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_quadric_tests();
    add_polygon_tests();
    add_spline_tests();
    add_strand_tests();
    add_subdivision_tests();
    return g_test_run();
}

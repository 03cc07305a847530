#!/bin/sh
# Writes cubes.rib to standard output.
exec awk 'BEGIN {
    print "# Written by cubes.sh: 101 cubes of size 0.25, 0.375 apart, in one mesh."
    split("2 3 1 0  7 6 4 5  6 2 0 4  3 7 5 1  6 7 3 2  0 1 5 4", corners)
    print "PointsPolygons ["
    for (i = 0; i <= 100; i++) print "4 4 4 4 4 4"
    print "] ["
    for (i = 0; i <= 100; i++)
        for (k = 1; k <= 24; k++) printf "%d%s", 8 * i + corners[k], k < 24 ? " " : "\n"
    print "] \"P\" ["
    for (i = 0; i <= 100; i++)
        for (k = 0; k < 8; k++)
            printf "%g %g %g%s", (i - 50) * 0.375 + k % 2 / 4, int(k / 2) % 2 / 4, int(k / 4) / 4, k < 7 ? "  " : "\n"
    print "] \"facevarying float[2] st\" ["
    for (i = 0; i <= 100; i++)
        for (k = 1; k <= 6; k++) printf "0 0 1 0 1 1 0 1%s", k < 6 ? "  " : "\n"
    print "]"
}'

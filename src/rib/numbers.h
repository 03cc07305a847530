/* Floats to and from decimal text: exactly, quickly, and the same in every locale. */
#pragma once

/*
 * Reads the nearest float, or an infinity if it is too large. Returns the end of the number, or NULL if `text` does
 * not start with one.
 */
const char *number_parse(const char *text, float *value);

typedef struct NumberRun {
    const char *end; /* of the last number read */
    int count;
    int line_ends;
    const char *line_start; /* of the last line, if there were any line ends */
} NumberRun;

/*
 * Reads at most `room` numbers with white space between them. It stops before anything that is not plainly a whole,
 * finite number, and so before one that the end of the text may have cut.
 */
NumberRun number_parse_run(const char *text, float *values, int room);

enum { LONGEST_NUMBER = 32 };

/* Writes the shortest text that reads back as `value`, without a NUL, and returns its end. */
char *number_format(char *text, float value);

/*
 * One lasting copy of each name, so that == compares them. GLib's own table leaks memory as the square of its size,
 * which a scene that names each of its objects would feel.
 */
#pragma once

#include <stdbool.h>

/* NULL stays NULL. Any thread may call these. */
const char *intern(const char *text);
bool is_interned(const char *text);

/* The text from `start` up to `end`. */
const char *intern_span(const char *start, const char *end);
const char *intern_and_free(char *text);

/* Shaders hold strings as numbers. They count from 1, and a number that no string has gives NULL. */
int interned_number(const char *interned);
const char *interned_by_number(int number);

/* The bytes of a RIB file, whether it is plain, gzipped or saved as UTF-16. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Input Input;

/* "-" is standard input. Returns NULL, with errno set, if the file cannot be opened. */
Input *input_open(const char *path);

/* The bytes must outlive it. */
Input *input_from_memory(const void *bytes, size_t size);
void input_free(Input *input);

/* Gives fewer bytes than `size` only at the end, or on a failure. */
size_t input_read(Input *input, void *bytes, size_t size);

/* Why reading stopped early, or NULL. */
const char *input_failure(const Input *input);

/* Whether both read one file, by whatever names. */
bool input_is_same_file(const Input *a, const Input *b);

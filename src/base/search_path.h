/* Finding the files that a scene names. Lists of folders are NULL-terminated, and their strings interned. */
#pragma once

#include "base/arena.h"
#include "base/path.h"

/*
 * Reads the value of Option "searchpath": folders between colons or semicolons, with environment variables, where "&"
 * stands for `previous`. A relative folder is listed as it is, and then within each of `homes`.
 */
const char *const *search_path_parse(const char *text, const char *const *previous, const char *const *homes,
                                     Arena *arena);

/* The folders of both, without repeats. Either may be NULL. */
const char *const *search_path_join(const char *const *first, const char *const *then, Arena *arena);

/*
 * The interned path of the file, or NULL. A Windows path is taken from another machine, so ever shorter ends of it are
 * tried: C:\job\maps\sky.tif finds maps/sky.tif.
 */
const char *search_path_find(const char *const *folders, const char *name);

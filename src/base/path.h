/* The names of files. Free what is `char *` with g_free; the rest is interned, unless it says otherwise. */
#pragma once

#include <stdbool.h>

/* With no "." or "..". Links stay as they are spelt, unless a ".." leads out of one. */
const char *path_absolute(const char *path);

const char *path_folder(const char *path);

/* What follows the last slash, in place. */
const char *path_own_name(const char *path);

/* What follows the last slash or backslash, for a path that a scene gives. */
const char *path_file_name(const char *path);

/* scenes/sea.rib.gz and SEA.KEY give "sea" and "SEA". */
const char *path_scene_stem(const char *path);

/* sea.tif becomes sea.INFIX.tif. */
char *path_with_infix(const char *path, const char *infix);

/* Puts the number in place of the last run of # in the file's name, padded to its length. */
char *path_numbered(const char *pattern, int number);

bool path_has_drive(const char *path);
bool path_is_from_windows(const char *path);
char *path_with_slashes(const char *path);

/* With forward slashes. Of a path on a Windows drive, only the file's name is left. */
const char *path_for_writing(const char *path);

/* Removes a folder with all that it holds, and follows no link. */
void remove_tree(const char *path);

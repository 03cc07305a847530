/*
 * Lets a process see a scene's files as they were at one moment, under their usual names.
 *
 * RIBTIDE_SNAPSHOT names a folder of copies. A file that has no copy there is read where it lies, unless it has
 * changed since the snapshot was begun: then it counts as missing. RIBTIDE_PASSES names a folder that takes the passes
 * and maps that the process makes, out of reach of others that render the same scene.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SNAPSHOT_VARIABLE "RIBTIDE_SNAPSHOT"
#define PASSES_VARIABLE "RIBTIDE_PASSES"

/* Where to read an input, and where to write a pass. Each gives `path` itself or an interned string. */
const char *snapshot_path(const char *path);
const char *snapshot_pass_path(const char *path);

/* `folder` is absolute. */
bool snapshot_begin(const char *folder, GError **error);
bool snapshot_add(const char *folder, const char *path, GError **error);

/* The tree within either kind of folder, which mirrors absolute paths. Free it with g_free. */
char *snapshot_files(const char *folder);

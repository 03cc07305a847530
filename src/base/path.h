#pragma once

/* Interned, with no "." or "..". Links stay as they are spelt, unless a ".." leads out of one. */
const char *path_absolute(const char *path);

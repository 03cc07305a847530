/* A file that is written under a hidden name beside its own, and takes its own only when it is whole. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PendingFile {
    char *hidden_path;
    int fd;
} PendingFile;

/* Makes missing folders. Errors give the cause alone. */
PendingFile *pending_file_new(const char *path, GError **error);
bool pending_file_append(PendingFile *file, const void *data, size_t size, GError **error);

/* `path` is in the same folder as the one that the file was started for. */
bool pending_file_publish(PendingFile *file, const char *path, GError **error);

/* Removes the file unless it was published. */
void pending_file_free(PendingFile *file);

/* All of the above for bytes in memory. The error names the file. */
bool pending_file_write(const char *path, const void *data, size_t size, GError **error);

/* Removes the hidden files that killed processes have left in a folder. */
void pending_file_sweep(const char *folder);

/* Like pwrite, but it writes everything or sets errno. */
bool write_all_at(int fd, const void *data, size_t size, off_t offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PendingFile, pending_file_free)

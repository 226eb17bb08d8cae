/* A file whose content must not change. It is read again only when the file system says that it may have. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* A file's times move in ticks, so two writes this close together may look like one. */
#define FILE_TICK_SECONDS 0.02

/* Adds a file's bytes to DIGEST. */
gboolean file_add_to_digest(const char *path, GChecksum *digest, GError **error);

/* When the file last changed, by clock_wall; 0 if PATH is NULL or not there. */
double file_change_time(const char *path);

typedef struct {
    char *path;
    char *hash; /* NULL until it is read */
    struct stat seen;
    gboolean settled; /* it was old enough, when it was read, for any later write to show in its times */
} WatchedFile;

/* Looks at the file's size and times, without reading it. */
WatchedFile *watched_new(const char *path);
void watched_free(WatchedFile *file);

/* Whether it has been written, replaced or removed since it was last looked at. */
gboolean watched_touched(const WatchedFile *file);

gboolean watched_read(WatchedFile *file, GError **error);

/* Whether it still has the hash that watched_read found. */
gboolean watched_unchanged(WatchedFile *file);

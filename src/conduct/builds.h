/* Checked-out and built revisions, kept in the user's cache within a size. All their paths are equally long. */
#pragma once

#include <glib.h>

/* While it is held, no other process builds it or removes it. */
typedef struct {
    char *tree;
    char *folder;
    int lock;
    gboolean is_done; /* otherwise its tree is empty */
} Build;

/* KEY is all that the build depends on. */
Build *build_hold(const char *key, GError **error);

/* Keeps it for the next time, and removes the builds that were used least lately until all fit in MOST_BYTES. */
gboolean build_finish(Build *build, double most_bytes, GError **error);

/* One that is not done is removed. */
void build_release(Build *build);

/* Copies what is at PATH below FROM to the same place below TO; or removes it there, if FROM has nothing. */
gboolean builds_copy(const char *from, const char *to, const char *path, GError **error);

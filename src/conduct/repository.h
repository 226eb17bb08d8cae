/* The user's git repository, which is only ever read. */
#pragma once

#include <glib.h>

/* The top folder of the one that holds FOLDER. */
char *repository_find(const char *folder, GError **error);

/* The id of the commit that REVISION names. As for `git checkout`, "main..." is where HEAD parted from main. */
char *repository_resolve(const char *top, const char *revision, GError **error);

/* Makes the empty folder TREE a repository of its own that borrows TOP's objects, with COMMIT checked out, and so for
 * each submodule that TOP has checked out. *ABSENT, if it is still NULL, gets the path of one that it has not. */
gboolean repository_check_out(const char *top, const char *commit, const char *tree, char **absent, GError **error);

/* The paths below TOP of the files that differ from HEAD or are new, but for those that git ignores, and records. */
GPtrArray *repository_changes(const char *top, GError **error);

/* PATH starts at TOP. */
gboolean repository_ignores(const char *top, const char *path);
gboolean repository_commit_has(const char *top, const char *commit, const char *path);

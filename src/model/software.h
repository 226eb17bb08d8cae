/* What an input says of the software that it measured: versions, commits, build options. */
#pragma once

#include <glib.h>

/* Keys and their values, both strings, in the order of the keys. */
typedef GTree Software;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Software, g_tree_unref)

Software *software_new(void);

/* An empty or NULL value removes the key. Returns whether that changed anything. */
gboolean software_set(Software *software, const char *key, const char *value);

/* "commit 1a2b; goos linux", interned. */
const char *software_text(Software *software);

/* The items of the text ONE that OTHER lacks, short enough for a message. */
char *software_difference(const char *one, const char *other);

/* The commit that such a TEXT names, interned; or NULL. */
const char *software_commit(const char *text);

/* Whether KEY plainly names software, as python_version and commit do. For files that describe much else. */
gboolean software_is_named_by(const char *key);

/* Whether KEY differs between repeats of the same software, as date and load_avg do. */
gboolean software_ignores(const char *key);

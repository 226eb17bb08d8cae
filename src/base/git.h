/* Running the git program. */
#pragma once

#include <glib.h>

/* What git prints when it is run in FOLDER with the NULL-terminated WORDS, less its last newline.
 * Variables such as GIT_DIR, which a hook has, are kept from it. */
char *git_run(const char *folder, const char *const *words, GError **error);

/* The same as lines. */
GStrv git_lines(const char *folder, const char *const *words, GError **error);

gboolean git_succeeds(const char *folder, const char *const *words, GError **error);

/* A path as git prints it, which may be in quotes. */
char *git_path(const char *printed);

/* Those variables. */
extern const char *const git_variables[];

/* Where the program's own files and the user's are. Returned strings belong to the caller. */
#pragma once

#include <glib.h>

char *path_of_program(void);

/* A worker program or the Python worker's folder, in the build tree or as installed. */
char *path_of_helper(const char *name);

/* A file or folder of conf/, in the build tree or as installed. */
char *path_of_conf(const char *name);

char *path_of_user_conf(const char *name);
char *path_of_records(void);

/* PATH made absolute: "~" is the home folder, and a relative path starts at BASE (NULL: here). */
char *path_resolve(const char *path, const char *base);

/* PATH with its links followed, as far as it exists. */
char *path_real(const char *path);

/* The part of PATH after FOLDER and its slash, which lies within PATH; or NULL. Both are absolute and plain. */
const char *path_below(const char *path, const char *folder);

/* The same question, once links are followed. */
gboolean path_lies_in(const char *path, const char *folder);

/* By which another process can open a DESCRIPTOR of ours. */
char *path_of_descriptor(int descriptor);

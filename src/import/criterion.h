/* What the readers of criterion's files and folders share. */
#pragma once

#include "import/formats.h"

/* A baseline that the user has named, such as main, stands for a version of the software. Empty for new, base, and
 * run with a number, which are repeats. */
const char *criterion_software(const char *baseline);

/* The name in FOLDER's benchmark.json, or NULL. */
char *criterion_saved_name(const char *folder);

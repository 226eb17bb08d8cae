/* The files that hold what a scenario runs. */
#pragma once

#include "model/schedule.h"

/* The paths of its Python file; or of the executables, scripts and redirected input that its command names, also
 * through a short shell script, as far as they exist. */
GStrv programs_of(const Plan *plan, const Context *context, Configuration configuration);

/* The words of a command that may name what it reads. */
GStrv programs_words_read(const char *command);

/* By its name. */
gboolean programs_is_script(const char *path);

/* By its first bytes. */
gboolean programs_is_binary(const char *path);

/* Whether both files can be read, and hold the same. */
gboolean programs_are_same(const char *first, const char *second);

/* The paths of the programs, objects and libraries below FOLDER. */
GPtrArray *programs_compiled_in(const char *folder);

/* The text of a short shell script, or NULL. */
char *programs_wrapper_text(const char *path);

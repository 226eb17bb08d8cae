/* One clock for all that write or follow a record, kept in its folder until the machine boots again. */
#pragma once

#include <glib.h>

/* Sets clock_unix to the clock of the record in FOLDER. FALSE if it has none from this boot. */
gboolean record_clock_follow(const char *folder);

/* The same for its writer, whose own clock becomes the record's if there is none. */
void record_clock_keep(const char *folder);

/* A large text is split into rows on a second thread, while the caller's thread handles them. */
#pragma once

#include "base/rows.h"

/* As rows_feed and then rows_finish, for ROWS that have been fed nothing yet. */
gboolean rows_read_all(Rows *rows, const char *text, size_t length, GError **error);

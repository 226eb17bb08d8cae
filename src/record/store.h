/* A record's folder: making it, locking it and appending to it. */
#pragma once

#include <sys/types.h>

#include "plan/plan.h"
#include "record/format.h"

gboolean store_is_record(const char *folder);

/* Whether a new record could go in FOLDER, which must be empty or absent. It changes nothing. */
gboolean store_check_target(const char *folder, GError **error);

/* Makes a record with no rows and returns its folder: FOLDER, or if that is NULL a new one among the user's. */
char *store_create(const char *folder, const Plan *plan, const Node *machine, GError **error);

/* The process that is measuring into FOLDER: its pid, -1 if that is hidden from us, or 0 if there is none.
 * The writer itself must not ask, as closing the lock file would release its lock. */
pid_t store_writer(const char *folder);

/* The user's records, newest first. */
GStrv store_list(void);

typedef struct Writer Writer;

/* Takes the record's lock, and drops any last row that was cut. */
Writer *writer_open(const char *folder, GError **error);

/* Where whole lines wait for writer_flush. */
GString *writer_buffer(Writer *writer, RecordFile file);
gboolean writer_flush(Writer *writer, GError **error);

void writer_close(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_close)

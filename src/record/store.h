/* A record's folder: making it, finding it and locking it. */
#pragma once

#include <sys/types.h>

#include "model/plan.h"

#define BISECTION_NAME "bisection.yaml"

gboolean store_is_record(const char *folder);

/* Whether it holds the records of a bisection. */
gboolean store_is_bisection(const char *folder);

/* Whether a new record could go in FOLDER, which must be empty or absent. It changes nothing. */
gboolean store_check_target(const char *folder, GError **error);

/* Makes FOLDER, which must be fit for a record; or if that is NULL, a new one among the user's that ends in NAME. */
char *store_make_folder(const char *folder, const char *name, GError **error);

/* Makes a record with no rows and returns its folder: FOLDER, or if that is NULL a new one among the user's. */
char *store_create(const char *folder, const Plan *plan, const Node *machine, GError **error);

/* The process that is measuring into FOLDER: its pid, -1 if that is hidden from us, or 0 if there is none.
 * The writer itself must not ask, as closing the lock file would release its lock. */
pid_t store_writer(const char *folder);

/* The user's records, newest first; and the same with their bisections. */
GStrv store_list(void);
GStrv store_list_all(void);

/* A descriptor that holds the record's lock until it is closed, or -1. */
int store_lock(const char *folder, GError **error);

/* As open, but never through a symbolic link. */
int store_open_file(const char *folder, const char *name, int flags);

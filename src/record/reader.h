/* Reading a record, finished or still growing. Nothing in it is ever run, and no configuration is consulted. */
#pragma once

#include "record/record.h"

/* Reads the manifest alone. */
Record *record_open(const char *folder, GError **error);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* Reads the whole lines that have arrived since the last call. */
gboolean record_update(Record *record, GError **error);

/* The same for the events alone, which is enough to tell how a run ended. */
gboolean record_update_events(Record *record, GError **error);

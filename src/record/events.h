/* What a row of events.csv means for a record's progress and notes. */
#pragma once

#include "record/record.h"

gboolean read_event(Record *record, Row row, GError **error);

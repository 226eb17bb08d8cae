/* Private to the record's reader. */
#pragma once

#include "record/planned.h"

/* A block that attempts.csv or blocks.csv tells of. */
typedef struct Started {
    Planned *planned;
    Series *series;
    Block *block;
    int execution, session, number;
    GArray *orders; /* of Tagged: each accepted attempt's, with its line; NULL while they count up from 1 */
    gboolean unsorted;
} Started;

extern const RowHandler record_row_handlers[FILE_COUNT];

/* Gives the study an empty series for each run configuration of the plan. */
void record_rows_prepare(Record *record);

/* Puts the attempts read so far in the order in which they were measured. */
gboolean record_rows_sort(Record *record, GError **error);

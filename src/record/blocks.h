/* What the rows of attempts.csv and blocks.csv mean for a record's study. */
#pragma once

#include "record/planned.h"

/* A block that attempts.csv or blocks.csv tells of. */
typedef struct Started {
    Planned *planned;
    Series *series;
    Block *block;
    int execution, session, round; /* its place in the plan */
    int number;
    GArray *orders; /* of Tagged: each accepted attempt's, with its line; NULL while they count up from 1 */
    gboolean unsorted;
} Started;

/* Gives the study an empty series for each run configuration of the plan. */
void blocks_prepare(Record *record);

gboolean read_attempt(Record *record, Row row, GError **error);
gboolean read_block(Record *record, Row row, GError **error);

/* Puts the attempts read so far in the order in which they were measured. */
gboolean blocks_sort_attempts(Record *record, GError **error);

/* The block that counts at this place of a grid, or NULL. */
const Block *record_block(const Record *record, const Context *context, const PlannedBlock *place);

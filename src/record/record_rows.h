/* Private to the record's reader. */
#pragma once

#include "record/record.h"

extern const RowHandler record_row_handlers[FILE_COUNT];

/* Gives the study an empty series for each run configuration of the plan. */
void record_rows_prepare(Record *record);

/* Rows that a record should have and does not, as after a crash or an edit. */
#pragma once

#include "record/record.h"

/* Adds a note to the study for each kind of gap. The record must have been read, and have no writer. */
void record_note_gaps(Record *record);

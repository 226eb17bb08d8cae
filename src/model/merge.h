/* Joining inputs. The same samples given twice would fake agreement between blocks, so they count once. */
#pragma once

#include "model/study.h"

/* Moves FROM's blocks into STUDY as runs of their own, leaving out those that it has already. */
void study_merge(Study *study, Study *from, const char *from_name);

/* Puts the blocks in starting order, after the last merge. */
void study_finish_merging(Study *study);

/* How many of SECOND's observations are copies of FIRST's. */
guint series_shared_samples(const Series *first, const Series *second);

/* A side that holds some of the other's samples is drawn towards it, and is refused. Two that hold just the SAME are
 * merely equal. */
gboolean series_check_apart(const Series *baseline, const Series *candidate, gboolean *same, GError **error);

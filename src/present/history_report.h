/* A history, for people and for programs. */
#pragma once

#include "compare/history.h"
#include "report/document.h"

char *history_answer(const History *history);
Tone history_tone(const History *history);

/* The floor, and how the results were put in order. */
char *history_remarks(const History *history);

/* A row for each of the first MOST steps; and with QUIET_TOO, then for each benchmark that has none.
 * TRACKS, if not NULL, gets the track of each row. */
Table *history_overview(const History *history, guint most, gboolean quiet_too, GPtrArray *tracks);

Figure *history_figure(const History *history, const Track *track);

Document *history_report(const History *history, gboolean full);
Table *history_table(const History *history);
void history_write_json(GString *out, const History *history);

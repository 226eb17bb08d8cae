/* A diff, for people and for programs. */
#pragma once

#include "compare/diff.h"
#include "report/document.h"

char *diff_answer(const Diff *diff);
Tone diff_tone(const Diff *diff);

/* What its verdicts rest on, and how to get better ones. */
char *diff_remarks(const Diff *diff);

/* The rows that people are shown: in FULL all, and otherwise the changes and the largest of what is suspect. */
GPtrArray *diff_shown_rows(const Diff *diff, gboolean full);
Table *diff_overview(const GPtrArray *rows);

/* The samples of both sides, in order. */
Figure *diff_figure(const DiffRow *row);

Document *diff_report(const Diff *diff, gboolean full);
Table *diff_table(const Diff *diff);
void diff_write_json(GString *out, const Diff *diff);

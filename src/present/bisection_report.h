/* A bisection, for people and for programs. */
#pragma once

#include "compare/bisection.h"
#include "report/document.h"

/* The range that is being searched, in at most WIDTH columns, and what is being measured in it. */
char *bisection_picture(const Bisection *bisection, int width);
ShortText bisection_activity(const Bisection *bisection);

/* Until it is over, the answer is its question. */
char *bisection_answer(const Bisection *bisection);
Tone bisection_tone(const Bisection *bisection);
char *bisection_remarks(const Bisection *bisection);

/* A row for each change, in words; and for each commit that was tried. */
Table *bisection_changes(const Bisection *bisection);
Table *bisection_steps(const Bisection *bisection, gboolean for_people);

/* In FULL, it lists the commits that were tried too. */
Document *bisection_report(const Bisection *bisection, gboolean full);

/* A row for each change. */
Table *bisection_table(const Bisection *bisection);

void bisection_write_json(GString *out, const Bisection *bisection);

/* A bisection, for people and for programs. */
#pragma once

#include "compare/bisection.h"
#include "report/document.h"

/* The range in at most WIDTH columns, from each commit's mark. Those before LOW are good, and those after HIGH bad. */
char *bisection_picture(const Mark *marks, guint count, guint low, guint high, int width);

/* In FULL, it lists the commits that were tried too. */
Document *bisection_report(const Bisection *bisection, gboolean full);

/* A row for each change. */
Table *bisection_table(const Bisection *bisection);

void bisection_write_json(GString *out, const Bisection *bisection);

/* A line of descent between two commits, along which a bisection searches. */
#pragma once

#include "compare/bisection.h"

typedef struct {
    Commit commit;
    const char *merged; /* the tip of the branch that it merges, interned; or NULL */
    Mark mark;
} Link;

/* Of Link, from GOOD to BAD. It keeps to first parents where they lead to GOOD. Both are ids. */
GArray *lineage_between(const char *top, const char *good, const char *bad, GError **error);

/* The middle of the longest run of links that were not skipped between LOW and HIGH; or 0 if there is none. */
guint lineage_next(const GArray *line, guint low, guint high);

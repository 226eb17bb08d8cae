/* All that the Compare tab shows of a comparison. It holds nothing of the record, which goes on growing. */
#pragma once

#include "report/figure.h"
#include "report/table.h"
#include "task.h"

typedef struct {
    char *headline, *text;
    Tone tone;
    gboolean has_overview; /* as there is more than one pair */
    int rows;              /* of that overview */
    Table *table;          /* these two, if the overview was asked for */
    Figure *sweep;
    Figure *differences, *narrowing; /* and these, if a pair was and it has a verdict */
} Picture;

enum { PICTURE_OVERVIEW = -1 };

/* The question's `index` is a row of the overview, or PICTURE_OVERVIEW; its `draws` are 1 while the run goes on. */
void *picture_new(const Question *question);
void picture_free(Picture *picture);

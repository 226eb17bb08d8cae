/* A table whose rows scroll, and can be chosen. */
#pragma once

#include "layout.h"
#include "report/table.h"
#include "theme.h"

/* The columns that it takes with nothing cut. */
int rows_width(const Table *table);

/* Its key columns give way to fit, and then the last ones are left out. A click on a row is an ACTION_PICK of it. */
void rows_draw(Rect area, const Table *table, Scroll *scroll);

Style tone_style(Tone tone);

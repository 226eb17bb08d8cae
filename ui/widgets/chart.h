#pragma once

#include "layout.h"
#include "report/figure.h"

/* Draws FIGURE without its title or caption. Bars start at row *FIRST, which is kept in range and may be NULL. */
void chart_draw(Rect area, const Figure *figure, int *first);

/* The rows that show all of it; for a chart that stretches, G_MAXINT. */
int chart_height(const Figure *figure);

/* Private to the charts. */
void chart_draw_bars(Rect area, const Figure *figure, int *first);

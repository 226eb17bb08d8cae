/* The columns that name a series in a list. What all the series share is said once instead. */
#pragma once

#include "layout.h"
#include "model/study.h"
#include "theme.h"

enum { NAME_SCENARIO, NAME_CONTEXT, NAME_CONDITION, NAME_THREADS, NAME_COLUMNS };

/* 0 for a column that is not shown. */
typedef struct {
    int widths[NAME_COLUMNS];
} NameColumns;

NameColumns names_measure(const Study *study);

/* With the gaps between them. */
int names_width(const NameColumns *columns);

void names_narrow(NameColumns *columns, int width);

/* Draws SERIES' names, or if it is NULL the headings, and cuts them off ROW. */
void names_draw(Rect *row, const NameColumns *columns, const Series *series, Style style);

/* "local · steady · 1 thread": of those that are not shown, or if COLUMNS is NULL of all but the scenario. */
char *names_shared(const NameColumns *columns, const Series *series);

/* Text and boxes, clipped to their rectangles. All text is cleaned on its way to the screen. */
#pragma once

#include "audit/analysis.h"
#include "layout.h"
#include "theme.h"

void draw_glyph(int x, int y, Style style, gunichar glyph);

/* Writes at the left of AREA's first line, cuts that off AREA, and returns it. */
Rect draw_run(Rect *area, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Writes on AREA's first line, and cuts that line off. */
void draw_line(Rect *area, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A table's cell: fills WIDTH columns, and leaves a gap. A negative WIDTH aligns to the right. */
void draw_cell(Rect *row, int width, Style style, const char *text);

/* Wraps TEXT, and cuts the lines that it took off AREA. */
void draw_paragraph(Rect *area, Style style, const char *text);
int paragraph_height(const char *text, int width);

/* Wraps TEXT from line *FIRST on, which is kept in range, and shows if there is more. */
void draw_scrolled(Rect area, const char *text, int *first);

void draw_fill(Rect area, Style style, const char *glyph);

/* Returns the inside, with a margin at each side. */
Rect draw_box(Rect area, Style title_style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* TEXT in the middle of AREA. */
void draw_notice(Rect area, const char *text);

void draw_progress(Rect area, double share);

/* The last of the VALUES that fit, between LOW and HIGH; if those are NaN, between the values' own ends.
 * Values above ALARM are marked. */
void draw_sparkline(Rect area, const GArray *values, double low, double high, double alarm);

Style support_style(Support support);

/* "●", which with the word tells labels apart without colour. */
const char *support_symbol(Support support);

/* Small drawings in a line of text. Returned strings belong to the caller. */
#pragma once

#include <glib.h>

/* What stands for C without UTF-8, in as many columns. */
gunichar glyph_in_ascii(gunichar c);
char *glyphs_in_ascii(const char *text);

/* A bar that fills this SHARE of WIDTH columns, and spaces after it. */
char *glyphs_bar(double share, int width);

/* An interval around its MIDDLE, on a scale from -REACH to REACH that is marked at zero. WIDTH is odd. */
char *glyphs_interval(double low, double middle, double high, double reach, int width);

/* A column for each of the VALUES. Differences of under a tenth do not fill its height. */
char *glyphs_sparkline(const double *values, size_t count);

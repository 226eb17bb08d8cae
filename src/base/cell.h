/* Text in a CSV cell, written so that a spreadsheet never takes it for a formula. */
#pragma once

#include <glib.h>

/* Appends TEXT, cleaned and quoted as needed, with an apostrophe before a leading = + - @ or '. */
void cell_append(GString *line, const char *text);

/* Appends a cell that was parsed, quoted as needed. */
void cell_append_raw(GString *line, const char *cell);

/* The text of a parsed cell without that apostrophe. */
const char *cell_text(const char *cell);

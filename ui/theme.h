/* Styles and glyphs, which degrade to no colour and to ASCII. */
#pragma once

#include <glib.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_BOLD,
    STYLE_ACCENT,
    STYLE_KEY,
    STYLE_SELECTED,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_TRACE, /* the first of THEME_TRACES */
} Style;

enum { THEME_TRACES = 6 };

/* Call after ncurses has started. */
void theme_init(void);

void theme_use(Style style);

gboolean theme_has_unicode(void);

/* What stands for C on this terminal, in as many columns. */
gunichar theme_glyph(gunichar c);

static inline Style theme_trace(guint index)
{
    return STYLE_TRACE + index % THEME_TRACES;
}

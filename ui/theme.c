#include "theme.h"

#include <curses.h>

#include "base/text.h"
#include "report/glyphs.h"

/* The background is the terminal's own. The 256-colour shades are of middle brightness, to read on light and dark. */
static const struct {
    short rich, basic;
    attr_t always, without_colour;
} styles[STYLE_TRACE + THEME_TRACES] = {
    [STYLE_PLAIN] = {-1, -1, A_NORMAL, A_NORMAL},
    [STYLE_FAINT] = {244, -1, A_NORMAL, A_NORMAL},
    [STYLE_BOLD] = {-1, -1, A_BOLD, A_NORMAL},
    [STYLE_ACCENT] = {32, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_KEY] = {32, COLOR_CYAN, A_BOLD, A_NORMAL},
    [STYLE_SELECTED] = {32, COLOR_CYAN, A_REVERSE, A_NORMAL},
    [STYLE_GOOD] = {35, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_WARNING] = {172, COLOR_MAGENTA, A_NORMAL, A_NORMAL},
    [STYLE_BAD] = {167, COLOR_RED, A_NORMAL, A_BOLD},
    {32, COLOR_CYAN, A_NORMAL, A_NORMAL},
    {172, COLOR_MAGENTA, A_NORMAL, A_NORMAL},
    {35, COLOR_GREEN, A_NORMAL, A_NORMAL},
    {168, COLOR_RED, A_NORMAL, A_NORMAL},
    {98, COLOR_BLUE, A_NORMAL, A_NORMAL},
    {37, -1, A_NORMAL, A_NORMAL},
};

static gboolean coloured, unicode;

void theme_init(void)
{
    unicode = g_get_charset(NULL);
    coloured = has_colors() && !*text_or(g_getenv("NO_COLOR"), "") && start_color() == OK && use_default_colors() == OK;
    for (short style = 1; coloured && style < (short)G_N_ELEMENTS(styles); style++)
        init_pair(style, (short)(COLORS >= 256 ? styles[style].rich : styles[style].basic), -1);
}

void theme_use(Style style)
{
    attr_set(styles[style].always | (coloured ? A_NORMAL : styles[style].without_colour), (short)(coloured ? style : 0),
             NULL);
}

gboolean theme_has_unicode(void)
{
    return unicode;
}

gunichar theme_glyph(gunichar c)
{
    return unicode ? c : glyph_in_ascii(c);
}

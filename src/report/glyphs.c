#include "report/glyphs.h"

#include <math.h>

static const char UNICODE[] = "─│┌┐└┘┤┆┄█▉▊▋▌▍▎▏▇▆▅▄▃▂▁░▒•×◆▪▲▼▶●◐○◌·±µ←→↑↓▸▾✓┴…━├◀";
static const char ASCII[] = "-|++++|:-####==--##+=-._.=*x%=^v>*+o?-~u<>^v>vx|.=+<";

gunichar glyph_in_ascii(gunichar c)
{
    if (c < 0x80)
        return c;
    const char *found = g_utf8_strchr(UNICODE, -1, c);
    return found ? (gunichar)ASCII[g_utf8_pointer_to_offset(UNICODE, found)] : '?';
}

char *glyphs_in_ascii(const char *text)
{
    GString *ascii = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text))
        g_string_append_c(ascii, (char)glyph_in_ascii(g_utf8_get_char(text)));
    return g_string_free(ascii, FALSE);
}

char *glyphs_bar(double share, int width)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    long left = share > 0 ? MAX(lround(fmin(share, 1) * width * 8), 1) : 0;
    GString *bar = g_string_new(NULL);
    for (int i = 0; i < width; i++, left -= 8)
        g_string_append(bar, eighths[CLAMP(left, 0, 8)]);
    return g_string_free(bar, FALSE);
}

/* -1 or WIDTH if VALUE is off the scale. */
static int column_of(double value, double reach, int width)
{
    return (int)CLAMP(round((value / reach + 1) / 2 * (width - 1)), -1, width);
}

char *glyphs_interval(double low, double middle, double high, double reach, int width)
{
    if (isnan(low + middle + high))
        return g_strdup("");
    int first = column_of(low, reach, width);
    int point = column_of(middle, reach, width);
    int last = column_of(high, reach, width);
    GString *line = g_string_new(NULL);
    for (int i = 0; i < width; i++) {
        const char *glyph = i == width / 2 ? "│" : " ";
        if (i == point)
            glyph = "●";
        else if (i == 0 && first < 0)
            glyph = "◀";
        else if (i == width - 1 && last == width)
            glyph = "▶";
        else if (i == first || i == last)
            glyph = i == first ? "├" : "┤";
        else if (i > first && i < last)
            glyph = "─";
        g_string_append(line, glyph);
    }
    return g_string_free(line, FALSE);
}

char *glyphs_sparkline(const double *values, size_t count)
{
    static const char *const heights[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    double range = fmax(most - least, least / 10);
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append(line, heights[range > 0 ? lround(7 * (values[i] - least) / range) : 0]);
    return g_string_free(line, FALSE);
}

#include "widgets/draw.h"

#include <curses.h>

#include "base/doubles.h"
#include "base/text.h"
#include "report/figure.h"

static void put(gunichar glyph)
{
    wchar_t text[] = {(wchar_t)theme_glyph(glyph), 0};
    addnwstr(text, 1);
}

void draw_glyph(int x, int y, Style style, gunichar glyph)
{
    theme_use(style);
    if (move(y, x) == OK)
        put(glyph);
}

/* TEXT is clean. */
static Rect put_text(Rect *area, Style style, const char *text)
{
    int used = 0;
    theme_use(style);
    for (gboolean placed = area->height > 0 && move(area->y, area->x) == OK; placed && *text;
         text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        int width = text_char_width(c);
        if (used + width > area->width)
            break;
        for (int copies = theme_has_unicode() ? 1 : width; copies > 0; copies--)
            put(c);
        used += width;
    }
    Rect run = cut_left(area, used);
    run.height = MIN(run.height, 1);
    return run;
}

static Rect put_formatted(Rect *area, Style style, const char *format, va_list arguments) G_GNUC_PRINTF(3, 0);

static Rect put_formatted(Rect *area, Style style, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *clean = text_clean(text);
    return put_text(area, style, clean);
}

Rect draw_run(Rect *area, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Rect run = put_formatted(area, style, format, arguments);
    va_end(arguments);
    return run;
}

void draw_line(Rect *area, Style style, const char *format, ...)
{
    Rect line = cut_top(area, 1);
    va_list arguments;
    va_start(arguments, format);
    put_formatted(&line, style, format, arguments);
    va_end(arguments);
}

void draw_cell(Rect *row, int width, Style style, const char *text)
{
    Rect cell = cut_left(row, abs(width));
    Rect gap = cut_left(row, 1);
    g_autofree char *fitted = text_fit(text, cell.width);
    if (style == STYLE_SELECTED)
        draw_fill((Rect){cell.x, cell.y, cell.width + gap.width, MIN(cell.height, 1)}, style, " ");
    if (width < 0)
        cut_left(&cell, cell.width - text_width(fitted));
    put_text(&cell, style, fitted);
}

static void put_lines(Rect *area, Style style, char **lines)
{
    for (; *lines && area->height > 0; lines++) {
        Rect line = cut_top(area, 1);
        put_text(&line, style, *lines);
    }
}

void draw_paragraph(Rect *area, Style style, const char *text)
{
    g_auto(GStrv) lines = text_wrap(text, area->width);
    put_lines(area, style, lines);
}

int paragraph_height(const char *text, int width)
{
    g_auto(GStrv) lines = text_wrap(text, width);
    return (int)g_strv_length(lines);
}

void draw_scrolled(Rect area, const char *text, int *first)
{
    g_auto(GStrv) lines = text_wrap(text, area.width);
    int count = (int)g_strv_length(lines);
    Rect hint = cut_bottom(&area, count > area.height);
    *first = CLAMP(*first, 0, MAX(count - area.height, 0));
    draw_line(&hint, STYLE_FAINT, "%s", *first + area.height < count ? "… PgDn for more" : "… PgUp to go back");
    put_lines(&area, STYLE_PLAIN, lines + *first);
}

void draw_fill(Rect area, Style style, const char *glyph)
{
    theme_use(style);
    cchar_t cell;
    setcchar(&cell, (const wchar_t[]){(wchar_t)theme_glyph(g_utf8_get_char(glyph)), 0}, A_NORMAL, 0, NULL);
    for (int y = area.y; y < area.y + area.height && area.width > 0; y++)
        mvhline_set(y, area.x, &cell, area.width);
}

Rect draw_box(Rect area, Style title_style, const char *format, ...)
{
    if (area.width < 4 || area.height < 2)
        return (Rect){area.x, area.y, 0, 0};
    Rect inside = area;
    Rect edges[] = {cut_top(&inside, 1), cut_bottom(&inside, 1), cut_left(&inside, 1), cut_right(&inside, 1)};
    for (int i = 0; i < 4; i++) {
        draw_fill(edges[i], STYLE_FAINT, i < 2 ? "─" : "│");
        draw_glyph(area.x + i % 2 * (area.width - 1), area.y + i / 2 * (area.height - 1), STYLE_FAINT, U"┌┐└┘"[i]);
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *title = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Rect top = rect_inset(edges[0], 1, 0);
    g_autofree char *fitted = text_fit(title, top.width - 2);
    if (*fitted)
        draw_run(&top, title_style, " %s ", fitted);
    return rect_inset(inside, 1, 0);
}

void draw_notice(Rect area, const char *text)
{
    g_auto(GStrv) lines = text_wrap(text, area.width - 4);
    cut_top(&area, (area.height - (int)g_strv_length(lines)) / 2);
    for (char **line = lines; *line; line++) {
        Rect row = cut_top(&area, 1);
        cut_left(&row, (row.width - text_width(*line)) / 2);
        put_text(&row, STYLE_PLAIN, *line);
    }
}

void draw_progress(Rect area, double share)
{
    draw_fill(cut_left(&area, (int)(CLAMP(isnan(share) ? 0 : share, 0, 1) * area.width)), STYLE_ACCENT, "█");
    draw_fill(area, STYLE_FAINT, "░");
}

void draw_sparkline(Rect area, const GArray *values, double low, double high, double alarm)
{
    guint count = area.height > 0 ? MIN(values->len, (guint)area.width) : 0;
    if (count == 0)
        return;
    const double *shown = doubles_of(values) + values->len - count;
    if (isnan(low))
        figure_usual_range(shown, count, &low, &high);
    for (guint i = 0; i < count; i++) {
        double level = high > low ? (shown[i] - low) / (high - low) : 0;
        if (!isnan(shown[i] + level))
            draw_glyph(area.x + (int)i, area.y, shown[i] > alarm ? STYLE_BAD : STYLE_ACCENT,
                       U"▁▂▃▄▅▆▇█"[(int)CLAMP(level * 8, 0, 7)]);
    }
}

Style support_style(Support support)
{
    static const Style styles[] = {STYLE_BAD, STYLE_FAINT, STYLE_WARNING, STYLE_GOOD};
    return styles[support];
}

const char *support_symbol(Support support)
{
    static const char *const symbols[] = {"○", "◌", "◐", "●"};
    return symbols[support];
}

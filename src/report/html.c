/* One self-contained page, with no script and nothing to fetch. */
#include "base/each.h"
#include "base/text.h"
#include "report/document.h"
#include "report/gnuplot.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #1d2329; background: #fff; max-width: 58rem;"
    " margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }\n"
    "h2 { margin-top: 2.2rem; border-bottom: 1px solid #d5dbe1 }\n"
    "p { white-space: pre-line }\n"
    ".lead { font-weight: 600; margin: 1.4rem 0 0 }\n"
    ".aside, figcaption span { color: #55616d; font-size: .9rem; font-weight: 400 }\n"
    ".scroll { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .6rem; text-align: right; border-bottom: 1px solid #e3e8ec; white-space: nowrap }\n"
    ".text { text-align: left; white-space: normal; overflow-wrap: break-word }\n"
    ".good { background: #dff3e4 } .warning { background: #fdf3d2 } .bad { background: #fbe0dd }\n"
    ".drawing { text-align: left; white-space: pre; font-family: monospace }\n"
    "figure { margin: 1.8rem 0 } figcaption { font-weight: 600 } svg { width: 100%; max-width: 760px; height: auto }\n"
    "pre { background: #f3f5f7; padding: .6rem; white-space: pre-wrap }\n"
    "</style>\n";

static void write_element(GString *out, const char *tag, const char *class, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    if (*text)
        g_string_append_printf(out, "<%s%s%s%s>%s</%s>\n", tag, class ? " class=\"" : "", text_or(class, ""),
                               class ? "\"" : "", escaped, tag);
}

static const char *class_of(const TableColumn *column, Tone tone)
{
    static const char *const classes[] = {"text", "text good", "text warning", "text bad"};
    if (column->traits & TRAIT_DRAWING)
        return "drawing";
    return column->traits & TRAIT_TEXT ? classes[tone] : NULL;
}

static void write_table(GString *out, const Table *table)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    g_autoptr(GArray) columns = table_shown_columns(table, shared);
    write_element(out, "p", "lead", table->title);
    write_element(out, "p", "aside", shared->str);
    g_string_append(out, "<div class=\"scroll\"><table>\n");
    for (int row = -1; row < (int)table_rows(table); row++) {
        g_string_append(out, "<tr>\n");
        for (guint i = 0; i < columns->len; i++) {
            guint column = g_array_index(columns, guint, i);
            ShortText buffer;
            const char *text = row < 0 ? table_column(table, column)->name : table_show(table, row, column, &buffer);
            Tone tone = row < 0 ? TONE_PLAIN : table_cell(table, row, column)->tone;
            write_element(out, row < 0 ? "th" : "td", class_of(table_column(table, column), tone), text);
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></div>\n");
    FOR_EACH (char, note, table->notes)
        write_element(out, "p", "aside", note);
}

static void write_figure(GString *out, const Figure *figure, const char *svg)
{
    g_autofree char *title =
        g_markup_printf_escaped("%s%s%s", figure->title, figure->subject ? ": " : "", text_or(figure->subject, ""));
    guint beyond = figure_axes(figure).beyond;
    g_string_append_printf(out, "<figure>\n<figcaption>%s<br>\n", title);
    write_element(out, "span", NULL, text_or(figure->caption, ""));
    if (beyond)
        g_string_append_printf(out, "<span>Off the scale, and drawn at its edge: %u.</span>\n", beyond);
    g_string_append_printf(out, "</figcaption>\n%s\n</figure>\n", svg);
}

void write_html(GString *out, const Document *document)
{
    static const char *const tags[] = {
        [PART_HEADING] = "h2", [PART_LEAD] = "p", [PART_PARAGRAPH] = "p", [PART_CODE] = "pre"};
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    FOR_EACH (Part, part, document->parts)
        if (part->figure)
            g_ptr_array_add(figures, part->figure);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) drawings = figures->len ? gnuplot_draw(figures, &error) : NULL;

    g_string_append(out, HEAD);
    write_element(out, "title", NULL, document->title);
    g_string_append(out, "</head>\n<body>\n");
    write_element(out, "h1", NULL, document->title);
    guint drawn = 0;
    FOR_EACH (Part, part, document->parts) {
        if (part->table)
            write_table(out, part->table);
        else if (part->figure && drawings)
            write_figure(out, part->figure, drawings->pdata[drawn++]);
        else if (part->figure && drawn++ == 0)
            write_element(out, "p", "aside", error ? error->message : "");
        else if (part->text)
            write_element(out, tags[part->kind], part->kind == PART_LEAD ? "lead" : NULL, part->text);
    }
    g_string_append(out, "</body>\n</html>\n");
}

#include <string.h>

#include "base/each.h"
#include "report/document.h"

static gboolean inside_word(const char *text, const char *at)
{
    return at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
}

static void append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (*at == '<')
            g_string_append(out, "&lt;");
        else if (*at == '>')
            g_string_append(out, "&gt;");
        else if (*at == '&')
            g_string_append(out, "&amp;");
        else if (strchr("\\`*[]|~$", *at) || (*at == '_' && !inside_word(text, at)))
            g_string_append_printf(out, "\\%c", *at);
        else
            g_string_append_c(out, *at);
    }
}

/* GitHub finds mentions, issues, addresses, commits and emoji after it has undone the escapes, but not in code. */
static gboolean would_link(const char *text)
{
    static GRegex *link;
    if (g_once_init_enter(&link))
        g_once_init_leave(
            &link, g_regex_new(
                       "[@#]|://|www\\.|gh-\\d|(?<![a-z0-9])(?=\\d*[a-f])[0-9a-f]{7,40}(?![a-z0-9])|(?<!\\d):[\\w+-]+:",
                       G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return g_regex_match(link, text, 0, NULL);
}

/* The fence is longer than any run of backticks within. A table's bars are found first, even in code. */
static void append_code_span(GString *out, const char *text, gboolean in_table)
{
    size_t longest = 0;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_autoptr(GString) code = g_string_new(text);
    if (in_table)
        g_string_replace(code, "|", "\\|", 0);
    const char *padding = longest ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, code->str, padding, fence);
}

static void append_words(GString *out, const char *text, gboolean in_table)
{
    while (*text) {
        size_t length = MAX(strcspn(text, " \n"), 1);
        g_autofree char *word = g_strndup(text, length);
        if (would_link(word))
            append_code_span(out, word, in_table);
        else
            append_escaped(out, word);
        text += length;
    }
}

/* A name reads best as one span, but tags stay escaped where they can, for readers of the raw text. */
static void append_cell(GString *out, const char *text)
{
    if (!would_link(text))
        append_escaped(out, text);
    else if (strchr(text, '<'))
        append_words(out, text, TRUE);
    else
        append_code_span(out, text, TRUE);
}

/* A browser would run its spaces together, even in code. */
static void append_drawing(GString *out, const char *text)
{
    if (!text[strspn(text, " ")])
        return;
    g_autoptr(GString) drawing = g_string_new(text);
    g_string_replace(drawing, " ", "\u00a0", 0);
    append_code_span(out, drawing->str, TRUE);
}

/* A paragraph that starts with a name such as "- x" or "1. x" is no list. Returns the rest of TEXT. */
static const char *append_start(GString *out, const char *text)
{
    text += strspn(text, " ");
    size_t digits = strspn(text, G_CSET_DIGITS);
    gboolean numbered = digits && (g_str_has_prefix(text + digits, ". ") || g_str_has_prefix(text + digits, ") "));
    if (!numbered && !g_str_has_prefix(text, "- ") && !g_str_has_prefix(text, "+ "))
        return text;
    g_string_append_len(out, text, (gssize)digits);
    g_string_append_c(out, '\\');
    return text + digits;
}

static void write_paragraph(GString *out, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    g_string_append(out, before);
    append_words(out, append_start(out, text), FALSE);
    g_string_append_printf(out, "%s\n\n", after);
}

static void write_table(GString *out, const Table *table)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    g_autoptr(GArray) columns = table_shown_columns(table, shared);
    write_paragraph(out, "**", table->title, "**");
    write_paragraph(out, "", shared->str, "");
    for (int row = -2; row < (int)table_rows(table); row++) {
        for (guint i = 0; i < columns->len; i++) {
            guint column = g_array_index(columns, guint, i);
            ShortText buffer;
            const char *text = row < 0 ? table_column(table, column)->name : table_show(table, row, column, &buffer);
            g_string_append(out, "| ");
            if (row == -1)
                g_string_append(out, table_column(table, column)->traits & TRAIT_TEXT ? "---" : "--:");
            else if (table_column(table, column)->traits & TRAIT_DRAWING)
                append_drawing(out, text);
            else
                append_cell(out, text);
            g_string_append_c(out, ' ');
        }
        g_string_append(out, "|\n");
    }
    g_string_append_c(out, '\n');
    FOR_EACH (char, note, table->notes)
        write_paragraph(out, "", note, "");
}

/* An indented block cannot be closed by anything that it holds, as a fenced one can. */
static void write_code(GString *out, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "    %s\n", *line);
    g_string_append_c(out, '\n');
}

void write_markdown(GString *out, const Document *document)
{
    FOR_EACH (Part, part, document->parts) {
        switch (part->kind) {
        case PART_HEADING: write_paragraph(out, "### ", part->text, ""); break;
        case PART_LEAD: write_paragraph(out, "**", part->text, "**"); break;
        case PART_PARAGRAPH: write_paragraph(out, "", part->text, ""); break;
        case PART_CODE: write_code(out, part->text); break;
        case PART_TABLE: write_table(out, part->table); break;
        default: break;
        }
    }
    if (out->len)
        g_string_truncate(out, out->len - 1);
}

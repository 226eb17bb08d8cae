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
        if (*at == '<' || *at == '>' || *at == '&')
            g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else if (strchr("\\`*[]|~$#@", *at) || (*at == '_' && !inside_word(text, at)))
            g_string_append_printf(out, "\\%c", *at);
        else
            g_string_append_c(out, *at);
    }
}

static void write_paragraph(GString *out, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    g_string_append(out, before);
    append_escaped(out, text);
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
            Short buffer;
            g_string_append(out, "| ");
            if (row == -1)
                g_string_append(out, table_column(table, column)->traits & TRAIT_TEXT ? "---" : "--:");
            else
                append_escaped(out,
                               row < 0 ? table_column(table, column)->name : table_show(table, row, column, &buffer));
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

#include "base/cell.h"

#include <csv.h>
#include <string.h>

#include "base/text.h"

static gboolean needs_guard(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@'", *text);
}

void cell_append_raw(GString *line, const char *cell)
{
    size_t length = strlen(cell);
    if (!strpbrk(cell, ",;\"") && (length == 0 || (cell[0] != ' ' && cell[length - 1] != ' '))) {
        g_string_append(line, cell);
        return;
    }
    size_t start = line->len;
    size_t quoted = csv_write(NULL, 0, cell, length);
    g_string_set_size(line, start + quoted);
    csv_write(line->str + start, quoted, cell, length);
}

void cell_append(GString *line, const char *text)
{
    g_autofree char *clean = text_clean(text);
    g_autofree char *guarded = g_strconcat(needs_guard(clean) ? "'" : "", clean, NULL);
    cell_append_raw(line, guarded);
}

const char *cell_text(const char *cell)
{
    return cell + (*cell == '\'' && needs_guard(cell + 1));
}

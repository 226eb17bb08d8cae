#include "base/cell.h"

#include <csv.h>
#include <string.h>

#include "base/text.h"

static gboolean needs_guard(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@'", *text);
}

void cell_append(GString *line, const char *text)
{
    g_autofree char *clean = text_clean(text);
    g_autofree char *guarded = g_strconcat(needs_guard(clean) ? "'" : "", clean, NULL);
    size_t length = strlen(guarded);
    if (!strpbrk(guarded, ",;\"") && (length == 0 || (guarded[0] != ' ' && guarded[length - 1] != ' '))) {
        g_string_append(line, guarded);
        return;
    }
    size_t start = line->len;
    size_t quoted = csv_write(NULL, 0, guarded, length);
    g_string_set_size(line, start + quoted);
    csv_write(line->str + start, quoted, guarded, length);
}

const char *cell_text(const char *cell)
{
    return cell + (*cell == '\'' && needs_guard(cell + 1));
}

#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

gboolean output_write(const GString *text, GError **error)
{
    return (fwrite(text->str, 1, text->len, stdout) == text->len && fflush(stdout) == 0) ||
           fail_run(error, "cannot write the result: %s", g_strerror(errno));
}

void output_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = text_clean(text);
    fprintf(stderr, "%s\n", clean);
}

int output_width(int descriptor)
{
    enum { NARROWEST = 20 };
    struct winsize size = {0};
    guint64 columns = 0;
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col)
        return MAX(size.ws_col, NARROWEST);
    g_ascii_string_to_unsigned(text_or(g_getenv("COLUMNS"), ""), 10, NARROWEST, 10000, &columns, NULL);
    return (int)columns;
}

gboolean output_result(const Document *document, const Table *table, Format format, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    switch (format) {
    case FORMAT_TEXT: write_text(out, document, output_width(STDOUT_FILENO)); break;
    case FORMAT_MARKDOWN: write_markdown(out, document); break;
    case FORMAT_HTML: write_html(out, document); break;
    default:
        (format == FORMAT_CSV ? write_csv : write_json)(out, table);
        FOR_EACH (char, note, table->notes)
            output_remark("%s", note);
    }
    return output_write(out, error);
}

gboolean output_table(Table *table, Format format, GError **error)
{
    g_autoptr(Document) document = document_new(table->title);
    document_add_table(document, table);
    return output_result(document, table, format, error);
}

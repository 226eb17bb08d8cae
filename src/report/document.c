#include "report/document.h"

#include "base/text.h"

const char *const format_names[] = {"text", "csv", "json", "markdown", "html", NULL};

static void part_free(Part *part)
{
    table_free(part->table);
    figure_free(part->figure);
    g_free(part->text);
    g_free(part);
}

Document *document_new(const char *title)
{
    Document *document = g_new(Document, 1);
    *document = (Document){text_clean(title), g_ptr_array_new_with_free_func((GDestroyNotify)part_free)};
    return document;
}

void document_free(Document *document)
{
    if (!document)
        return;
    g_ptr_array_unref(document->parts);
    g_free(document->title);
    g_free(document);
}

static void add_part(Document *document, Part part)
{
    g_ptr_array_add(document->parts, g_memdup2(&part, sizeof part));
}

void document_add(Document *document, PartKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) lines = text_wrap(text, G_MAXINT);
    if (*text)
        add_part(document, (Part){kind, .text = g_strjoinv("\n", lines)});
}

void document_add_answer(Document *document, Tone tone, const char *text)
{
    document_add(document, PART_LEAD, "%s", text);
    ((Part *)document->parts->pdata[document->parts->len - 1])->tone = tone;
}

void document_add_table(Document *document, Table *table)
{
    add_part(document, (Part){PART_TABLE, .table = table});
}

void document_add_figure(Document *document, Figure *figure)
{
    if (figure_is_empty(figure))
        figure_free(figure);
    else
        add_part(document, (Part){PART_FIGURE, .figure = figure});
}

/* Paragraphs, tables and figures in order, and the formats that they are written in. */
#pragma once

#include "report/figure.h"
#include "report/table.h"

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_HTML } Format;

extern const char *const format_names[];

typedef enum { PART_HEADING, PART_LEAD, PART_PARAGRAPH, PART_CODE, PART_TABLE, PART_FIGURE } PartKind;

typedef struct {
    PartKind kind;
    char *text; /* clean, but for its newlines */
    Tone tone;
    Table *table;
    Figure *figure;
} Part;

typedef struct {
    char *title;
    GPtrArray *parts;
} Document;

Document *document_new(const char *title);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

void document_add(Document *document, PartKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A lead that gives a verdict. */
void document_add_answer(Document *document, Tone tone, const char *text);

/* These take what they are given. An empty figure is left out. */
void document_add_table(Document *document, Table *table);
void document_add_figure(Document *document, Figure *figure);

typedef struct {
    int width; /* 0 is no limit */
    gboolean colour, unicode;
} TextStyle;

/* Each appends to OUT. Only HTML has the title and the figures. */
void write_text(GString *out, const Document *document, TextStyle style);
void write_markdown(GString *out, const Document *document);
void write_html(GString *out, const Document *document);
void write_csv(GString *out, const Table *table);

/* A list with an object for each row. */
void write_json(GString *out, const Table *table);

/* An object with the cells of HEAD's one row, and a list for each of COUNT named tables. */
void write_json_object(GString *out, const Table *head, const char *const *names, Table *const *tables, size_t count);

/* The one kind of table that every analysis makes and every format writes. */
#pragma once

#include "base/units.h"

typedef enum {
    TRAIT_TEXT = 1 << 0,
    TRAIT_KEY = 1 << 1,     /* it says what a row is about */
    TRAIT_SHARED = 1 << 2,  /* for people, it moves above the table if every row has the same */
    TRAIT_FLAG = 1 << 3,    /* yes or no */
    TRAIT_DATA = 1 << 4,    /* for programs only */
    TRAIT_LIST = 1 << 5,    /* text whose items ", " divides; in JSON, a list */
    TRAIT_MAP = 1 << 6,     /* text of NAME=VALUE shell words; in JSON, an object */
    TRAIT_DRAWING = 1 << 7, /* text from glyphs.h, whose spaces count; so is its heading */
} Trait;

typedef enum { TONE_PLAIN, TONE_GOOD, TONE_WARNING, TONE_BAD } Tone;

typedef struct {
    const char *name; /* lists of columns end with NULL here */
    Unit unit;
    unsigned traits;
} TableColumn;

typedef struct {
    double number; /* NaN if undefined, or text */
    const char *text;
    Unit unit;
    Tone tone;
} Cell;

typedef struct {
    char *title;
    GArray *columns, *cells;
    GStringChunk *texts;
    GPtrArray *notes;
} Table;

Table *table_new(const char *title);
Table *table_with(const char *title, const TableColumn *columns);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_add_columns(Table *table, const TableColumn *columns);

/* Each adds the next cell, row by row. Text is copied and cleaned; NULL or empty text is undefined. */
void table_text(Table *table, const char *text);
void table_verdict(Table *table, const char *text, Tone tone);
void table_number(Table *table, double number);
void table_numbers(Table *table, const double *numbers, size_t count);
void table_quantity(Table *table, Unit unit, double number);
#define TABLE_NUMBERS(table, ...)                                                                                      \
    table_numbers(table, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* Adds the rows of a table with the same columns. */
void table_append(Table *table, const Table *rows);

void table_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline guint table_rows(const Table *table)
{
    return table->cells->len / MAX(table->columns->len, 1);
}

static inline const TableColumn *table_column(const Table *table, guint column)
{
    return &g_array_index(table->columns, TableColumn, column);
}

static inline const Cell *table_cell(const Table *table, guint row, guint column)
{
    return &g_array_index(table->cells, Cell, row * table->columns->len + column);
}

/* The index of the column called NAME, which must be there. */
guint table_find_column(const Table *table, const char *name);

/* A cell as people read it. It is the cell's own text, or else lies in BUFFER. */
const char *table_show(const Table *table, guint row, guint column, ShortText *buffer);

/* Of its heading or its widest cell, as people read them. */
int table_column_width(const Table *table, guint column);

/* The columns that people are shown, as guint. What all rows share goes to SHARED instead. */
GArray *table_shown_columns(const Table *table, GString *shared);

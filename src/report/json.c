#include <string.h>
#include <yajl/yajl_gen.h>

#include "base/text.h"
#include "report/document.h"

static void append(void *out, const char *text, size_t length)
{
    g_string_append_len(out, text, (gssize)length);
}

static yajl_gen generator_new(GString *out)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_print_callback, append, out);
    return json;
}

static void add_string(yajl_gen json, const char *text)
{
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void add_list(yajl_gen json, const char *text)
{
    g_auto(GStrv) items = g_strsplit(text_or(text, ""), ", ", -1);
    yajl_gen_array_open(json);
    for (char **item = items; *item; item++)
        add_string(json, *item);
    yajl_gen_array_close(json);
}

static void add_map(yajl_gen json, const char *text)
{
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(text_or(text, ""), NULL, &words, NULL);
    yajl_gen_map_open(json);
    for (char **word = words; word && *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        add_string(json, pair[0]);
        add_string(json, text_or(pair[1], ""));
    }
    yajl_gen_map_close(json);
}

static void add_cell(yajl_gen json, const Cell *cell, unsigned traits)
{
    if (traits & TRAIT_MAP) {
        add_map(json, cell->text);
    } else if (traits & TRAIT_LIST) {
        add_list(json, cell->text);
    } else if (cell->text) {
        add_string(json, cell->text);
    } else if (!isfinite(cell->number)) {
        yajl_gen_null(json);
    } else if (traits & TRAIT_FLAG) {
        yajl_gen_bool(json, cell->number != 0);
    } else {
        ShortText number = format_exact(cell->number);
        yajl_gen_number(json, number.s, strlen(number.s));
    }
}

static void add_members(yajl_gen json, const Table *table, guint row)
{
    for (guint column = 0; column < table->columns->len; column++) {
        const TableColumn *about = table_column(table, column);
        add_string(json, about->name);
        add_cell(json, table_cell(table, row, column), about->traits);
    }
}

static void add_row(yajl_gen json, const Table *table, guint row)
{
    yajl_gen_map_open(json);
    add_members(json, table, row);
    yajl_gen_map_close(json);
}

/* A row a line. */
void write_json(GString *out, const Table *table)
{
    yajl_gen json = generator_new(out);
    g_string_append_c(out, '[');
    for (guint row = 0; row < table_rows(table); row++) {
        yajl_gen_reset(json, row ? ",\n" : "\n");
        add_row(json, table, row);
    }
    g_string_append(out, "\n]\n");
    yajl_gen_free(json);
}

void write_json_object(GString *out, const Table *head, const char *const *names, Table *const *tables, size_t count)
{
    yajl_gen json = generator_new(out);
    yajl_gen_config(json, yajl_gen_beautify, TRUE);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_map_open(json);
    add_members(json, head, 0);
    for (size_t i = 0; i < count; i++) {
        add_string(json, names[i]);
        yajl_gen_array_open(json);
        for (guint row = 0; row < table_rows(tables[i]); row++)
            add_row(json, tables[i], row);
        yajl_gen_array_close(json);
    }
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}

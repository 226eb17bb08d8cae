#include <json.h>

#include "report/document.h"

static json_object *json_of_list(const char *text)
{
    json_object *list = json_object_new_array();
    g_auto(GStrv) items = g_strsplit(text ? text : "", ", ", -1);
    for (char **item = items; *item; item++)
        json_object_array_add(list, json_object_new_string(*item));
    return list;
}

static json_object *json_of_map(const char *text)
{
    json_object *map = json_object_new_object();
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(text ? text : "", NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        json_object_object_add(map, pair[0], json_object_new_string(pair[1] ? pair[1] : ""));
    }
    return map;
}

static json_object *json_of_cell(const Cell *cell, unsigned traits)
{
    if (traits & TRAIT_MAP)
        return json_of_map(cell->text);
    if (traits & TRAIT_LIST)
        return json_of_list(cell->text);
    if (cell->text)
        return json_object_new_string(cell->text);
    if (isnan(cell->number))
        return NULL;
    if (traits & TRAIT_FLAG)
        return json_object_new_boolean(cell->number != 0);
    return json_object_new_double_s(cell->number, format_exact(cell->number).s);
}

static json_object *json_of_row(const Table *table, guint row)
{
    json_object *object = json_object_new_object();
    for (guint column = 0; column < table->columns->len; column++) {
        const TableColumn *about = table_column(table, column);
        json_object_object_add(object, about->name, json_of_cell(table_cell(table, row, column), about->traits));
    }
    return object;
}

static void write_and_release(GString *out, json_object *value, int flags)
{
    g_string_append(out, json_object_to_json_string_ext(value, flags | JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(value);
}

void write_json(GString *out, const Table *table)
{
    g_string_append_c(out, '[');
    for (guint row = 0; row < table_rows(table); row++) {
        g_string_append(out, row ? ",\n" : "\n");
        write_and_release(out, json_of_row(table, row), JSON_C_TO_STRING_SPACED);
    }
    g_string_append(out, "\n]\n");
}

void write_json_object(GString *out, const Table *head, const char *const *names, Table *const *tables, size_t count)
{
    json_object *object = json_of_row(head, 0);
    for (size_t i = 0; i < count; i++) {
        json_object *list = json_object_new_array();
        for (guint row = 0; row < table_rows(tables[i]); row++)
            json_object_array_add(list, json_of_row(tables[i], row));
        json_object_object_add(object, names[i], list);
    }
    write_and_release(out, object, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
    g_string_append_c(out, '\n');
}

/* Names for benchmarks with parameters. A name depends on nothing else in its file, so that files agree. */
#include <string.h>

#include "base/text.h"
#include "import/formats.h"

enum { SEARCHED_BYTES = 4096 };

/* The 1 of "-1" and of "-j1", but not that of "10", "1.5" or "sha1". */
static gboolean stands_alone(const char *name, const char *at, size_t length)
{
    const char *end = at + length;
    if (g_ascii_isalnum(*end) || (*end == '.' && g_ascii_isdigit(end[1])))
        return FALSE;
    if (at - name >= 2 && at[-1] == '.' && g_ascii_isdigit(at[-2]))
        return FALSE;
    gboolean after_flag = at - name >= 2 && at[-2] == '-' && g_ascii_isalpha(at[-1]) && g_ascii_isdigit(*at);
    return at == name || !g_ascii_isalnum(at[-1]) || after_flag;
}

/* Blanks the value where it is found, as one word cannot show two parameters. */
static gboolean take_value(char *name, const char *value)
{
    size_t length = strlen(value);
    for (char *at = strstr(name, value); at && length; at = strstr(at + 1, value)) {
        if (stands_alone(name, at, length)) {
            memset(at, ' ', length);
            return TRUE;
        }
    }
    return FALSE;
}

/* NULL for what has no short and lasting text: a list, or a Python object with its address. */
static const char *text_of(const Json *value)
{
    if (json_member(value, "value"))
        value = json_member(value, "value");
    if (json_is(value, JSON_TRUE) || json_is(value, JSON_FALSE))
        return value->kind == JSON_TRUE ? "True" : "False";
    const char *text = json_text(value);
    return text && !g_str_has_prefix(text, "UNSERIALIZABLE[") ? text : NULL;
}

Block *json_block_with_parameters(Import *import, const char *stem, const Json *parameters, ColumnSet columns,
                                  GError **error)
{
    g_autoptr(Software) settings = software_new();
    for (size_t i = 0; i < json_member_count(parameters); i++)
        software_set(settings, parameters->items[i].key, text_of(&parameters->items[i]));
    g_autofree char *unclaimed = g_strndup(stem, MIN(strlen(stem), SEARCHED_BYTES));
    g_autoptr(GString) name = g_string_new(stem);
    for (GTreeNode *node = g_tree_node_first(settings); node; node = g_tree_node_next(node)) {
        if (take_value(unclaimed, g_tree_node_value(node)))
            continue;
        g_autofree char *value = text_fit(g_tree_node_value(node), 60);
        g_string_append_printf(name, " %s=%s", (char *)g_tree_node_key(node), value);
    }
    /* A name may show a value by chance, so all of them are part of the identity. */
    const char *definition = software_text(settings);
    g_autofree char *distinct = import_distinct_name(import, name->str, definition);
    Series *series = import_series(import, (Identity){.scenario = distinct, .definition = definition}, error);
    if (!series)
        return NULL;
    series->stem = g_intern_string(stem);
    return import_next_block(series, columns);
}

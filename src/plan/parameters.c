#include "plan/parameters.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

static char *placeholder_of(const char *value)
{
    return g_strdup_printf("{%.*s}", (int)strcspn(value, "="), value);
}

char *parameters_fill(const char *text, char *const *values)
{
    GString *filled = g_string_new(text);
    for (; *values && filled->len < YAML_MOST_BYTES / 64; values++) {
        g_autofree char *placeholder = placeholder_of(*values);
        g_string_replace(filled, placeholder, strchr(*values, '=') + 1, 64);
    }
    return g_string_free(filled, FALSE);
}

static Node *filled_copy(const Node *node, char *const *choices)
{
    Node *copy = node_new(node->kind);
    copy->file = node->file;
    copy->line = node->line;
    copy->text = node->text ? parameters_fill(node->text, choices) : NULL;
    FOR_EACH (Node, child, node->children)
        if (!child->key || !text_same_name(child->key, "parameters"))
            node_add(copy, child->key, filled_copy(child, choices));
    return copy;
}

static gboolean count_combinations(const Node *parameters, guint *count, GError **error)
{
    *count = 1;
    if (parameters->kind != NODE_MAP || parameters->children->len > 16)
        return fail_at(error, parameters->file, parameters->line,
                       "'parameters' takes a map of up to 16 lists, such as {level: [1, 6, 9]}");
    FOR_EACH (Node, values, parameters->children) {
        gboolean plain = values->kind == NODE_LIST && values->children->len > 0;
        FOR_EACH (Node, value, values->children)
            plain = plain && value->kind == NODE_SCALAR && strlen(value->text) <= 4096;
        if (!plain)
            return fail_at(error, values->file, values->line, "the parameter '%s' takes a list of values", values->key);
        *count *= values->children->len;
        if (*count > SCENARIO_MOST_COMBINATIONS)
            return fail_at(error, values->file, values->line, "over the limit of %d combinations of parameters",
                           SCENARIO_MOST_COMBINATIONS);
    }
    return TRUE;
}

GPtrArray *parameters_combine(const Node *parameters, GError **error)
{
    guint count = 1;
    if (parameters && !count_combinations(parameters, &count, error))
        return NULL;
    guint names = parameters ? parameters->children->len : 0;
    GPtrArray *combinations = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint combination = 0; combination < count; combination++) {
        GStrv chosen = g_new0(char *, names + 1);
        for (guint i = 0, stride = count; i < names; i++) {
            const Node *values = parameters->children->pdata[i];
            stride /= values->children->len;
            const Node *value = values->children->pdata[combination / stride % values->children->len];
            chosen[i] = g_strconcat(values->key, "=", value->text, NULL);
        }
        g_ptr_array_add(combinations, chosen);
    }
    return combinations;
}

static void add_name_and_values(Node *filled, const char *name, char *const *values)
{
    g_autoptr(GString) full_name = g_string_new(name);
    node_remove(filled, NAMES("name"));
    Node *chosen = node_add(filled, "values", node_new(NODE_MAP));
    for (; *values; values++) {
        g_auto(GStrv) pair = g_strsplit(*values, "=", 2);
        g_autofree char *placeholder = placeholder_of(*values);
        node_add(chosen, pair[0], node_scalar(pair[1]));
        if (!g_string_replace(full_name, placeholder, pair[1], 1))
            g_string_append_printf(full_name, "-%s", pair[1]);
    }
    node_add(filled, "name", node_scalar(full_name->str));
}

GPtrArray *parameters_expand(const Node *definition, const char *name, GError **error)
{
    const Node *parameters = node_get(definition, "parameters");
    g_autoptr(GPtrArray) combinations = parameters_combine(parameters, error);
    if (!combinations)
        return NULL;
    GPtrArray *definitions = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    for (guint i = 0; i < combinations->len; i++) {
        char *const *values = combinations->pdata[i];
        Node *filled = filled_copy(definition, values);
        if (parameters)
            add_name_and_values(filled, text_or(node_text(definition, "name"), name), values);
        g_ptr_array_add(definitions, filled);
    }
    return definitions;
}

#include "plan/parameters.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

static Node *filled_copy(const Node *node, const GPtrArray *choices)
{
    Node *copy = node_new(node->kind);
    copy->file = node->file;
    copy->line = node->line;
    if (node->text) {
        GString *text = g_string_new(node->text);
        for (guint i = 0; i < choices->len && text->len < YAML_MOST_BYTES / 64; i += 2)
            g_string_replace(text, choices->pdata[i], choices->pdata[i + 1], 64);
        copy->text = g_string_free(text, FALSE);
    }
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

GPtrArray *parameters_expand(const Node *definition, const char *name, GError **error)
{
    const Node *parameters = node_get(definition, "parameters");
    guint count = 1;
    if (parameters && !count_combinations(parameters, &count, error))
        return NULL;
    GPtrArray *definitions = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    name = text_or(node_text(definition, "name"), name);
    for (guint combination = 0; combination < count; combination++) {
        g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(Node) chosen = node_new(NODE_MAP);
        g_autoptr(GString) full_name = g_string_new(name);
        for (guint i = 0, stride = count; parameters && i < parameters->children->len; i++) {
            const Node *values = parameters->children->pdata[i];
            stride /= values->children->len;
            const Node *value = values->children->pdata[combination / stride % values->children->len];
            char *placeholder = g_strdup_printf("{%s}", values->key);
            g_ptr_array_add(choices, placeholder);
            g_ptr_array_add(choices, g_strdup(value->text));
            node_add(chosen, values->key, node_scalar(value->text));
            if (!g_string_replace(full_name, placeholder, value->text, 1))
                g_string_append_printf(full_name, "-%s", value->text);
        }
        Node *filled = filled_copy(definition, choices);
        if (parameters) {
            node_remove(filled, NAMES("name"));
            node_add(filled, "values", g_steal_pointer(&chosen));
            node_add(filled, "name", node_scalar(full_name->str));
        }
        g_ptr_array_add(definitions, filled);
    }
    return definitions;
}

#include "base/node.h"

#include "base/each.h"
#include "base/text.h"

Node *node_new(NodeKind kind)
{
    Node *node = g_new0(Node, 1);
    node->kind = kind;
    node->children = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    return node;
}

Node *node_scalar(const char *text)
{
    Node *node = node_new(NODE_SCALAR);
    node->text = g_strdup(text);
    return node;
}

void node_free(Node *node)
{
    if (!node)
        return;
    g_ptr_array_unref(node->children);
    g_free(node->key);
    g_free(node->text);
    g_free(node);
}

Node *node_add(Node *parent, const char *key, Node *child)
{
    text_take(&child->key, g_strdup(key));
    g_ptr_array_add(parent->children, child);
    return child;
}

Node *node_get(const Node *map, const char *key)
{
    if (!map || map->kind != NODE_MAP)
        return NULL;
    FOR_EACH (Node, child, map->children)
        if (text_same_name(child->key, key))
            return child;
    return NULL;
}

void node_remove(Node *map, const char *const *keys)
{
    for (; map && *keys; keys++)
        g_ptr_array_remove(map->children, node_get(map, *keys));
}

const char *node_text(const Node *map, const char *key)
{
    const Node *child = node_get(map, key);
    return child ? child->text : NULL;
}

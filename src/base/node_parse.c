/* libyaml's events to a tree, within the limits of node.h. */
#include <errno.h>
#include <stdio.h>
#include <yaml.h>

#include "base/each.h"
#include "base/error.h"
#include "base/node.h"
#include "base/text.h"

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    GHashTable *anchors; /* name to a copy of the finished node */
    size_t nodes, aliases, bytes;
    GError **error;
} Reader;

static int event_line(const Reader *reader)
{
    return (int)reader->event.start_mark.line + 1;
}

static gboolean advance(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return TRUE;
    if (parser->error == YAML_READER_ERROR)
        return fail_at(reader->error, reader->file, 0, "%s at byte %zu; save the file as UTF-8 text", parser->problem,
                       parser->problem_offset);
    gboolean at_tab = parser->buffer.pointer && *parser->buffer.pointer == '\t';
    return fail_at(reader->error, reader->file, (long)parser->problem_mark.line + 1, "not valid YAML: %s%s%s%s",
                   parser->problem, parser->context ? " " : "", text_or(parser->context, ""),
                   at_tab ? " (a tab; indent with spaces)" : "");
}

static Node *make_node(Reader *reader, NodeKind kind, const char *text, int line, int depth)
{
    reader->bytes += text ? strlen(text) : 0;
    if (depth > YAML_MOST_DEPTH) {
        fail_at(reader->error, reader->file, line, "nested deeper than the limit of %d", YAML_MOST_DEPTH);
        return NULL;
    }
    if (++reader->nodes > YAML_MOST_NODES || reader->bytes > (size_t)4 * YAML_MOST_BYTES) {
        fail_at(reader->error, reader->file, event_line(reader),
                "over the limit of %d values or %d MiB of text, with aliases expanded", YAML_MOST_NODES,
                YAML_MOST_BYTES >> 18);
        return NULL;
    }
    Node *node = node_new(kind);
    node->text = g_strdup(text);
    node->file = reader->file;
    node->line = line;
    return node;
}

static Node *copy_node(Reader *reader, const Node *original, int depth)
{
    g_autoptr(Node) copy = make_node(reader, original->kind, original->text, original->line, depth);
    if (!copy)
        return NULL;
    FOR_EACH (Node, child, original->children) {
        reader->bytes += child->key ? strlen(child->key) : 0;
        Node *child_copy = copy_node(reader, child, depth + 1);
        if (!child_copy)
            return NULL;
        node_add(copy, child->key, child_copy);
    }
    return g_steal_pointer(&copy);
}

static Node *read_alias(Reader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Node *original = g_hash_table_lookup(reader->anchors, name);
    if (!original)
        fail_at(reader->error, reader->file, event_line(reader), "the alias *%s has no anchor before it", name);
    else if (++reader->aliases > YAML_MOST_ALIASES)
        fail_at(reader->error, reader->file, event_line(reader), "over the limit of %d aliases", YAML_MOST_ALIASES);
    else
        return copy_node(reader, original, depth);
    return NULL;
}

static Node *read_scalar(Reader *reader, int depth)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    if (!g_utf8_validate_len(text, reader->event.data.scalar.length, NULL)) {
        fail_at(reader->error, reader->file, event_line(reader), "a value holds a NUL or is not valid text");
        return NULL;
    }
    gboolean null = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                    (!*text || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0);
    return make_node(reader, null ? NODE_NULL : NODE_SCALAR, null ? NULL : text, event_line(reader), depth);
}

static Node *read_node(Reader *reader, int depth);

static void merge_keys(Node *map, GHashTable *keys, Node *merged)
{
    gsize count = 0;
    g_autofree Node **children = (Node **)g_ptr_array_steal(merged->children, &count);
    for (gsize i = 0; i < count; i++) {
        if (g_hash_table_contains(keys, children[i]->key)) {
            node_free(children[i]);
        } else {
            g_hash_table_add(keys, children[i]->key);
            g_ptr_array_add(map->children, children[i]);
        }
    }
}

/* `<<: *a` supplies the keys that the map does not give itself. In `<<: [*a, *b]`, a's come before b's. */
static gboolean merge(Reader *reader, Node *map, GHashTable *keys, Node *merged)
{
    gboolean list = merged->kind == NODE_LIST;
    for (guint i = 0; i < (list ? merged->children->len : 1); i++) {
        Node *source = list ? merged->children->pdata[i] : merged;
        if (source->kind != NODE_MAP)
            return fail_at(reader->error, reader->file, merged->line, "'<<' takes a map, or a list of maps");
        merge_keys(map, keys, source);
    }
    return TRUE;
}

static gboolean read_entries(Reader *reader, Node *map, int depth)
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Node) merged = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(reader, map, keys, merged);
        g_autoptr(Node) key = read_node(reader, depth);
        if (key && key->kind != NODE_SCALAR)
            return fail_at(reader->error, reader->file, key->line, "a key must be plain text");
        gboolean merges = key && g_str_equal(key->text, "<<");
        if (key && (g_hash_table_contains(keys, key->text) || (merges && merged)))
            return fail_at(reader->error, reader->file, key->line, "the key '%s' is given twice", key->text);
        Node *value = key && advance(reader) ? read_node(reader, depth) : NULL;
        if (!value)
            return FALSE;
        value->line = key->line;
        if (merges)
            merged = value;
        else
            g_hash_table_add(keys, node_add(map, key->text, value)->key);
    }
    return FALSE;
}

static gboolean read_items(Reader *reader, Node *list, int depth)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return TRUE;
        Node *item = read_node(reader, depth);
        if (!item)
            return FALSE;
        node_add(list, NULL, item);
    }
    return FALSE;
}

static Node *read_node(Reader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);
    g_autofree char *anchor = NULL;
    g_autoptr(Node) node = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = g_strdup((const char *)event->data.scalar.anchor);
        node = read_scalar(reader, depth);
    } else {
        gboolean map = event->type == YAML_MAPPING_START_EVENT;
        anchor = g_strdup((const char *)(map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor));
        node = make_node(reader, map ? NODE_MAP : NODE_LIST, NULL, event_line(reader), depth);
        if (node && !(map ? read_entries : read_items)(reader, node, depth + 1))
            return NULL;
    }
    if (node && anchor) {
        Node *kept = copy_node(reader, node, depth);
        if (!kept)
            return NULL;
        g_hash_table_insert(reader->anchors, g_steal_pointer(&anchor), kept);
    }
    return g_steal_pointer(&node);
}

static Node *read_stream(Reader *reader)
{
    g_autoptr(Node) root = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root ? g_steal_pointer(&root) : make_node(reader, NODE_NULL, NULL, 1, 0);
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        g_autoptr(Node) document = advance(reader) ? read_node(reader, 0) : NULL;
        if (!document)
            return NULL;
        if (document->kind != NODE_NULL && root) {
            fail_at(reader->error, reader->file, document->line, "a second document starts here; a file holds one");
            return NULL;
        }
        if (document->kind != NODE_NULL)
            root = g_steal_pointer(&document);
    }
    return NULL;
}

Node *node_parse(const char *text, size_t length, const char *file, GError **error)
{
    if (length > YAML_MOST_BYTES) {
        fail_at(error, file, 0, "larger than the limit of %d MiB for a YAML file", YAML_MOST_BYTES >> 20);
        return NULL;
    }
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)node_free);
    Reader reader = {.file = g_intern_string(file), .anchors = anchors, .error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    Node *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

Node *node_load(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    g_autofree char *text = g_malloc(YAML_MOST_BYTES + 1);
    size_t length = file ? fread(text, 1, YAML_MOST_BYTES + 1, file) : 0;
    gboolean failed = !file || ferror(file);
    if (failed)
        fail_at(error, path, 0, "%s", g_strerror(errno));
    if (file)
        fclose(file);
    return failed ? NULL : node_parse(text, length, path, error);
}

/* A YAML document as a tree that remembers where each value came from. */
#pragma once

#include <glib.h>

enum { YAML_MOST_BYTES = 4 << 20, YAML_MOST_DEPTH = 32, YAML_MOST_ALIASES = 1000, YAML_MOST_NODES = 200000 };

typedef enum { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct {
    NodeKind kind;
    char *key;           /* under which a map holds it */
    char *text;          /* of a scalar */
    GPtrArray *children; /* empty unless a list or a map */
    const char *file;    /* interned; NULL if it was not read from a file */
    int line;
} Node;

Node *node_new(NodeKind kind);
Node *node_scalar(const char *text);
void node_free(Node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

/* Gives CHILD to PARENT, under KEY if that is a map, and returns it. */
Node *node_add(Node *parent, const char *key, Node *child);

/* The value under KEY, by text_same_name, or NULL. */
Node *node_get(const Node *map, const char *key);

/* Drops the NULL-terminated KEYS from MAP, which may be NULL. */
void node_remove(Node *map, const char *const *keys);

/* The scalar under KEY, or NULL. */
const char *node_text(const Node *map, const char *key);

Node *node_parse(const char *text, size_t length, const char *file, GError **error);
Node *node_load(const char *path, GError **error);

/* YAML that node_parse reads back as NODE. Its text must be UTF-8. */
char *node_emit(const Node *node);

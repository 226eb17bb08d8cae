/* JSON as a tree, parsed by yajl. Tools write an object for every sample, so a value is kept small. */
#pragma once

#include <glib.h>

typedef enum { JSON_NULL, JSON_FALSE, JSON_TRUE, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
    const char *key; /* under which an object holds it */
    JsonKind kind;
    guint32 length; /* of its items, or of a number's text */
    union {
        const char *text; /* a number's has no NUL at its end */
        struct Json *items;
    };
} Json;

typedef struct JsonTree JsonTree;

/* TEXT must outlive the tree. PATH is for errors, which name the line. */
JsonTree *json_tree_parse(const char *path, const char *text, size_t length, GError **error);
void json_tree_free(JsonTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonTree, json_tree_free)

/* The rest take NULL and values of the wrong kind, and give NULL or 0 for them. A null is NULL too. */
const Json *json_root(const JsonTree *tree);
const Json *json_member(const Json *object, const char *key);
gboolean json_has(const Json *object, const char *key); /* even if it is null */
const char *json_string(const Json *object, const char *key);
const Json *json_item(const Json *array, size_t index);

/* Of a number, or of a string that spells one. */
double json_number(const Json *value);
int json_int(const Json *value);

/* A string, or a number or truth as it was written. It lasts as long as the tree. */
const char *json_text(const Json *value);

static inline gboolean json_is(const Json *value, JsonKind kind)
{
    return value && value->kind == kind;
}

static inline size_t json_length(const Json *array)
{
    return json_is(array, JSON_ARRAY) ? array->length : 0;
}

static inline size_t json_member_count(const Json *object)
{
    return json_is(object, JSON_OBJECT) ? object->length : 0;
}

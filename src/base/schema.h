/* A setting is declared once, with its type and range, for files, flags and the manifest alike. */
#pragma once

#include "base/node.h"

typedef enum {
    FIELD_TEXT,   /* char * */
    FIELD_NAME,   /* const char *, cleaned and interned */
    FIELD_TAGGED, /* TaggedText, which several keys share; `tag` says which was given */
    FIELD_INT,
    FIELD_BOOL,
    FIELD_CHOICE,  /* int, the position in `choices` */
    FIELD_NUMBER,  /* double */
    FIELD_SECONDS, /* double */
    FIELD_SHARE,   /* double; typed in percent, and "none" is 0 */
    FIELD_INTS,    /* GArray * of int; "0-3" is a range */
    FIELD_TEXTS,   /* GStrv */
    FIELD_ENV,     /* GStrv of NAME=VALUE */
    FIELD_MAP,     /* the same, with each name once */
    FIELD_GROUP,   /* a map of `fields` of the same struct */
    FIELD_OTHER,   /* a known key that the caller reads */
} FieldType;

typedef struct {
    int tag;
    char *text;
} TaggedText;

/* Lists of fields end with a NULL key. Pointers are NULL when not given. */
typedef struct Field {
    const char *key;
    FieldType type;
    size_t offset;
    double min, max;
    const char *const *choices;
    const struct Field *fields;
    gboolean (*check)(const char *text, GError **error); /* of a text; may be NULL */
    int tag;
    gboolean keep_zero; /* write it even when zero, as its default is not */
} Field;

/* Sets the fields of OBJECT that MAP gives, and leaves the rest. */
gboolean schema_read(const Field *fields, void *object, const Node *map, GError **error);

/* Sets one field, such as "energy.idle", from typed text. */
gboolean schema_set(const Field *fields, void *object, const char *key, const char *text, GError **error);

/* A map of the fields that are set. */
Node *schema_write(const Field *fields, const void *object);

/* The same with every field: one that is not set is false, zero or null. */
Node *schema_write_all(const Field *fields, const void *object);

void schema_clear(const Field *fields, void *object);

#include "base/schema.h"

#include <math.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

#define SLOT(Type, object, field) (*(Type *)((char *)(object) + (field)->offset))

enum { MOST_LISTED_INTS = 4096 };

static ShortText quantity_text(const Field *field, double value)
{
    if (field->type == FIELD_SHARE)
        return format_short("%.12g%%", value * 100);
    return format_short("%.12g%s", value, field->type == FIELD_SECONDS ? "s" : "");
}

static gboolean parse_quantity(const Field *field, const char *text, double *value, GError **error)
{
    gboolean parsed = FALSE;
    const char *expected = "a whole number";
    if (field->type == FIELD_SECONDS) {
        parsed = parse_seconds(text, value);
        expected = "a duration such as 50ms, 30s or 2h";
    } else if (field->type == FIELD_SHARE) {
        parsed = parse_percent(text_same_name(text, "none") ? "0" : text, value);
        expected = "a percentage such as 5%";
    } else if (field->type == FIELD_NUMBER) {
        parsed = parse_number(text, value);
        expected = "a number";
    } else {
        parsed = parse_number(text, value) && *value == floor(*value);
    }
    if (!parsed)
        return fail_input(error, "'%s' must be %s, not '%.60s'", field->key, expected, text);
    if (*value < field->min || *value > field->max)
        return fail_input(error, "'%s' must be from %s to %s, not %.60s", field->key,
                          quantity_text(field, field->min).s, quantity_text(field, field->max).s, text);
    return TRUE;
}

static gboolean add_ints(const Field *field, GArray *ints, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        char *dash = *g_strstrip(*item) ? strchr(*item + 1, '-') : NULL;
        if (dash)
            *dash = '\0';
        double first = 0;
        double last = 0;
        if (!parse_quantity(field, *item, &first, error) ||
            !parse_quantity(field, dash ? dash + 1 : *item, &last, error))
            return FALSE;
        if (last < first || ints->len + last - first >= MOST_LISTED_INTS)
            return fail_input(error, "'%s' takes rising ranges and at most %d numbers", field->key, MOST_LISTED_INTS);
        for (int value = (int)first; value <= (int)last; value++) {
            for (guint i = 0; i < ints->len; i++)
                if (g_array_index(ints, int, i) == value)
                    return fail_input(error, "'%s' lists %d twice", field->key, value);
            g_array_append_val(ints, value);
        }
    }
    return TRUE;
}

static void add_text(GStrv *list, char *text)
{
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = text;
    (*list)[length + 1] = NULL;
}

static gboolean set_bool(const Field *field, gboolean *value, const char *text, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    int index = text_index(text, words);
    *value = index % 2 == 1;
    return index >= 0 || fail_input(error, "'%s' must be true or false, not '%.60s'", field->key, text);
}

/* Lists grow by TEXT; anything else becomes it. */
static gboolean apply_text(const Field *field, void *object, const char *text, GError **error)
{
    double number = 0;
    switch (field->type) {
    case FIELD_TEXT:
        text_take(&SLOT(char *, object, field), g_strdup(text));
        return !field->check || field->check(text, error);
    case FIELD_NAME: SLOT(const char *, object, field) = text_intern(text); return TRUE;
    case FIELD_TAGGED:
        if (SLOT(TaggedText, object, field).text)
            return fail_input(error, "'%s' excludes an earlier key; give exactly one of them", field->key);
        SLOT(TaggedText, object, field) = (TaggedText){field->tag, g_strdup(text)};
        return TRUE;
    case FIELD_BOOL: return set_bool(field, &SLOT(gboolean, object, field), text, error);
    case FIELD_CHOICE:
        if (text_index(text, field->choices) < 0)
            return fail_unknown(error, field->key, text, field->choices);
        SLOT(int, object, field) = text_index(text, field->choices);
        return TRUE;
    case FIELD_INT:
        if (!parse_quantity(field, text, &number, error))
            return FALSE;
        SLOT(int, object, field) = (int)number;
        return TRUE;
    case FIELD_INTS:
        if (!SLOT(GArray *, object, field))
            SLOT(GArray *, object, field) = g_array_new(FALSE, FALSE, sizeof(int));
        return add_ints(field, SLOT(GArray *, object, field), text, error);
    case FIELD_ENV:
    case FIELD_MAP:
    case FIELD_TEXTS:
        if (field->type != FIELD_TEXTS && (*text == '=' || !strchr(text, '=')))
            return fail_input(error, "'%s' takes NAME=VALUE, not '%.60s'", field->key, text);
        add_text(&SLOT(GStrv, object, field), g_strdup(text));
        return TRUE;
    default: return parse_quantity(field, text, &SLOT(double, object, field), error);
    }
}

static gboolean holds_pairs(const Field *field)
{
    return field->type == FIELD_ENV || field->type == FIELD_MAP;
}

static void clear_field(const Field *field, void *object)
{
    if (field->type == FIELD_TEXT)
        g_clear_pointer(&SLOT(char *, object, field), g_free);
    else if (field->type == FIELD_TAGGED && SLOT(TaggedText, object, field).tag == field->tag)
        g_clear_pointer(&SLOT(TaggedText, object, field).text, g_free);
    else if (field->type == FIELD_INTS)
        g_clear_pointer(&SLOT(GArray *, object, field), g_array_unref);
    else if (field->type == FIELD_TEXTS || holds_pairs(field))
        g_clear_pointer(&SLOT(GStrv, object, field), g_strfreev);
    else if (field->type == FIELD_GROUP)
        schema_clear(field->fields, object);
}

void schema_clear(const Field *fields, void *object)
{
    for (; fields->key; fields++)
        clear_field(fields, object);
}

static const Field *find_field(const Field *fields, const char *key, GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    for (; fields->key; fields++) {
        if (text_same_name(key, fields->key))
            return fields;
        g_ptr_array_add(keys, (char *)fields->key);
    }
    fail_unknown(error, "key", key, (const char *const *)keys->pdata);
    return NULL;
}

static gboolean read_scalar(const Field *field, void *object, const Node *node, const char *prefix, GError **error)
{
    if (node->kind == NODE_LIST || node->kind == NODE_MAP)
        return fail_at(error, node->file, node->line, "'%s' takes a single value here, not a %s", field->key,
                       node->kind == NODE_LIST ? "list" : "map");
    double bare = 0;
    g_autofree char *text = g_strconcat(prefix ? prefix : "", prefix ? "=" : "", text_or(node->text, ""), NULL);
    if (field->type == FIELD_SHARE && parse_number(text, &bare) && bare > 0 && bare <= 1)
        return fail_at(error, node->file, node->line, "'%s: %s' is ambiguous; write %g%% or %g%%", field->key, text,
                       bare * 100, bare);
    return apply_text(field, object, text, error) || fail_located(error, node->file, node->line);
}

static gboolean read_field(const Field *field, void *object, const Node *node, GError **error)
{
    if (field->type == FIELD_OTHER || node->kind == NODE_NULL)
        return TRUE;
    if (field->type == FIELD_GROUP && node->kind == NODE_SCALAR)
        return fail_at(error, node->file, node->line, "'%s' takes a map, such as {%s: ...}", field->key,
                       field->fields->key);
    if (field->type == FIELD_GROUP)
        return schema_read(field->fields, object, node, error);
    clear_field(field, object);
    gboolean listed = field->type == FIELD_INTS || field->type == FIELD_TEXTS || holds_pairs(field);
    if (!(listed && node->kind == NODE_LIST) && !(holds_pairs(field) && node->kind == NODE_MAP))
        return read_scalar(field, object, node, NULL, error);
    if (node->children->len > MOST_LISTED_INTS)
        return fail_at(error, node->file, node->line, "'%s' is over the limit of %d items", field->key,
                       MOST_LISTED_INTS);
    FOR_EACH (Node, item, node->children)
        if (!read_scalar(field, object, item, item->key, error))
            return FALSE;
    return TRUE;
}

gboolean schema_read(const Field *fields, void *object, const Node *map, GError **error)
{
    if (!map || map->kind == NODE_NULL)
        return TRUE;
    if (map->kind != NODE_MAP)
        return fail_at(error, map->file, map->line, "expected lines of 'key: value'");
    FOR_EACH (Node, entry, map->children) {
        const Field *field = find_field(fields, entry->key, error);
        if (!field)
            return fail_located(error, entry->file, entry->line);
        if (node_get(map, entry->key) != entry)
            return fail_at(error, entry->file, entry->line, "the key '%s' is given twice", field->key);
        if (!read_field(field, object, entry, error))
            return FALSE;
    }
    return TRUE;
}

gboolean schema_set(const Field *fields, void *object, const char *key, const char *text, GError **error)
{
    g_auto(GStrv) path = g_strsplit(key, ".", 2);
    const Field *field = find_field(fields, path[0], error);
    if (!field)
        return FALSE;
    if (field->type == FIELD_GROUP)
        return schema_set(field->fields, object, path[1], text, error);
    if (field->type == FIELD_INTS)
        clear_field(field, object);
    return apply_text(field, object, text, error);
}

static Node *write_list(const Field *field, const void *object)
{
    g_autoptr(Node) list = node_new(NODE_LIST);
    if (field->type == FIELD_INTS) {
        const GArray *ints = SLOT(GArray *const, object, field);
        for (guint i = 0; ints && i < ints->len; i++)
            node_add(list, NULL, node_scalar(format_exact(g_array_index(ints, int, i)).s));
    } else {
        for (char **text = SLOT(const GStrv, object, field); text && *text; text++)
            node_add(list, NULL, node_scalar(*text));
    }
    return list->children->len ? g_steal_pointer(&list) : NULL;
}

static Node *write_map(char *const *pairs)
{
    Node *map = node_new(NODE_MAP);
    for (; *pairs; pairs++) {
        g_auto(GStrv) pair = g_strsplit(*pairs, "=", 2);
        node_add(map, pair[0], node_scalar(pair[1]));
    }
    return map;
}

static Node *write_quantity(const Field *field, const void *object, gboolean all)
{
    gboolean whole = field->type == FIELD_INT || field->type == FIELD_BOOL || field->type == FIELD_CHOICE;
    double value = whole ? SLOT(const int, object, field) : SLOT(const double, object, field);
    if (!isfinite(value) || value < field->min || (value == 0 && !field->keep_zero && !all))
        return NULL;
    if (field->type == FIELD_BOOL)
        return node_scalar(value != 0 ? "true" : "false");
    return node_scalar(field->type == FIELD_CHOICE ? field->choices[(int)value] : quantity_text(field, value).s);
}

static Node *write_fields(const Field *fields, const void *object, gboolean all);

/* NULL if it is not set. */
static Node *write_field(const Field *field, const void *object, gboolean all)
{
    switch (field->type) {
    case FIELD_NAME:
    case FIELD_TEXT: return SLOT(char *const, object, field) ? node_scalar(SLOT(char *const, object, field)) : NULL;
    case FIELD_TAGGED: {
        TaggedText tagged = SLOT(const TaggedText, object, field);
        return tagged.text && tagged.tag == field->tag ? node_scalar(tagged.text) : NULL;
    }
    case FIELD_INTS:
    case FIELD_TEXTS:
    case FIELD_ENV: return write_list(field, object);
    case FIELD_MAP: return SLOT(const GStrv, object, field) ? write_map(SLOT(const GStrv, object, field)) : NULL;
    case FIELD_GROUP: {
        g_autoptr(Node) group = write_fields(field->fields, object, all);
        return group->children->len ? g_steal_pointer(&group) : NULL;
    }
    default: return write_quantity(field, object, all);
    }
}

static Node *write_fields(const Field *fields, const void *object, gboolean all)
{
    Node *map = node_new(NODE_MAP);
    for (const Field *field = fields; field->key; field++) {
        if (field->type == FIELD_OTHER)
            continue;
        Node *value = write_field(field, object, all);
        if (value || all)
            node_add(map, field->key, value ? value : node_new(NODE_NULL));
    }
    return map;
}

Node *schema_write(const Field *fields, const void *object)
{
    return write_fields(fields, object, FALSE);
}

Node *schema_write_all(const Field *fields, const void *object)
{
    return write_fields(fields, object, TRUE);
}

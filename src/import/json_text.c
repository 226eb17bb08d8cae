#include "import/json_text.h"

#include <json_visit.h>
#include <string.h>

#include "base/error.h"
#include "import/import.h"

enum { BATCH = 64 };

struct JsonText {
    const char *path, *text;
    json_object *root; /* in which each batched list is [MARK, its number] */
    GPtrArray *lists;
    GError *failure;
};

static const char MARK[] = "\001batched";

typedef struct {
    JsonText *json;
    GArray *starts; /* of const char *: the bracket or comma before each batch, and then the closing bracket */
    size_t length, loaded;
    json_object *batch;
} List;

static void list_free(List *list)
{
    g_array_unref(list->starts);
    json_object_put(list->batch);
    g_free(list);
}

void json_text_free(JsonText *json)
{
    if (!json)
        return;
    json_object_put(json->root);
    g_ptr_array_unref(json->lists);
    g_clear_error(&json->failure);
    g_free(json);
}

static long line_of(const char *text, const char *at)
{
    long line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* Parses TEXT, or if it is a BATCH the items in it. Lines are counted from ORIGIN. */
static json_object *parse(const char *path, const char *origin, const char *text, size_t length, gboolean batch,
                          GError **error)
{
    json_tokener *tokener = json_tokener_new_ex(IMPORT_MOST_JSON_DEPTH);
    if (batch)
        json_tokener_parse_ex(tokener, "[", 1);
    json_object *value = json_tokener_parse_ex(tokener, text, (int)length + !batch);
    const char *end = text + MIN(json_tokener_get_parse_end(tokener), length);
    if (batch && json_tokener_get_error(tokener) == json_tokener_continue)
        value = json_tokener_parse_ex(tokener, "]", 1);
    enum json_tokener_error status = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    if (value && end + strspn(end, " \t\r\n") >= text + length)
        return value;
    if (value)
        fail_at(error, path, line_of(origin, end),
                "more follows the end of the JSON; give each result as a file of its own");
    else
        fail_at(error, path, line_of(origin, end), "not valid JSON: %s", json_tokener_error_desc(status));
    json_object_put(value);
    return NULL;
}

typedef struct {
    JsonText *json;
    GString *outline;   /* the text without the batched lists' items, but with their newlines */
    const char *copied; /* up to where the outline has it */
    gboolean after_key;
    int depth, list_depth;
    List *list; /* that is open */
    size_t values, batch_values;
} Scan;

static void start_batch(Scan *scan, const char *at)
{
    g_array_append_val(scan->list->starts, at);
    scan->batch_values = 0;
}

static void open_list(Scan *scan, const char *at)
{
    scan->list = g_new(List, 1);
    *scan->list = (List){scan->json, g_array_new(FALSE, FALSE, sizeof(const char *)),
                         .length = at[1 + strspn(at + 1, " \t\r\n")] != ']'};
    scan->list_depth = scan->depth;
    g_string_append_len(scan->outline, scan->copied, at + 1 - scan->copied);
    g_string_append_printf(scan->outline, "\"\\u0001%s\",%u", MARK + 1, scan->json->lists->len);
    g_ptr_array_add(scan->json->lists, scan->list);
    start_batch(scan, at);
}

static void scan_mark(Scan *scan, const char *at)
{
    gboolean in_list = scan->list && scan->depth == scan->list_depth;
    if (*at == ']' || *at == '}') {
        scan->depth--;
        if (in_list) {
            start_batch(scan, at);
            scan->copied = at;
            scan->list = NULL;
        }
        return;
    }
    ++*(scan->list ? &scan->batch_values : &scan->values);
    scan->depth += *at != ',';
    if (*at == ',' && in_list && scan->list->length++ % BATCH == 0)
        start_batch(scan, at);
    else if (*at == '[' && scan->after_key && !scan->list)
        open_list(scan, at);
    scan->after_key = FALSE;
}

/* Returns its closing quote, or the last character of the text. */
static const char *scan_string(Scan *scan, const char *at)
{
    scan->after_key =
        !scan->list && (g_str_has_prefix(at, "\"benchmarks\"") || g_str_has_prefix(at, "\"Benchmarks\"") ||
                        g_str_has_prefix(at, "\"measurements\""));
    while (at[1] && *++at != '"')
        at += *at == '\\' && at[1];
    return at;
}

static gboolean scan_text(Scan *scan, GError **error)
{
    const JsonText *json = scan->json;
    const char *at = json->text;
    for (; *at; at++) {
        if (*at == '"')
            at = scan_string(scan, at);
        else if (*at == '\n' && scan->list)
            g_string_append_c(scan->outline, '\n');
        else if (*at == ',' || *at == '{' || *at == '}' || *at == '[' || *at == ']')
            scan_mark(scan, at);
        else
            continue;
        if (scan->depth > IMPORT_MOST_JSON_DEPTH)
            return fail_at(error, json->path, line_of(json->text, at), "nested deeper than the limit of %d",
                           IMPORT_MOST_JSON_DEPTH);
        if (MAX(scan->values, scan->batch_values) > IMPORT_MOST_JSON_VALUES)
            return fail_at(error, json->path, line_of(json->text, at), "over the limit of %d JSON values",
                           IMPORT_MOST_JSON_VALUES);
    }
    if (scan->list) { /* json-c can tell where it went wrong */
        const char *batch = g_array_index(scan->list->starts, const char *, scan->list->starts->len - 1) + 1;
        json_object_put(parse(json->path, json->text, batch, at - batch, TRUE, &scan->json->failure));
        return json_text_check(json, error) &&
               fail_at(error, json->path, line_of(json->text, at), "not valid JSON: it ends within a list");
    }
    if (json->lists->len)
        g_string_append(scan->outline, scan->copied);
    return TRUE;
}

static int attach_list(json_object *value, int flags, json_object *parent, const char *key, size_t *index, void *data)
{
    (void)flags;
    (void)parent;
    (void)key;
    (void)index;
    const JsonText *json = data;
    if (json_object_is_type(value, json_type_array) && json_object_array_length(value) == 2) {
        json_object *mark = json_object_array_get_idx(value, 0);
        guint64 number = json_object_get_uint64(json_object_array_get_idx(value, 1));
        if (json_object_is_type(mark, json_type_string) && g_str_equal(json_object_get_string(mark), MARK) &&
            number < json->lists->len)
            json_object_set_userdata(value, json->lists->pdata[number], NULL);
    }
    return JSON_C_VISIT_RETURN_CONTINUE;
}

JsonText *json_text_open(const char *path, const char *text, size_t length, GError **error)
{
    g_autoptr(JsonText) json = g_new(JsonText, 1);
    *json = (JsonText){path, text, .lists = g_ptr_array_new_with_free_func((GDestroyNotify)list_free)};
    g_autoptr(GString) outline = g_string_new(NULL);
    if (!scan_text(&(Scan){json, outline, .copied = text}, error))
        return NULL;
    const char *whole = outline->len ? outline->str : text;
    json->root = parse(path, whole, whole, outline->len ? outline->len : length, FALSE, error);
    if (json->root && json->lists->len)
        json_c_visit(json->root, 0, attach_list, json);
    return json->root ? g_steal_pointer(&json) : NULL;
}

json_object *json_text_root(const JsonText *json)
{
    return json->root;
}

gboolean json_text_check(const JsonText *json, GError **error)
{
    if (json->failure)
        g_propagate_error(error, g_error_copy(json->failure));
    return !json->failure;
}

json_object *json_member(json_object *object, const char *key)
{
    json_object *member = NULL;
    json_object_object_get_ex(object, key, &member);
    return member;
}

const char *json_string(json_object *object, const char *key)
{
    json_object *member = json_member(object, key);
    return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : NULL;
}

size_t json_length(json_object *array)
{
    if (!json_object_is_type(array, json_type_array))
        return 0;
    const List *list = json_object_get_userdata(array);
    return list ? list->length : json_object_array_length(array);
}

json_object *json_item(json_object *array, size_t index)
{
    if (index >= json_length(array))
        return NULL;
    List *list = json_object_get_userdata(array);
    if (!list)
        return json_object_array_get_idx(array, index);
    JsonText *json = list->json;
    if (!json->failure && (!list->batch || list->loaded != index / BATCH)) {
        list->loaded = index / BATCH;
        const char *const *starts = &g_array_index(list->starts, const char *, list->loaded);
        json_object_put(list->batch);
        list->batch = parse(json->path, json->text, starts[0] + 1, starts[1] - starts[0] - 1, TRUE, &json->failure);
    }
    return json->failure ? NULL : json_object_array_get_idx(list->batch, index % BATCH);
}

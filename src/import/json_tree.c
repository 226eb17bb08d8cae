#include "import/json_tree.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "base/error.h"
#include "import/import.h"

enum { RECENT_STRINGS = 64 };

struct JsonTree {
    Json root;
    GStringChunk *strings;
    char *mended; /* the text that was parsed, if not the caller's */
};

typedef struct {
    JsonTree *tree;
    const char *text;
    size_t length;
    GArray *values; /* the open containers, each followed by its items so far */
    guint open[IMPORT_MOST_JSON_DEPTH];
    int depth;
    size_t count;
    const char *key;
    const char *recent[RECENT_STRINGS];
} Builder;

static void clear_value(Json *value)
{
    if (value->kind != JSON_ARRAY && value->kind != JSON_OBJECT)
        return;
    for (guint32 i = 0; i < value->length; i++)
        clear_value(&value->items[i]);
    g_free(value->items);
}

void json_tree_free(JsonTree *tree)
{
    if (!tree)
        return;
    clear_value(&tree->root);
    g_string_chunk_free(tree->strings);
    g_free(tree->mended);
    g_free(tree);
}

/* Each sample repeats the keys and names of the one before, which are then stored once. */
static const char *keep_string(Builder *builder, const unsigned char *text, size_t length)
{
    size_t place = length ? length * 31 + (size_t)text[0] * 7 + text[length - 1] : 0;
    const char **recent = &builder->recent[place % RECENT_STRINGS];
    if (!*recent || strnlen(*recent, length + 1) != length || memcmp(*recent, text, length) != 0)
        *recent = g_string_chunk_insert_len(builder->tree->strings, (const char *)text, (gssize)length);
    return *recent;
}

static int add(Builder *builder, JsonKind kind, const char *text, size_t length)
{
    Json value = {builder->key, kind, (guint32)length, .text = text};
    g_array_append_val(builder->values, value);
    return ++builder->count <= IMPORT_MOST_JSON_VALUES;
}

static int on_null(void *builder)
{
    return add(builder, JSON_NULL, NULL, 0);
}

static int on_boolean(void *builder, int truth)
{
    return add(builder, truth ? JSON_TRUE : JSON_FALSE, NULL, 0);
}

/* Inside a container, a number lies in the text. One that ends the text lies in a buffer of yajl's. */
static int on_number(void *data, const char *text, size_t length)
{
    Builder *builder = data;
    gboolean is_in_text = text >= builder->text && text + length < builder->text + builder->length;
    return add(builder, JSON_NUMBER, is_in_text ? text : keep_string(builder, (const guchar *)text, length), length);
}

static int on_string(void *builder, const unsigned char *text, size_t length)
{
    return add(builder, JSON_STRING, keep_string(builder, text, length), 0);
}

static int on_key(void *data, const unsigned char *text, size_t length)
{
    Builder *builder = data;
    builder->key = keep_string(builder, text, length);
    return TRUE;
}

static int open_container(Builder *builder, JsonKind kind)
{
    if (builder->depth == IMPORT_MOST_JSON_DEPTH)
        return FALSE;
    builder->open[builder->depth++] = builder->values->len;
    return add(builder, kind, NULL, 0);
}

static int on_object(void *builder)
{
    return open_container(builder, JSON_OBJECT);
}

static int on_array(void *builder)
{
    return open_container(builder, JSON_ARRAY);
}

static int on_end(void *data)
{
    Builder *builder = data;
    guint at = builder->open[--builder->depth];
    Json *container = &g_array_index(builder->values, Json, at);
    container->length = builder->values->len - at - 1;
    container->items = g_memdup2(container + 1, container->length * sizeof(Json));
    g_array_set_size(builder->values, at + 1);
    return TRUE;
}

static void explain(const Builder *builder, yajl_handle parser, const char *path, size_t offset, GError **error)
{
    long line = 1;
    for (size_t i = 0; i + 1 < offset; i++)
        line += builder->text[i] == '\n';
    unsigned char *message = yajl_get_error(parser, FALSE, NULL, 0);
    const char *cause = strchr(g_strchomp((char *)message), ':');
    if (builder->count > IMPORT_MOST_JSON_VALUES)
        fail_at(error, path, line, "over the limit of %d JSON values", IMPORT_MOST_JSON_VALUES);
    else if (builder->depth == IMPORT_MOST_JSON_DEPTH)
        fail_at(error, path, line, "nested deeper than the limit of %d", IMPORT_MOST_JSON_DEPTH);
    else if (builder->depth == 0 && builder->count > 0)
        fail_at(error, path, line, "more follows the end of the JSON; give each result as a file of its own");
    else
        fail_at(error, path, line, "not valid JSON%s", cause ? cause : "");
    yajl_free_error(parser, message);
}

/* *IS_MALFORMED tells a failure from one at a limit. */
static gboolean build(JsonTree *tree, const char *path, const char *text, size_t length, gboolean *is_malformed,
                      GError **error)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,   NULL,     on_number, on_string,
                                             on_object, on_key,     on_end, on_array, on_end};
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Json));
    Builder builder = {tree, text, length, .values = values};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &builder);
    yajl_config(parser, yajl_allow_comments, TRUE);
    yajl_config(parser, yajl_dont_validate_strings, TRUE);
    yajl_status status = yajl_parse(parser, (const unsigned char *)text, length);
    size_t offset = status == yajl_status_ok ? length : yajl_get_bytes_consumed(parser);
    if (status == yajl_status_ok)
        status = yajl_complete_parse(parser);
    *is_malformed = status == yajl_status_error;
    if (status == yajl_status_ok) {
        tree->root = g_array_index(values, Json, 0);
    } else {
        explain(&builder, parser, path, offset, error);
        for (guint i = 0; i < values->len; i++)
            clear_value(&g_array_index(values, Json, i));
    }
    yajl_free(parser);
    return status == yajl_status_ok;
}

static gboolean mend_match(const GMatchInfo *match, GString *mended, void *unused)
{
    (void)unused;
    g_autofree char *word = g_match_info_fetch(match, 0);
    if (*word != ',')
        g_string_append_printf(mended, "\"%s\"", word);
    return FALSE;
}

/* Python and Google Benchmark write NaN and Infinity bare, and editing by hand leaves a comma before a bracket.
 * The first branch of the pattern passes over strings. */
static char *mend(const char *text, size_t length)
{
    g_autoptr(GRegex) slips = g_regex_new(
        "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|-?\\b(?i:nan|infinity)\\b|,(?=\\s*+[]}])", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(slips, text, (gssize)length, 0, 0, mend_match, NULL, NULL);
}

JsonTree *json_tree_parse(const char *path, const char *text, size_t length, GError **error)
{
    g_autoptr(JsonTree) tree = g_new0(JsonTree, 1);
    g_autoptr(GError) failure = NULL;
    gboolean is_malformed = FALSE;
    tree->strings = g_string_chunk_new(MIN(length + 1, 1 << 16));
    if (build(tree, path, text, length, &is_malformed, &failure))
        return g_steal_pointer(&tree);
    tree->mended = is_malformed ? mend(text, length) : NULL;
    if (!tree->mended)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (build(tree, path, tree->mended, strlen(tree->mended), &is_malformed, error))
        return g_steal_pointer(&tree);
    return NULL;
}

static const Json *unless_null(const Json *value)
{
    return json_is(value, JSON_NULL) ? NULL : value;
}

const Json *json_root(const JsonTree *tree)
{
    return tree ? unless_null(&tree->root) : NULL;
}

/* Of two with one key, the later holds. */
static const Json *find_member(const Json *object, const char *key)
{
    for (size_t i = json_member_count(object); i-- > 0;)
        if (*object->items[i].key == *key && g_str_equal(object->items[i].key, key))
            return &object->items[i];
    return NULL;
}

const Json *json_member(const Json *object, const char *key)
{
    return unless_null(find_member(object, key));
}

gboolean json_has(const Json *object, const char *key)
{
    return find_member(object, key) != NULL;
}

const char *json_string(const Json *object, const char *key)
{
    const Json *member = find_member(object, key);
    return json_is(member, JSON_STRING) ? member->text : NULL;
}

const Json *json_item(const Json *array, size_t index)
{
    return index < json_length(array) ? unless_null(&array->items[index]) : NULL;
}

double json_number(const Json *value)
{
    return json_is(value, JSON_NUMBER) || json_is(value, JSON_STRING) ? g_ascii_strtod(value->text, NULL) : 0;
}

int json_int(const Json *value)
{
    if (json_is(value, JSON_NUMBER) && value->length == 1)
        return *value->text - '0';
    double number = json_number(value);
    return isnan(number) ? 0 : (int)CLAMP(number, G_MININT, G_MAXINT);
}

const char *json_text(const Json *value)
{
    if (json_is(value, JSON_NUMBER)) {
        g_autofree char *digits = g_strndup(value->text, value->length);
        return g_intern_string(digits);
    }
    if (json_is(value, JSON_TRUE) || json_is(value, JSON_FALSE))
        return value->kind == JSON_TRUE ? "true" : "false";
    return json_is(value, JSON_STRING) ? value->text : NULL;
}
